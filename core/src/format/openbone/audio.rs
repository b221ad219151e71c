//! Assets, buses and sounds.

use std::sync::Arc;

use hashbrown::HashMap;
use ossein_audio::{AudioAsset, Bus, Cue, MAX_BUSES, Sound};

use super::{Loader, id_of, name_of};
use crate::format::node::Node;
use crate::model::machine::Mute;

#[derive(Default)]
pub(super) struct Sounds<'a> {
    by_reference: HashMap<&'a str, Arc<Sound>>,
    bus_ids: HashMap<&'a str, Arc<str>>,
    /// The tags of state sounds, by their reference as written.
    state_tags: HashMap<&'a str, u32>,
    tags_made: u32,
}

impl Sounds<'_> {
    pub(super) fn new_tag(&mut self) -> u32 {
        self.tags_made += 1;
        self.tags_made
    }
}

impl<'a> Loader<'a> {
    pub(super) fn read_audio(&mut self, audio: Node<'a>) {
        let bank = &mut self.model.audio;
        (bank.master_volume, bank.muted) = (audio.number_or("master", 1.0), audio.flag("muted"));
        for node in audio.objects("buses") {
            let mut bus = Bus::default();
            (bus.id, bus.name) = (id_of(node).into(), name_of(node).into());
            (bus.volume, bus.muted) = (node.number_or("volume", 1.0), node.flag("muted"));
            self.sounds.bus_ids.insert(id_of(node), bus.id.clone());
            bank.buses.push(bus);
        }

        if bank.buses.len() > MAX_BUSES {
            audio.at("buses").error("too-large", format_args!("has over {MAX_BUSES} buses; let sounds share them"));
        }

        let effects_bus = bank.buses.iter().find(|bus| bus.name == "sfx").map(|bus| bus.id.clone());
        let (mut durations, mut bare_assets) = (HashMap::new(), Vec::new());
        for node in audio.objects("assets") {
            let mut asset = AudioAsset::default();
            (asset.id, asset.name) = (id_of(node).into(), name_of(node).into());
            asset.source = node.source();
            asset.duration = node.number("duration").filter(|&duration| duration > 0.0);
            durations.entry(id_of(node)).or_insert(asset.duration);
            let mut sound = plain_sound(node, &asset.id, asset.duration);
            sound.bus.clone_from(&effects_bus);
            bare_assets.push((node, Arc::new(sound)));
            bank.assets.push(asset);
        }

        let sounds: Vec<_> =
            audio.objects("sounds").map(|node| (node, Arc::new(self.read_sound(node, &durations)))).collect();
        self.model.audio.sounds.extend(sounds.iter().map(|(_, sound)| sound.clone()));
        self.model.audio.bare_sounds.extend(bare_assets.iter().map(|(_, sound)| sound.clone()));
        // A reference is tried as a sound's id, a sound's name, an asset's id and an asset's name.
        for list in [sounds, bare_assets] {
            for label_of in [id_of, name_of] {
                for (node, sound) in &list {
                    self.sounds.by_reference.entry(label_of(*node)).or_insert_with(|| sound.clone());
                }
            }
        }
    }

    fn read_sound(&self, node: Node<'a>, durations: &HashMap<&str, Option<f64>>) -> Sound {
        let asset = node.required("asset").and_then(Node::as_text).unwrap_or_default();
        if !asset.is_empty() && !durations.contains_key(asset) {
            node.at("asset").warn_unknown("audio asset");
        }
        let mut sound = plain_sound(node, asset, durations.get(asset).copied().flatten());
        sound.bus = self.mute(node, "bus").bus;
        (sound.volume, sound.rate) = (node.number_or("volume", 1.0), node.number_or("rate", 1.0));
        [sound.fade_in, sound.fade_out] = node.numbers(["fadeIn", "fadeOut"]);
        sound.looping = node.flag("loop");
        sound
    }

    /// The bus that a field names, or the master. An unknown id is kept, as commands carry it on.
    pub(super) fn mute(&self, node: Node<'a>, key: &str) -> Mute {
        let bus = node.label(key).map(|id| {
            self.sounds.bus_ids.get(id).cloned().unwrap_or_else(|| {
                node.at(key).warn_unknown("bus");
                id.into()
            })
        });
        Mute { bus }
    }

    pub(super) fn sound(&self, reference: Node<'a>) -> Option<Arc<Sound>> {
        let name = reference.as_text()?;
        let sound = self.sounds.by_reference.get(name).cloned();
        if sound.is_none() {
            reference.report_unknown("sound or audio asset", name, self.sounds.by_reference.keys().copied());
        }
        sound
    }

    /// Plays the sound that `key` refers to, at the node's `volume`.
    pub(super) fn cue(&self, node: Node<'a>, key: &str, source: &Arc<str>) -> Option<Cue> {
        Some(Cue::new(self.sound(node.required(key)?)?, node.number_or("volume", 1.0), source.clone()))
    }

    /// Entries of a state that spell their sound alike start only one loop between them.
    pub(super) fn state_sound_tag(&mut self, reference: &'a str) -> u32 {
        let new_tag = self.sounds.new_tag();
        *self.sounds.state_tags.entry(reference).or_insert(new_tag)
    }
}

fn plain_sound(node: Node<'_>, asset: &str, asset_duration: Option<f64>) -> Sound {
    let mut sound = Sound::default();
    (sound.id, sound.name) = (id_of(node).into(), name_of(node).into());
    (sound.asset, sound.asset_duration) = (asset.into(), asset_duration);
    (sound.volume, sound.rate) = (1.0, 1.0);
    sound
}

//! Saving at a random moment of a random run, and comparing the rest.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use ossein::audio::AudioCommand;
use ossein::{Document, DrawBuffer, Notice, Placement, Player, PlayerBuilder, Snapshot};

use super::{Host, documents, in_repository, open};
use ossein_tests::Dice;

/// A player, and what a mixer that follows its commands is playing.
struct Heard {
    player: Player,
    /// By voice: its sound and its volume.
    loops: BTreeMap<u64, (String, f64)>,
    mutes: BTreeMap<Option<String>, bool>,
}

impl Heard {
    fn new(builder: &PlayerBuilder, seed: u64) -> Self {
        let player = builder.clone().seed(seed).build().unwrap();
        let bank = player.document().audio();
        let buses = bank.buses.iter().map(|bus| (Some(bus.id.to_string()), bus.muted));
        let mutes = buses.chain([(None, bank.muted)]).filter(|(_, muted)| *muted).collect();
        Self { player, loops: BTreeMap::new(), mutes }
    }

    fn listen(&mut self) -> Vec<Notice> {
        let notices: Vec<_> = self.player.notices().collect();
        for notice in &notices {
            match notice {
                Notice::Audio(AudioCommand::Play(play)) if play.looping => {
                    let twice = self.loops.insert(play.voice.number(), (play.sound.id.clone(), play.volume));
                    assert_eq!(twice, None, "{play:?} is already playing");
                }
                Notice::Audio(AudioCommand::Stop { voice, .. }) => _ = self.loops.remove(&voice.number()),
                Notice::Audio(AudioCommand::Fade { voice, volume, .. }) => {
                    self.loops.entry(voice.number()).and_modify(|playing| playing.1 = *volume);
                }
                Notice::Audio(AudioCommand::Mix { bus, muted, .. }) => {
                    self.mutes.insert(bus.as_deref().map(String::from), *muted);
                    self.mutes.retain(|_, muted| *muted);
                }
                _ => {}
            }
        }
        notices
    }

    fn play(&mut self, host: &mut Host, calls: usize) {
        for _ in 0..calls {
            host.act(&mut self.player);
            self.listen();
        }
    }

    fn sound(&self) -> String {
        format!("{:?} {:?}", self.loops, self.mutes)
    }
}

/// All that a host can see of a player: in words, and as the bits of its numbers.
pub(super) fn seen(player: &Player) -> (String, Vec<u64>) {
    let mut buffer = DrawBuffer::new();
    player.draw_into(&mut buffer, Placement::IDENTITY);
    let inputs = player.machine().into_iter().flat_map(|machine| machine.inputs());
    let inputs: Vec<_> = inputs.map(|input| player.input(input.handle)).collect();
    let slots: Vec<_> = player.draw_order().map(|slot| (slot.id(), slot.attachment(), slot.text())).collect();
    let (skins, root) = (Vec::from_iter(player.skins()), (player.position(), player.scale(), player.speed()));
    let words = format!("{player:?} {inputs:?} {slots:?} {skins:?} {root:?} {}", buffer.batches().count());

    let mut numbers: Vec<u64> = buffer.indices().iter().map(|&index| index.into()).collect();
    numbers.extend(bytemuck::cast_slice::<_, u32>(buffer.vertices()).iter().map(|&word| u64::from(word)));
    for bone in player.bones() {
        numbers.extend(bone.world().to_array().map(f64::to_bits));
        numbers.extend(bytemuck::cast::<_, [u64; 7]>(bone.local()));
        numbers.push(bone.is_active().into());
    }
    (words, numbers)
}

#[track_caller]
pub(super) fn assert_alike(player: &Player, (words, numbers): &(String, Vec<u64>), when: &str) {
    let (own_words, own_numbers) = seen(player);
    assert_eq!(&own_words, words, "{when}");
    assert!(&own_numbers == numbers, "{when}: the bones or the vertices differ");
}

const SITUATIONS: [&str; 7] = ["a fade", "a drag", "a loop", "a mute", "two tracks", "a skin", "sleep"];

/// Those of the [`SITUATIONS`] that a player is in.
fn situations(Heard { player, loops, mutes }: &Heard) -> Vec<&'static str> {
    let holds = [
        player.states().any(|layer| layer.fading_from.is_some()),
        (0..4).any(|pointer| player.is_dragging(pointer)),
        !loops.is_empty(),
        !mutes.is_empty(),
        player.tracks().count() > 1,
        player.skins().len() > 0,
        player.asleep_for().is_some(),
    ];
    SITUATIONS.into_iter().zip(holds).filter_map(|(situation, holds)| holds.then_some(situation)).collect()
}

/// In each round a new player, and one that has been doing something else, take up the original's snapshot.
fn goes_on_alike(name: &str, builder: &PlayerBuilder, rounds: u64) -> BTreeSet<&'static str> {
    let mut met = BTreeSet::new();
    let (mut original, mut used) = (Heard::new(builder, 1), Heard::new(builder, 2));
    let (mut snapshot, dice) = (Snapshot::default(), &mut Dice::new(name.bytes().map(u64::from).sum()));
    for round in 0..rounds {
        let mut other_host = Host::take(&mut used.player, dice.below(usize::MAX) as u64);
        used.play(&mut other_host, dice.below(30));
        let mut host = Host::take(&mut original.player, dice.below(usize::MAX) as u64);
        original.play(&mut host, 1 + dice.below(60));
        // Left alone, it may fall asleep, and then stays so for some of what is compared.
        let quiet_calls = if dice.below(6) == 0 { 8 } else { 0 };
        (0..quiet_calls * 10).for_each(|_| original.player.advance(0.1));
        original.listen();
        met.extend(situations(&original));

        original.player.save_into(&mut snapshot);
        assert_eq!(Vec::from_iter(snapshot.unsaved_scripts()), [""; 0], "{name}");
        let mut new = Heard::new(builder, 3);
        let mut twins = [&mut new, &mut used].map(|twin| (twin, host.clone()));
        for (twin, _) in &mut twins {
            twin.player.restore(&snapshot).unwrap_or_else(|error| panic!("{name}, round {round}: {error}"));
            twin.listen();
        }
        let act = |host: &mut Host, player: &mut Player, call| {
            if call < quiet_calls { player.advance(0.05) } else { host.act(player) }
        };
        let mut notices = Vec::new();
        for call in 0..40 {
            let when = format!("{name}, round {round}, {call} calls after the restore");
            let expected = seen(&original.player);
            for (twin, host) in &mut twins {
                if call > 0 {
                    act(host, &mut twin.player, call - 1);
                    assert_eq!(twin.listen(), notices, "{when}");
                }
                assert_alike(&twin.player, &expected, &when);
                assert_eq!(twin.sound(), original.sound(), "{when}");
            }
            if call % 13 == 0 {
                let expected = original.player.save().into_bytes();
                for (twin, _) in &mut twins {
                    assert_eq!(twin.player.save().into_bytes(), expected, "{when}");
                }
            }
            act(&mut host, &mut original.player, call);
            notices = original.listen();
        }
    }
    met
}

#[test]
fn a_restored_player_goes_on_bit_for_bit_like_the_original() {
    let rounds = |name: &str| if name.starts_with("everything") { 30 } else { 10 };
    let met = documents()
        .into_iter()
        .flat_map(|(name, document)| goes_on_alike(&name, &Player::builder(&document), rounds(&name)));
    assert_eq!(BTreeSet::from_iter(met), SITUATIONS.into(), "no snapshot was taken in some situation");
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn so_does_one_of_each_real_document_and_export() {
    let mut count = 0;
    for path in ["openbone", "spine/4.2", "spine/4.3"].map(|it| in_repository(&format!("../shared/corpus/{it}"))) {
        for path in files_in(&path) {
            let is_document = path.extension().is_some_and(|it| it == "obone" || it == "skel" || it == "json");
            if is_document && Document::open(&path).is_ok() {
                // Their scripts have no `onSave`.
                let builder = Player::builder(&open(&path)).scripts(false);
                goes_on_alike(&path.file_name().unwrap().to_string_lossy(), &builder, 2);
                count += 1;
            }
        }
    }
    assert!(count > 100, "only {count} were found");
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn spineboy_fits_in_8_kb_in_any_fade() {
    for version in ["4.2", "4.3"] {
        let document = open(in_repository(&format!("../shared/corpus/spine/{version}/spineboy-pro/spineboy-pro.skel")));
        for (from, to) in document.animations().flat_map(|from| document.animations().map(move |to| (from, to))) {
            let mut boy = Player::builder(&document).animation(from.name).build().unwrap();
            boy.advance(from.duration / 2.0);
            boy.play(to.name).unwrap();
            boy.advance(0.1);
            let size = boy.save().as_bytes().len();
            assert!(size <= 8192, "{size} bytes from {} to {}", from.name, to.name);
        }
    }
}

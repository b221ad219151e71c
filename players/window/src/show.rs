//! The document as it plays, apart from any window.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use ossein::audio::{Channel, Mixer, Sounds};
use ossein::{Document, InputKind, Loader, Notice, Player, PlayerBuilder, Value};
use ossein_assets::{Artwork, Files, load_sounds};

use crate::log::Log;
use crate::watch::Watcher;
use crate::{Options, Start, ViewError};

pub(crate) const STEP_SECONDS: f64 = 1.0 / 60.0;

const MOST_WARNINGS: usize = 20;

pub(crate) struct Show<'a> {
    pub options: Options,
    pub player: Player,
    pub artwork: Artwork,
    pub log: Log<'a>,
    /// Since the player started.
    pub seconds: f64,
    pub is_paused: bool,
    /// Why the files, as they are now, are not what is playing.
    pub reload_error: Option<String>,
    sounds: Sounds,
    mixer: Option<Mixer>,
    channel: Option<Channel>,
    watcher: Watcher,
}

impl<'a> Show<'a> {
    pub(crate) fn open(options: Options, mut log: Log<'a>) -> Result<Self, ViewError> {
        let document = load(&options)?;
        let player = builder(&document, &options).build()?;
        let (artwork, sounds, watcher) = load_assets(&document, &options, &mut log);
        let (seconds, is_paused, reload_error) = (0.0, false, None);
        Ok(Self {
            options,
            player,
            artwork,
            log,
            seconds,
            is_paused,
            reload_error,
            sounds,
            mixer: None,
            channel: None,
            watcher,
        })
    }

    pub(crate) fn open_sound_device(&mut self) {
        self.mixer =
            Mixer::open_device().map_err(|error| self.log.warn(format_args!("playing without sound: {error}"))).ok();
        self.channel = self.mixer.as_mut().map(|mixer| mixer.channel(&self.sounds));
    }

    /// Lets time pass, unless it is paused.
    pub(crate) fn run_for(&mut self, seconds: f64) {
        self.channel.iter_mut().for_each(|channel| channel.set_paused(self.is_paused));
        // What the panel did belongs to the time before the step.
        self.read_notices();
        if !self.is_paused {
            self.step(seconds);
        }
    }

    pub(crate) fn step(&mut self, seconds: f64) {
        self.player.advance(seconds);
        self.seconds += seconds;
        self.read_notices();
    }

    fn read_notices(&mut self) {
        for notice in self.player.notices() {
            self.log.notice(self.seconds, &notice);
            if let (Notice::Audio(command), Some(channel)) = (notice, &mut self.channel) {
                channel.apply(command);
            }
        }
    }

    pub(crate) fn restart(&mut self, start: Start) {
        self.options.start = start;
        match builder(self.player.document(), &self.options).build() {
            Ok(player) => self.replace_player(player),
            Err(error) => self.log.warn(error),
        }
    }

    pub(crate) fn toggle_skin(&mut self, name: &str) {
        let skins = &mut self.options.skins;
        match skins.iter().position(|worn| worn == name) {
            Some(at) => drop(skins.remove(at)),
            None => skins.push(name.into()),
        }
        if let Err(error) = self.player.set_skins(skins.iter().map(String::as_str)) {
            self.log.warn(error);
        }
        self.player.refresh();
    }

    /// Writes all that happened since the player started as a scenario, beside the document.
    pub(crate) fn save_recording(&mut self) {
        match self.write_recording() {
            Ok(path) => self.log.saved(&path),
            Err(error) => self.log.warn(format_args!("the recording cannot be saved beside the document: {error}")),
        }
    }

    /// Under the first of `NAME-1.scenario`, `NAME-2.scenario` and so on that is free.
    fn write_recording(&self) -> io::Result<PathBuf> {
        let document = &self.options.path;
        let text = self.player.recording(document.file_name().unwrap_or_default()).unwrap_or_default();
        let mut number = 0;
        loop {
            number += 1;
            let mut name = document.file_stem().unwrap_or_default().to_owned();
            name.push(format!("-{number}.scenario"));
            let path = document.with_file_name(name);
            match File::create_new(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                file => {
                    // Half a recording would still replay, and mislead.
                    let written = file?.write_all(text.as_bytes()).inspect_err(|_| _ = std::fs::remove_file(&path));
                    return written.map(|()| path);
                }
            }
        }
    }

    /// Call it a few times a second. If the new files do not load, the old ones play on.
    pub(crate) fn reload_if_changed(&mut self) {
        if self.watcher.has_settled_on_a_change() {
            self.reload_error = self.reload().err().map(|error| error.to_string());
            match &self.reload_error {
                Some(error) => self.log.warn(format_args!("not reloaded: {error}")),
                None => self.log.add("reloaded", false),
            }
        }
    }

    fn reload(&mut self) -> Result<(), ViewError> {
        let document = load(&self.options)?;
        let mut options = self.options.clone();
        options.skins.retain(|worn| document.skins().any(|skin| skin == worn));
        let plain = builder(&document, &options).scripts(false).build().or_else(|_| {
            options.start = Start::First;
            builder(&document, &options).scripts(false).build()
        })?;
        let kept = self.changed_inputs().filter(|(name, kind, _)| {
            plain
                .machine()
                .is_some_and(|machine| machine.inputs().any(|input| (input.name, input.kind) == (name, *kind)))
        });
        let player =
            kept.fold(builder(&document, &options), |builder, (name, _, value)| builder.input(name, value)).build()?;
        (self.artwork, self.sounds, self.watcher) = load_assets(&document, &options, &mut self.log);
        self.options = options;
        self.replace_player(player);
        Ok(())
    }

    /// Those that are still at their defaults are left out, so that a new default shows.
    fn changed_inputs(&self) -> impl Iterator<Item = (&str, InputKind, Value)> {
        self.player.machine().into_iter().flat_map(|machine| machine.inputs()).filter_map(|input| {
            let value = self.player.input(input.handle).ok()?;
            (input.kind != InputKind::Trigger && value != input.default)
                .then(|| (input.name, input.kind, value.clone()))
        })
    }

    fn replace_player(&mut self, player: Player) {
        (self.player, self.seconds) = (player, 0.0);
        // Dropping the old channel stops its voices.
        self.channel = self.mixer.as_mut().map(|mixer| mixer.channel(&self.sounds));
    }
}

fn load(options: &Options) -> Result<Document, ossein::LoadError> {
    let loader = options.asset_folders.iter().fold(options.loader.clone(), Loader::allow);
    options.atlas.iter().fold(loader, Loader::atlas).open(&options.path)
}

fn builder(document: &Document, options: &Options) -> PlayerBuilder {
    let builder =
        options.skins.iter().fold(Player::builder(document).scripts(options.scripts).record(true), PlayerBuilder::skin);
    match &options.start {
        Start::First => builder,
        Start::Machine(name) => builder.machine(name),
        Start::Animation(name) => builder.animation(name),
    }
}

fn load_assets(document: &Document, options: &Options, log: &mut Log<'_>) -> (Artwork, Sounds, Watcher) {
    let atlas_folder = options.atlas.iter().filter_map(|atlas| atlas.parent());
    let files =
        atlas_folder.fold(options.asset_folders.iter().fold(Files::beside(&options.path), Files::allow), Files::allow);
    let watcher = Watcher::new(options, document, &files);
    let (artwork, (sounds, sound_warnings)) = (Artwork::load(document, &files), load_sounds(document, &files));

    let warnings = document.warnings();
    for warning in warnings.iter().take(MOST_WARNINGS) {
        log.warn(format_args!("{}: {warning}", options.path.display()));
    }
    if warnings.len() > MOST_WARNINGS {
        log.warn(format_args!("{} more; `ossein info --json` lists them all", warnings.len() - MOST_WARNINGS));
    }
    artwork.warnings().iter().chain(&sound_warnings).for_each(|warning| log.warn(warning));
    (artwork, sounds, watcher)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dials(name: &str, first_default: u32, last_kind: &str) -> String {
        format!(
            r#"{{"format": "openbone", "name": "{name}", "stateMachines": [{{"name": "dials", "inputs": [
                {{"name": "untouched", "type": "number", "default": {first_default}}},
                {{"name": "turned", "type": "number", "default": 0}},
                {{"name": "retyped", "type": "{last_kind}"}}
            ]}}]}}"#
        )
    }

    #[test]
    fn a_reload_keeps_changed_inputs_and_a_broken_file_keeps_the_old_document() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("dials.obone");
        std::fs::write(&path, dials("old", 1, "number")).unwrap();
        let mut ignore = |_: crate::Report<'_>| {};
        let mut show = Show::open(Options::new(&path), Log::new(&mut ignore)).unwrap();
        show.player.set("turned", 7.0).unwrap();
        show.player.set("retyped", 8.0).unwrap();
        let save = |show: &mut Show<'_>, text: &str| {
            std::fs::write(&path, text).unwrap();
            (0..2).for_each(|_| show.reload_if_changed());
            (show.player.document().name().to_owned(), show.reload_error.is_some())
        };

        assert_eq!(save(&mut show, "{"), ("old".into(), true));
        assert_eq!(save(&mut show, &dials("new", 2, "bool")), ("new".into(), false));
        let inputs = ["untouched", "turned"].map(|name| show.player.input(name).unwrap().clone());
        assert_eq!(inputs, [Value::Number(2.0), Value::Number(7.0)]);
        assert_ne!(show.player.input("retyped").unwrap(), &Value::Number(8.0));
    }

    #[test]
    fn recordings_are_saved_beside_the_document_and_overwrite_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("dials.obone");
        std::fs::write(&path, dials("dials", 1, "number")).unwrap();
        let mut ignore = |_: crate::Report<'_>| {};
        let mut show = Show::open(Options::new(&path), Log::new(&mut ignore)).unwrap();
        show.save_recording();
        show.player.set("turned", 7.0).unwrap();
        show.run_for(0.25);
        show.save_recording();
        let saved = [1, 2].map(|n| std::fs::read_to_string(folder.path().join(format!("dials-{n}.scenario"))).unwrap());
        assert_eq!(saved, ["load dials.obone\n", "load dials.obone\nset turned 7\nstep 0.25\n"]);
    }

    #[test]
    fn while_it_is_paused_only_a_step_moves_it() {
        let mut ignore = |_: crate::Report<'_>| {};
        let mut options = Options::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/knight.obone"));
        options.start = Start::Animation("walk".into());
        let mut show = Show::open(options, Log::new(&mut ignore)).unwrap();
        show.run_for(0.25);
        show.is_paused = true;
        show.run_for(0.25);
        show.step(0.125);
        assert!(show.player.tracks().map(|track| track.time).eq([0.375]));
    }
}

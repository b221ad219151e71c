//! The `load` line: a document, and how its player starts.

use std::path::{Path, PathBuf};

use ossein::{Document, Limits, Loader, PlayOptions, Player, PlayerBuilder};

use super::Failure;
use crate::step::{PLAY_OPTIONS, play_option, typed_value};
use crate::words::{Read, Words};

const OPTIONS: &[&str] =
    &["machine", "animation", "stopped", "state", "skin", "seed", "input", "no-scripts", "atlas", "assets", "limit"];

#[derive(Debug, Default)]
pub(super) struct Load {
    document: PathBuf,
    atlas: Option<PathBuf>,
    asset_folders: Vec<PathBuf>,
    limits: Limits,
    start: Option<Start>,
    states: Vec<(String, String)>,
    skins: Vec<String>,
    seed: Option<u64>,
    inputs: Vec<(String, String)>,
    skips_scripts: bool,
}

#[derive(Debug)]
enum Start {
    Machine(String),
    Animation(String, PlayOptions),
    Stopped,
}

/// Where a document came from.
#[derive(Debug)]
pub(super) struct Origin {
    pub document: PathBuf,
    /// Those that it may read assets from, besides its own.
    #[cfg_attr(not(feature = "pictures"), expect(dead_code))]
    pub asset_folders: Vec<PathBuf>,
}

impl Load {
    pub(super) fn of(document: &Path) -> Self {
        Self { document: document.into(), ..Self::default() }
    }

    pub(super) fn read(words: &mut Words<'_>) -> Read<Self> {
        let mut load = Self::of(words.name()?.as_ref());
        while !words.is_done() {
            let play_options = if matches!(load.start, Some(Start::Animation(..))) { PLAY_OPTIONS } else { &[] };
            match words
                .keyword("an option of `load` (a path with spaces needs quotes)", &[OPTIONS, play_options].concat())?
            {
                "machine" | "animation" | "stopped" if load.start.is_some() => {
                    return Err(words.typo("give only one of `machine`, `animation` and `stopped`"));
                }
                "machine" => load.start = Some(Start::Machine(words.name()?)),
                "animation" => load.start = Some(Start::Animation(words.name()?, PlayOptions::new())),
                "stopped" => load.start = Some(Start::Stopped),
                "state" => load.states.push((words.name()?, words.name()?)),
                "skin" => load.skins.push(words.name()?),
                "seed" => load.seed = Some(words.whole()?),
                "input" => load.inputs.push((words.name()?, words.name()?)),
                "no-scripts" => load.skips_scripts = true,
                "atlas" => load.atlas = Some(words.name()?.into()),
                "assets" => load.asset_folders.push(words.name()?.into()),
                "limit" => {
                    let (name, value) = (words.name()?, words.number()?);
                    load.limits.set(&name, value).map_err(|error| words.typo(error.to_string()))?;
                }
                option => {
                    if let Some(Start::Animation(_, options)) = &mut load.start {
                        *options = play_option(option, *options, words)?;
                    }
                }
            }
        }
        Ok(load)
    }

    /// Scripts get only their counted budget, with no clock behind it, so that a busy machine cannot change a result.
    pub(super) fn open(&self, folder: &Path) -> Result<(PlayerBuilder, Origin), Failure> {
        let mut limits = self.limits.clone();
        limits.script_clock = None;
        let (path, atlas) = (folder.join(&self.document), self.atlas.as_ref().map(|atlas| folder.join(atlas)));
        let atlas_folder = atlas.as_deref().and_then(Path::parent).map(PathBuf::from);
        let asset_folders = Vec::from_iter(self.asset_folders.iter().map(|each| folder.join(each)).chain(atlas_folder));

        let loader = asset_folders.iter().fold(Document::loader().limits(limits), Loader::allow);
        let document = atlas.iter().fold(loader, Loader::atlas).open(&path).map_err(Failure::unloadable)?;
        Ok((self.builder(&document)?, Origin { document: path, asset_folders }))
    }

    fn builder(&self, document: &Document) -> Result<PlayerBuilder, Failure> {
        let builder = Player::builder(document).scripts(!self.skips_scripts);
        let builder = self.skins.iter().fold(builder, PlayerBuilder::skin);
        let builder = self.states.iter().fold(builder, |builder, (layer, state)| builder.start_in(layer, state));
        let builder = self.seed.into_iter().fold(builder, PlayerBuilder::seed);
        let mut builder = match &self.start {
            None => builder,
            Some(Start::Machine(name)) => builder.machine(name),
            Some(Start::Animation(name, options)) => builder.animation_with(name, *options),
            Some(Start::Stopped) => builder.stopped(),
        };
        if !self.inputs.is_empty() {
            // It tells the inputs' types.
            let spare = builder.clone().scripts(false).build()?;
            for (input, text) in &self.inputs {
                builder = builder.input(input, typed_value(&spare, input, text)?);
            }
        }
        Ok(builder)
    }
}

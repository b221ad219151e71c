use std::sync::Arc;

use ossein_core::built_with::TOOLS;
use ossein_core::model::machine::{self, Action};
use ossein_core::model::{Id, MachineId, Model};
use ossein_core::{Outlet, Skeleton, Tracks};
use ossein_state_machine::ScriptHost;

use super::recording::{Recording, Word, playing};
use crate::{Document, Error, Notice, PlayOptions, Player, Value};

/// How a [`Player`] starts. All of it already shows in the first pose.
///
/// ```
/// use ossein::{Document, Player};
/// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
///
/// let document = Document::open("examples/knight.obone")?;
/// let running = Player::builder(&document).input("speed", 1.0).seed(7).build()?;
/// assert_eq!(running.state("body")?, Some("move"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct PlayerBuilder {
    document: Document,
    start: Start,
    skins: Vec<String>,
    inputs: Vec<(String, Value)>,
    /// Layers, and the states that they start in.
    states: Vec<(String, String)>,
    seed: Option<u64>,
    runs_scripts: bool,
    records: bool,
    pub(super) is_probed: bool,
}

#[derive(Clone, Debug)]
enum Start {
    First,
    Machine(String),
    Animation(String, PlayOptions),
    Nothing,
}

impl PlayerBuilder {
    pub(super) fn new(document: &Document) -> Self {
        Self {
            document: document.clone(),
            start: Start::First,
            skins: Vec::new(),
            inputs: Vec::new(),
            states: Vec::new(),
            seed: None,
            runs_scripts: true,
            records: false,
            is_probed: false,
        }
    }

    /// Runs this state machine.
    pub fn machine(self, name: impl Into<String>) -> Self {
        Self { start: Start::Machine(name.into()), ..self }
    }

    /// Loops this animation on track 0, and runs no state machine.
    pub fn animation(self, name: impl Into<String>) -> Self {
        self.animation_with(name, PlayOptions::new())
    }

    /// Plays this animation as the options say, and runs no state machine.
    pub fn animation_with(self, name: impl Into<String>, options: PlayOptions) -> Self {
        Self { start: Start::Animation(name.into(), options), ..self }
    }

    /// Plays nothing, and shows the setup pose.
    pub fn stopped(self) -> Self {
        Self { start: Start::Nothing, ..self }
    }

    /// Wears this skin, over any given before it.
    pub fn skin(mut self, name: impl Into<String>) -> Self {
        self.skins.push(name.into());
        self
    }

    /// Gives an input a value before the state machine starts.
    pub fn input(mut self, name: impl Into<String>, value: impl Into<Value>) -> Self {
        self.inputs.push((name.into(), value.into()));
        self
    }

    /// Starts a layer of the state machine in this state, in place of its entry state.
    ///
    /// Its transitions apply from the first frame, so give the [inputs](Self::input) that keep it there too.
    pub fn start_in(mut self, layer: impl Into<String>, state: impl Into<String>) -> Self {
        self.states.push((layer.into(), state.into()));
        self
    }

    /// Varies the particles, random transitions and the scripts' `Math.random`. Without a seed, particles are as the
    /// editor shows them.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Whether the document's scripts run. They do unless this turns them off.
    pub fn scripts(self, runs_scripts: bool) -> Self {
        Self { runs_scripts, ..self }
    }

    /// Whether the player writes down every call, for [`Player::recording`]. It does not unless this turns it on.
    ///
    /// That allocates: about 25 bytes for each call, and for each frame that differs in length from the one before.
    pub fn record(self, records: bool) -> Self {
        Self { records, ..self }
    }

    /// Makes the player, and advances it by 0.
    pub fn build(self) -> Result<Player, Error> {
        let model = &self.document.model;
        let seed = self.seed.map_or(0, scramble);
        let mut player = Player {
            document: self.document.clone(),
            skeleton: Skeleton::new(model.clone(), seed),
            tracks: Tracks::new(model),
            machine: None,
            outlet: Outlet::new(&model.limits),
            speed: 1.0,
            sleep: Default::default(),
            seed,
            scripts: if self.runs_scripts { Scripts::Wanted } else { Scripts::Skipped },
            recording: None,
            reached: (TOOLS && self.is_probed).then(Box::default),
            understudy: None,
            has_been_restored: false,
        };
        if !self.skins.is_empty() {
            player.set_skins(self.skins.iter().map(String::as_str))?;
        }
        match &self.start {
            Start::Machine(name) => player.use_machine(name)?,
            Start::Animation(name, options) => player.play_with(name, *options)?,
            Start::First if !model.machines.is_empty() => player.start_machine(MachineId::from_index(0)),
            Start::First if !model.animations.is_empty() => {
                player.tracks.set(model, Some(Id::from_index(0)), PlayOptions::new(), &mut player.outlet);
            }
            Start::First | Start::Nothing => {}
        }
        let mut start = (TOOLS && self.records).then(|| self.written());
        for (name, value) in self.inputs {
            player.set(&name, value)?;
            if TOOLS && let Some(start) = &mut start {
                let (name, value) = player.written_input(player.input_handle(&name)?);
                *start += &format!(" input {name} {}", value.as_deref().unwrap_or("true"));
            }
        }
        if TOOLS && !self.states.is_empty() {
            player.start_layers_in(&self.states)?;
        }
        player.refresh();
        player.recording = start.map(|start| Box::new(Recording::new(start)));
        Ok(player)
    }

    /// All but the inputs, as the options of a scenario's `load`.
    fn written(&self) -> String {
        let start = match &self.start {
            Start::First => None,
            Start::Machine(name) => Some(format!(" machine {}", Word(name))),
            Start::Animation(name, options) => Some(format!(" animation {}", playing(name, *options))),
            Start::Nothing => Some(" stopped".into()),
        };
        let skins = self.skins.iter().map(|skin| format!(" skin {}", Word(skin)));
        let states = self.states.iter().map(|(layer, state)| format!(" state {} {}", Word(layer), Word(state)));
        let seed = self.seed.map(|seed| format!(" seed {seed}"));
        start
            .into_iter()
            .chain(states)
            .chain(skins)
            .chain(seed)
            .chain((!self.runs_scripts).then(|| " no-scripts".into()))
            .collect()
    }
}

/// The finaliser of SplitMix64, so that neighbouring seeds give unrelated numbers.
fn scramble(seed: u64) -> u32 {
    let bits = seed.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    (bits ^ (bits >> 31)) as u32
}

/// Whether a player runs scripts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scripts {
    Wanted,
    Skipped,
}

impl Scripts {
    /// The engine for a machine's scripts. If they are wanted and there is none, the host is told, once.
    pub(super) fn host(
        &mut self,
        model: &Model,
        machine: MachineId,
        outlet: &mut Outlet,
    ) -> Option<Arc<dyn ScriptHost>> {
        if *self == Self::Skipped || !has_scripts(&model.machines[machine]) {
            return None;
        }
        #[cfg(feature = "scripts")]
        let host: Option<Arc<dyn ScriptHost>> = Some(Arc::new(ossein_scripting::Sandbox::new(&model.limits)));
        #[cfg(not(feature = "scripts"))]
        let host = None;
        if host.is_none() {
            outlet.notices.push(Notice::ScriptsUnavailable);
            *self = Self::Skipped;
        }
        host
    }
}

fn has_scripts(machine: &machine::Machine) -> bool {
    let mut states = machine.layers.iter().flat_map(|layer| layer.states.iter());
    let mut actions = machine.listeners.iter().flat_map(|listener| &listener.actions);
    !machine.scripts.is_empty()
        || states.any(|state| !state.scripts.is_empty())
        || actions.any(|action| matches!(action, Action::RunScript(..)))
}

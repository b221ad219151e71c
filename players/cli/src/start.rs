//! The options that say how a player starts.

use anyhow::anyhow;
use ossein::{Document, Error, Player, PlayerBuilder};

#[derive(clap::Args)]
pub(crate) struct StartOptions {
    /// Run this state machine [default: the first]
    #[arg(long, value_name = "NAME", conflicts_with = "animation")]
    pub machine: Option<String>,
    /// Loop this animation in place of a state machine
    #[arg(long, value_name = "NAME")]
    pub animation: Option<String>,
    /// Wear this skin; may be repeated, and the later wins
    #[arg(long, value_name = "NAME")]
    pub skin: Vec<String>,
    /// Skip the document's scripts
    #[arg(long)]
    pub no_scripts: bool,
}

impl StartOptions {
    pub(crate) fn builder(&self, document: &Document) -> PlayerBuilder {
        let builder = Player::builder(document).scripts(!self.no_scripts);
        let builder = self.machine.iter().fold(builder, PlayerBuilder::machine);
        let builder = self.animation.iter().fold(builder, PlayerBuilder::animation);
        self.skin.iter().fold(builder, PlayerBuilder::skin)
    }

    /// The same, with layers started as each `[LAYER=]STATE` says.
    pub(crate) fn builder_in(&self, document: &Document, choices: &[String]) -> anyhow::Result<PlayerBuilder> {
        let mut builder = self.builder(document);
        if choices.is_empty() {
            return Ok(builder);
        }
        // It tells which layers there are.
        let spare = builder.clone().scripts(false).build()?;
        let layers = Vec::from_iter(spare.machine().ok_or(Error::NoMachine)?.layers());
        for choice in choices.iter().map(String::as_str) {
            let having_it = layers.iter().filter(|layer| layer.states.contains(&choice));
            let mut starts = Vec::from_iter(having_it.map(|layer| (layer.name, choice)));
            if starts.is_empty() {
                let known = || Vec::from_iter(layers.iter().flat_map(|layer| layer.states.iter().copied())).join(", ");
                let unknown = || anyhow!("no layer has a state {choice:?}; their states are {}", known());
                starts.push(choice.split_once('=').ok_or_else(unknown)?);
            }
            builder = starts.into_iter().fold(builder, |builder, (layer, state)| builder.start_in(layer, state));
        }
        Ok(builder)
    }
}

//! The options that say how a player starts.

use ossein::{Document, Player, PlayerBuilder};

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
}

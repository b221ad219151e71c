//! `ossein graph`

use std::io::Write;

use anyhow::{Context, bail};

use crate::{Input, Status};

/// Print a state machine as a Mermaid or Graphviz diagram
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ossein graph examples/knight.obone > knight.mmd
  ossein graph examples/knight.obone --format graphviz | dot -Tsvg > knight.svg")]
pub(crate) struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The state machine [default: the first]
    #[arg(long, value_name = "M")]
    machine: Option<String>,
    /// The notation
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Mermaid,
    #[value(alias = "dot")]
    Graphviz,
}

impl Arguments {
    pub(crate) fn run(self, out: &mut impl Write) -> anyhow::Result<Status> {
        let (document, path) = (self.input.open()?, self.input.path.display());
        let Some(first) = document.machines().next() else {
            bail!(
                "{path}: has no state machine to draw; for a Spine export, `ossein new OUT --from EXPORT` writes one"
            );
        };
        let machine =
            self.machine.map_or(Ok(first), |name| document.machine(&name)).with_context(|| path.to_string())?;
        let diagram = match self.format {
            Format::Mermaid => machine.to_mermaid(),
            Format::Graphviz => machine.to_graphviz(),
        };
        out.write_all(diagram.as_bytes())?;
        Ok(Status::Success)
    }
}

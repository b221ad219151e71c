//! `ossein view`

use std::io::Write;

use crate::Status;

const EXAMPLES: &str = "\
Keys:
  Space pauses, the right arrow steps, R restarts and F fits. The wheel zooms, and the right button pans.

Examples:
  ossein view examples/button.obone
  ossein view examples/knight.obone --animation run";

/// Play a document in a window, with pointer and sound, and reload it when it changes
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(flatten)]
    document: crate::Input,
    #[command(flatten)]
    start: crate::start::StartOptions,
}

impl Arguments {
    #[cfg(feature = "window")]
    pub(crate) fn run(self, out: &mut impl Write) -> anyhow::Result<Status> {
        use ossein_window::{Options, Report, Start};

        use crate::timeline::{Readable, Timeline};

        let mut options = Options::new(self.document.path);
        options.loader = self.document.loading.loader();
        options.atlas = self.document.loading.atlas;
        options.asset_folders = self.document.loading.assets;
        options.start = self
            .start
            .machine
            .map(Start::Machine)
            .or(self.start.animation.map(Start::Animation))
            .unwrap_or(Start::First);
        options.skins = self.start.skin;
        options.scripts = !self.start.no_scripts;
        ossein_window::view(options, |report| match report {
            // The window plays on if nobody reads this.
            Report::Notice(seconds, notice) => {
                _ = Readable(&mut *out).notice(seconds, notice).and_then(|()| out.flush())
            }
            Report::Warning(warning) => crate::tell("warning", warning),
            Report::Saved(path) => crate::tell("saved", path.display()),
            _ => {}
        })?;
        Ok(Status::Success)
    }

    #[cfg(not(feature = "window"))]
    pub(crate) fn run(self, _: &mut impl Write) -> anyhow::Result<Status> {
        anyhow::bail!(
            "this build has no window; build it with `--features window`, or use `ossein play --png` or `--gif`"
        )
    }
}

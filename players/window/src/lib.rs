//! Plays an Ossein document in a desktop window, with pointer and sound. This is `ossein view`.
//!
//! ```no_run
//! use ossein_window::{Options, Report};
//!
//! ossein_window::view(Options::new("examples/button.obone"), |report| {
//!     if let Report::Warning(text) = report {
//!         eprintln!("{text}");
//!     }
//! })?;
//! # Ok::<(), ossein_window::ViewError>(())
//! ```

#![forbid(unsafe_code)]

mod app;
mod log;
mod panel;
mod screen;
mod show;
mod stage;
mod watch;

use std::path::PathBuf;

use ossein::{LoadError, Loader, Notice};

/// What to play.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The document.
    pub path: PathBuf,
    /// What loads it, and so its limits.
    pub loader: Loader<'static>,
    /// A Spine export's atlas, if it is not the one beside it.
    pub atlas: Option<PathBuf>,
    /// Folders that assets may be in, besides the document's own.
    pub asset_folders: Vec<PathBuf>,
    /// What runs first.
    pub start: Start,
    /// The skins to wear, the later winning.
    pub skins: Vec<String>,
    /// Whether the document's scripts run.
    pub scripts: bool,
}

impl Options {
    /// The document at this path, as it plays by default.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            loader: Loader::default(),
            atlas: None,
            asset_folders: Vec::new(),
            start: Start::First,
            skins: Vec::new(),
            scripts: true,
        }
    }
}

/// What a player runs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Start {
    /// The first state machine, or else the first animation.
    First,
    /// The state machine of this name.
    Machine(String),
    /// The animation of this name, looping.
    Animation(String),
}

/// Something that the window's log shows, for a host that wants it too.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Report<'a> {
    /// What the player said, and how many seconds it had played.
    Notice(f64, &'a Notice),
    /// A fault in the document or an asset, a reload that failed, or the lack of a sound device.
    Warning(&'a str),
    /// What has been played was saved as this scenario.
    Saved(&'a std::path::Path),
}

/// Why there is no window, or why it closed by itself.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ViewError {
    /// The document cannot be loaded.
    #[error(transparent)]
    Load(#[from] LoadError),
    /// It has no such machine, animation or skin.
    #[error(transparent)]
    Player(#[from] ossein::Error),
    /// There is no display.
    #[error("cannot open a window: {0}; with no display, use `ossein play --png` or `--gif`")]
    Window(String),
    /// There is no usable GPU.
    #[error(
        "cannot draw in the window: {0}; it needs Vulkan, Metal or Direct3D 12, and Mesa's software Vulkan will do"
    )]
    Gpu(String),
}

/// Shows the document until the window is closed, and loads it again whenever its files change.
///
/// Call it on the main thread, and only once in a process.
pub fn view(options: Options, mut report: impl FnMut(Report<'_>)) -> Result<(), ViewError> {
    app::run(show::Show::open(options, log::Log::new(&mut report))?)
}

//! `expect picture`

#[cfg(feature = "pictures")]
mod compare;

use std::path::{Path, PathBuf};

use crate::words::{Read, Words};

/// In levels of 255. It lets through a change in rounding, and nothing that an eye would see.
const DEFAULT_TOLERANCE: u8 = 2;

#[derive(Debug)]
#[cfg_attr(not(feature = "pictures"), allow(dead_code))]
pub(super) struct Picture {
    file: PathBuf,
    /// The width, and the height unless it follows from the artboard.
    size: Option<(u32, Option<u32>)>,
    tolerance: u8,
}

impl Picture {
    pub(super) fn read(words: &mut Words<'_>) -> Read<Self> {
        // `--update` writes this file, so a slip must not be able to name a document.
        let is_png = |name: &&str| Path::new(name).extension().is_some_and(|end| end.eq_ignore_ascii_case("png"));
        let words = words.with_form("expect picture FILE [size WxH] [within LEVELS]");
        let file = words.read("the name of a .png file", |name| Some(name).filter(is_png).map(PathBuf::from))?;
        let mut picture = Self { file, size: None, tolerance: DEFAULT_TOLERANCE };
        while !words.is_done() {
            match words.keyword("an option", &["size", "within"])? {
                "size" => picture.size = Some(words.read("a size, such as 320x240 or 320", size)?),
                _ => picture.tolerance = words.read("a number from 0 to 255", |word| word.parse().ok())?,
            }
        }
        Ok(picture)
    }

    #[cfg(not(feature = "pictures"))]
    pub(super) fn check(
        &self,
        _: &ossein::Player,
        _: Option<&super::load::Origin>,
        _: &Path,
        _: bool,
    ) -> Result<Option<PathBuf>, super::Failure> {
        Err(super::Failure::unusable("this build cannot draw; add the `pictures` feature of ossein-headless"))
    }
}

fn size(word: &str) -> Option<(u32, Option<u32>)> {
    match word.split_once(['x', 'X', '×']) {
        Some((width, height)) => Some((width.parse().ok()?, Some(height.parse().ok()?))),
        None => Some((word.parse().ok()?, None)),
    }
}

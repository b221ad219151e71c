//! Font files, and the choice among them.

use std::fmt;
use std::sync::LazyLock;

use ossein::draw::{Font, TextStyle};

use crate::AssetError;

/// The files of the default font: the Latin part of Open Sans, regular and bold. They are under the Apache License 2.0.
#[doc(hidden)]
pub const DEFAULT_FONT: [&[u8]; 2] =
    [include_bytes!("../../fonts/OpenSans-Regular.ttf"), include_bytes!("../../fonts/OpenSans-Bold.ttf")];

/// In one list. Each is looked for among all the faces, and asked for every character that those before it lack.
const MAX_FAMILIES: usize = 16;

static DEFAULT_FACES: LazyLock<[Face; 2]> = LazyLock::new(|| {
    [(DEFAULT_FONT[0], 400.0), (DEFAULT_FONT[1], 700.0)].map(|(file, weight)| {
        let font = harfrust::Font::new(file, 0).expect("the embedded font is sound");
        Face { family: "open sans".into(), weight, italic: false, font }
    })
});

/// One weight and style of a family.
pub(crate) struct Face {
    /// In lower case.
    family: String,
    weight: f64,
    italic: bool,
    font: harfrust::Font,
}

impl Face {
    pub(crate) fn of_document(font: &Font, file: harfrust::Font) -> Self {
        let file = file.instance_builder().variations([("wght", font.weight as f32)]).build();
        Self { family: font.family.to_lowercase(), weight: font.weight, italic: font.italic, font: file }
    }
}

impl fmt::Debug for Face {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Face").field("family", &self.family).field("weight", &self.weight).finish_non_exhaustive()
    }
}

pub(crate) fn parse_font(file: Vec<u8>) -> Result<harfrust::Font, AssetError> {
    let reason = match file.starts_with(b"wOF") {
        true => "WOFF works only in browsers; convert it to TrueType or OpenType",
        false => "it is not a TrueType or OpenType font with outlines",
    };
    let font = harfrust::Font::new(file, 0).filter(|font| !font.outline_glyphs().is_empty());
    font.ok_or_else(|| AssetError::Undecodable(reason.into()))
}

/// The best face of each family that the style names, in its order, and then of the default font. Never empty.
pub(super) fn choose<'a>(faces: impl Iterator<Item = &'a Face> + Clone, style: &TextStyle) -> Vec<&'a harfrust::Font> {
    let distance = |face: &Face| (face.weight - style.weight).abs() + if face.italic { 1000.0 } else { 0.0 };
    let nearest = |one: &&Face, other: &&Face| distance(one).total_cmp(&distance(other));
    let families =
        style.font.split(',').take(MAX_FAMILIES).map(|name| name.trim().trim_matches(['"', '\'']).to_lowercase());
    let named = families.filter_map(|family| faces.clone().filter(|face| face.family == family).min_by(nearest));
    named.chain(DEFAULT_FACES.iter().min_by(nearest)).map(|face| &face.font).collect()
}

//! From a string to glyph outlines in its box.

use std::ops::Range;

use harfrust::font::glyph::outline::{DrawMemory, DrawOptions, PathSink};
use harfrust::{Buffer, Direction, Font, GlyphId, Script, ShapeOptions, ShaperFont};
use ossein::draw::{TextAlign, TextStyle};
use tiny_skia::{Path, PathBuilder};
use unicode_bidi::{Level, ParagraphBidiInfo};

const LINE_SPACING: f64 = 1.2;

/// The outlines of all the glyphs, in the box's units with y down. `None` if there is no ink.
///
/// Each character is set in the first of `fonts` that has it, and the first of all places the baseline.
pub(super) fn outlines(content: &str, style: &TextStyle, fonts: &[&Font]) -> Option<Path> {
    let mut pen = Pen { path: PathBuilder::new(), origin: [0.0; 2], scale: 0.0 };
    let middle_line = content.matches('\n').count() as f64 / 2.0;
    let baseline_below_middle = baseline_below_middle(fonts.first()?) * style.size;
    for (number, line) in content.split('\n').enumerate() {
        let (glyphs, advance) = shape(&line.replace(['\t', '\r', '\x0c'], " "), fonts);
        let left = match style.align {
            TextAlign::Left => -style.width / 2.0,
            TextAlign::Center => -advance * style.size / 2.0,
            TextAlign::Right => style.width / 2.0 - advance * style.size,
        };
        let baseline = (number as f64 - middle_line) * LINE_SPACING * style.size + baseline_below_middle;
        for Glyph { font, id, position: [x, y] } in glyphs {
            pen.origin = [left + x * style.size, baseline - y * style.size].map(|coordinate| coordinate as f32);
            pen.scale = (style.size * em_share(font, 1)) as f32;
            if let Some(outline) = font.outline_glyphs().get(id) {
                // A damaged glyph is left as far as it got.
                let _ = outline.draw(&DrawOptions::new(), DrawMemory::Scratch, &mut pen);
            }
        }
    }
    pen.path.finish()
}

/// In ems. As in browsers, ascent and descent are first scaled to make up one em.
fn baseline_below_middle(font: &Font) -> f64 {
    let metrics = font.metrics();
    let line = metrics.typo_line.filter(|_| metrics.use_typo_metrics).or(metrics.hhea_line);
    let extents = line.map(|line| (line.ascender.to_f64(), line.descender.to_f64().abs()));
    let (ascent, descent) = extents.filter(|(ascent, _)| *ascent > 0.0).unwrap_or((0.8, 0.2));
    (ascent - descent) / (ascent + descent) / 2.0
}

fn em_share(font: &Font, font_units: i32) -> f64 {
    f64::from(font_units) / f64::from(font.units_per_em())
}

struct Glyph<'a> {
    font: &'a Font,
    id: GlyphId,
    /// In ems from the line's start, with y up.
    position: [f64; 2],
}

/// A line's glyphs from left to right, and its advance in ems.
fn shape<'a>(line: &str, fonts: &[&'a Font]) -> (Vec<Glyph<'a>>, f64) {
    let (mut glyphs, mut advance) = (Vec::new(), 0.0);
    if line.is_empty() {
        return (glyphs, advance);
    }
    let (levels, directed) = ParagraphBidiInfo::new(line, Some(Level::ltr())).visual_runs(0..line.len());
    let mut buffer = Buffer::new();
    for range in directed {
        let (is_backwards, text) = (levels[range.start].is_rtl(), &line[range]);
        let mut runs = runs(text, fonts);
        if is_backwards {
            runs.reverse();
        }
        for run in runs {
            let font = fonts[run.font];
            buffer.clear();
            buffer.push_str(&text[run.bytes]);
            buffer.set_direction(if is_backwards { Direction::RightToLeft } else { Direction::LeftToRight });
            buffer.guess_segment_properties();
            if harfrust::shape(&ShaperFont::new(font), &mut buffer, ShapeOptions::new()).is_err() {
                continue;
            }
            for (info, place) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
                let position = [advance + em_share(font, place.x_offset), em_share(font, place.y_offset)];
                glyphs.push(Glyph { font, id: GlyphId::new(info.glyph_id), position });
                advance += em_share(font, place.x_advance);
            }
        }
    }
    (glyphs, advance)
}

/// A stretch of one font and one script, which can be shaped at once.
#[derive(Debug, PartialEq)]
struct Run {
    bytes: Range<usize>,
    font: usize,
    /// `None` while it has only what all scripts share, such as digits.
    script: Option<Script>,
}

fn runs(text: &str, fonts: &[&Font]) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for (start, character) in text.char_indices() {
        let end = start + character.len_utf8();
        let own_script = harfrust::unicode::script(character.into());
        let script = Some(own_script).filter(|script| ![Script::COMMON, Script::INHERITED].contains(script));
        let has_it = |font: &&Font| font.charmap().map_unicode(character).is_some_and(|glyph| glyph != GlyphId::NOTDEF);
        // A combining mark stays with its letter.
        let font = fonts.iter().position(has_it).filter(|_| own_script != Script::INHERITED);
        let font = font.or(runs.last().map(|run| run.font)).unwrap_or(0);
        match runs.last_mut() {
            Some(run) if run.font == font && run.script.zip(script).is_none_or(|(one, other)| one == other) => {
                (run.bytes.end, run.script) = (end, run.script.or(script));
            }
            _ => runs.push(Run { bytes: start..end, font, script }),
        }
    }
    runs
}

/// Takes outlines from font units, with y up, into the box.
struct Pen {
    path: PathBuilder,
    origin: [f32; 2],
    scale: f32,
}

impl Pen {
    fn place<const N: usize>(&self, points: [[f32; 2]; N]) -> [[f32; 2]; N] {
        points.map(|[x, y]| [self.origin[0] + x * self.scale, self.origin[1] - y * self.scale])
    }
}

impl PathSink for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        let [[x, y]] = self.place([[x, y]]);
        self.path.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let [[x, y]] = self.place([[x, y]]);
        self.path.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let [[x1, y1], [x, y]] = self.place([[x1, y1], [x, y]]);
        self.path.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let [[x1, y1], [x2, y2], [x, y]] = self.place([[x1, y1], [x2, y2], [x, y]]);
        self.path.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::DEFAULT_FONT;

    fn ids(line: &str) -> Vec<GlyphId> {
        let font = Font::new(DEFAULT_FONT[0], 0).unwrap();
        shape(line, &[&font]).0.iter().map(|glyph| glyph.id).collect()
    }

    #[test]
    fn shaping_joins_ligatures_and_accents() {
        assert_eq!(ids("fi").len(), 1);
        assert_eq!(ids("e\u{301}"), ids("é"));
    }

    #[test]
    fn numbers_between_hebrew_words_run_from_right_to_left() {
        // The font has no Hebrew, so each letter is the same empty box.
        assert_eq!(ids("a א 12 ב 34 ג"), ids("a 字 34 字 12 字"));
    }
}

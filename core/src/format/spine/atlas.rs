//! The `.atlas` text file, which says where on which page each image was packed.

use glam::DVec2;
use hashbrown::HashMap;

use crate::format::json::quoted;
use crate::model::{Filter, Sampling, Wrap};
use crate::{Finding, Place};

#[derive(Debug, Default)]
pub(super) struct Atlas<'a> {
    pub pages: Vec<Page<'a>>,
    /// The first of each name.
    pub regions: HashMap<&'a str, Region>,
}

#[derive(Debug)]
pub(super) struct Page<'a> {
    /// The path of its image, relative to the atlas.
    pub name: &'a str,
    /// Positive, if the atlas gives it.
    pub size: Option<DVec2>,
    pub premultiplied: bool,
    pub sampling: Sampling,
}

/// An image that was trimmed, perhaps turned, and put on a page. Lengths are pixels.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Region {
    pub page: usize,
    /// The top left of its pixels on the page.
    corner: DVec2,
    /// Upright.
    kept_size: DVec2,
    /// From the left and from the bottom.
    trimmed: DVec2,
    /// Zero if it is the same as `kept_size`.
    untrimmed_size: DVec2,
    /// Counter-clockwise.
    degrees: i32,
}

impl Region {
    /// The part that trimming left, as the least and the greatest uv of the whole upright image, with v down.
    pub(super) fn kept_box(&self) -> [DVec2; 2] {
        // An image without pixels gets an empty box.
        let image_size = self.image_size().max(DVec2::ONE);
        [self.kept_top_left(), self.kept_top_left() + self.kept_size].map(|pixel| pixel / image_size)
    }

    /// Where a uv of the whole upright image is on the page, in pixels from the top left.
    pub(super) fn page_pixel(&self, image_uv: DVec2) -> DVec2 {
        let from_top_left = image_uv * self.image_size() - self.kept_top_left();
        let from_bottom_right = self.kept_size - from_top_left;
        let turned = match self.degrees {
            90 => DVec2::new(from_top_left.y, from_bottom_right.x),
            180 => from_bottom_right,
            270 => DVec2::new(from_bottom_right.y, from_top_left.x),
            _ => from_top_left,
        };
        self.corner + turned
    }

    fn image_size(&self) -> DVec2 {
        if self.untrimmed_size == DVec2::ZERO { self.kept_size } else { self.untrimmed_size }
    }

    fn kept_top_left(&self) -> DVec2 {
        DVec2::new(self.trimmed.x, self.image_size().y - self.trimmed.y - self.kept_size.y)
    }

    fn set(&mut self, field: Field<'_>) -> Result<(), Finding> {
        match field.name {
            "bounds" => [self.corner, self.kept_size] = field.point_and_size()?,
            "offsets" => [self.trimmed, self.untrimmed_size] = field.point_and_size()?,
            "rotate" => {
                self.degrees = match field.value(0) {
                    "true" => 90,
                    "false" => 0,
                    _ => field.integers::<1>(1)?[0],
                }
            }
            // The spellings of Spine 3.8.
            "xy" => self.corner = field.point()?,
            "size" => self.kept_size = field.size()?,
            "offset" => self.trimmed = field.point()?,
            "orig" => self.untrimmed_size = field.size()?,
            _ => {}
        }
        Ok(())
    }
}

impl<'a> Page<'a> {
    fn new(name: &'a str) -> Self {
        let sampling = Sampling { min: Filter::Nearest, mag: Filter::Nearest, ..Sampling::default() };
        Self { name, size: None, premultiplied: false, sampling }
    }

    fn set(&mut self, field: Field<'_>) -> Result<(), Finding> {
        match field.name {
            "size" => self.size = Some(field.size()?).filter(|size| size.min_element() > 0.0),
            "pma" => self.premultiplied = field.value(0).eq_ignore_ascii_case("true"),
            "filter" => {
                (self.sampling.min, self.sampling.mipmap) = field.filter(0)?;
                (self.sampling.mag, _) = field.filter(1)?;
            }
            "repeat" => {
                let wrap = |axis| if field.value(0).contains(axis) { Wrap::Repeat } else { Wrap::Clamp };
                [self.sampling.wrap_u, self.sampling.wrap_v] = ['x', 'y'].map(wrap);
            }
            _ => {}
        }
        Ok(())
    }
}

pub(super) fn read(text: &str) -> Result<Atlas<'_>, Finding> {
    // A region seldom takes fewer bytes than this.
    let mut atlas = Atlas { pages: Vec::new(), regions: HashMap::with_capacity((text.len() / 40).min(4096)) };
    let mut lines = (1..).zip(split_lines(text.trim_start_matches('\u{FEFF}'))).peekable();
    let is_blank = |line: &str| trim(line).is_empty();

    // Fields ahead of the first page belong to nothing.
    while lines.next_if(|(_, line)| is_blank(line) || line.contains(':')).is_some() {}

    let mut padded = Vec::new();
    while let Some((line, name)) = lines.find(|(_, line)| !is_blank(line)) {
        let next_field = lines.peek().and_then(|&next| Field::parse(next).ok());
        let is_a_region = next_field.is_some_and(|field| matches!(field.name, "bounds" | "xy" | "rotate" | "index"));
        if is_a_region || name.contains(": ") {
            let message = "this is not a page's name; only a page may follow a blank line, so remove that line";
            return Err(Finding::error("syntax", Place::Text { line, column: 1 }, message));
        }
        let mut page = Page::new(name.trim());
        while let Some(field) = lines.next_if_map(Field::parse) {
            page.set(field)?;
        }
        while let Some((_, name)) = lines.next_if(|(_, line)| !is_blank(line)) {
            let mut region = Region { page: atlas.pages.len(), ..Region::default() };
            while let Some(field) = lines.next_if_map(Field::parse) {
                region.set(field)?;
            }
            atlas.regions.entry(name).or_insert(region);
            padded.extend((name.len() != trim(name).len()).then(|| (trim(name), region)));
        }
        atlas.pages.push(page);
    }
    // Spaces around a name are part of it, unless an editor has added them.
    for (name, region) in padded {
        atlas.regions.entry(name).or_insert(region);
    }
    Ok(atlas)
}

/// Unlike [`str::lines`], this takes a lone CR for a line end too.
fn split_lines(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let Some(end) = text.bytes().position(|byte| matches!(byte, b'\n' | b'\r')) else { return Some(text) };
        let (line, line_end) = text.split_at(end);
        rest = line_end.strip_prefix("\r\n").or(line_end.get(1..));
        Some(line)
    })
}

/// For texts as short as these, [`str::split_once`] takes longer to start than this takes to end.
fn split_at_first(separator: u8, text: &str) -> Option<(&str, &str)> {
    let position = text.bytes().position(|byte| byte == separator)?;
    Some((&text[..position], &text[position + 1..]))
}

/// The same as [`str::trim`], but quick if there is nothing to trim.
#[inline]
fn trim(text: &str) -> &str {
    let is_plain = |end: Option<&u8>| end.is_some_and(u8::is_ascii_graphic);
    if is_plain(text.as_bytes().first()) && is_plain(text.as_bytes().last()) { text } else { text.trim() }
}

/// A line of the form `name: value, value`.
#[derive(Clone, Copy)]
struct Field<'a> {
    name: &'a str,
    values: &'a str,
    line_number: usize,
    line: &'a str,
}

impl<'a> Field<'a> {
    /// Gives the line back if it is no field.
    fn parse((line_number, line): (usize, &'a str)) -> Result<Self, (usize, &'a str)> {
        let (name, values) = split_at_first(b':', line).ok_or((line_number, line))?;
        Ok(Self { name: trim(name.trim_ascii_start()), values, line_number, line })
    }

    /// Empty if there are not that many.
    fn value(self, index: usize) -> &'a str {
        self.values.split(',').nth(index).unwrap_or_default().trim()
    }

    /// The first `N` values. Those from `first_size` on may not be negative.
    fn integers<const N: usize>(self, first_size: usize) -> Result<[i32; N], Finding> {
        let (mut integers, mut rest) = ([0; N], self.values);
        for (index, integer) in integers.iter_mut().enumerate() {
            let value;
            (value, rest) = split_at_first(b',', rest).unwrap_or((rest, ""));
            *integer = trim(value.trim_ascii_start()).parse().map_err(|_| self.fault(index, "a whole number"))?;
        }
        match (first_size..N).find(|&index| integers[index] < 0) {
            Some(index) => Err(self.fault(index, "a size that is not negative")),
            None => Ok(integers),
        }
    }

    fn point(self) -> Result<DVec2, Finding> {
        Ok(self.integers(2)?.map(f64::from).into())
    }

    fn size(self) -> Result<DVec2, Finding> {
        Ok(self.integers(0)?.map(f64::from).into())
    }

    fn point_and_size(self) -> Result<[DVec2; 2], Finding> {
        let [x, y, width, height] = self.integers(2)?.map(f64::from);
        Ok([DVec2::new(x, y), DVec2::new(width, height)])
    }

    /// The filter within a mip level, and that between levels.
    fn filter(self, index: usize) -> Result<(Filter, Option<Filter>), Finding> {
        use Filter::{Linear, Nearest};
        Ok(match self.value(index) {
            "Nearest" | "nearest" => (Nearest, None),
            "Linear" | "linear" => (Linear, None),
            "MipMapNearestNearest" => (Nearest, Some(Nearest)),
            "MipMapLinearNearest" => (Linear, Some(Nearest)),
            "MipMapNearestLinear" => (Nearest, Some(Linear)),
            "MipMapLinearLinear" | "MipMap" => (Linear, Some(Linear)),
            _ => return Err(self.fault(index, "a filter such as Nearest, Linear or MipMap")),
        })
    }

    #[cold]
    fn fault(self, index: usize, wanted: &str) -> Finding {
        let later_values = self.values.splitn(index + 1, ',').nth(index).unwrap_or_default().trim_start();
        let column = self.line.chars().count() - later_values.chars().count() + 1;
        let found = if self.value(index).is_empty() { "missing".into() } else { quoted(self.value(index)) };
        let message = format!("value {} of `{}` is {found}; write {wanted} here", index + 1, self.name);
        Finding::error("syntax", Place::Text { line: self.line_number, column }, message)
    }
}

#[cfg(test)]
mod tests {
    use glam::dvec2;

    use super::*;

    const TWO_PAGES: &str = "
        \none.png\n  size: 64, 32\n  filter: MipMapLinearNearest, Linear\n  repeat: y\n  pma: true\
        \nhead\n  bounds: 1, 2, 3, 4\nhead \n  bounds: 5, 6, 7, 8\
        \n\ntwo.png\nhead\n  bounds: 9, 9, 9, 9\ntail\n";

    fn region(fields: &str) -> Region {
        read(&format!("page.png\nimage\n{fields}")).unwrap().regions["image"]
    }

    #[test]
    fn reads_any_line_end_with_or_without_a_byte_order_mark() {
        for (mark, line_end) in [("", "\n"), ("", "\r"), ("", "\r\n"), ("\u{FEFF}", "\r\n")] {
            let text = format!("{mark}{}", TWO_PAGES.trim_start().replace('\n', line_end));
            let Atlas { pages, regions } = read(&text).unwrap();
            assert_eq!(pages.iter().map(|page| page.name).collect::<Vec<_>>(), ["one.png", "two.png"]);
            assert_eq!((regions.len(), regions["tail"].page), (3, 1));
        }
    }

    #[test]
    fn names_are_exact_and_the_first_wins() {
        let regions = read(TWO_PAGES).unwrap().regions;
        assert_eq!([regions["head"].corner, regions["head "].corner], [dvec2(1.0, 2.0), dvec2(5.0, 6.0)]);
    }

    #[test]
    fn pma_is_read_in_any_case() {
        assert!(read("page.png\npma: True").unwrap().pages[0].premultiplied);
    }

    #[test]
    fn pages_have_fields_and_defaults() {
        let pages = read(TWO_PAGES).unwrap().pages;
        let sampling = Sampling { mipmap: Some(Filter::Nearest), wrap_v: Wrap::Repeat, ..Sampling::default() };
        assert_eq!(
            (pages[0].size, pages[0].premultiplied, pages[0].sampling),
            (Some(dvec2(64.0, 32.0)), true, sampling)
        );
        assert_eq!((pages[1].size, pages[1].premultiplied, pages[1].sampling.mag), (None, false, Filter::Nearest));
    }

    #[test]
    fn fields_ahead_of_the_first_page_are_skipped() {
        assert_eq!(read("packer: mine\n\npage.png\n").unwrap().pages[0].name, "page.png");
    }

    #[test]
    fn the_old_spellings_mean_the_same() {
        let old = region("rotate: true\nxy: 10, 20\nsize: 4, 2\norig: 8, 8\noffset: 1, 2\nindex: -1");
        let new = region("bounds: 10, 20, 4, 2\noffsets: 1, 2, 8, 8\nrotate: 90");
        assert_eq!(format!("{old:?}"), format!("{new:?}"));
    }

    #[test]
    fn the_kept_part_turns_counter_clockwise() {
        let top_left_corners = [(0, [10, 20]), (90, [10, 24]), (180, [14, 22]), (270, [12, 20]), (45, [10, 20])];
        for (degrees, on_page) in top_left_corners {
            let region = region(&format!("bounds: 10, 20, 4, 2\noffsets: 1, 2, 8, 8\nrotate: {degrees}"));
            assert_eq!(region.kept_box(), [dvec2(0.125, 0.5), dvec2(0.625, 0.75)]);
            assert_eq!(region.page_pixel(region.kept_box()[0]).to_array(), on_page.map(f64::from), "{degrees}");
        }
    }

    #[test]
    fn an_image_without_pixels_has_an_empty_box() {
        assert_eq!(region("").kept_box(), [DVec2::ZERO; 2]);
        assert_eq!(region("").page_pixel(DVec2::ONE), DVec2::ZERO);
    }

    #[test]
    fn a_bad_value_is_reported_at_its_line_and_column() {
        for (field, column) in [("bounds: 1, x, 3, 4", 12), ("bounds: 1, 2, 3, -4", 18), ("xy: 1", 6)] {
            let finding = read(&format!("page.png\r\nimage\r\n{field}")).unwrap_err();
            assert_eq!(finding.place, Place::Text { line: 3, column }, "{finding}");
        }
    }
}

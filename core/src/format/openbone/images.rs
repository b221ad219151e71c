//! Images, the atlas and fonts.

use glam::DVec2;
use hashbrown::HashMap;

use super::{Loader, id_of, name_of};
use crate::format::node::Node;
use crate::model::{Filter, Font, Sampling, Texture, TextureId, TextureSource, Wrap};

#[derive(Default)]
pub(super) struct Images<'a> {
    by_id: HashMap<&'a str, Image>,
    /// Loose images and pages, each with its texture once an attachment has used it.
    files: Vec<(File<'a>, Option<TextureId>)>,
    /// A page with a block of opaque white, and the uv of that block's centre.
    white: Option<(usize, [f32; 2])>,
    dot: Option<TextureId>,
    /// The outlines of the regions.
    polygons: Vec<Vec<DVec2>>,
}

#[derive(Clone, Copy)]
struct File<'a> {
    node: Node<'a>,
    premultiplied: bool,
    sampling: Sampling,
}

#[derive(Clone, Copy)]
pub(super) struct Image {
    pub size: DVec2,
    /// The loose image, or the page that it is packed on.
    file: usize,
    region: Option<Region>,
}

#[derive(Clone, Copy)]
struct Region {
    page_size: DVec2,
    position: DVec2,
    /// Of the kept part, upright.
    size: DVec2,
    /// What was trimmed from the left and the top.
    offset: DVec2,
    original_size: DVec2,
    /// Whether it lies on the page turned a quarter turn clockwise.
    rotated: bool,
    polygon: usize,
}

impl Image {
    /// Where a point of the whole upright image lies in its texture.
    pub(super) fn texture_uv(&self, image_uv: DVec2) -> [f32; 2] {
        let uv = self.region.map_or(
            image_uv,
            |Region { page_size, position, size, offset, original_size, rotated, .. }| {
                if rotated {
                    let corner = DVec2::new(position.x + size.y + offset.y, position.y - offset.x) / page_size;
                    corner + DVec2::new(-image_uv.y * original_size.y, image_uv.x * original_size.x) / page_size
                } else {
                    (position - offset) / page_size + image_uv * (original_size / page_size)
                }
            },
        );
        uv.as_vec2().to_array()
    }

    /// The part of the image that trimming left, as its least and greatest uv. `None` if it is not trimmed.
    pub(super) fn kept_box(&self) -> Option<[DVec2; 2]> {
        let Region { size, offset, original_size, .. } = self.region?;
        (offset != DVec2::ZERO || size != original_size)
            .then(|| [offset / original_size, (offset + size) / original_size])
    }
}

impl<'a> Loader<'a> {
    pub(super) fn read_images(&mut self, root: Node<'a>) {
        for node in root.objects("images") {
            let file = self.add_file(File { node, premultiplied: false, sampling: Sampling::default() });
            self.images.by_id.insert(id_of(node), Image { size: node.point("width", "height"), file, region: None });
        }

        let atlas = root.section("atlas");
        let (premultiplied, sampling) = (atlas.flag("premultipliedAlpha"), read_sampling(atlas));
        let mut pages = HashMap::new();
        for node in atlas.objects("pages") {
            let file = self.add_file(File { node, premultiplied, sampling });
            pages.insert(id_of(node), (file, positive_size(node, node.point("width", "height"))));
        }
        let page_of = |node: Node<'_>| {
            let reference = node.required("page")?;
            let page = pages.get(reference.as_text()?).copied();
            page.or_else(|| {
                reference.warn_unknown("atlas page");
                None
            })
        };

        for node in atlas.objects("regions") {
            let (Some((file, page_size)), Some(image)) = (page_of(node), self.image(node)) else { continue };
            let size = node.point("width", "height");
            let original_size =
                DVec2::new(node.number_or("originalWidth", size.x), node.number_or("originalHeight", size.y));
            let region = Region {
                page_size,
                position: node.point("x", "y"),
                size,
                offset: node.point("offsetX", "offsetY"),
                original_size: positive_size(node, original_size),
                rotated: node.flag("rotated"),
                polygon: self.images.polygons.len(),
            };
            let polygon = super::shapes::read_outline(node, "polygon");
            self.images.polygons.push(polygon.into_iter().map(|point| point / region.original_size).collect());
            self.images
                .by_id
                .insert(node.text("image").unwrap_or_default(), Image { file, region: Some(region), ..image });
        }
        self.images.white = atlas.object("white").and_then(|white| {
            let (file, page_size) = page_of(white)?;
            let center = white.point("x", "y") + white.point("width", "height") / 2.0;
            Some((file, (center / page_size).as_vec2().to_array()))
        });
    }

    fn add_file(&mut self, file: File<'a>) -> usize {
        self.images.files.push((file, None));
        self.images.files.len() - 1
    }

    pub(super) fn read_fonts(&mut self, root: Node<'a>) {
        let fonts = root.objects("fonts").map(|node| Font {
            family: node.text("family").unwrap_or_else(|| name_of(node)).into(),
            source: node.source(),
            weight: node.number_or("weight", 400.0),
            italic: node.choice_or_first("style", &[("normal", false), ("italic", true)]),
        });
        self.model.fonts = fonts.collect();
    }

    /// The image that a node's `image` field refers to.
    pub(super) fn image(&self, node: Node<'_>) -> Option<Image> {
        let image = node.text("image").and_then(|id| self.images.by_id.get(id)).copied();
        match (image, node.word("image")) {
            (Some(_), _) => {}
            (None, Some(id)) => node.at("image").report_unknown("image", id, self.images.by_id.keys().copied()),
            (None, None) => node.breach("missing-field", "this names no image; add `image`"),
        }
        image
    }

    /// The convex outline around a packed image's visible pixels, as uvs of the whole image.
    pub(super) fn image_polygon(&self, image: &Image) -> Option<&[DVec2]> {
        Some(&*self.images.polygons[image.region?.polygon]).filter(|polygon| polygon.len() >= 3)
    }

    /// The corners of the outline of the image that a node refers to.
    pub(super) fn polygon_size(&self, node: Node<'_>) -> usize {
        let image = (!self.images.polygons.is_empty()).then(|| self.images.by_id.get(node.text("image")?)).flatten();
        image.and_then(|image| self.image_polygon(image)).map_or(0, <[_]>::len)
    }

    pub(super) fn texture_of(&mut self, image: &Image) -> TextureId {
        self.file_texture(image.file)
    }

    /// The texture and the uv that give opaque white, if the atlas has a block of it.
    pub(super) fn white_texel(&mut self) -> Option<(TextureId, [f32; 2])> {
        self.images.white.map(|(file, uv)| (self.file_texture(file), uv))
    }

    pub(super) fn dot_texture(&mut self) -> TextureId {
        let id = self.images.dot.unwrap_or_else(|| self.model.add_texture(Texture::particle_dot));
        *self.images.dot.insert(id)
    }

    /// Files become textures on first use, so that a host loads only what can be drawn.
    fn file_texture(&mut self, index: usize) -> TextureId {
        let (File { node, premultiplied, sampling }, texture) = self.images.files[index];
        let id = texture.unwrap_or_else(|| {
            let source = TextureSource::File(node.source());
            let size = node.numbers(["width", "height"]);
            let name = id_of(node).into();
            self.model.add_texture(|id| Texture { id, name, source, size, premultiplied, sampling, is_of_rig: false })
        });
        *self.images.files[index].1.insert(id)
    }
}

/// A size that other numbers are divided by.
pub(super) fn positive_size(node: Node<'_>, size: DVec2) -> DVec2 {
    if size.min_element() > 0.0 {
        return size;
    }
    node.warn(
        "out-of-range",
        format_args!("a size of {} × {} counts as 1 × 1; give the size in pixels", size.x, size.y),
    );
    DVec2::ONE
}

fn read_sampling(atlas: Node<'_>) -> Sampling {
    use Filter::{Linear, Nearest};
    const FILTERS: &[(&str, (Filter, Option<Filter>))] = &[
        ("linear", (Linear, None)),
        ("nearest", (Nearest, None)),
        ("mipmap", (Linear, Some(Linear))),
        ("mipmapNearestNearest", (Nearest, Some(Nearest))),
        ("mipmapLinearNearest", (Linear, Some(Nearest))),
        ("mipmapNearestLinear", (Nearest, Some(Linear))),
        ("mipmapLinearLinear", (Linear, Some(Linear))),
    ];
    const WRAPS: &[(&str, Wrap)] =
        &[("clamp", Wrap::Clamp), ("repeat", Wrap::Repeat), ("mirroredRepeat", Wrap::MirroredRepeat)];
    let [(min, mipmap), (mag, _)] = ["filterMin", "filterMag"].map(|key| atlas.choice_or_first(key, FILTERS));
    let [wrap_u, wrap_v] = ["wrapX", "wrapY"].map(|key| atlas.choice_or_first(key, WRAPS));
    Sampling { min, mag, mipmap, wrap_u, wrap_v }
}

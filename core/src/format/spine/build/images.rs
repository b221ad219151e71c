//! Binding regions and meshes to the atlas.

use glam::DVec2;

use super::Builder;
use crate::format::files::beside;
use crate::format::json::quoted;
use crate::format::spine::atlas::Region;
use crate::format::spine::export::{Attachment, Image};
use crate::model::{Content, Padded, Quad, Surface, Texture, TextureId, TextureSource, corners};
use crate::{Finding, Place, Severity};

impl Builder<'_> {
    /// The surface that `make` gives for the region of this name. If there is none, that is reported.
    pub(super) fn frame(
        &mut self,
        attachment: &Attachment<'_>,
        name: &str,
        make: impl Fn(&mut Self, Region) -> Surface,
    ) -> Result<Option<Surface>, Finding> {
        let Some(region) = self.region(attachment, name) else { return Ok(None) };
        let surface = make(self, region);
        self.spend_on_frame(surface.uvs.len())?;
        Ok(Some(surface))
    }

    /// A single image on a rectangle, made without the lists of a surface. It is as [`Self::rectangle`] gives it.
    pub(super) fn quad(
        &mut self,
        attachment: &Attachment<'_>,
        image: &Image<'_>,
        place: impl Fn(DVec2) -> DVec2,
    ) -> Result<Content, Finding> {
        let Some(region) = self.region(attachment, image.path) else {
            return Ok(Content::image(Surface::default(), image.color));
        };
        let (uvs, (texture, page_uv)) = (corners(region.kept_box()), self.on_page(region));
        self.spend_on_frame(uvs.len())?;
        Ok(Content::Quad(Quad::new(uvs.map(place), uvs.map(page_uv), image.color, Some(texture))))
    }

    fn spend_on_frame(&mut self, uv_count: usize) -> Result<(), Finding> {
        self.spend::<Surface>(1)?;
        self.spend::<[f32; 2]>(uv_count)
    }

    fn region(&mut self, attachment: &Attachment<'_>, name: &str) -> Option<Region> {
        // An atlas keeps the spaces around a name, but a text editor may not have.
        let regions = &self.atlas.regions;
        let region = regions.get(name).or_else(|| regions.get(name.trim()));
        if region.is_none() {
            self.report_missing_region(attachment, name);
        }
        region.copied()
    }

    fn report_missing_region(&mut self, attachment: &Attachment<'_>, region: &str) {
        let (key, slot) = (quoted(attachment.key), quoted(self.export.slots[attachment.slot].name));
        let (atlas, region) = (quoted(self.atlas_name), quoted(region));
        let message = format!(
            "the atlas {atlas} has no region {region}, which attachment {key} of slot {slot} shows; \
             pack the atlas again, or name the right one"
        );
        self.report(Finding::error("missing-region", Place::File, message));
    }

    /// The part of a rectangle that trimming left. `place` takes a uv of the whole image to the bone's space.
    pub(super) fn rectangle(&mut self, region: Region, place: impl Fn(DVec2) -> DVec2) -> Surface {
        let uvs = corners(region.kept_box());
        let bare =
            Surface { points: uvs.map(place)[..].into(), indices: Quad::INDICES[..].into(), ..Surface::default() };
        self.textured(&bare, region, &uvs)
    }

    pub(super) fn textured(&mut self, bare: &Surface, region: Region, image_uvs: &[DVec2]) -> Surface {
        let (texture, page_uv) = self.on_page(region);
        Surface { uvs: Padded::new(image_uvs.iter().copied().map(page_uv)), texture: Some(texture), ..bare.clone() }
    }

    /// A region's texture, and what takes a uv of its image to one of that texture.
    fn on_page(&mut self, region: Region) -> (TextureId, impl Fn(DVec2) -> [f32; 2] + use<>) {
        let texture = self.textures[region.page].unwrap_or_else(|| self.add_page(region.page));
        let page_size = DVec2::from(self.model.textures[texture.index()].size);
        (texture, move |uv| (region.page_pixel(uv) / page_size).as_vec2().to_array())
    }

    /// Pages become textures on first use, so that a host loads only what can be drawn.
    fn add_page(&mut self, index: usize) -> TextureId {
        let (page, files) = (&self.atlas.pages[index], self.source.files);
        let file = beside(self.atlas_name, page.name);
        let size = page.size.or_else(|| {
            let bytes = files.read_start(&file, PNG_HEADER_BYTES);
            png_size(&bytes.inspect_err(|_| self.missing_page = Some(file.clone())).ok()?)
        });
        let (atlas, name) = (quoted(self.atlas_name), quoted(page.name));
        if size.is_none() {
            let message = format!(
                "the atlas {atlas} gives no size for its page {name}, and there is no such PNG to measure; \
                 add `size: WIDTH, HEIGHT` under the page's name"
            );
            self.report(Finding::error("missing-page", Place::File, message));
        } else if files.lacks_asset(&file) {
            let message = format!("the page {name} of the atlas {atlas} is not there; put the image beside the atlas");
            self.report(Finding {
                severity: Severity::Warning,
                ..Finding::error("missing-page", Place::File, message)
            });
        }
        let id = self.model.add_texture(|id| Texture {
            id,
            name: page.name.into(),
            source: TextureSource::File(file),
            size: size.unwrap_or(DVec2::ONE).into(),
            premultiplied: page.premultiplied,
            sampling: page.sampling,
            is_of_rig: true,
        });
        *self.textures[index].insert(id)
    }
}

const PNG_HEADER_BYTES: u64 = 24;

fn png_size(bytes: &[u8]) -> Option<DVec2> {
    let ([width, height, ..], _) = bytes.strip_prefix(b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR")?.as_chunks() else {
        return None;
    };
    let size = DVec2::from([width, height].map(|side| f64::from(u32::from_be_bytes(*side))));
    (size.min_element() > 0.0).then_some(size)
}

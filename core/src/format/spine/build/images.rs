//! Binding regions and meshes to the atlas.

use glam::DVec2;

use super::Builder;
use crate::format::files::beside;
use crate::format::json::quoted;
use crate::format::spine::atlas::Region;
use crate::format::spine::export::{Attachment, Image};
use crate::model::{Quad, Surface, Texture, TextureId, TextureSource, corners};
use crate::{Finding, Place, Severity};

impl Builder<'_> {
    /// The surface that `make` gives for each frame of an image. A frame that is missing is reported, and is the last.
    pub(super) fn frames(
        &mut self,
        attachment: &Attachment<'_>,
        image: &Image<'_>,
        make: impl Fn(&mut Self, Region) -> Surface,
    ) -> Result<Vec<Surface>, Finding> {
        let mut frames = Vec::new();
        for frame in 0..image.sequence.map_or(1, |sequence| sequence.count) {
            let name = match image.sequence {
                Some(sequence) => format!("{}{:02$}", image.path, sequence.start + frame, sequence.digits),
                None => image.path.into(),
            };
            // An atlas keeps the spaces around a name, but a text editor may not have.
            let regions = &self.atlas.regions;
            let Some(&region) = regions.get(&*name).or_else(|| regions.get(name.trim())) else {
                self.report_missing_region(attachment, &name);
                break;
            };
            let surface = make(self, region);
            self.spend::<Surface>(1)?;
            self.spend::<[f32; 2]>(surface.uvs.len())?;
            frames.push(surface);
        }
        Ok(frames)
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
    pub(super) fn quad(&mut self, region: Region, place: impl Fn(DVec2) -> DVec2) -> Surface {
        let uvs = corners(region.kept_box());
        let bare =
            Surface { points: uvs.map(place)[..].into(), indices: Quad::INDICES[..].into(), ..Surface::default() };
        self.textured(&bare, region, &uvs)
    }

    pub(super) fn textured(&mut self, bare: &Surface, region: Region, image_uvs: &[DVec2]) -> Surface {
        let texture = self.textures[region.page].unwrap_or_else(|| self.add_page(region.page));
        let page_size = DVec2::from(self.model.textures[texture.index()].size);
        let uvs = image_uvs.iter().map(|&uv| (region.page_pixel(uv) / page_size).as_vec2().to_array());
        Surface { uvs: uvs.collect(), texture: Some(texture), ..bare.clone() }
    }

    /// Pages become textures on first use, so that a host loads only what can be drawn.
    fn add_page(&mut self, index: usize) -> TextureId {
        let (page, files) = (&self.atlas.pages[index], self.source.files);
        let file = beside(self.atlas_name, page.name);
        let size = page.size.or_else(|| {
            let bytes = files.read(&file, self.source.limits);
            png_size(&bytes.inspect_err(|_| self.missing_page = Some(file.clone())).ok()?)
        });
        let (atlas, name) = (quoted(self.atlas_name), quoted(page.name));
        if size.is_none() {
            let message = format!(
                "the atlas {atlas} gives no size for its page {name}, and there is no such PNG to measure; \
                 add `size: WIDTH, HEIGHT` under the page's name"
            );
            self.report(Finding::error("missing-page", Place::File, message));
        } else if files.lacks(&file) {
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
        });
        *self.textures[index].insert(id)
    }
}

fn png_size(bytes: &[u8]) -> Option<DVec2> {
    let ([width, height, ..], _) = bytes.strip_prefix(b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR")?.as_chunks() else {
        return None;
    };
    let size = DVec2::from([width, height].map(|side| f64::from(u32::from_be_bytes(*side))));
    (size.min_element() > 0.0).then_some(size)
}

//! Loading, and telling JavaScript what a document has.

use std::time::Duration;

use ossein::audio::SoundBank;
use ossein::draw::{Filter, Texture, TextureSource};
use ossein::{Document, Finding, Limits, Loader, MachineInfo, Severity};

use crate::reply::{Reply, list, object};
use crate::shelf::Shelf;
use crate::{HAS_MACHINES, HAS_SPINE, arguments};

// SAFETY: `players/web/src/core` defines these with the same types. Those that are `safe` change no memory.
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn milliseconds() -> f64;
}

/// A document and the files beside it.
pub(crate) struct Bundle {
    pub bytes: Vec<u8>,
    name: String,
    has_clock: bool,
    atlas: Option<String>,
    files: Vec<(String, Vec<u8>)>,
}

impl Bundle {
    pub(crate) fn from_arguments() -> Self {
        Self {
            bytes: arguments::bytes(),
            name: arguments::text(),
            has_clock: arguments::flag(),
            atlas: arguments::optional_text(),
            files: if HAS_SPINE { arguments::files() } else { Vec::new() },
        }
    }

    pub(crate) fn loader(&self) -> Loader<'_> {
        let mut limits = Limits::default();
        if self.has_clock {
            limits.script_clock = Some(|| Duration::from_micros((milliseconds() * 1000.0) as u64));
            // A browser compiles each function of the engine when it is first called, and that time counts too.
            limits.script_call_time = Duration::from_millis(250);
            limits.script_frame_time = Duration::from_millis(500);
            limits.script_load_time = Duration::from_millis(1000);
        }
        let loader = Document::loader().limits(limits);
        if !HAS_SPINE {
            return loader;
        }
        let loader = self.atlas.iter().fold(loader.name(&self.name), Loader::atlas);
        self.files.iter().fold(loader, |loader, (name, bytes)| loader.file(name, bytes))
    }
}

/// Replies with the document, or else with why it cannot be loaded.
pub(crate) fn load(documents: &mut Shelf<Document>) {
    let bundle = Bundle::from_arguments();
    match bundle.loader().load(&bundle.bytes) {
        Ok(document) => object! { contents: document, handle: documents.add(document) },
        // It has no words for a failure, so a fuller module is asked.
        Err(_) if cfg!(feature = "only-plain") => {}
        Err(error) => object! {
            message: error.to_string(),
            isElsewhere: error.path().is_some(),
            missingFile: error.missing_file(),
            findings: error.findings(),
        },
    }
}

impl Reply for Finding {
    fn send(&self) {
        object! {
            severity: if self.severity == Severity::Error { "error" } else { "warning" },
            code: self.code,
            line: self.line.map(f64::from),
            message: self.to_string(),
        }
    }
}

impl Reply for Document {
    fn send(&self) {
        let artboard = self.artboard();
        object! {
            name: self.name(),
            artboard: object! { size: artboard.size, origin: artboard.origin, background: artboard.background },
            machines: list(self.machines().filter(|_| HAS_MACHINES), |machine| machine.send()),
            animations: list(self.animations(), |each| object! { name: each.name, duration: each.duration }),
            events: list(self.events(), |event| event.name().send()),
            skins: list(self.skins(), Reply::send),
            scripts: list(self.scripts(), Reply::send),
            textures: self.textures(),
            fonts: list(self.fonts(), |font| {
                object! { family: font.family, source: font.source, weight: font.weight, italic: font.italic }
            }),
            audio: self.audio(),
        }
    }
}

impl Reply for MachineInfo<'_> {
    fn send(&self) {
        object! {
            name: self.name(),
            inputs: list(self.inputs(), |input| {
                object! { name: input.name, type: input.kind.name(), default: input.default }
            }),
        }
    }
}

impl Reply for Texture {
    fn send(&self) {
        let is_smooth = |filter| filter == Filter::Linear;
        let sampling = self.sampling;
        object! {
            name: self.name,
            source: match &self.source {
                TextureSource::File(source) => source.send(),
                TextureSource::Pixels(rgba) => rgba.send(),
            },
            size: self.size,
            premultiplied: self.premultiplied,
            smoothMin: is_smooth(sampling.min),
            smoothMag: is_smooth(sampling.mag),
            smoothMipmap: sampling.mipmap.map(is_smooth),
            wrap: [sampling.wrap_u as usize, sampling.wrap_v as usize],
        }
    }
}

impl Reply for SoundBank {
    fn send(&self) {
        object! {
            volume: self.master_volume,
            muted: self.muted,
            assets: list(&self.assets, |asset| object! { id: asset.id, source: asset.source }),
            buses: list(&self.buses, |bus| object! { id: bus.id, name: bus.name, volume: bus.volume, muted: bus.muted }),
        }
    }
}

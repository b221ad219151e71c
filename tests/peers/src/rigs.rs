//! What is played.

use std::fs;
use std::path::Path;

use crate::Result;

pub struct Rig {
    name: &'static str,
    pub animation: &'static str,
    pub skin: Option<&'static str>,
    /// An animation that is faded to so slowly that every frame mixes the two.
    pub fades_to: Option<&'static str>,
    /// A peer that does not cut it to its mask, as its count of triangles shows.
    pub left_uncut_by: Option<&'static str>,
}

pub const FADE_SECONDS: f32 = 1000.0;

pub static RIGS: [Rig; 15] = [
    rig("spineboy-pro", "run"),
    rig("raptor-pro", "walk"),
    rig("celestial-circus-pro", "swing"),
    rig("tank-pro", "drive"),
    rig("cloud-pot", "playing-in-the-rain"),
    Rig { left_uncut_by: Some("chine"), ..rig("coin-pro", "animation") },
    rig("diamond-pro", "idle-rotating"),
    Rig { skin: Some("goblin"), ..rig("goblins-pro", "walk") },
    Rig { skin: Some("full-skins/girl"), ..rig("mix-and-match-pro", "walk") },
    rig("owl-pro", "idle"),
    rig("powerup-pro", "bounce"),
    rig("vine-pro", "grow"),
    rig("windmill-ess", "animation"),
    Rig { fades_to: Some("walk"), ..rig("spineboy-pro", "run") },
    Rig { fades_to: Some("roar"), ..rig("raptor-pro", "walk") },
];

const fn rig(name: &'static str, animation: &'static str) -> Rig {
    Rig { name, animation, skin: None, fades_to: None, left_uncut_by: None }
}

pub struct Export {
    pub skeleton: Vec<u8>,
    pub is_json: bool,
    pub atlas: String,
}

impl Rig {
    pub fn title(&self) -> String {
        format!("{}{}", self.name, if self.fades_to.is_some() { "+fade" } else { "" })
    }

    /// Binary if there is one.
    pub fn any_export(&self, folder: &Path, version: &str) -> Result<Export> {
        self.export(folder, version, "skel").or_else(|_| self.export(folder, version, "json"))
    }

    pub fn export(&self, folder: &Path, version: &str, extension: &str) -> Result<Export> {
        let folder = folder.join(version).join(self.name);
        let files = fs::read_dir(&folder)?.filter_map(|entry| Some(entry.ok()?.path()));
        let atlas = files.filter(|file| file.extension().is_some_and(|extension| extension == "atlas")).max();
        Ok(Export {
            skeleton: fs::read(folder.join(self.name).with_extension(extension))?,
            is_json: extension == "json",
            atlas: fs::read_to_string(atlas.ok_or("there is no atlas")?)?,
        })
    }
}

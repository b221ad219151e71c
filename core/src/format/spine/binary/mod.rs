//! Reads a binary export (`.skel`). No record carries its size, so the first fault ends the reading.

mod animations;
mod constraints;
mod keys;
mod primitives;
mod rig;
mod skins;
#[cfg(test)]
mod tests;

use bumpalo::Bump;

use super::export::Export;
use super::links::Directory;

use crate::format::budget::Allowance;
use crate::model::Edition;
use crate::{Finding, Limits, Place};
use primitives::corrupt;

/// The finding is boxed so that reading a number returns little more than the number.
type Read<T> = Result<T, Box<Finding>>;

const HASH_BYTES: usize = 8;

/// A string of the table can be used again for a byte or two, and each use may hash or copy it.
const MAX_TABLE_STRING_BYTES: usize = 1024;

struct Reader<'a> {
    length: usize,
    rest: &'a [u8],
    arena: &'a Bump,
    strings: Vec<&'a str>,
    /// Whether the file has the data that only the editor needs.
    has_nonessential: bool,
    /// What has been read so far.
    export: Export<'a>,
    /// For each type of constraint, where its indices count from. Only 4.2 numbers each type apart.
    constraint_bases: [usize; 5],
    directory: Directory<'a, usize>,
    objects: Allowance,
    values: Allowance,
    /// For each use of a string of the table.
    expansion: Allowance,
}

pub(super) fn read<'a>(
    bytes: &'a [u8],
    edition: Edition,
    limits: &Limits,
    arena: &'a Bump,
) -> Result<Export<'a>, Finding> {
    let export = Export {
        edition,
        bounds: [0.0; 4],
        reference_scale: 0.0,
        bones: Vec::new(),
        slots: Vec::new(),
        constraints: Vec::new(),
        skins: Vec::new(),
        events: Vec::new(),
        animations: Vec::new(),
    };
    let mut reader = Reader {
        length: bytes.len(),
        rest: bytes,
        arena,
        strings: Vec::new(),
        has_nonessential: false,
        export,
        constraint_bases: [0; 5],
        directory: Directory::new(),
        objects: Allowance::of_objects(limits),
        values: Allowance::of_values(limits),
        expansion: Allowance::of_expansion(limits),
    };
    reader.read_file().map_err(|finding| *finding)?;
    Ok(reader.export)
}

impl<'a> Reader<'a> {
    fn read_file(&mut self) -> Read<()> {
        self.read_header()?;
        self.strings = self.list(Self::table_string)?;
        self.read_bones()?;
        self.export.slots = self.list(Self::slot)?;
        self.read_constraints()?;
        self.read_skins()?;
        self.export.events = self.list(Self::event)?;
        self.export.animations = self.list(Self::animation)?;
        self.read_slider_animations()?;
        match self.rest.len() {
            0 => Ok(()),
            left => Err(corrupt(self.offset(), format_args!("{left} bytes follow the end of the skeleton"))),
        }
    }

    fn read_header(&mut self) -> Read<()> {
        self.take(HASH_BYTES)?;
        let _version = self.string()?;
        self.export.bounds = self.floats()?;
        self.export.reference_scale = self.float()?;
        self.has_nonessential = self.bool()?;
        if self.has_nonessential {
            let (_fps, _images, _audio) = (self.take(4)?, self.string()?, self.string()?);
        }
        Ok(())
    }

    fn table_string(&mut self) -> Read<&'a str> {
        let (start, text) = (self.offset(), self.string()?.unwrap_or_default());
        if text.len() > MAX_TABLE_STRING_BYTES {
            let message = format!("a name is longer than {MAX_TABLE_STRING_BYTES} bytes; shorten it");
            return Err(Finding::error("too-large", Place::Byte(start), message).into());
        }
        Ok(text)
    }

    fn is_43(&self) -> bool {
        self.export.edition == Edition::V43
    }
}

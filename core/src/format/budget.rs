//! Holding a file to its [`Limits`], before the memory or the time is spent.

use std::cell::Cell;

use crate::built_with::EXPLANATIONS;
use crate::{Finding, Limits, Place};

/// What is left of one limit.
#[derive(Clone, Debug, Default)]
pub(super) struct Allowance {
    left: Cell<usize>,
    limit: usize,
    field: &'static str,
    /// What the file does, around the place of the limit in a message.
    excess: [&'static str; 2],
}

impl Allowance {
    fn new(limit: usize, field: &'static str, excess: [&'static str; 2]) -> Self {
        Self { left: limit.into(), limit, field, excess }
    }

    pub(super) fn of_file_bytes(limits: &Limits) -> Self {
        Self::new(limits.file_bytes, "file_bytes", ["is larger than", "bytes"])
    }

    pub(super) fn of_nesting(limits: &Limits) -> Self {
        Self::new(limits.nesting, "nesting", ["lists and objects are nested more than", "deep"])
    }

    pub(super) fn of_values(limits: &Limits) -> Self {
        Self::new(limits.values, "values", ["has more than", "values"])
    }

    pub(super) fn of_objects(limits: &Limits) -> Self {
        Self::new(limits.objects, "objects", ["has more than", "objects"])
    }

    pub(super) fn of_expansion(limits: &Limits) -> Self {
        Self::new(limits.expanded_bytes, "expanded_bytes", ["expands to more than", "bytes"])
    }

    pub(super) fn of_triangulation(limits: &Limits) -> Self {
        let excess = ["shapes, masks and blends take more than", "steps to triangulate"];
        Self::new(limits.triangulation_work, "triangulation_work", excess)
    }

    /// For what is given back, as depth is.
    #[inline]
    pub(super) fn check(&self, amount: usize) -> Result<(), Finding> {
        if amount > self.limit { Err(self.refusal()) } else { Ok(()) }
    }

    /// Once it has refused, nothing is left.
    #[inline]
    pub(super) fn spend(&self, amount: usize) -> Result<(), Finding> {
        let left = self.left.get().checked_sub(amount);
        self.left.set(left.unwrap_or(0));
        left.map(drop).ok_or_else(|| self.refusal())
    }

    /// The same, for what lies at an offset of a binary file.
    #[inline]
    pub(super) fn spend_at(&self, offset: usize, amount: usize) -> Result<(), Finding> {
        self.spend(amount).map_err(|finding| Finding { place: Place::Byte(offset), ..finding })
    }

    #[cold]
    fn refusal(&self) -> Finding {
        if !EXPLANATIONS {
            return Finding::unexplained();
        }
        let (Self { limit, excess: [before, after], .. }, advice) = (self, Limits::how_to_raise(self.field));
        Finding::error("too-large", Place::File, format!("{before} {limit} {after}; to load it, {advice}"))
    }
}

/// Ear clipping tries up to every pair of corners, and far more on an outline that crosses itself often.
pub(super) fn triangulation_cost(corners: usize) -> usize {
    corners.saturating_mul(corners)
}

/// Whether a JSON text is too short to have too many of anything, so that ordinary files need not be counted.
pub(super) fn is_short(text: &str, limits: &Limits) -> bool {
    text.len() / 2 < limits.objects.min(limits.values)
}

/// Counts the values and the objects of a JSON text, and how deep they lie, without keeping any.
pub(super) fn count_json(text: &str, limits: &Limits) -> Result<(), Finding> {
    let (values, objects) = (Allowance::of_values(limits), Allowance::of_objects(limits));
    let (mut bytes, mut depth) = (text.bytes(), 0_usize);
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => {
                while bytes.find(|byte| matches!(byte, b'"' | b'\\')) == Some(b'\\') {
                    bytes.next();
                }
            }
            b',' => values.spend(1)?,
            b'[' | b'{' => {
                depth += 1;
                Allowance::of_nesting(limits)
                    .check(depth)
                    .map_err(|refusal| at_end_of(&text[..text.len() - bytes.len()], refusal))?;
                values.spend(1)?;
                objects.spend((byte == b'{').into())?;
            }
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    Ok(())
}

fn at_end_of(text: &str, finding: Finding) -> Finding {
    if !EXPLANATIONS {
        return finding;
    }
    let (line, column) = (text.split('\n').count(), text.rsplit('\n').next().map_or(0, str::len));
    Finding { place: Place::Text { line, column }, ..finding }
}

/// Any line of an atlas can be a region.
pub(super) fn count_lines(text: &str, limits: &Limits) -> Result<(), Finding> {
    let lines = || text.split(['\n', '\r']).filter(|line| !line.is_empty()).count();
    if is_short(text, limits) { Ok(()) } else { Allowance::of_objects(limits).check(lines()) }
}

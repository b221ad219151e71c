//! What makes an export sound, whichever way it is encoded. The readers add where a fault is.

use glam::DVec2;

use super::export::{AttachmentKind, Mesh, Sequence, Vertices};

/// Triangles have 16-bit indices.
pub(super) const MAX_VERTICES: usize = 1 << 16;
pub(super) const MAX_CLIPPING_VERTICES: usize = 1 << 13;
const MAX_DIGITS: usize = 64;

#[derive(Debug)]
pub(super) struct Fault {
    pub code: &'static str,
    pub message: String,
}

impl Fault {
    /// Something that the editor never writes.
    #[cold]
    pub(super) fn damage(code: &'static str, what: impl AsRef<str>) -> Self {
        Self { code, message: format!("{}; the file is damaged, so export it again", what.as_ref()) }
    }
}

pub(super) fn vertex_count(count: usize, most: usize) -> Result<usize, Fault> {
    if count > most {
        let message = format!("{count} vertices are more than the {most} that this attachment may have; use fewer");
        return Err(Fault { code: "too-large", message });
    }
    Ok(count)
}

/// The number of knots in a path of this many vertices.
pub(super) fn knot_count(vertex_count: usize) -> Result<usize, Fault> {
    if !vertex_count.is_multiple_of(3) {
        return Err(Fault::damage("bad-count", format!("a path has {vertex_count} vertices, not 3 for each knot")));
    }
    Ok(vertex_count / 3)
}

#[inline]
pub(super) fn corner(index: usize, vertex_count: usize) -> Result<u16, Fault> {
    u16::try_from(index).ok().filter(|_| index < vertex_count).ok_or_else(|| {
        Fault::damage("bad-index", format!("a triangle uses vertex {index}, but there are {vertex_count}"))
    })
}

pub(super) fn mesh(vertices: Vertices, uvs: Vec<DVec2>, triangles: Vec<u16>, hull: usize) -> Result<Mesh, Fault> {
    let what = if hull > uvs.len() {
        format!("a mesh of {} vertices has {hull} on its hull", uvs.len())
    } else if !triangles.len().is_multiple_of(3) {
        format!("a mesh has {} corners, not 3 for each triangle", triangles.len())
    } else {
        return Ok(Mesh { vertices, uvs, triangles, hull });
    };
    Err(Fault::damage("bad-count", what))
}

pub(super) fn sequence([count, start, digits, setup]: [usize; 4]) -> Result<Sequence, Fault> {
    let message = if count == 0 {
        "a sequence has no frames; give it at least one".into()
    } else if digits > MAX_DIGITS {
        format!("a sequence pads its numbers to {digits} digits; use at most {MAX_DIGITS}")
    } else {
        // Beyond the last frame, the last is shown.
        return Ok(Sequence { count, start, digits, setup: setup.min(count - 1) });
    };
    Err(Fault { code: "bad-count", message })
}

pub(super) fn ik_bones(bones: Vec<usize>) -> Result<Vec<usize>, Fault> {
    match bones.len() {
        1 | 2 => Ok(bones),
        count => Err(Fault::damage("bad-count", format!("an IK constraint has {count} bones, not 1 or 2"))),
    }
}

/// A physics constraint's `fps` or `mass`, by which the simulation divides.
pub(super) fn positive(name: &str, value: f64) -> Result<f64, Fault> {
    if value > 0.0 && value.is_finite() {
        return Ok(value);
    }
    Err(Fault { code: "bad-value", message: format!("physics cannot run with {name} {value}; use a positive number") })
}

pub(super) fn key_times(times: &[f64]) -> Result<(), Fault> {
    match times.array_windows().find(|[earlier, later]| later < earlier) {
        Some([earlier, later]) => {
            Err(Fault::damage("bad-order", format!("a key at {later} s comes after one at {earlier} s")))
        }
        None => Ok(()),
    }
}

/// How many numbers it takes to deform an attachment. A linked mesh is to be given as its geometry.
pub(super) fn deform_length(attachment: &AttachmentKind<'_>) -> Result<usize, Fault> {
    match attachment {
        AttachmentKind::Mesh { mesh: Mesh { vertices, .. }, .. }
        | AttachmentKind::BoundingBox(vertices)
        | AttachmentKind::Path { vertices, .. }
        | AttachmentKind::Clipping { vertices, .. } => Ok(match vertices {
            Vertices::Rigid(points) => 2 * points.len(),
            Vertices::Weighted(_, influences) => 2 * influences.len(),
        }),
        _ => Err(Fault::damage("wrong-kind", "a deform timeline is for an attachment that has no vertices")),
    }
}

pub(super) fn deform_run(offset: usize, run: &[f32], deform_length: usize) -> Result<(usize, &[f32]), Fault> {
    match offset.saturating_add(run.len()) {
        _ if run.is_empty() => Ok((0, run)),
        end if end <= deform_length => Ok((offset, run)),
        end => {
            let what = format!("a deform key reaches number {end}, but its attachment has {deform_length}");
            Err(Fault::damage("bad-count", what))
        }
    }
}

pub(super) fn sequence_target(attachment: &AttachmentKind<'_>) -> Result<(), Fault> {
    match attachment {
        AttachmentKind::Region { .. } | AttachmentKind::Mesh { .. } | AttachmentKind::LinkedMesh { .. } => Ok(()),
        _ => Err(Fault::damage("wrong-kind", "a sequence timeline is for an attachment that has no image")),
    }
}

pub(super) fn folder(slots: &[usize]) -> Result<(), Fault> {
    match are_distinct(slots.to_vec()) {
        true => Ok(()),
        false => Err(Fault::damage("bad-order", "a draw order folder lists a slot twice")),
    }
}

/// Turns the (position, offset) entries of a key that orders `count` items into (position, place).
pub(super) fn draw_order_key(entries: Vec<(usize, i32)>, count: usize) -> Result<Vec<(usize, usize)>, Fault> {
    let fault = |what| Fault::damage("bad-order", format!("a draw order key {what}"));
    let moves = entries.into_iter().map(|(position, offset)| {
        let place = position.checked_add_signed(offset as isize)?;
        (position < count && place < count).then_some((position, place))
    });
    let moves: Vec<_> = moves.collect::<Option<_>>().ok_or_else(|| fault("moves a slot out of the order"))?;
    if !moves.is_sorted_by(|earlier, later| earlier.0 < later.0) {
        Err(fault("does not list its slots in setup order"))
    } else if !are_distinct(moves.iter().map(|&(_, place)| place).collect()) {
        Err(fault("moves two slots to one place"))
    } else {
        Ok(moves)
    }
}

fn are_distinct(mut items: Vec<usize>) -> bool {
    items.sort_unstable();
    items.is_sorted_by(|earlier, later| earlier < later)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn draw_order_offsets_become_places() {
        assert_eq!(draw_order_key(vec![(1, 2), (4, -4)], 5).unwrap(), [(1, 3), (4, 0)]);
    }

    #[test]
    fn a_draw_order_key_must_make_a_permutation() {
        let unsound: [&[_]; 6] =
            [&[(0, -1)], &[(4, 1)], &[(5, -1)], &[(2, 0), (1, 0)], &[(1, 0), (1, 1)], &[(0, 2), (1, 1)]];
        for entries in unsound {
            assert!(draw_order_key(entries.to_vec(), 5).is_err(), "{entries:?}");
        }
    }

    #[test]
    fn a_deform_run_may_reach_the_end_but_not_pass_it() {
        assert!(deform_run(3, &[1.0; 3], 6).is_ok());
        assert!(deform_run(4, &[1.0; 3], 6).is_err());
        assert!(deform_run(usize::MAX, &[1.0], 6).is_err());
        assert_eq!(deform_run(99, &[], 6).unwrap(), (0, &[][..]));
    }

    #[test]
    fn a_setup_frame_beyond_the_end_is_the_last() {
        assert_eq!(sequence([3, 1, 0, 7]).unwrap().setup, 2);
    }
}

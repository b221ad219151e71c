//! Which states, transitions and listeners have been reached.

use std::fmt;
use std::path::{Path, PathBuf};

use ossein::{PartKind, Player};

use crate::describe::printable;

/// The states, transitions and listeners of the documents that were played, and whether anything reached each.
///
/// It displays as a count for each document, with a list of what nothing reached.
#[derive(Clone, Debug, Default)]
pub struct Coverage {
    documents: Vec<Covered>,
}

#[derive(Clone, Debug)]
struct Covered {
    /// Its path as it was first written, or else its title.
    name: String,
    /// The same for all the ways to write that path.
    identity: Option<PathBuf>,
    parts: Vec<Part>,
}

/// A state, a transition or a listener.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Part {
    /// Which of those it is.
    pub kind: PartKind,
    /// Such as `body: idle -> move (speed > 0.05)`.
    pub description: String,
    /// Whether it was entered, taken or fired.
    pub is_reached: bool,
}

impl Coverage {
    pub(super) fn of(player: &Player, path: Option<&Path>) -> Self {
        let parts = player.coverage().into_iter();
        let document = Covered {
            name: path.map_or_else(|| player.document().name().into(), |path| path.display().to_string()),
            identity: path.and_then(|path| path.canonicalize().ok()),
            parts: parts.map(|(kind, description, is_reached)| Part { kind, description, is_reached }).collect(),
        };
        Self { documents: vec![document] }
    }

    /// Adds what another run has reached.
    pub(super) fn merge(&mut self, other: Self) {
        for new in other.documents {
            let is_same = |known: &&mut Covered| {
                let descriptions = known.parts.iter().map(|part| &part.description);
                known.identity == new.identity && descriptions.eq(new.parts.iter().map(|part| &part.description))
            };
            match self.documents.iter_mut().find(is_same) {
                Some(known) => {
                    known.parts.iter_mut().zip(new.parts).for_each(|(old, new)| old.is_reached |= new.is_reached)
                }
                None => self.documents.push(new),
            }
        }
    }

    /// Every part, with the path of its document.
    pub fn parts(&self) -> impl Iterator<Item = (&str, &Part)> {
        self.documents.iter().flat_map(|document| document.parts.iter().map(|part| (document.name.as_str(), part)))
    }

    /// Whether every part was reached.
    pub fn is_complete(&self) -> bool {
        self.parts().all(|(_, part)| part.is_reached)
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const KINDS: [PartKind; 3] = [PartKind::State, PartKind::Transition, PartKind::Listener];
        for Covered { name, parts, .. } in &self.documents {
            let of_kind = |kind| parts.iter().filter(move |part| part.kind == kind);
            let reached = |kind| of_kind(kind).filter(|part| part.is_reached).count();
            let counts = KINDS.map(|kind| format!("{}s {}/{}", kind.name(), reached(kind), of_kind(kind).count()));
            writeln!(f, "{}: {}", printable(name), counts.join(", "))?;
            for part in KINDS.into_iter().flat_map(of_kind).filter(|part| !part.is_reached) {
                writeln!(f, "  not reached: {} {}", part.kind.name(), printable(&part.description))?;
            }
        }
        Ok(())
    }
}

//! How ids, values and colours are written in a snapshot. `docs/snapshots.md` describes the format.

use ossein_snapshot::{Field, Reader, Restored, Writer, fields};

use crate::model::Id;
use crate::{Color, SharedStr, Transform, Value};

/// Writes ids.
pub trait WriteId {
    /// Its position in its list.
    fn id(&mut self, id: impl Id);
}

impl WriteId for Writer {
    #[inline]
    fn id(&mut self, id: impl Id) {
        self.put(&id.to_index());
    }
}

/// Reads ids.
pub trait ReadId {
    /// The id of an item of this list.
    fn id<I: Id, T>(&mut self, list: &[T]) -> Restored<I>;
}

impl ReadId for Reader<'_> {
    #[inline]
    fn id<I: Id, T>(&mut self, list: &[T]) -> Restored<I> {
        self.index(list.len()).map(I::from_index)
    }
}

fields!(Color { r, g, b, a });

impl Field for Transform {
    #[inline]
    fn write(&self, out: &mut Writer) {
        let Self { x_axis, y_axis, origin } = self;
        out.put(&[x_axis.x, x_axis.y, y_axis.x, y_axis.y, origin.x, origin.y]);
    }

    #[inline]
    fn read(from: &mut Reader<'_>) -> Restored<Self> {
        let [a, c, b, d, x, y] = from.get()?;
        Ok(Self::from_array([a, b, c, d, x, y]))
    }
}

impl Field for SharedStr {
    fn write(&self, out: &mut Writer) {
        out.text(self);
    }

    fn read(from: &mut Reader<'_>) -> Restored<Self> {
        from.text().map(Self::from)
    }
}

impl Value {
    /// Writes its kind, and then any number or text.
    pub fn save(&self, out: &mut Writer) {
        match self {
            Self::Undefined => out.put(&0_u8),
            Self::Null => out.put(&1_u8),
            Self::Bool(flag) => out.put(&(2 + u8::from(*flag))),
            Self::Number(number) => {
                out.put(&4_u8);
                out.put(number);
            }
            Self::Text(text) => {
                out.put(&5_u8);
                out.text(text);
            }
        }
    }

    /// Becomes the value that was saved. A text that has not changed costs no allocation.
    pub fn restore(&mut self, from: &mut Reader<'_>) -> Restored {
        *self = match from.get::<u8>()? {
            0 => Self::Undefined,
            1 => Self::Null,
            kind @ (2 | 3) => Self::Bool(kind == 3),
            4 => Self::Number(from.finite()?),
            5 => match (&*self, from.text()?) {
                (Self::Text(old), text) => Self::Text(old.shared_or_new(text)),
                (_, text) => text.into(),
            },
            _ => return Err(from.impossible()),
        };
        Ok(())
    }
}

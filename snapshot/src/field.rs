use crate::{Reader, Restored, Writer};

/// A value that can be written and read without its document.
pub trait Field: Sized {
    /// Appends it.
    fn write(&self, out: &mut Writer);
    /// Reads one.
    fn read(from: &mut Reader<'_>) -> Restored<Self>;
}

/// Makes a struct a [`Field`] that is its fields in this order. All must be listed, and each may have any value.
#[macro_export]
macro_rules! fields {
    ($type:ty { $($field:ident),* $(,)? }) => {
        impl $crate::Field for $type {
            #[inline]
            fn write(&self, out: &mut $crate::Writer) {
                let Self { $($field),* } = self;
                $(out.put($field);)*
            }

            #[inline]
            fn read(from: &mut $crate::Reader<'_>) -> $crate::Restored<Self> {
                Ok(Self { $($field: from.get()?),* })
            }
        }
    };
}

/// Makes an enum a [`Field`] of one byte. The codes are spelt out, so that reordering the variants changes no snapshot.
#[macro_export]
macro_rules! choices {
    ($type:ty { $($code:literal => [$($variant:tt)+]),* $(,)? }) => {
        impl $crate::Field for $type {
            #[inline]
            fn write(&self, out: &mut $crate::Writer) {
                out.raw(&[match self { $($($variant)+ => $code),* }]);
            }

            #[inline]
            fn read(from: &mut $crate::Reader<'_>) -> $crate::Restored<Self> {
                match from.array()? {
                    $([$code] => Ok($($variant)+),)*
                    _ => Err(from.impossible()),
                }
            }
        }
    };
}

choices!(bool { 0 => [false], 1 => [true] });

macro_rules! little_endian {
    ($($type:ty),*) => {$(
        impl Field for $type {
            #[inline]
            fn write(&self, out: &mut Writer) {
                out.raw(&self.to_le_bytes());
            }

            #[inline]
            fn read(from: &mut Reader<'_>) -> Restored<Self> {
                from.array().map(Self::from_le_bytes)
            }
        }
    )*};
}

little_endian!(u8, u16, u32, f32, f64);

impl Field for usize {
    #[inline]
    fn write(&self, out: &mut Writer) {
        out.whole(*self as u64);
    }

    #[inline]
    fn read(from: &mut Reader<'_>) -> Restored<Self> {
        let number = from.whole()?;
        from.found(number.try_into().ok())
    }
}

/// Most of a snapshot is these, so each takes one test for room.
impl<const COUNT: usize> Field for [f64; COUNT] {
    #[inline]
    fn write(&self, out: &mut Writer) {
        out.raw(self.map(f64::to_le_bytes).as_flattened());
    }

    #[inline]
    fn read(from: &mut Reader<'_>) -> Restored<Self> {
        let (words, _) = from.raw(COUNT * size_of::<f64>())?.as_chunks();
        Ok(std::array::from_fn(|index| f64::from_le_bytes(words[index])))
    }
}

impl<T: Field> Field for Option<T> {
    #[inline]
    fn write(&self, out: &mut Writer) {
        out.optional(self.as_ref(), |out, value| out.put(value));
    }

    #[inline]
    fn read(from: &mut Reader<'_>) -> Restored<Self> {
        from.optional(Reader::get)
    }
}

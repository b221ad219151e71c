//! Numbers as JavaScript writes and reads them. The web player leaves that to JavaScript, which saves 25 KB.

pub(crate) use implementation::{Buffer, parse, round_to_seven_digits};

#[cfg(not(all(feature = "lean", target_family = "wasm")))]
mod implementation {
    pub(crate) use ryu_js::Buffer;

    /// Correctly rounded.
    #[inline]
    pub(crate) fn parse(text: &str) -> Option<f64> {
        text.parse().ok()
    }

    pub(crate) fn round_to_seven_digits(number: f64) -> f64 {
        parse(&format!("{number:.6e}")).unwrap_or(f64::NAN)
    }
}

#[cfg(all(feature = "lean", target_family = "wasm"))]
#[allow(unsafe_code)]
mod implementation {
    // SAFETY: the web player defines these with the same types. Those that are `safe` change no memory.
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        /// `Number(text)`.
        safe fn parse_number(text: *const u8, length: usize) -> f64;
        /// `Number(number.toPrecision(7))`.
        pub(crate) safe fn round_to_seven_digits(number: f64) -> f64;
        /// `toFixed(decimals)`, or `toString()` if that is negative. Returns how many of the bytes it has written.
        fn write_number(number: f64, decimals: i32, to: *mut u8, room: usize) -> usize;
    }

    pub(crate) fn parse(text: &str) -> Option<f64> {
        Some(parse_number(text.as_ptr(), text.len())).filter(|number| !number.is_nan())
    }

    /// With room for a sign, 21 digits, a point and 100 decimals.
    pub(crate) struct Buffer([u8; 128]);

    impl Buffer {
        pub(crate) fn new() -> Self {
            Self([0; 128])
        }

        pub(crate) fn format(&mut self, number: f64) -> &str {
            self.write(number, -1)
        }

        pub(crate) fn format_to_fixed(&mut self, number: f64, decimals: u8) -> &str {
            self.write(number, decimals.min(100).into())
        }

        fn write(&mut self, number: f64, decimals: i32) -> &str {
            // SAFETY: the host keeps to the room that it is given.
            let length = unsafe { write_number(number, decimals, self.0.as_mut_ptr(), self.0.len()) };
            str::from_utf8(&self.0[..length]).unwrap_or_default()
        }
    }
}

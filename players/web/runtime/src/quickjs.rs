//! What QuickJS calls.

/// It asks for the time, which scripts must not see.
// SAFETY: `rquickjs` declares it with this type, and leaves it to us.
#[unsafe(no_mangle)]
extern "C" fn __rquickjs_host_now_us() -> f64 {
    0.0
}

/// The sandbox refuses `\p{…}`. So `../build.rs` sends the engine's searches for a property here, where each finds
/// nothing, and their tables are left out.
macro_rules! no_such_property {
    ($($name:ident($($parameter:ty),+)),+) => {$(
        // SAFETY: the linker makes these names for the purpose, and each has the type of what it wraps.
        #[unsafe(no_mangle)]
        extern "C" fn $name($(_: $parameter),+) -> i32 {
            -2
        }
    )+};
}

no_such_property!(
    __wrap_unicode_script(usize, usize, bool),
    __wrap_unicode_general_category(usize, usize),
    __wrap_unicode_prop(usize, usize),
    __wrap_unicode_sequence_prop(usize, usize, usize, usize)
);

//! Choosing SIMD at run time.

/// Runs `$work` with `$simd` bound to the widest SIMD that `$level` has and that pays.
///
/// On x86-64 that is AVX2 or else SSE2: each further level would be one more copy of every hot loop, for no gain.
/// Whatever uses `$simd` has to be `#[inline(always)]`, closures included, or it is compiled without it.
macro_rules! with_simd {
    ($level:expr, $simd:ident => $work:expr) => {{
        #[cfg(target_arch = "x86_64")]
        match ($level.as_avx2(), $level.as_sse2()) {
            (Some($simd), _) => fearless_simd::Simd::vectorize($simd, #[inline(always)] || $work),
            (None, Some($simd)) => fearless_simd::Simd::vectorize($simd, #[inline(always)] || $work),
            (None, None) => unreachable!("every x86-64 CPU has SSE2"),
        }
        #[cfg(not(target_arch = "x86_64"))]
        fearless_simd::dispatch!($level, $simd => $work)
    }};
}

pub(crate) use with_simd;

/// Runs `work` with SIMD on, in a function of its own, where it has the registers to itself.
#[inline(never)]
pub(crate) fn apart<S: fearless_simd::Simd, T>(simd: S, work: impl FnOnce() -> T) -> T {
    simd.vectorize(work)
}

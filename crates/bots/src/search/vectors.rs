//! Which vector instructions the playouts use. The choice never changes a result.

use std::sync::LazyLock;

use cardlab_engine::InputError;
use fearless_simd::Level;

/// The environment variable that forces a lower level.
pub const VECTOR_VARIABLE: &str = "CARDLAB_SIMD";

static CHOSEN: LazyLock<Result<(&str, Level), InputError>> = LazyLock::new(|| {
    let levels = available();
    let wanted = std::env::var_os(VECTOR_VARIABLE).unwrap_or_default();
    let wanted = wanted.to_string_lossy().trim().to_lowercase();
    let chosen = levels.iter().find(|(name, _)| wanted.is_empty() || *name == wanted).copied();
    chosen.ok_or_else(|| {
        InputError::unknown("level for this CPU", &wanted, vector_levels()).within(VECTOR_VARIABLE)
    })
});

/// Evaluates `$body` with the instructions of `$level`, whose token it gets as `$simd`.
///
/// It stands in for the macro of `fearless_simd`, which would compile each body for SSE4.2 as well.
/// With `wide`, the level must not be `plain`, and the body is not compiled for that either.
#[macro_export]
macro_rules! dispatch {
    (wide $level:expr, $simd:pat => $body:expr) => {
        $crate::dispatch!(@levels $level, $simd => $body, unreachable!("the level is not plain"))
    };
    ($level:expr, $simd:pat => $body:expr) => {
        $crate::dispatch!(@levels $level, $simd => $body, {
            $crate::dispatch!(@with $crate::plain_token(), $simd => $body)
        })
    };
    (@levels $level:expr, $simd:pat => $body:expr, $plain:expr) => {
        match $level {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            fearless_simd::Level::Avx512(token) => $crate::dispatch!(@with token, $simd => $body),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            fearless_simd::Level::Avx2(token) => $crate::dispatch!(@with token, $simd => $body),
            #[cfg(target_arch = "aarch64")]
            fearless_simd::Level::Neon(token) => $crate::dispatch!(@with token, $simd => $body),
            #[allow(unreachable_patterns)]
            _ => $plain,
        }
    };
    (@with $token:expr, $simd:pat => $body:expr) => {{
        let token = $token;
        let $simd = token;
        fearless_simd::Simd::vectorize(token, #[inline(always)] || $body)
    }};
}

/// The token of the level `plain`.
#[inline(always)]
pub fn plain_token() -> impl fearless_simd::Simd {
    #[cfg(all(target_arch = "x86_64", not(feature = "scalar")))]
    return Level::baseline().as_sse2().expect("every x86-64 has SSE2");
    #[cfg(all(target_arch = "aarch64", not(feature = "scalar")))]
    return Level::baseline().as_neon().expect("every AArch64 has Neon");
    #[cfg(any(feature = "scalar", not(any(target_arch = "x86_64", target_arch = "aarch64"))))]
    return fearless_simd::Fallback::new();
}

/// The levels that this CPU has, best first.
pub(crate) fn available() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    let levels = [
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("avx512", best.as_avx512().map(Level::Avx512)),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("avx2", best.as_avx2().map(Level::Avx2)),
        #[cfg(target_arch = "aarch64")]
        ("neon", best.as_neon().map(Level::Neon)),
        // Only the instructions that all code for this architecture may use.
        #[cfg(not(feature = "scalar"))]
        ("plain", Some(Level::baseline())),
        #[cfg(feature = "scalar")]
        ("plain", Some(Level::fallback())),
    ];
    levels.into_iter().filter_map(|(name, level)| Some((name, level?))).collect()
}

/// The levels themselves.
pub fn simd_levels() -> Vec<Level> {
    available().into_iter().map(|(_, level)| level).collect()
}

/// The names of the levels that this CPU has, best first.
pub fn vector_levels() -> Vec<&'static str> {
    available().into_iter().map(|(name, _)| name).collect()
}

/// The name of the level in use, or what is wrong with [`VECTOR_VARIABLE`].
pub fn vector_level() -> Result<&'static str, InputError> {
    CHOSEN.clone().map(|(name, _)| name)
}

/// Whether the level in use is the lowest, at which lanes may gain nothing.
pub(crate) fn is_plain() -> bool {
    vector_level().ok() == vector_levels().pop()
}

/// The level in use.
#[inline]
pub fn level() -> Level {
    CHOSEN.as_ref().map_or_else(|_| available()[0].1, |(_, level)| *level)
}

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

/// The levels that this CPU has, best first.
pub(crate) fn available() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    let levels = [
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("avx512", best.as_avx512().map(Level::Avx512)),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("avx2", best.as_avx2().map(Level::Avx2)),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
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
    CHOSEN.as_ref().map_or_else(|_| Level::new(), |(_, level)| *level)
}

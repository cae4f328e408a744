//! Beaver Gang for learners.

mod encoding;
mod features;

/// The files of weights that come with it, by their names.
pub static BUILT_IN: &[(&str, &[u8])] = &[(crate::SHIPPED, WEIGHTS), (crate::LARGE, LARGE_WEIGHTS)];

/// The weights that `net` plays.
pub static WEIGHTS: &[u8] = include_bytes!("../../../weights/beaver-gang.safetensors");
static LARGE_WEIGHTS: &[u8] = include_bytes!("../../../weights/beaver-gang-large.safetensors");

//! Golf for learners.

mod encoding;
mod features;

/// The weights that `net` plays.
pub static WEIGHTS: &[u8] = include_bytes!("../../../weights/golf.safetensors");

//! Catching Farmers for learners.

mod encoding;
mod features;

/// The weights that `net` plays.
pub static WEIGHTS: &[u8] = include_bytes!("../../../weights/catching-farmers.safetensors");

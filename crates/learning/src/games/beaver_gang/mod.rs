//! Beaver Gang for learners.

mod encoding;
mod features;

use cardlab_bots::FastPaths;
use cardlab_engine::beaver_gang::BeaverGang;

/// Those of the bots, and tables at which `net` plays several games at once.
pub fn fast_paths() -> FastPaths<BeaverGang> {
    crate::net::with_network_table(cardlab_bots::beaver_gang::fast_paths())
}

/// The files of weights that come with it, by their names.
pub static BUILT_IN: &[(&str, &[u8])] = &[(crate::SHIPPED, WEIGHTS), (crate::LARGE, LARGE_WEIGHTS)];

/// The weights that `net` plays.
pub static WEIGHTS: &[u8] = include_bytes!("../../../weights/beaver-gang.safetensors");
static LARGE_WEIGHTS: &[u8] = include_bytes!("../../../weights/beaver-gang-large.safetensors");

//! Catching Farmers for learners.

mod encoding;
mod features;

use cardlab_bots::FastPaths;
use cardlab_engine::catching_farmers::CatchingFarmers;

/// Those of the bots, and tables at which `net` plays several games at once.
pub fn fast_paths() -> FastPaths<CatchingFarmers> {
    crate::net::with_network_table(cardlab_bots::catching_farmers::fast_paths())
}

/// The files of weights that come with it, by their names.
pub static BUILT_IN: &[(&str, &[u8])] = &[(crate::SHIPPED, WEIGHTS), (crate::LARGE, LARGE_WEIGHTS)];

/// The weights that `net` plays.
pub static WEIGHTS: &[u8] = include_bytes!("../../../weights/catching-farmers.safetensors");
static LARGE_WEIGHTS: &[u8] = include_bytes!("../../../weights/catching-farmers-large.safetensors");

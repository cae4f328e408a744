//! Golf for learners.

mod encoding;
mod features;

use cardlab_bots::FastPaths;
use cardlab_engine::golf::Golf;

/// Those of the bots, and tables at which `net` plays several games at once.
pub fn fast_paths() -> FastPaths<Golf> {
    crate::net::with_network_table(cardlab_bots::golf::fast_paths())
}

/// The files of weights that come with it, by their names.
pub static BUILT_IN: &[(&str, &[u8])] = &[(crate::SHIPPED, WEIGHTS)];

/// The weights that `net` plays.
pub static WEIGHTS: &[u8] = include_bytes!("../../../weights/golf.safetensors");

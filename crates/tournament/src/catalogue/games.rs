//! The one list of the built-in games.

use std::path::Path;

use super::listing::{AnyGame, Listing};

/// The game whose folders have this name.
macro_rules! game {
    ($name:ident, $folder:ident) => {
        Listing::full(
            cardlab_bots::$name::roster(),
            cardlab_learning::games::$name::fast_paths(),
            cardlab_learning::games::$name::BUILT_IN,
            $folder,
        )
    };
}

pub(super) fn built_in(folder: Option<&Path>) -> Vec<Box<dyn AnyGame>> {
    vec![game!(catching_farmers, folder), game!(beaver_gang, folder), game!(golf, folder)]
}

//! The one list of the built-in games.

use super::listing::{AnyGame, Listing};

/// The game whose folders have this name.
macro_rules! game {
    ($name:ident) => {
        Listing::full(
            cardlab_bots::$name::roster(),
            cardlab_bots::$name::fast_paths(),
            cardlab_learning::games::$name::WEIGHTS,
        )
    };
}

pub(super) fn built_in() -> Vec<Box<dyn AnyGame>> {
    vec![game!(catching_farmers), game!(beaver_gang), game!(golf)]
}

//! The one list of the built-in games.

use cardlab_bots::{beaver_gang, catching_farmers};
use cardlab_learning::shipped;

use super::listing::{AnyGame, Listing};

pub(super) fn built_in() -> Vec<Box<dyn AnyGame>> {
    vec![
        Listing::full(
            catching_farmers::roster(),
            catching_farmers::fast_paths(),
            shipped::CATCHING_FARMERS,
        ),
        Listing::full(beaver_gang::roster(), beaver_gang::fast_paths(), shipped::BEAVER_GANG),
    ]
}

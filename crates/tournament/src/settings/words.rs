//! Settings whose values are words.

use std::str::FromStr;

use cardlab_engine::InputError;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

/// An enum whose values are its variants' names in lower case. The first is the default.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident, $noun:literal, $($(#[$about:meta])* $variant:ident),+) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[derive(Serialize, Deserialize, strum::Display, VariantArray)]
        #[serde(rename_all = "lowercase", try_from = "String")]
        #[strum(serialize_all = "lowercase")]
        #[non_exhaustive]
        pub enum $name {
            #[default]
            $($(#[$about])* $variant),+
        }

        impl FromStr for $name {
            type Err = InputError;

            fn from_str(text: &str) -> Result<Self, InputError> {
                pick($noun, text, Self::VARIANTS)
            }
        }

        impl TryFrom<String> for $name {
            type Error = InputError;

            fn try_from(text: String) -> Result<Self, InputError> {
                text.parse()
            }
        }
    };
}

/// The one of `values` that is written `text`, in any letter case.
pub(crate) fn pick<T: Copy + ToString>(
    noun: &str,
    text: &str,
    values: &[T],
) -> Result<T, InputError> {
    let found = values.iter().find(|value| value.to_string().eq_ignore_ascii_case(text.trim()));
    found.copied().ok_or_else(|| InputError::unknown(noun, text, values.iter().map(T::to_string)))
}

pub(super) fn switch(text: &str) -> Result<bool, InputError> {
    pick("value", text, &[true, false])
}

words! {
    /// Whether the games of a block share their deals.
    Deals, "kind of deals",
    /// They do, so every bot holds every seat's cards.
    Duplicate,
    /// Each game has its own.
    Independent
}

words! {
    /// Who sits where.
    Seating, "seating",
    /// A random order for each block, played in every rotation.
    Rotate,
    /// The order given. A block is one game.
    Fixed
}

words! {
    /// What the results have a row for.
    By, "kind of rows",
    /// Each bot.
    Bot,
    /// Each seat.
    Seat,
    /// Each distance from the dealer or starter, counting rounds in place of games.
    Position
}

words! {
    /// What `--rows` has a row for.
    Per, "kind of rows",
    /// Each seat of each game.
    Game,
    /// Each seat of each round.
    Round,
    /// Each action.
    Move
}

words! {
    /// How `exploit` finds its reply.
    Method, "method",
    /// By listing all deals, for a rule-based bot in a game that allows it.
    Exact,
    /// By training a network, for any bot.
    Learn
}

words! {
    /// What decides a comparison, and what a tuning seeks.
    Measure, "measure",
    /// The share of games won.
    Wins,
    /// The points a game ahead of the other seats' mean, whichever way the score counts.
    Lead
}

words! {
    /// The study that an experiment file is for.
    Kind, "study",
    /// A run or a league.
    Run,
    /// A comparison.
    Compare,
    /// A rating.
    Rate,
    /// A tuning.
    Tune
}

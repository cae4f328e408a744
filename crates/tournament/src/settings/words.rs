//! Settings whose values are words.

use cardlab_engine::InputError;

/// An enum whose values are its variants' names in lower case. The first is the default.
#[doc(hidden)]
#[macro_export]
macro_rules! words {
    ($(#[$doc:meta])* $name:ident, $noun:literal, $($(#[$about:meta])* $variant:ident),+) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[derive(strum::Display, strum::VariantArray, strum::VariantNames)]
        #[serde(rename_all = "lowercase", try_from = "String")]
        #[strum(serialize_all = "lowercase")]
        pub enum $name {
            #[default]
            $($(#[$about])* $variant),+
        }

        impl std::str::FromStr for $name {
            type Err = InputError;

            fn from_str(text: &str) -> Result<Self, InputError> {
                $crate::settings::pick($noun, text, <Self as strum::VariantArray>::VARIANTS)
            }
        }

        impl $crate::settings::SettingType for $name {
            type Value = Self;
            const FORM: $crate::settings::Form =
                $crate::settings::Form::Word(<Self as strum::VariantNames>::VARIANTS);

            fn parse(
                setting: &$crate::settings::Setting,
                texts: &[$crate::settings::Written],
            ) -> Result<Self, InputError> {
                texts[0].read(&setting.key(), str::parse)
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
pub fn pick<T: Copy + ToString>(noun: &str, text: &str, values: &[T]) -> Result<T, InputError> {
    let found = values.iter().find(|value| value.to_string().eq_ignore_ascii_case(text.trim()));
    found.copied().ok_or_else(|| InputError::unknown(noun, text, values.iter().map(T::to_string)))
}

words! {
    /// Whether the games of a block share their deals.
    #[non_exhaustive]
    Deals, "kind of deals",
    /// They do, so every bot holds every seat's cards.
    Duplicate,
    /// Each game has its own.
    Independent
}

words! {
    /// Who sits where.
    #[non_exhaustive]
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
    #[non_exhaustive]
    Per, "kind of rows",
    /// Each seat of each game.
    Game,
    /// Each seat of each round.
    Round,
    /// Each action.
    Move
}

words! {
    /// What decides a comparison, and what a tuning seeks.
    Measure, "measure",
    /// The share of games won.
    Wins,
    /// The points a game ahead of the other seats' mean, whichever way the score counts.
    Lead
}

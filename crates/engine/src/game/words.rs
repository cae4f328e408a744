//! A move in words, for people who do not know a game's notation.

use std::fmt::Display;

use crate::Seat;

/// A move as the words that follow "chose to".
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
#[non_exhaustive]
pub struct Words {
    /// With its cards and slots: "replace the 2 in slot 0 with the drawn 7".
    pub particular: String,
    /// The same for all moves of its sort: "replace a known card with the drawn card". Losses are
    /// added up by it.
    pub general: String,
}

impl Words {
    /// Starts with `text`.
    pub fn new(text: &str) -> Self {
        Self::default().then(text)
    }

    /// Adds words that are the same in both forms.
    pub fn then(self, text: &str) -> Self {
        self.detail(text, text)
    }

    /// Adds words to each form.
    pub fn detail(mut self, particular: impl Display, general: &str) -> Self {
        let gap = if self.particular.is_empty() { "" } else { " " };
        self.particular += &format!("{gap}{particular}");
        self.general += &format!("{gap}{general}");
        self
    }

    /// Adds the name of a `card`, or "card" if it is not known.
    pub fn card(self, card: Option<impl Display>) -> Self {
        self.detail(card.map_or("card".to_owned(), |card| card.to_string()), "card")
    }

    /// Adds the `card` in a `slot`, which is the player's own unless it is that of an `other` seat.
    pub fn slot(self, other: Option<Seat>, slot: impl Display, card: Option<impl Display>) -> Self {
        let general = match (other.is_some(), card.is_some()) {
            (false, true) => "a known card",
            (false, false) => "an unknown card",
            (true, true) => "another seat's known card",
            (true, false) => "another seat's unknown card",
        };
        let whose = other.map_or("the".to_owned(), |seat| format!("seat {seat}'s"));
        let card = card.map_or("unknown card".to_owned(), |card| card.to_string());
        self.detail(format!("{whose} {card} in slot {slot}"), general)
    }
}

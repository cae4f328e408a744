//! A table as a page draws it: spreads of cards, before the seats and in the middle.

use serde::{Deserialize, Serialize};

use crate::Seat;

/// One card, as it is drawn.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[must_use]
pub struct Face {
    text: Option<String>,
    colour: Option<Colour>,
    is_unseen: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_gap: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    slot: Option<usize>,
}

impl Face {
    /// A card that shows a few letters. A space starts a new line.
    pub fn up(text: impl ToString) -> Self {
        Self { text: Some(text.to_string()), ..Self::down() }
    }

    /// A card that shows its back.
    pub fn down() -> Self {
        Self::default()
    }

    /// An empty place among cards.
    pub fn gap() -> Self {
        Self { is_gap: true, ..Self::default() }
    }

    /// Gives its letters this colour.
    pub fn coloured(self, colour: Option<Colour>) -> Self {
        Self { colour, ..self }
    }

    /// Puts the number of its slot beside it.
    pub fn in_slot(self, slot: usize) -> Self {
        Self { slot: Some(slot), ..self }
    }

    /// Marks a card that is shown although its owner has not seen it.
    pub fn unseen_if(self, is_unseen: bool) -> Self {
        Self { is_unseen: is_unseen && self.text.is_some(), ..self }
    }
}

/// Cards that lie together, such as a hand or a pile.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[must_use]
pub struct Spread {
    label: String,
    faces: Vec<Face>,
    seat: Option<Seat>,
    columns: Option<usize>,
}

impl Spread {
    /// Cards in the middle of the table, with some words under them. Either may be empty.
    pub fn new(label: impl Into<String>, faces: impl IntoIterator<Item = Face>) -> Self {
        Self { label: label.into(), faces: faces.into_iter().collect(), seat: None, columns: None }
    }

    /// Lays it out in front of `seat`.
    pub fn before(self, seat: Seat) -> Self {
        Self { seat: Some(seat), ..self }
    }

    /// Lays it out in rows of so many cards.
    pub fn in_rows_of(self, columns: usize) -> Self {
        Self { columns: Some(columns), ..self }
    }
}

/// A colour, in a terminal or on a card.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Colour {
    Red,
    Green,
    Yellow,
    Blue,
    Magenta,
    Cyan,
}

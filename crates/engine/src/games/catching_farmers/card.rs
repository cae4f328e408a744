//! The twenty cards.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{InputError, excerpt};

/// The suits, from the cheapest Jack to the dearest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Suit {
    Clubs,
    Spades,
    Diamonds,
    Hearts,
}

impl Suit {
    /// The suits in order.
    pub const ALL: [Self; 4] = [Self::Clubs, Self::Spades, Self::Diamonds, Self::Hearts];
}

/// The ranks, from low to high.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Rank {
    Ten,
    Jack,
    Queen,
    King,
    Ace,
}

impl Rank {
    /// The ranks in order.
    pub const ALL: [Self; 5] = [Self::Ten, Self::Jack, Self::Queen, Self::King, Self::Ace];
}

/// A card, and the action of playing it. Cards are ordered by rank, then by suit.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Card(pub(super) u8);

const NAMES: [&str; Card::NUM] = [
    "10C", "10S", "10D", "10H", "JC", "JS", "JD", "JH", "QC", "QS", "QD", "QH", "KC", "KS", "KD",
    "KH", "AC", "AS", "AD", "AH",
];

impl Card {
    /// The number of cards in the pack.
    pub const NUM: usize = 20;

    /// The card of this rank and suit.
    #[inline]
    pub const fn new(rank: Rank, suit: Suit) -> Self {
        Self(4 * rank as u8 + suit as u8)
    }

    /// The card's place in the order, from 0 to 19.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The card's rank.
    #[inline]
    pub const fn rank(self) -> Rank {
        Rank::ALL[self.index() / 4]
    }

    /// The card's suit.
    #[inline]
    pub const fn suit(self) -> Suit {
        Suit::ALL[self.index() % 4]
    }
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(NAMES[self.index()])
    }
}

impl fmt::Debug for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Card {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let index = NAMES.iter().position(|name| name.eq_ignore_ascii_case(text));
        let card = index.map(|index| Self(index as u8));
        card.ok_or_else(|| InputError::new(format!("`{}` is no card", excerpt(text))))
    }
}

impl Serialize for Card {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(NAMES[self.index()])
    }
}

impl<'de> Deserialize<'de> for Card {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

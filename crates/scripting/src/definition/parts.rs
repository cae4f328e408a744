//! Cards, zones and counters.

use cardlab_engine::{Colour, Seat};
use serde::Deserialize;

use crate::bits::Bits;

pub struct CardInfo {
    pub copies: usize,
    /// Where in the pack they are.
    pub places: Bits,
    pub colour: Option<Colour>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ZoneKind {
    /// Cards in no order, so others cannot tell which one leaves.
    Hand,
    /// Cards on top of each other.
    Pile,
    /// Numbered places for one card each.
    Slots,
}

/// Who sees a card that enters a zone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SeenBy {
    All,
    Owner,
    Nobody,
}

#[derive(Clone, Debug)]
pub struct Zone {
    /// Its key in views and records.
    pub name: String,
    /// What sentences call it.
    pub label: String,
    pub kind: ZoneKind,
    pub owner: Option<Seat>,
    pub seen_by: SeenBy,
    /// The seats that `seen_by` stands for.
    pub viewers: u8,
    /// The number of its slots.
    pub size: usize,
    /// Its slots as they lie on the table, row by row.
    pub rows: Vec<Vec<u8>>,
}

/// A zone, or one slot of it. In an event, the `slot` of a pile counts from its bottom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub zone: u8,
    pub slot: Option<u8>,
}

impl Place {
    #[inline]
    pub const fn whole(zone: u8) -> Self {
        Self { zone, slot: None }
    }
}

/// What a counter holds. A seat, a card or a word is stored as its index plus 1, and `nil` as 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CounterType {
    Number,
    Flag,
    Seat,
    Card,
    Word(Vec<String>),
}

#[derive(Clone, Debug)]
pub struct Counter {
    pub name: String,
    pub holds: CounterType,
    pub owner: Option<Seat>,
    pub is_private: bool,
    pub lasts_game: bool,
    /// Whether pictures of the table have it.
    pub is_shown: bool,
}

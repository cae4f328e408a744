//! A seat's six slots, as everybody sees them.

use std::fmt;

use serde::{Serialize, Serializer};

use super::Card;

/// A place in a grid: 0 to 2 are the upper row, and each of 3 to 5 lies under the one that is 3 less.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Slot(u8);

impl Slot {
    /// The number of slots in a grid.
    pub const NUM: usize = 6;
    /// The slots in order.
    pub const ALL: [Self; Self::NUM] = [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5)];
    /// The upper slot of each column.
    pub const UPPER: [Self; 3] = [Self(0), Self(1), Self(2)];

    /// The slot with this number.
    ///
    /// # Panics
    /// If `index` is not below 6.
    #[inline]
    pub const fn new(index: usize) -> Self {
        assert!(index < Self::NUM, "no such slot");
        Self(index as u8)
    }

    /// The slot's number.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The other slot of its column.
    #[inline]
    #[must_use]
    pub const fn partner(self) -> Self {
        Self(if self.0 < 3 { self.0 + 3 } else { self.0 - 3 })
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0)
    }
}

/// A byte for each slot. One word, since a read of a whole grid would wait for a byte just written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Bytes(u64);

impl Bytes {
    #[inline]
    pub fn of(cards: [Card; Slot::NUM]) -> Self {
        Self(cards.iter().rfold(0, |word, card| word << 8 | u64::from(card.0)))
    }

    #[inline]
    pub const fn cards(self) -> [Card; Slot::NUM] {
        let [a, b, c, d, e, f, ..] = self.0.to_le_bytes();
        [Card(a), Card(b), Card(c), Card(d), Card(e), Card(f)]
    }

    #[inline]
    pub const fn get(self, slot: Slot) -> u8 {
        (self.0 >> (8 * slot.index())) as u8 & 15
    }

    /// Stores `card`, and returns the byte that was there.
    #[inline]
    pub const fn replace(&mut self, slot: Slot, card: Card) -> u8 {
        let old = self.get(slot);
        self.0 ^= ((old ^ card.0) as u64) << (8 * slot.index());
        old
    }
}

/// The face-up cards of one seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid(Bytes);

const BACK: u8 = Card::KINDS as u8;
/// Above the looks, a grid has a bit for each face-down slot.
const DOWN: usize = 8 * Slot::NUM;

impl Grid {
    /// The number of values of a [`look`](Self::look), of which the last is a card's back.
    pub const LOOKS: usize = Card::KINDS + 1;
    pub(super) const DEALT: Self =
        Self(Bytes(u64::from_le_bytes([BACK, BACK, BACK, BACK, BACK, BACK, 0x3f, 0])));

    /// The card in `slot`, if it is face up.
    #[inline]
    pub const fn card(self, slot: Slot) -> Option<Card> {
        let look = self.0.get(slot);
        if look < BACK { Some(Card(look)) } else { None }
    }

    /// The index of the card in `slot`, or 13 for one that is face down.
    #[inline]
    pub const fn look(self, slot: Slot) -> usize {
        self.0.get(slot) as usize
    }

    /// How many cards are face down.
    #[inline]
    pub const fn face_down(self) -> usize {
        self.down().count_ones() as usize
    }

    #[inline]
    pub(super) const fn down(self) -> u8 {
        (self.0.0 >> DOWN) as u8
    }

    /// Returns whether the slot was face down.
    #[inline]
    pub(super) const fn show(&mut self, slot: Slot, card: Card) -> bool {
        self.0.0 &= !(1 << (DOWN + slot.index()));
        self.0.replace(slot, card) == BACK
    }
}

impl Serialize for Grid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Slot::ALL.map(|slot| self.card(slot)).serialize(serializer)
    }
}

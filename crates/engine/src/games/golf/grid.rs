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
        Self::ALL[index]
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

/// The face-up cards of one seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    looks: [u8; Slot::NUM],
    /// A bit for each face-down slot.
    pub(super) down: u8,
}

impl Grid {
    /// The number of values of a [`look`](Self::look), of which the last is a card's back.
    pub const LOOKS: usize = Card::KINDS + 1;
    pub(super) const DEALT: Self = Self { looks: [Card::KINDS as u8; Slot::NUM], down: 0x3f };

    /// The card in `slot`, if it is face up.
    #[inline]
    pub const fn card(self, slot: Slot) -> Option<Card> {
        let look = self.looks[slot.index()];
        if (look as usize) < Card::KINDS { Some(Card(look)) } else { None }
    }

    /// That card's index, or 13 for one that is face down.
    #[inline]
    pub const fn look(self, slot: Slot) -> usize {
        self.looks[slot.index()] as usize
    }

    /// How many cards are face down.
    #[inline]
    pub const fn face_down(self) -> usize {
        self.down.count_ones() as usize
    }

    #[inline]
    pub(super) const fn show(&mut self, slot: Slot, card: Card) {
        self.looks[slot.index()] = card.0;
        self.down &= !(1 << slot.0);
    }
}

impl Serialize for Grid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Slot::ALL.map(|slot| self.card(slot)).serialize(serializer)
    }
}

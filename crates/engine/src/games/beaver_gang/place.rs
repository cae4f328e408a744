//! The places of the cards on the table, and notes that follow those cards.

use std::ops::{Deref, DerefMut, Index, IndexMut};

use super::{Event, Slot};
use crate::Seat;

/// The most seats of Beaver Gang.
pub const MAX_SEATS: usize = 6;

/// One slot of one seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// Whose display it is in.
    pub owner: Seat,
    /// Where in that display.
    pub slot: Slot,
}

impl Place {
    /// The places of a full table.
    pub const NUM: usize = MAX_SEATS * Slot::NUM;

    /// The `slot` of `owner`.
    #[inline]
    pub const fn new(owner: Seat, slot: Slot) -> Self {
        Self { owner, slot }
    }

    /// The places of a table of `players`, by seat and then by slot.
    #[inline]
    pub fn all(players: usize) -> impl Iterator<Item = Self> + Clone {
        (0..players * Slot::NUM).map(Self::from_index)
    }

    /// Its number in that order.
    #[inline]
    pub const fn index(self) -> usize {
        Slot::NUM * self.owner.index() + self.slot.index()
    }

    #[inline]
    const fn from_index(index: usize) -> Self {
        Self::new(Seat::new(index / Slot::NUM), Slot::new(index % Slot::NUM))
    }
}

/// A note on the card in each place. It derefs to an array in the order of [`Place::index`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PerPlace<T>([T; Place::NUM]);

impl<T> PerPlace<T> {
    /// `note(place)` for each place.
    #[inline]
    pub fn from_fn(mut note: impl FnMut(Place) -> T) -> Self {
        Self(std::array::from_fn(|index| note(Place::from_index(index))))
    }

    /// The notes on one seat's cards.
    #[inline]
    pub fn display_mut(&mut self, owner: Seat) -> &mut [T] {
        &mut self.0[Slot::NUM * owner.index()..][..Slot::NUM]
    }

    /// Moves the notes as `event` moves the cards. A card that comes into a slot gets `new()`.
    #[inline(always)]
    pub fn follow(&mut self, event: &Event, new: impl FnOnce() -> T) {
        match *event {
            Event::Took { seat, slot, .. } | Event::Kept { seat, slot, .. } => {
                self[Place::new(seat, slot)] = new();
            }
            Event::Exchanged { seat, slot, other, other_slot } => {
                self.0.swap(Place::new(seat, slot).index(), Place::new(other, other_slot).index());
            }
            _ => {}
        }
    }
}

impl<T> Index<Place> for PerPlace<T> {
    type Output = T;

    #[inline]
    fn index(&self, place: Place) -> &T {
        &self.0[place.index()]
    }
}

impl<T> IndexMut<Place> for PerPlace<T> {
    #[inline]
    fn index_mut(&mut self, place: Place) -> &mut T {
        &mut self.0[place.index()]
    }
}

impl<T> Deref for PerPlace<T> {
    type Target = [T; Place::NUM];

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T> DerefMut for PerPlace<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

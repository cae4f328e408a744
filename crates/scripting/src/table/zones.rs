//! All zones in one array. The state keeps cards in it, and a tracker what it knows of them.

use std::fmt;
use std::ops::Range;

use crate::definition::{Definition, Place, STOCK, ZoneKind};
use crate::limits::{MAX_CARDS, MAX_SLOTS, MAX_ZONES};

/// With this, each zone has room for at least one more card.
const CAPACITY: usize = MAX_CARDS + MAX_SLOTS + MAX_ZONES;

/// What can lie in a zone.
pub trait Vacancy: Copy + PartialEq {
    /// What an empty slot holds.
    const VACANT: Self;
}

/// A pile's top comes last. A zone of slots keeps its length. The spare room is shared out among
/// the other zones, so that a move seldom shifts anything.
#[derive(Clone, Copy)]
pub struct Zones<T> {
    items: [T; CAPACITY],
    /// Where each zone starts, and then where the room of the last one ends.
    starts: [u16; MAX_ZONES + 1],
    lengths: [u8; MAX_ZONES],
    count: u8,
}

impl<T: Vacancy> Zones<T> {
    /// The whole `pack` in the stock.
    pub fn new(definition: &Definition, pack: impl Iterator<Item = T>) -> Self {
        let count = definition.zones.len() as u8;
        let mut zones = Self { items: [T::VACANT; _], starts: [0; _], lengths: [0; _], count };
        zones
            .lengths
            .iter_mut()
            .zip(&definition.zones)
            .for_each(|(length, zone)| *length = zone.size as u8);
        zones.lengths[usize::from(STOCK)] = definition.pack.len() as u8;
        zones.share_room();
        zones
            .at_mut(Place::whole(STOCK))
            .iter_mut()
            .zip(pack)
            .for_each(|(item, card)| *item = card);
        zones
    }

    fn share_room(&mut self) {
        let lengths = &self.lengths[..self.count.into()];
        let used: usize = lengths.iter().map(|&length| usize::from(length)).sum();
        let spare = ((CAPACITY - used) / lengths.len()) as u16;
        for (zone, &length) in lengths.iter().enumerate() {
            self.starts[zone + 1] = self.starts[zone] + u16::from(length) + spare;
        }
    }

    #[cold]
    fn make_room(&mut self) {
        let old = *self;
        self.items = [T::VACANT; _];
        self.share_room();
        self.places().for_each(|place| self.at_mut(place).copy_from_slice(old.at(place)));
    }

    fn places(&self) -> impl Iterator<Item = Place> + use<T> {
        (0..self.count).map(Place::whole)
    }

    /// The same zones, with another item in place of each.
    pub fn map<U: Vacancy>(&self, other: impl Fn(T) -> U) -> Zones<U> {
        let items = self.items.map(|item| if item == T::VACANT { U::VACANT } else { other(item) });
        Zones { items, starts: self.starts, lengths: self.lengths, count: self.count }
    }

    #[inline]
    fn range(&self, place: Place) -> Range<usize> {
        let start = usize::from(self.starts[usize::from(place.zone)])
            + usize::from(place.slot.unwrap_or(0));
        let length = if place.slot.is_some() { 1 } else { self.lengths[usize::from(place.zone)] };
        start..start + usize::from(length)
    }

    /// The items of a place, empty slots included.
    #[inline]
    pub fn at(&self, place: Place) -> &[T] {
        &self.items[self.range(place)]
    }

    #[inline]
    pub fn at_mut(&mut self, place: Place) -> &mut [T] {
        let range = self.range(place);
        &mut self.items[range]
    }

    /// The items of a place, without empty slots.
    #[inline]
    pub fn filled(&self, place: Place) -> impl Iterator<Item = T> + Clone {
        self.at(place).iter().copied().filter(|item| *item != T::VACANT)
    }

    /// The items of all zones, without empty slots.
    pub fn all(&self) -> impl Iterator<Item = T> {
        self.places().flat_map(|place| self.filled(place))
    }

    /// Where in `place` its card with this `number` lies, in the order in which they leave it or are
    /// shown: a pile's from the top, and slots from 0.
    #[inline]
    pub fn nth(&self, definition: &Definition, place: Place, number: usize) -> Option<usize> {
        let items = self.at(place);
        match definition.zone(place).kind {
            ZoneKind::Slots => {
                (0..items.len()).filter(|&offset| items[offset] != T::VACANT).nth(number)
            }
            _ => items.len().checked_sub(number + 1),
        }
    }

    /// Takes the item at `offset` out of `place`.
    #[inline]
    pub fn remove(&mut self, definition: &Definition, place: Place, offset: usize) -> T {
        let offset = offset + usize::from(place.slot.unwrap_or(0));
        let items = self.at_mut(Place::whole(place.zone));
        let item = items[offset];
        match definition.zone(place).kind {
            ZoneKind::Slots => return std::mem::replace(&mut items[offset], T::VACANT),
            ZoneKind::Pile if offset + 1 < items.len() => items.copy_within(offset + 1.., offset),
            _ => items[offset] = items[items.len() - 1],
        }
        // A view copies the spare room too, so no card may stay behind there.
        items[items.len() - 1] = T::VACANT;
        self.lengths[usize::from(place.zone)] -= 1;
        item
    }

    /// Puts `item` on top of a zone or `under` it, or into the first empty slot of `place`. Returns
    /// `false` if there is no such slot.
    #[inline]
    #[must_use]
    pub fn insert(&mut self, definition: &Definition, place: Place, under: bool, item: T) -> bool {
        if definition.zone(place).kind == ZoneKind::Slots {
            let vacant = self.at_mut(place).iter_mut().find(|other| **other == T::VACANT);
            return vacant.map(|slot| *slot = item).is_some();
        }
        let zone = usize::from(place.zone);
        if self.range(place).end == usize::from(self.starts[zone + 1]) {
            self.make_room();
        }
        self.items[self.range(place).end] = item;
        self.lengths[zone] += 1;
        if under {
            self.at_mut(place).rotate_right(1);
        }
        true
    }
}

impl<T: Vacancy> PartialEq for Zones<T> {
    fn eq(&self, other: &Self) -> bool {
        self.lengths == other.lengths
            && self.places().all(|place| self.at(place) == other.at(place))
    }
}

impl<T: Vacancy + fmt::Debug> fmt::Debug for Zones<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.places().map(|place| self.at(place))).finish()
    }
}

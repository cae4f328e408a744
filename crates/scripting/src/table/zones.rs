//! All zones in one array. The state keeps cards in it, and a tracker what it knows of them.

use std::ops::Range;

use crate::definition::{Definition, Place, STOCK, ZoneKind};
use crate::limits::{MAX_CARDS, MAX_SLOTS, MAX_ZONES};

/// What can lie in a zone.
pub trait Vacancy: Copy + PartialEq {
    /// What an empty slot holds.
    const VACANT: Self;
}

/// A pile's top comes last. A zone of slots keeps its length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Zones<T> {
    items: [T; MAX_CARDS + MAX_SLOTS],
    /// Where each zone starts, and then where the last one ends.
    starts: [u16; MAX_ZONES + 1],
    count: u8,
}

impl<T: Vacancy> Zones<T> {
    /// The whole `pack` in the stock.
    pub fn new(definition: &Definition, pack: impl Iterator<Item = T>) -> Self {
        let mut items = [T::VACANT; _];
        let mut starts = [0; _];
        let cards = items.iter_mut().zip(pack).map(|(item, card)| *item = card).count();
        for (index, zone) in definition.zones.iter().enumerate() {
            let length = if index == usize::from(STOCK) { cards } else { zone.size };
            starts[index + 1] = starts[index] + length as u16;
        }
        Self { items, starts, count: definition.zones.len() as u8 }
    }

    /// The same zones, with another item in place of each.
    pub fn map<U: Vacancy>(&self, other: impl Fn(T) -> U) -> Zones<U> {
        let items = self.items.map(|item| if item == T::VACANT { U::VACANT } else { other(item) });
        Zones { items, starts: self.starts, count: self.count }
    }

    /// The indexes of a zone or a slot.
    #[inline]
    pub fn range(&self, place: Place) -> Range<usize> {
        let start = usize::from(self.starts[usize::from(place.zone)]);
        match place.slot {
            Some(slot) => start + usize::from(slot)..start + usize::from(slot) + 1,
            None => start..self.starts[usize::from(place.zone) + 1].into(),
        }
    }

    #[inline]
    pub fn all(&self) -> &[T] {
        &self.items[..self.starts[usize::from(self.count)].into()]
    }

    #[inline]
    pub fn all_mut(&mut self) -> &mut [T] {
        &mut self.items[..self.starts[usize::from(self.count)].into()]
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
    pub fn filled(&self, place: Place) -> impl DoubleEndedIterator<Item = T> + Clone {
        self.at(place).iter().copied().filter(|item| *item != T::VACANT)
    }

    /// The indexes of a place's cards in the order in which they leave it or are shown: a pile's
    /// from the top, and slots from 0.
    #[inline]
    pub fn in_order(&self, definition: &Definition, place: Place) -> impl Iterator<Item = usize> {
        let Range { start, end } = self.range(place);
        let is_slots = definition.zone(place).kind == ZoneKind::Slots;
        let indexes =
            (start..end).map(move |index| if is_slots { index } else { start + end - 1 - index });
        indexes.filter(|&index| self.items[index] != T::VACANT)
    }

    /// Takes the item at `index` out of its `zone`.
    #[inline]
    pub fn remove(&mut self, definition: &Definition, zone: u8, index: usize) -> T {
        let item = self.items[index];
        if definition.zones[usize::from(zone)].kind == ZoneKind::Slots {
            self.items[index] = T::VACANT;
            return item;
        }
        let end = self.all().len();
        self.items.copy_within(index + 1..end, index);
        self.items[end - 1] = T::VACANT;
        self.starts[usize::from(zone) + 1..=self.count.into()]
            .iter_mut()
            .for_each(|start| *start -= 1);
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
        let range = self.range(place);
        let index = if under { range.start } else { range.end };
        let end = self.all().len();
        self.items.copy_within(index..end, index + 1);
        self.items[index] = item;
        self.starts[usize::from(place.zone) + 1..=self.count.into()]
            .iter_mut()
            .for_each(|start| *start += 1);
        true
    }
}

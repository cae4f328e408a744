//! Deals anew the cards that no seat has seen.
//!
//! Cards that come from one shuffle, and of which nobody has learnt anything since, are as likely in
//! one order as in any other. They form a *group*, and change places only within it.

use cardlab_engine::Rng;

use crate::definition::{Defined, Place, ZoneKind};
use crate::table::{Event, Happening, Pick, State, Vacancy, Zones};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Group(u32);

impl Group {
    /// Of a card that stays where it is: it was seen, or it went into a hand, which has no order.
    const NONE: Self = Self(0);
    const STOCK: Self = Self(1);
}

impl Vacancy for Group {
    const VACANT: Self = Self(u32::MAX);
}

/// The group of each card on the table.
struct Groups {
    definition: Defined,
    zones: Zones<Group>,
    latest: Group,
}

impl Groups {
    fn new(definition: Defined) -> Self {
        let zones = Zones::new(&definition, std::iter::repeat(Group::STOCK));
        Self { definition, zones, latest: Group::STOCK }
    }

    fn nth(&mut self, place: Place, number: usize) -> usize {
        let offset = self.zones.nth(&self.definition, place, number);
        offset.expect("an event names cards that are there")
    }

    fn new_group(&mut self) -> Group {
        self.latest.0 += 1;
        self.latest
    }

    /// All have learnt something of the cards in `place` together, so those part from their groups.
    fn set_apart(&mut self, place: Place) {
        let mut groups = Vec::from_iter(self.zones.filled(place));
        groups.sort_unstable();
        groups.dedup();
        for old in groups.into_iter().filter(|&group| group != Group::NONE) {
            let new = self.new_group();
            let members = self.zones.at_mut(place).iter_mut().filter(|group| **group == old);
            members.for_each(|group| *group = new);
        }
    }

    fn hear(&mut self, event: &Event) {
        let definition = self.definition;
        let is_hand = |place| definition.zone(place).kind == ZoneKind::Hand;
        match event.what {
            Happening::Moved { from, to, under, pick, cards } => {
                let is_blind = event.audience == 0 && pick == Pick::Position && !is_hand(to);
                for _ in 0..cards.len() {
                    let top = self.nth(from, 0);
                    let group = self.zones.remove(&definition, from, top);
                    let group = if is_blind { group } else { Group::NONE };
                    let has_room = self.zones.insert(&definition, to, under, group);
                    assert!(has_room, "an event fills only empty slots");
                }
                if pick != Pick::Position {
                    self.set_apart(from);
                }
            }
            Happening::Swapped { one, other } => {
                let places = [one, other].map(|place| (place, self.nth(place, 0)));
                let groups = places.map(|(place, offset)| self.zones.at(place)[offset]);
                for ((place, offset), group) in places.into_iter().rev().zip(groups) {
                    self.zones.at_mut(place)[offset] = group;
                }
            }
            Happening::Shown { place, skipped, cards, .. } => {
                for number in (skipped.into()..).take(cards.len()) {
                    let offset = self.nth(place, number);
                    self.zones.at_mut(place)[offset] = Group::NONE;
                }
            }
            Happening::Shuffled { place } => {
                let group = self.new_group();
                self.zones.at_mut(place).fill(group);
            }
            Happening::Announced { place, .. } => self.set_apart(place),
            _ => {}
        }
    }
}

/// `events` are all those of the round that has led to `state`.
pub fn redraw(state: &mut State, events: &[Event], rng: &mut Rng) {
    let definition = state.definition();
    let mut groups = Groups::new(definition);
    events.iter().filter(|event| event.is_for_onlookers()).for_each(|event| groups.hear(event));
    let mut unseen = Vec::new();
    for place in definition.places() {
        let members = groups.zones.at(place).iter().zip(0..);
        let members = members.filter(|(group, _)| ![Group::NONE, Group::VACANT].contains(group));
        unseen.extend(members.map(|(&group, offset)| (group, place, offset)));
    }
    unseen.sort_by_key(|&(group, ..)| group);
    for members in unseen.chunk_by(|a, b| a.0 == b.0) {
        let card = |&(_, place, offset): &(Group, Place, usize)| state.zones.at(place)[offset].card;
        let mut cards = Vec::from_iter(members.iter().map(card));
        rng.shuffle(&mut cards);
        for (&(_, place, offset), card) in members.iter().zip(cards) {
            state.zones.at_mut(place)[offset].card = card;
        }
    }
    state.chance = Rng::new(rng.bits());
}

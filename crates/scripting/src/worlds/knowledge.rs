//! What a seat's events say of where the cards are.
//!
//! Each card on the table has an id, which follows it wherever all can follow it. For each id the
//! seat knows a set of copies that it may be. Seeing a card narrows its set. A shuffle, or a card
//! that leaves a hand, mixes ids, and so widens their sets.

use super::history::Trace;
use crate::bits::Bits;
use crate::definition::{Card, Defined, Place, ZoneKind};
use crate::table::{Event, Happening, Pick, Vacancy, Zones};

pub type Id = u8;

impl Vacancy for Id {
    const VACANT: Self = Self::MAX;
}

#[derive(Clone)]
pub struct Knowledge {
    pub definition: Defined,
    pub zones: Zones<Id>,
    /// For each id, the copies that it may be.
    pub may: Vec<Bits>,
    /// The ids in shuffled piles that chance has not yet settled.
    pub shuffled: Bits,
    is_dealing: bool,
    /// Kept only where the round is to be retraced.
    pub trace: Option<Trace>,
}

impl Knowledge {
    /// What is known as a round starts.
    pub fn new(definition: Defined) -> Self {
        let ids = 0..definition.pack.len() as Id;
        let all = Bits::from_iter(ids.clone());
        Self {
            definition,
            may: vec![all; ids.len()],
            zones: Zones::new(&definition, ids),
            shuffled: all,
            is_dealing: true,
            trace: None,
        }
    }

    /// Whether the seat knows which card `id` is.
    pub fn is_known(&self, id: Id) -> bool {
        let may = self.may[usize::from(id)];
        let card = |copy| self.definition.pack[usize::from(copy)];
        may.iter()
            .next()
            .is_some_and(|copy| (may - self.definition.copies_of(card(copy))).is_empty())
    }

    fn is_hand(&self, place: Place) -> bool {
        self.definition.zone(place).kind == ZoneKind::Hand
    }

    pub fn hear(&mut self, event: &Event) {
        match event.what {
            Happening::Acted { .. } | Happening::ActedSecretly { .. } => {
                self.is_dealing = false;
                self.trace.iter_mut().for_each(|trace| trace.add_move(event));
            }
            Happening::Moved { from, to, under, pick, cards } => {
                cards.iter().for_each(|card| self.follow_move(card, pick, from, to, under));
            }
            Happening::Swapped { one, other } => {
                let places = [one, other].map(|place| (place, self.nth(place, 0)));
                let ids = places.map(|(place, offset)| self.zones.at(place)[offset]);
                ids.into_iter().for_each(|id| self.settle(id, None));
                for ((place, offset), id) in places.into_iter().rev().zip(ids) {
                    self.zones.at_mut(place)[offset] = id;
                }
            }
            Happening::Shown { place, skipped, cards, .. } if self.is_hand(place) => {
                self.see_in_hand(place, skipped.into(), cards.iter().flatten());
            }
            Happening::Shown { place, skipped, cards, .. } => {
                for (position, card) in (skipped.into()..).zip(cards.iter()) {
                    let id = self.zones.at(place)[self.nth(place, position)];
                    self.settle(id, None);
                    card.into_iter().for_each(|card| self.see(id, card));
                }
            }
            Happening::Shuffled { place } => {
                self.note_mixing(place, true);
                let ids = Bits::from_iter(self.zones.filled(place));
                let union = self.union(ids);
                ids.iter().for_each(|id| self.may[usize::from(id)] = union);
                self.shuffled |= ids;
            }
            Happening::Announced { place, set, has_any } => self.learn(place, set, has_any),
            Happening::RoundStarted { .. }
            | Happening::Revealed { .. }
            | Happening::Drawn { .. } => {}
        }
    }

    fn nth(&self, place: Place, position: usize) -> usize {
        self.zones
            .nth(&self.definition, place, position)
            .expect("an event names cards that are there")
    }

    pub fn union(&self, ids: Bits) -> Bits {
        ids.iter().fold(Bits::default(), |union, id| union | self.may[usize::from(id)])
    }

    fn put(&mut self, place: Place, under: bool, id: Id) {
        assert!(
            self.zones.insert(&self.definition, place, under, id),
            "an event fills only empty slots"
        );
    }

    fn note_mixing(&mut self, place: Place, is_open_choice: bool) {
        if let Some(trace) = &mut self.trace {
            trace.add_mixing(&self.may, self.zones.filled(place).collect(), is_open_choice);
        }
    }

    fn note_draw(&mut self, id: Id, to: Option<Place>) {
        let is_dealt = |to: &Place| self.is_dealing && self.definition.zone(*to).owner.is_some();
        let zone = to.filter(is_dealt).map(|to| to.zone);
        self.trace.iter_mut().for_each(|trace| trace.add_draw(id, zone));
    }

    fn settle(&mut self, id: Id, to: Option<Place>) {
        if self.shuffled.contains(id) {
            self.shuffled -= Bits::only(id);
            self.note_draw(id, to);
        }
    }

    fn follow_move(&mut self, card: Option<Card>, pick: Pick, from: Place, to: Place, under: bool) {
        let id = match self.is_hand(from) {
            true => self.take(from, card),
            false => self.zones.remove(&self.definition, from, self.nth(from, 0)),
        };
        match pick {
            Pick::Position => self.settle(id, Some(to)),
            Pick::Chance => self.note_draw(id, Some(to)),
            Pick::Secret(argument) => {
                self.trace.iter_mut().for_each(|trace| trace.add_secret(id, argument))
            }
            Pick::Name => {}
        }
        self.shuffled -= Bits::only(id);
        card.into_iter().for_each(|card| self.see(id, card));
        self.put(to, under, id);
        if card.is_none() && !self.is_dealing && self.is_hand(to) {
            self.note_mixing(to, true);
        }
    }

    /// Takes an id out of a hand, for a `card` that leaves it or for an unseen one.
    fn take(&mut self, hand: Place, card: Option<Card>) -> Id {
        let wanted = card.map_or(Bits::ALL, |card| self.definition.copies_of(card));
        let may = |id: Id| self.may[usize::from(id)];
        let is_surely_it = |id: Id| card.is_some() && (may(id) - wanted).is_empty();
        let candidates =
            Bits::from_iter(self.zones.filled(hand).filter(|&id| may(id).meets(wanted)));
        // The id with the fewest possibilities leaves, and the others take those over.
        let leaving = candidates.iter().min_by_key(|&id| (!is_surely_it(id), may(id).len()));
        let leaving = leaving.expect("the truth is always among the possibilities");
        let own = may(leaving);
        let union = self.union(candidates);
        if !is_surely_it(leaving) && union != own {
            self.note_mixing(hand, false);
            candidates.iter().for_each(|id| self.may[usize::from(id)] |= own);
            self.may[usize::from(leaving)] = union;
        }
        let offset = self.zones.at(hand).iter().position(|&id| id == leaving).unwrap_or_default();
        self.zones.remove(&self.definition, hand, offset)
    }

    /// Copies look alike. So `id` becomes the copy that could be in the fewest places, and wherever
    /// that could be, the others now may.
    fn see(&mut self, id: Id, card: Card) {
        let fitting = self.may[usize::from(id)] & self.definition.copies_of(card);
        let places = |copy: &u8| self.may.iter().filter(|may| may.contains(*copy)).count();
        let copy = if fitting.len() == 1 {
            fitting.iter().next()
        } else {
            fitting.iter().min_by_key(places)
        };
        let copy = copy.expect("the truth is always among the possibilities");
        let only = Bits::only(copy);
        for may in self.may.iter_mut().filter(|may| may.contains(copy)) {
            *may = (*may | fitting) - only;
        }
        self.may[usize::from(id)] = only;
    }

    /// Sees `cards` in a hand, other than the `skipped` ones that were seen just before.
    fn see_in_hand(&mut self, hand: Place, skipped: usize, cards: impl Iterator<Item = Card>) {
        let mut seen = Vec::new();
        for _ in 0..skipped {
            seen.push(self.zones.remove(&self.definition, hand, self.nth(hand, 0)));
        }
        for card in cards {
            let id = self.take(hand, Some(card));
            self.see(id, card);
            seen.push(id);
        }
        seen.into_iter().for_each(|id| self.put(hand, false, id));
    }

    fn learn(&mut self, place: Place, set: u16, has_any: bool) {
        let cards = self.definition.sets[usize::from(set)];
        let copies = cards
            .iter()
            .fold(Bits::default(), |copies, card| copies | self.definition.copies_of(card));
        let ids = Bits::from_iter(self.zones.filled(place));
        if !has_any {
            ids.iter().for_each(|id| self.may[usize::from(id)] -= copies);
        } else if ids.len() == 1 {
            ids.iter().for_each(|id| self.may[usize::from(id)] -= Bits::ALL - copies);
        } else if cards.len() == 1 && self.is_hand(place) {
            self.see_in_hand(place, 0, cards.iter());
        } else {
            // "One of these" is no set for any single id, so only a replay can respect it.
            self.trace.iter_mut().for_each(|trace| trace.add_condition(ids, cards));
        }
    }
}

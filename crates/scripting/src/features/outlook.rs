//! What the inputs and the outputs of one decision both need.

use cardlab_engine::{PerSeat, Seat};

use super::Clues;
use super::layout::{Attribute, Layout};
use crate::bits::Bits;
use crate::definition::{Card, Definition, Place, STOCK, ZoneKind, bit};
use crate::table::{Token, Vacancy, View};

/// The table as the deciding seat sees it.
pub struct Outlook<'a> {
    pub layout: &'a Layout,
    pub definition: &'static Definition,
    pub view: &'a View,
    clues: &'a Clues,
    /// The card that the decision is likely to be about: on top of the seat's pile, or else of the table's.
    pub at_hand: Option<Card>,
    /// The cards in the seat's hands, and those in the table's slots.
    pub held: Bits,
    pub on_table: Bits,
    /// The cards of which a copy is in no place that the seat knows.
    pub unseen: Bits,
    /// Each seat's total with this round's points, signed so that more is better.
    pub standings: PerSeat<i32>,
}

impl<'a> Outlook<'a> {
    #[inline]
    pub fn new(layout: &'a Layout, view: &'a View, clues: &'a Clues) -> Self {
        let known = &view.known;
        let definition = known.definition().0;
        let [mut held, mut on_table] = [Bits::default(); 2];
        let [mut own_top, mut table_top] = [None; 2];
        let mut seen = [0u8; 256];
        for (place, zone) in definition.places().zip(&definition.zones) {
            let tokens = known.zones.at(place);
            let cards = tokens.iter().filter_map(|token| token.known());
            let top = tokens.last().and_then(|token| token.known());
            match (zone.kind, zone.owner.map(|owner| owner == view.seat)) {
                (ZoneKind::Hand, Some(true)) => held |= cards.clone().collect(),
                (ZoneKind::Slots, None) => on_table |= cards.clone().collect(),
                (ZoneKind::Pile, Some(true)) => own_top = own_top.or(top),
                (ZoneKind::Pile, None) if place.zone != STOCK => table_top = table_top.or(top),
                _ => {}
            }
            cards.for_each(|card| seen[usize::from(card)] += 1);
        }
        let cards = definition.cards.values().zip(seen).zip(0..=Card::MAX);
        let unseen = cards.filter(|((info, seen), _)| usize::from(*seen) < info.copies);
        let sign = definition.header.goal().sign();
        let standing = |seat| sign * (known.carried.totals[seat] + known.scores[seat]);
        Self {
            layout,
            definition,
            view,
            clues,
            at_hand: own_top.or(table_top),
            held,
            on_table,
            unseen: unseen.map(|(_, card)| card).collect(),
            standings: PerSeat::from_fn(definition.players, standing),
        }
    }

    /// The seat so many steps to the left, if the table has that many.
    #[inline]
    pub fn seat(&self, step: usize) -> Option<Seat> {
        let players = self.definition.players;
        (step < players).then(|| self.view.seat.ahead(step, players))
    }

    #[inline]
    pub fn distance(&self, seat: Seat) -> usize {
        seat.distance_from(self.view.seat, self.definition.players)
    }

    #[inline]
    pub fn tokens(&self, place: Place) -> &'a [Token] {
        self.view.known.zones.at(place)
    }

    /// The number of values of [`look`](Self::look).
    #[inline]
    pub fn looks(&self) -> usize {
        looks(self.definition, self.layout.capacity.kinds)
    }

    /// A slot as a number: its card, or else the clue to that, each with whether the other side knows it.
    #[inline]
    pub fn look(&self, slot: Place) -> usize {
        let token = self.tokens(slot)[0];
        let own = bit(self.view.seat);
        let rivals = match self.definition.zone(slot).owner.map(bit) {
            Some(owner) if owner != own => owner,
            _ => !own,
        };
        let face = match token.known() {
            _ if token == Token::VACANT => return 0,
            Some(card) => usize::from(card),
            None => {
                self.layout.capacity.kinds
                    + usize::from(self.clues.0[self.layout.slot_number(slot)])
            }
        };
        1 + 2 * face + usize::from(token.seen & rivals != 0)
    }

    /// The likely sum of an `attribute` over a place.
    #[inline]
    pub fn sum(&self, place: Place, attribute: &Attribute) -> f32 {
        self.view.known.zones.filled(place).map(|token| attribute.of(token.card)).sum()
    }

    /// The cards in the other slots of the column of `slot`.
    #[inline]
    pub fn column_mates(&self, slot: Place) -> impl Iterator<Item = Token> + Clone {
        let tokens = self.tokens(Place::whole(slot.zone));
        let mates = &self.layout.column_mates[self.layout.slot_number(slot)];
        mates.iter().map(|&mate| tokens[usize::from(mate)])
    }
}

#[inline]
pub fn looks(definition: &Definition, kinds: usize) -> usize {
    let clues = 1 + 2 * definition.verbs.len();
    1 + 2 * (kinds + clues)
}

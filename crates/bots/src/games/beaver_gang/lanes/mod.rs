//! Rounds in vector lanes: one lane is one round, and a card is one byte of its lane.
//!
//! The lanes go in step one turn at a time, so the seat to act is the same in all of them.

mod bot;
pub(super) mod lane_policies;
mod offer;
pub(super) mod playout;
mod random;
mod recall;
mod stocks;
pub(super) mod table;

use cardlab_engine::beaver_gang::{BeaverGang, Card, Place, Slot};
use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};

use crate::table::is_below;

/// The options whose every value the lanes play by. A game that changes any other is left to the
/// plain rules.
pub(super) const KNOWN_OPTIONS: &[&str] =
    &["rounds", "specials", "second-card", "first-discard", "knock", "turn-limit", "first-starter"];

/// Whether the lanes know the rules of `game`.
pub(super) fn know(game: &BeaverGang) -> bool {
    game.changes_only(KNOWN_OPTIONS)
}

/// A slot's mark has a bit for each seat that has seen its card, and these two.
const EVERYONE: u8 = 0x3f;
const EXCHANGED: u8 = 0x40;
const KEPT: u8 = 0x80;
const NOBODY: u8 = 0xff;

const EXCHANGE: u8 = Card::EXCHANGE.index() as u8;
const PEEK: u8 = Card::PEEK.index() as u8;
const DRAW_TWICE: u8 = Card::DRAW_TWICE.index() as u8;

/// The cards on the table in 64 rounds.
#[derive(Clone, Copy)]
pub(super) struct Rounds<S: Simd> {
    simd: S,
    players: usize,
    cards: [u8x64<S>; Place::NUM],
    marks: [u8x64<S>; Place::NUM],
    /// A drawn card lands here at once, and is picked up again if it is kept.
    top: u8x64<S>,
}

/// Where a seat puts its card to use.
#[derive(Clone, Copy)]
struct Aim<S: Simd> {
    /// The own slot that it fills or gives away, and the one that it peeks at.
    slot: u8x64<S>,
    peek_slot: u8x64<S>,
    /// The place to exchange with: four times the seat, plus the slot.
    target: u8x64<S>,
}

/// The lanes in which a turn puts a card into a slot, looks at one, or exchanges two.
#[derive(Clone, Copy)]
struct Effects<S: Simd> {
    puts: mask8x64<S>,
    peeks: mask8x64<S>,
    exchanges: mask8x64<S>,
}

impl<S: Simd> Rounds<S> {
    #[inline(always)]
    fn new(players: usize, top: u8x64<S>) -> Self {
        Self { simd: top.simd, players, cards: [top; Place::NUM], marks: [top; Place::NUM], top }
    }

    #[inline(always)]
    fn splat(&self, byte: usize) -> u8x64<S> {
        u8x64::splat(self.simd, byte as u8)
    }

    #[inline(always)]
    fn left(&self, seat: usize) -> usize {
        if seat + 1 == self.players { 0 } else { seat + 1 }
    }

    /// What a turn does that `takes` the discard, or `uses` the card that was drawn last.
    #[inline(always)]
    fn effects(&self, takes: mask8x64<S>, uses: mask8x64<S>) -> Effects<S> {
        Effects {
            puts: takes | (uses & is_below(self.top, self.splat(10))),
            peeks: uses & self.top.simd_eq(PEEK),
            exchanges: uses & self.top.simd_eq(EXCHANGE),
        }
    }

    /// Ends a turn in which `seat` `takes` the discard, or `uses` the card that it drew last.
    /// Returns a bit for each place that may have changed.
    #[inline(always)]
    fn settle(&mut self, seat: usize, takes: mask8x64<S>, uses: mask8x64<S>, aim: &Aim<S>) -> u64 {
        let own_bit = 1 << seat;
        let Effects { puts, peeks, exchanges } = self.effects(takes, uses);
        let mut old_card = self.top;
        let mut old_mark = self.top;
        for slot in 0..Slot::NUM {
            let is_aim = aim.slot.simd_eq(slot as u8);
            old_card = is_aim.select(self.cards[Slot::NUM * seat + slot], old_card);
            old_mark = is_aim.select(self.marks[Slot::NUM * seat + slot], old_mark);
        }
        let mut new_card = self.top;
        let mut new_mark =
            takes.select(self.splat(EVERYONE.into()), self.splat((own_bit | KEPT).into()));
        let mut changed = 0xf << (Slot::NUM * seat);
        let mut unsettled = exchanges;
        while unsettled.any_true() {
            // One pass for each place that some lane aims at; `heuristic` has only one.
            let place = aim.target[unsettled.to_bitmask().trailing_zeros() as usize];
            let hit = unsettled & aim.target.simd_eq(place);
            let card = &mut self.cards[usize::from(place)];
            let mark = &mut self.marks[usize::from(place)];
            new_card = hit.select(*card, new_card);
            *card = hit.select(old_card, *card);
            new_mark = hit.select(*mark | EXCHANGED, new_mark);
            *mark = hit.select(old_mark | EXCHANGED, *mark);
            unsettled &= !hit;
            changed |= 1 << place;
        }
        for slot in 0..Slot::NUM {
            let card = &mut self.cards[Slot::NUM * seat + slot];
            let mark = &mut self.marks[Slot::NUM * seat + slot];
            let changes = (puts | exchanges) & aim.slot.simd_eq(slot as u8);
            let looks = peeks & aim.peek_slot.simd_eq(slot as u8);
            *card = changes.select(new_card, *card);
            *mark = changes.select(new_mark, looks.select(*mark & !EXCHANGED | own_bit, *mark));
        }
        self.top = puts.select(old_card, self.top);
        changed
    }
}

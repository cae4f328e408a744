//! The cards of 64 rounds, and what happens to them.

use cardlab_engine::golf::{Card, Counts, Golf, MAX_SEATS, Slot};
use cardlab_engine::{Game, Seat, round_chance};
use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};

use super::search::Search;
use super::{BACK, Bytes, LANES};
use crate::games::golf::prospects::POINTS;
use crate::table::{Generators, Playout, Ticket, is_below, take_card};

/// A vector for each slot.
pub(super) type Grid<S> = [u8x64<S>; Slot::NUM];

pub(super) struct Rounds<S: Simd> {
    pub simd: S,
    players: usize,
    /// Of each rank in the pack.
    copies: u8,
    /// By chair: the cards, and what all see of them.
    cards: [Grid<S>; MAX_SEATS],
    pub looks: [Grid<S>; MAX_SEATS],
    pub top: u8x64<S>,
    /// The draw pile and the discards under the top one, as running totals by rank.
    pub pile: [u8x64<S>; Card::KINDS],
    buried: [u8x64<S>; Card::KINDS],
    /// The place in the pile of its next card. It is drawn a turn early, so that no turn waits for it.
    next: u8x64<S>,
    /// The face-down cards by rank, if a bot counts cards.
    pub face_down: Option<[u8x64<S>; Card::KINDS]>,
    pub reshuffled: mask8x64<S>,
}

/// The `table`'s entry for each look.
#[inline(always)]
pub(super) fn look_up<S: Simd>(table: [i8; 16], looks: u8x64<S>) -> u8x64<S> {
    u8x64::from_fn(looks.simd, |lane| table[lane % 16] as u8).swizzle_dyn_within_blocks(looks)
}

impl<S: Simd> Rounds<S> {
    /// All cards are still in the draw pile.
    #[inline(always)]
    pub fn new(simd: S, game: &Golf) -> Self {
        let copies = game.pack().of(Card::default()) as u8;
        let back = u8x64::splat(simd, BACK);
        let mut pile = [back; Card::KINDS];
        for (total, ranks) in pile.iter_mut().zip(1..) {
            *total = u8x64::splat(simd, ranks * copies);
        }
        Self {
            simd,
            players: game.players(),
            copies,
            cards: [[back; Slot::NUM]; MAX_SEATS],
            looks: [[back; Slot::NUM]; MAX_SEATS],
            top: back,
            pile,
            buried: [u8x64::splat(simd, 0); Card::KINDS],
            next: back,
            face_down: None,
            reshuffled: mask8x64::splat(simd, false),
        }
    }

    #[inline(always)]
    pub fn splat(&self, byte: u8) -> u8x64<S> {
        u8x64::splat(self.simd, byte)
    }

    /// Deals a `round` of each ticket's game, and leaves its generator in `chance`. Its chairs count from
    /// that game's entry of `origins`.
    #[inline(always)]
    pub fn deal(
        &mut self,
        tickets: &[Ticket],
        round: usize,
        origins: &[Seat; LANES],
        chance: &mut Generators,
    ) {
        let players = self.players;
        let pack = Card::KINDS * usize::from(self.copies);
        let mut places = [[0; LANES]; MAX_SEATS * Slot::NUM + 1];
        let places = &mut places[..=players * Slot::NUM];
        for (lane, ticket) in (0..LANES).zip(tickets) {
            let mut rng = round_chance(ticket.chance, round);
            for (dealt, places) in places.iter_mut().enumerate() {
                places[lane] = rng.below(pack - dealt) as u8;
            }
            chance.0[lane] = rng;
        }
        let origin = u8x64::from_fn(self.simd, |lane| origins[lane].index() as u8);
        for (dealt, places) in places.iter().enumerate() {
            self.top = take_card(&mut self.pile, u8x64::from_slice(self.simd, places));
            let seat = dealt / Slot::NUM;
            for chair in (0..players).filter(|_| seat < players) {
                let is_seat =
                    origin.simd_eq(Seat::new(seat).distance_from(Seat::new(chair), players) as u8);
                let card = &mut self.cards[chair][dealt % Slot::NUM];
                *card = is_seat.select(self.top, *card);
            }
        }
    }

    /// Takes up the round of each playout, with its seats as the chairs.
    #[inline(always)]
    pub fn take_up(&mut self, game: &Golf, playouts: &[Playout<Golf>], chance: &mut Generators) {
        // Each byte holds a card and its look.
        let mut grids = [[[0; LANES]; Slot::NUM]; MAX_SEATS];
        // And these how many of a rank are in the pile, and how many are buried.
        let mut counts = [[0; LANES]; Card::KINDS];
        let mut tops = [0; LANES];
        let mut reshuffled = 0;
        for (lane, Playout { state, .. }) in (0..LANES).zip(playouts) {
            let view = game.view(state, Seat::default());
            for (grid, seat) in grids.iter_mut().zip(Seat::all(self.players)) {
                for (slot, card) in Slot::ALL.into_iter().zip(state.grid(seat)) {
                    grid[slot.index()][lane] =
                        (view.grid(seat).look(slot) << 4 | card.index()) as u8;
                }
            }
            let heaps = state.draw_pile().to_array().into_iter().zip(view.buried().to_array());
            for (counts, (in_pile, buried)) in counts.iter_mut().zip(heaps) {
                counts[lane] = buried << 4 | in_pile;
            }
            tops[lane] = view.top().index() as u8;
            reshuffled |= u64::from(view.is_reshuffled()) << lane;
            chance.0[lane] = state.chance();
        }
        for (chair, grid) in grids.iter().enumerate().take(self.players) {
            for (slot, bytes) in grid.iter().enumerate() {
                self.cards[chair][slot] = u8x64::from_slice(self.simd, bytes) & 15;
                self.looks[chair][slot] = u8x64::from_slice(self.simd, bytes) >> 4;
            }
        }
        let mut totals = [self.splat(0); 2];
        for (rank, counts) in counts.iter().enumerate() {
            totals[0] += u8x64::from_slice(self.simd, counts) & 15;
            totals[1] += u8x64::from_slice(self.simd, counts) >> 4;
            [self.pile[rank], self.buried[rank]] = totals;
        }
        self.top = u8x64::from_slice(self.simd, &tops);
        self.reshuffled = mask8x64::from_bitmask(self.simd, reshuffled);
    }

    /// Lays out the worlds of a `search`, with the seats as the chairs.
    #[inline(always)]
    pub fn sample(&mut self, Search { view, places, .. }: &Search<'_>) {
        self.pile = self.totals(view.face_down_pool());
        let mut drawn = 0;
        for seat in Seat::all(self.players) {
            for slot in Slot::ALL {
                let look = view.grid(seat).look(slot) as u8;
                let mut card = self.splat(look);
                self.looks[seat.index()][slot.index()] = card;
                if look == BACK {
                    card = take_card(&mut self.pile, u8x64::from_slice(self.simd, &places[drawn]));
                    drawn += 1;
                }
                self.cards[seat.index()][slot.index()] = card;
            }
        }
        if view.is_reshuffled() {
            self.pile = self.totals(view.draw_pool());
        }
        self.buried = self.totals(view.buried());
        self.top = self.splat(view.top().index() as u8);
        self.reshuffled = mask8x64::splat(self.simd, view.is_reshuffled());
    }

    /// The running totals of `cards`, in every lane.
    #[inline(always)]
    fn totals(&self, cards: Counts) -> [u8x64<S>; Card::KINDS] {
        let mut totals = [self.top; Card::KINDS];
        let mut sum = 0;
        for (total, count) in totals.iter_mut().zip(cards.to_array()) {
            sum += count;
            *total = self.splat(sum);
        }
        totals
    }

    /// Keeps `face_down` from now on.
    #[inline(always)]
    pub fn count_cards(&mut self) {
        let mut counts = [self.splat(0); Card::KINDS];
        for place in 0..self.players * Slot::NUM {
            let (chair, slot) = (place / Slot::NUM, place % Slot::NUM);
            let is_down = self.looks[chair][slot].simd_eq(BACK);
            let card = is_down.select(self.cards[chair][slot], self.splat(BACK));
            for (count, rank) in counts.iter_mut().zip(0..BACK) {
                *count = card.simd_eq(rank).select(*count + 1, *count);
            }
        }
        self.face_down = Some(counts);
    }

    /// Settles the next card of the draw pile in `lanes`, after a reshuffle if it is empty. The rules wait
    /// until a seat draws, but no discard is buried before that.
    #[inline(always)]
    pub fn prepare_draw(&mut self, chance: &mut Generators, lanes: mask8x64<S>) {
        let empty = lanes & self.pile[Card::KINDS - 1].simd_eq(0);
        if empty.any_true() {
            self.reshuffled |= empty;
            for (pile, buried) in self.pile.iter_mut().zip(&mut self.buried) {
                *pile = empty.select(*buried, *pile);
                *buried = empty.select(u8x64::splat(self.simd, 0), *buried);
            }
        }
        self.next = lanes.select(chance.below(self.pile[Card::KINDS - 1], lanes), self.next);
    }

    /// Counts the top discard as buried in `lanes`, where a drawn card will cover it.
    #[inline(always)]
    pub fn bury(&mut self, lanes: mask8x64<S>) {
        let covered = lanes.select(self.top, self.splat(BACK));
        for (buried, rank) in self.buried.iter_mut().zip(1..=BACK) {
            *buried = is_below(covered, u8x64::splat(self.simd, rank)).select(*buried + 1, *buried);
        }
    }

    /// Draws the next card in `lanes`. The others get the top discard.
    #[inline(always)]
    pub fn draw(&mut self, lanes: mask8x64<S>) -> u8x64<S> {
        let place = lanes.select(self.next, self.splat(i8::MAX as u8));
        lanes.select(take_card(&mut self.pile, place), self.top)
    }

    /// Where a card of `rank` is in no grid.
    #[inline(always)]
    pub fn is_loose(&self, rank: usize) -> mask8x64<S> {
        let lower =
            if rank == 0 { self.splat(0) } else { self.pile[rank - 1] + self.buried[rank - 1] };
        (self.pile[rank] + self.buried[rank]).simd_ne(lower) | self.top.simd_eq(rank as u8)
    }

    /// The card that lies in `slot`, or else `card`.
    #[inline(always)]
    pub fn card_in(&self, chair: usize, slot: u8x64<S>, mut card: u8x64<S>) -> u8x64<S> {
        for (cards, index) in self.cards[chair].iter().zip(0u8..) {
            card = slot.simd_eq(index).select(*cards, card);
        }
        card
    }

    /// Puts `card` face up in the place of `old`, where `slot` is one. Returns where that was face down.
    #[inline(always)]
    pub fn put(
        &mut self,
        chair: usize,
        slot: u8x64<S>,
        card: u8x64<S>,
        old: u8x64<S>,
    ) -> mask8x64<S> {
        let mut old_look = self.splat(0);
        for ((cards, looks), index) in
            self.cards[chair].iter_mut().zip(&mut self.looks[chair]).zip(0u8..)
        {
            let is_aim = slot.simd_eq(index);
            old_look = is_aim.select(*looks, old_look);
            *cards = is_aim.select(card, *cards);
            *looks = is_aim.select(card, *looks);
        }
        let was_down = old_look.simd_eq(BACK);
        if let Some(counts) = &mut self.face_down {
            let shown = was_down.select(old, u8x64::splat(self.simd, BACK));
            for (count, rank) in counts.iter_mut().zip(0..BACK) {
                *count = shown.simd_eq(rank).select(*count - 1, *count);
            }
        }
        was_down
    }

    /// Where all cards of `chair` are face up.
    #[inline(always)]
    pub fn is_all_up(&self, chair: usize) -> mask8x64<S> {
        let [a, b, c, d, e, f] = self.looks[chair];
        a.max(b).max(c.max(d)).max(e.max(f)).simd_ne(BACK)
    }

    /// Each chair's score, as signed bytes.
    #[inline(always)]
    pub fn scores(&self) -> [Bytes; MAX_SEATS] {
        let mut scores = [[0; LANES]; MAX_SEATS];
        for (scores, cards) in scores.iter_mut().zip(&self.cards[..self.players]) {
            let mut sum = self.splat(0);
            for slot in Slot::UPPER {
                let (upper, lower) = (cards[slot.index()], cards[slot.partner().index()]);
                let points = look_up(POINTS, upper) + look_up(POINTS, lower);
                sum = upper.simd_eq(lower).select(sum, sum + points);
            }
            sum.store_slice(scores);
        }
        scores
    }
}

//! Playouts in vector lanes: one lane is one world, and a card is one byte of its lane.
//!
//! The lanes go in step one turn at a time, so the seat to act is the same in all of them.

pub(super) mod habits;

use cardlab_engine::beaver_gang::{
    Action, BeaverGang, Card, MAX_SEATS, PerPlace, Place, Slot, Stage, View,
};
use cardlab_engine::{Game, Seat};
use fearless_simd::{mask8x64, prelude::*, u8x64};

use self::habits::{Habit, Intent};
use super::memory::POINT;
use super::worlds::sampler::{Batch, Bytes, Dice, LANES};

/// A slot's mark has a bit for each seat that has seen its card, and these two.
const EVERYONE: u8 = 0x3f;
pub(super) const EXCHANGED: u8 = 0x40;
pub(super) const KEPT: u8 = 0x80;
const NOBODY: u8 = 0xff;

const EXCHANGE: u8 = Card::EXCHANGE.index() as u8;
const PEEK: u8 = Card::PEEK.index() as u8;
const DRAW_TWICE: u8 = Card::DRAW_TWICE.index() as u8;

/// What all playouts of one decision share.
pub(super) struct Root<'a> {
    game: &'a BeaverGang,
    view: &'a View,
    habits: [Habit; MAX_SEATS],
    marks: PerPlace<u8>,
    /// What a special scores, in quarter points. Its mean has less noise than a draw.
    replacement: u8,
}

/// 64 rounds in progress.
pub(super) struct Rounds<S: Simd> {
    simd: S,
    players: usize,
    pub cards: [u8x64<S>; Place::NUM],
    pub marks: [u8x64<S>; Place::NUM],
    /// Running totals by kind, as in [`Batch`].
    pile: [u8x64<S>; Card::KINDS],
    top: u8x64<S>,
}

/// Where a turn is taken up.
#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Start,
    Draw(Stage),
    Complete,
    Decided { knocks: bool },
}

impl<'a> Root<'a> {
    pub fn new(
        game: &'a BeaverGang,
        view: &'a View,
        habits: [Habit; MAX_SEATS],
        replacement: u8,
    ) -> Self {
        let seats = Seat::all(game.players());
        let mut marks = PerPlace::default();
        for owner in seats.clone() {
            for slot in Slot::ALL {
                let seen = seats
                    .clone()
                    .map(|seat| u8::from(view.has_seen(seat, owner, slot)) << seat.index());
                let exchanged = view.was_exchanged(owner, slot);
                let kept = view.was_kept(owner, slot);
                marks[Place::new(owner, slot)] =
                    seen.sum::<u8>() | (u8::from(exchanged) * EXCHANGED) | (u8::from(kept) * KEPT);
            }
        }
        Self { game, view, habits, marks, replacement }
    }

    /// Plays `action` and the rest of the round. Returns each seat's score in quarter points.
    /// `drawn` hears each draw, with the lanes that made it.
    #[inline(always)]
    pub fn play_out<S: Simd>(
        &self,
        simd: S,
        batch: &Batch,
        action: Action,
        dice: &Dice,
        mut drawn: impl FnMut(u8x64<S>, mask8x64<S>),
    ) -> [Bytes; MAX_SEATS] {
        let mut rounds = Rounds::new(simd, self, batch);
        let mut seat = self.view.seat().index();
        let mut turns = self.view.turns();
        let mut knocker = rounds.splat(self.view.knocker().map_or(NOBODY.into(), Seat::index));
        let mut playing = knocker.simd_eq(knocker);
        let mut phase = rounds.open(self.view, action);
        loop {
            let habit = &self.habits[seat];
            if let Phase::Start | Phase::Draw(_) = phase {
                let intent = habit.intent(&rounds, seat);
                let mut draws = 0;
                rounds.take_turn(
                    self.game,
                    seat,
                    &intent,
                    phase,
                    playing,
                    #[inline(always)]
                    |rounds, lanes| {
                        // Draws are numbered within the turn, so that candidates keep in step.
                        draws += 1;
                        let card =
                            rounds.draw(self.game, lanes, dice, (turns as u64) << 32 | draws);
                        drawn(card, lanes);
                        card
                    },
                );
            }
            let open = playing & knocker.simd_eq(NOBODY);
            turns += usize::from(!matches!(phase, Phase::Decided { .. }));
            let knocks = match phase {
                Phase::Decided { knocks: true } => open,
                Phase::Decided { knocks: false } => open & !open,
                _ if turns == self.game.turn_limit() => open,
                _ if turns < self.game.first_knock() => open & !open,
                _ => open & habit.knocks(&rounds, seat),
            };
            knocker = knocks.select(rounds.splat(seat), knocker);
            seat = rounds.left(seat);
            phase = Phase::Start;
            playing &= knocker.simd_ne(seat as u8);
            if !playing.any_true() {
                return rounds.scores(self.replacement);
            }
        }
    }
}

impl<S: Simd> Rounds<S> {
    #[inline(always)]
    fn new(simd: S, root: &Root<'_>, batch: &Batch) -> Self {
        let players = root.game.players();
        let top = u8x64::splat(simd, root.view.top().index() as u8);
        let mut rounds = Self {
            simd,
            players,
            cards: [top; Place::NUM],
            marks: [top; Place::NUM],
            pile: [top; Card::KINDS],
            top,
        };
        for place in 0..Slot::NUM * players {
            rounds.cards[place] = u8x64::from_slice(simd, &batch.cards.as_slice()[place]);
            rounds.marks[place] = u8x64::splat(simd, root.marks.as_slice()[place]);
        }
        for (pile, totals) in rounds.pile.iter_mut().zip(&batch.pile) {
            *pile = u8x64::from_slice(simd, totals);
        }
        rounds
    }

    #[inline(always)]
    pub fn splat(&self, byte: usize) -> u8x64<S> {
        u8x64::splat(self.simd, byte as u8)
    }

    #[inline(always)]
    pub fn left(&self, seat: usize) -> usize {
        if seat + 1 == self.players { 0 } else { seat + 1 }
    }

    /// Plays the searching seat's `action` in all lanes, as far as it needs no draw.
    #[inline(always)]
    fn open(&mut self, view: &View, action: Action) -> Phase {
        let seat = view.seat();
        let own_bit = 1 << view.seat().index();
        let before = self.top;
        if let Some(held) = view.held() {
            self.top = self.splat(held.index());
        }
        match action {
            Action::Take(slot) | Action::Keep(slot) => {
                let (card, mark) = if view.held().is_some() {
                    (self.top, own_bit | KEPT)
                } else {
                    (before, EVERYONE)
                };
                self.top = std::mem::replace(&mut self.cards[Place::new(seat, slot).index()], card);
                self.marks[Place::new(seat, slot).index()] = self.splat(mark.into());
            }
            Action::Peek(slot) => {
                self.marks[Place::new(seat, slot).index()] =
                    self.marks[Place::new(seat, slot).index()] & !EXCHANGED | own_bit
            }
            Action::Exchange(slot, other, other_slot) => {
                let own = Place::new(seat, slot).index();
                let theirs = Place::new(other, other_slot).index();
                self.cards.swap(own, theirs);
                (self.marks[own], self.marks[theirs]) =
                    (self.marks[theirs] | EXCHANGED, self.marks[own] | EXCHANGED);
            }
            Action::Draw if view.stage() == Stage::Start => return Phase::Draw(Stage::Drawn),
            Action::Draw => return Phase::Draw(Stage::First),
            Action::Discard if view.stage() == Stage::First => return Phase::Draw(Stage::Second),
            Action::Discard => {}
            Action::Knock | Action::Pass => {
                return Phase::Decided { knocks: action == Action::Knock };
            }
        }
        Phase::Complete
    }

    #[inline(always)]
    fn take_turn(
        &mut self,
        game: &BeaverGang,
        seat: usize,
        intent: &Intent<S>,
        phase: Phase,
        playing: mask8x64<S>,
        mut draw: impl FnMut(&mut Self, mask8x64<S>) -> u8x64<S>,
    ) {
        let none = playing & !playing;
        let when = |holds: bool| if holds { playing } else { none };
        let takes = when(phase == Phase::Start) & self.top.simd_lt(intent.takes_below);
        let mut first = when(phase == Phase::Draw(Stage::First));
        let mut second = when(phase == Phase::Draw(Stage::Second));
        let must_use = when(!game.may_discard_second());

        // Each drawn card lands on the discard pile, and is picked up again below if it is kept.
        let mut drawing = playing & !takes;
        let mut uses = none;
        while drawing.any_true() {
            let card = draw(self, drawing);
            let again = card.simd_eq(DRAW_TWICE);
            let wanted = card.simd_lt(intent.keeps_below)
                | (card.simd_eq(EXCHANGE) & intent.exchanges)
                | (card.simd_eq(PEEK) & intent.peeks)
                | (again & (intent.draws_twice | first))
                | (second & must_use);
            self.top = drawing.select(card, self.top);
            uses |= drawing & wanted & !again;
            (first, second) = (drawing & wanted & again, first & !wanted);
            drawing = first | second;
        }

        let own_bit = 1 << seat;
        let puts = takes | (uses & self.top.simd_le(9));
        let peeks = uses & self.top.simd_eq(PEEK);
        let exchanges = uses & self.top.simd_eq(EXCHANGE);
        let mut old_card = self.top;
        let mut old_mark = self.top;
        for slot in 0..Slot::NUM {
            let is_worst = intent.worst.simd_eq(slot as u8);
            old_card = is_worst.select(self.cards[Slot::NUM * seat + slot], old_card);
            old_mark = is_worst.select(self.marks[Slot::NUM * seat + slot], old_mark);
        }
        let mut new_card = self.top;
        let mut new_mark =
            takes.select(self.splat(EVERYONE.into()), self.splat((own_bit | KEPT).into()));
        let mut unsettled = exchanges;
        while unsettled.any_true() {
            // One pass for each place that some lane aims at; `heuristic` has only one.
            let place = intent.target[unsettled.to_bitmask().trailing_zeros() as usize];
            let hit = unsettled & intent.target.simd_eq(place);
            let card = &mut self.cards[usize::from(place)];
            let mark = &mut self.marks[usize::from(place)];
            new_card = hit.select(*card, new_card);
            *card = hit.select(old_card, *card);
            new_mark = hit.select(*mark | EXCHANGED, new_mark);
            *mark = hit.select(old_mark | EXCHANGED, *mark);
            unsettled &= !hit;
        }
        for slot in 0..Slot::NUM {
            let card = &mut self.cards[Slot::NUM * seat + slot];
            let mark = &mut self.marks[Slot::NUM * seat + slot];
            let changes = (puts | exchanges) & intent.worst.simd_eq(slot as u8);
            let looks = peeks & intent.peek_slot.simd_eq(slot as u8);
            *card = changes.select(new_card, *card);
            *mark = changes.select(new_mark, looks.select(*mark & !EXCHANGED | own_bit, *mark));
        }
        self.top = puts.select(old_card, self.top);
    }

    /// Draws a card in `lanes`. What the other lanes get has no meaning.
    #[inline(always)]
    fn draw(
        &mut self,
        game: &BeaverGang,
        lanes: mask8x64<S>,
        dice: &Dice,
        counter: u64,
    ) -> u8x64<S> {
        let empty = lanes & self.pile[Card::KINDS - 1].simd_eq(0);
        if empty.any_true() {
            self.reshuffle(game, empty);
        }
        let mut sizes = [0; LANES];
        let mut marks = [0; LANES];
        self.pile[Card::KINDS - 1].store_slice(&mut sizes);
        let rolls = dice.roll(counter, |lane| sizes[lane].into());
        (0..LANES).for_each(|lane| marks[lane] = rolls[lane] as u8);
        let mark = lanes.select(u8x64::from_slice(self.simd, &marks), self.splat(127));
        let mut card = self.splat(Card::KINDS);
        for total in &mut self.pile {
            let passed = mark.simd_lt(*total);
            card = passed.select(card - 1, card);
            *total = passed.select(*total - 1, *total);
        }
        card
    }

    /// The new pile is the pack without the displays and the top discard.
    #[inline(always)]
    fn reshuffle(&mut self, game: &BeaverGang, lanes: mask8x64<S>) {
        let mut in_pack = 0;
        for kind in 0..Card::KINDS {
            in_pack += game.pack().of(Card::from_index(kind));
            let mut total = self.splat(in_pack);
            for card in self.cards[..Slot::NUM * self.players].iter().chain([&self.top]) {
                total = card.simd_le(kind as u8).select(total - 1, total);
            }
            self.pile[kind] = lanes.select(total, self.pile[kind]);
        }
    }

    #[inline(always)]
    fn scores(&self, replacement: u8) -> [Bytes; MAX_SEATS] {
        let mut scores = [[0; LANES]; MAX_SEATS];
        for (seat, scores) in scores.iter_mut().enumerate().take(self.players) {
            let mut sum = self.splat(0);
            for &card in &self.cards[Slot::NUM * seat..Slot::NUM * seat + Slot::NUM] {
                sum += card.simd_gt(9).select(self.splat(replacement.into()), card * POINT);
            }
            sum.store_slice(scores);
        }
        scores
    }
}

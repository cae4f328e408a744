//! Playouts from one decision: each lane is one world.

use cardlab_engine::beaver_gang::{
    Action, BeaverGang, Card, Knock, MAX_SEATS, PerPlace, Place, Slot, Stage, View,
};
use cardlab_engine::{Game, Seat};
use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};

use super::lane_policies::{Estimates, Intent, LanePolicy};
use super::{DRAW_TWICE, EVERYONE, EXCHANGED, KEPT, NOBODY, Rounds, is_below};
use crate::games::beaver_gang::memory::{POINT, Thumb};
use crate::games::beaver_gang::worlds::sampler::{Batch, Bytes, Dice, LANES};
use crate::table::take_card;

/// What all playouts of one decision share.
pub(crate) struct Root<'a> {
    game: &'a BeaverGang,
    view: &'a View,
    lane_policies: [LanePolicy; MAX_SEATS],
    marks: PerPlace<u8>,
    /// What all seats make of unseen cards. A special scores its `unknown`, which has less noise
    /// than a draw.
    thumb: Thumb,
}

/// 64 playouts in progress.
struct Playouts<S: Simd> {
    rounds: Rounds<S>,
    /// Running totals by kind, as in [`Batch`].
    pile: [u8x64<S>; Card::KINDS],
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
        lane_policies: [LanePolicy; MAX_SEATS],
        thumb: Thumb,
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
        Self { game, view, lane_policies, marks, thumb }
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
        let mut play = Playouts::new(simd, self, batch);
        let mut seat = self.view.seat().index();
        let mut turns = self.view.turns();
        let mut knocker = play.rounds.splat(self.view.knocker().map_or(NOBODY.into(), Seat::index));
        let mut playing = knocker.simd_eq(knocker);
        let mut phase = play.rounds.open(self.view, action);
        let mut estimates = Estimates::new(&play.rounds, &self.thumb);
        let needs_estimates = self
            .lane_policies
            .iter()
            .any(|lane_policy| matches!(lane_policy, LanePolicy::Thumb(_)));
        loop {
            let lane_policy = &self.lane_policies[seat];
            if let Phase::Start | Phase::Draw(_) = phase {
                let intent = lane_policy.intent(&play.rounds, &estimates, seat);
                let mut draws = 0;
                let changed = play.take_turn(
                    self.game,
                    seat,
                    &intent,
                    phase,
                    playing,
                    #[inline(always)]
                    |play, lanes| {
                        // Draws are numbered within the turn, so that candidates keep in step.
                        draws += 1;
                        let card = play.draw(self.game, lanes, dice, (turns as u64) << 32 | draws);
                        drawn(card, lanes);
                        card
                    },
                );
                if needs_estimates {
                    estimates.update(&play.rounds, changed);
                }
            }
            let rounds = &play.rounds;
            let open = playing & knocker.simd_eq(NOBODY);
            turns += usize::from(!matches!(phase, Phase::Decided { .. }));
            let knocks = match (phase, self.game.knock_after(turns)) {
                (Phase::Decided { knocks: true }, _) => open,
                (Phase::Decided { knocks: false }, _) | (_, Knock::Barred) => open & !open,
                (_, Knock::Forced) => open,
                _ if !open.any_true() => open,
                _ => open & lane_policy.knocks(rounds, &estimates, seat),
            };
            knocker = knocks.select(rounds.splat(seat), knocker);
            seat = rounds.left(seat);
            phase = Phase::Start;
            playing &= knocker.simd_ne(seat as u8);
            if !playing.any_true() {
                return rounds.scores(self.thumb.unknown);
            }
        }
    }
}

impl<S: Simd> Playouts<S> {
    #[inline(always)]
    fn new(simd: S, root: &Root<'_>, batch: &Batch) -> Self {
        let players = root.game.players();
        let top = u8x64::splat(simd, root.view.top().index() as u8);
        let mut rounds = Rounds::new(players, top);
        for place in 0..Slot::NUM * players {
            rounds.cards[place] = u8x64::from_slice(simd, &batch.cards.as_slice()[place]);
            rounds.marks[place] = u8x64::splat(simd, root.marks.as_slice()[place]);
        }
        let mut pile = [top; Card::KINDS];
        for (pile, totals) in pile.iter_mut().zip(&batch.pile) {
            *pile = u8x64::from_slice(simd, totals);
        }
        Self { rounds, pile }
    }

    /// Returns a bit for each place that may have changed.
    #[inline(always)]
    fn take_turn(
        &mut self,
        game: &BeaverGang,
        seat: usize,
        intent: &Intent<S>,
        phase: Phase,
        playing: mask8x64<S>,
        mut draw: impl FnMut(&mut Self, mask8x64<S>) -> u8x64<S>,
    ) -> u64 {
        let none = playing & !playing;
        let when = |holds: bool| if holds { playing } else { none };
        let takes = when(phase == Phase::Start) & is_below(self.rounds.top, intent.takes_below);
        let mut first = when(phase == Phase::Draw(Stage::First));
        let mut second = when(phase == Phase::Draw(Stage::Second));
        let must_use = when(!game.may_discard_second());

        let mut drawing = playing & !takes;
        let mut uses = none;
        while drawing.any_true() {
            let card = draw(self, drawing);
            let again = card.simd_eq(DRAW_TWICE);
            let wanted = intent.wants(card, first) | (second & must_use);
            self.rounds.top = drawing.select(card, self.rounds.top);
            uses |= drawing & wanted & !again;
            (first, second) = (drawing & wanted & again, first & !wanted);
            drawing = first | second;
        }
        self.rounds.settle(seat, takes, uses, &intent.aim)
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
        let roll = dice.roll_bytes(counter, self.pile[Card::KINDS - 1]);
        take_card(&mut self.pile, lanes.select(roll, self.rounds.splat(127)))
    }

    /// The new pile is the pack without the displays and the top discard.
    #[inline(always)]
    fn reshuffle(&mut self, game: &BeaverGang, lanes: mask8x64<S>) {
        let mut in_pack = 0;
        for kind in 0..Card::KINDS {
            in_pack += game.pack().of(Card::from_index(kind));
            let mut total = self.rounds.splat(in_pack);
            for card in self.rounds.cards[..Slot::NUM * self.rounds.players]
                .iter()
                .chain([&self.rounds.top])
            {
                total = card.simd_le(kind as u8).select(total - 1, total);
            }
            self.pile[kind] = lanes.select(total, self.pile[kind]);
        }
    }
}

impl<S: Simd> Rounds<S> {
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

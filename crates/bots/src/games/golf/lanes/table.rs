//! Tables of `random`, `heuristic` and `memory`, with a game or a playout in each lane.

use std::sync::atomic::AtomicBool;

use cardlab_engine::golf::{Card, Golf, MAX_SEATS, Stage, State};
use cardlab_engine::{Game, PerSeat, RoundLength, Seat};
use fearless_simd::prelude::*;
use fearless_simd::{Level, mask8x64, u8x64, u16x32};

use super::bots::{LaneBot, Offer};
use super::rounds::Rounds;
use super::{Bytes, KNOWN_OPTIONS, LANES, NO_SLOT, NOBODY};
use crate::dispatch;
use crate::roster::BotFactory;
use crate::table::{
    Chairs, Generators, LanePlayouts, LaneTable, Outcome, Playout, RoundOutcome, Seating, Ticket,
    each_lane, first_lanes, play_rounds,
};

/// A round that has not changed for so many turns is examined.
const STALL_PERIOD: usize = 12;

#[derive(Clone)]
pub(crate) struct Tables {
    game: Golf,
    level: Level,
    chairs: Chairs<LaneBot>,
    /// The generators of the draws.
    chance: Generators,
    /// Whether a round in which no card is worth keeping must go on unchanged.
    can_stall: bool,
}

/// Where the rounds come from.
#[derive(Clone, Copy)]
enum Start<'a> {
    Deal { tickets: &'a [Ticket], round: usize },
    TakeUp(&'a [Playout<Golf>]),
}

/// How the rounds ended.
struct Endings {
    /// By chair, as signed bytes.
    scores: [Bytes; MAX_SEATS],
    /// The turns since the start, and the moves in them beyond the first of each.
    turns: [u16; LANES],
    further_moves: [u16; LANES],
    /// A bit for each round that reached the turn limit, and for each that the plain loop must play.
    at_limit: u64,
    doubts: u64,
}

impl Endings {
    /// The rounds of `lanes` reach the limit, after so many more `turns` of a draw and a discard.
    #[inline(always)]
    fn reach_limit(&mut self, lanes: u64, turns: usize) {
        self.at_limit |= lanes;
        for lane in each_lane(lanes) {
            self.turns[lane] += turns as u16;
            self.further_moves[lane] += turns as u16;
        }
    }

    #[inline(always)]
    fn scores(&self, lane: usize, origin: Seat, players: usize) -> PerSeat<i32> {
        PerSeat::from_fn(players, |seat| {
            (self.scores[seat.distance_from(origin, players)][lane] as i8).into()
        })
    }
}

/// Adds 1 to the `counts` of `lanes`.
#[inline(always)]
fn count<S: Simd>(simd: S, counts: &mut [u16; LANES], lanes: mask8x64<S>) {
    let (low, high) = lanes.select(u8x64::splat(simd, 1), u8x64::splat(simd, 0)).widen();
    for (counts, ones) in counts.chunks_exact_mut(LANES / 2).zip([low, high]) {
        (u16x32::from_slice(simd, counts) + ones).store_slice(counts);
    }
}

impl LaneTable for Tables {
    fn play(&mut self, tickets: &[Ticket], stop: &AtomicBool, outcomes: &mut [Outcome]) {
        let game = self.game;
        let players = game.players();
        let opening = (game.opening_flips() * players) as u32;
        self.chairs.sit_down(&game, tickets);
        play_rounds(game.rounds(), stop, outcomes, |round, outcomes| {
            let endings = self.play_round(Start::Deal { tickets, round });
            let starter = round % players;
            for (lane, outcome) in (0..LANES).zip(outcomes) {
                let origin = self.chairs.origins[lane];
                let turns = endings.turns[lane].into();
                outcome.rounds.push(RoundOutcome {
                    first: origin.ahead(starter, players),
                    phase: game.phase(round),
                    scores: endings.scores(lane, origin, players),
                    length: RoundLength::new(turns, endings.at_limit >> lane & 1 == 1),
                    moves: opening + turns + u32::from(endings.further_moves[lane]),
                });
            }
            endings.doubts
        });
    }
}

impl LanePlayouts<Golf> for Tables {
    fn can_start(&self, state: &State) -> bool {
        self.game.view(state, Seat::default()).stage() == Stage::Start
    }

    fn finish(
        &mut self,
        order: &PerSeat<u8>,
        playouts: &[Playout<Golf>],
    ) -> Vec<Option<PerSeat<i32>>> {
        self.chairs.take_up(order, playouts);
        let endings = self.play_round(Start::TakeUp(playouts));
        let scores = |lane: usize| {
            let is_finished = endings.doubts >> lane & 1 == 0;
            is_finished.then(|| endings.scores(lane, Seat::default(), self.game.players()))
        };
        (0..playouts.len()).map(scores).collect()
    }
}

impl Tables {
    /// It is `None` unless each of `bots` has a version for lanes.
    pub fn new(game: &Golf, bots: &[&BotFactory<Golf>], level: Level) -> Option<Self> {
        game.changes_only(KNOWN_OPTIONS).then_some(())?;
        let chairs = Chairs::new(bots, LaneBot::of)?;
        let is_choosy = |seating: &Seating<LaneBot>| seating.bot.takes_only_what_it_would_keep();
        let can_stall = !game.flips_after_discard() && chairs.seatings.iter().all(is_choosy);
        Some(Self { game: *game, level, chairs, chance: Generators::default(), can_stall })
    }

    #[inline(never)]
    fn play_round(&mut self, start: Start<'_>) -> Endings {
        dispatch!(wide self.level, simd => self.play_round_with(simd, start))
    }

    #[inline(always)]
    fn play_round_with<S: Simd>(&mut self, simd: S, start: Start<'_>) -> Endings {
        let game = self.game;
        let players = game.players();
        let mut rounds = Rounds::new(simd, &game);
        let mut endings = Endings {
            scores: [[0; LANES]; MAX_SEATS],
            turns: [0; LANES],
            further_moves: [0; LANES],
            at_limit: 0,
            doubts: 0,
        };
        let mut closers = [NOBODY; LANES];
        let (mut seat, turns, lanes) = match start {
            Start::Deal { tickets, round } => {
                rounds.deal(tickets, round, &self.chairs.origins, &mut self.chance);
                let lanes = first_lanes(tickets.len());
                for flip in 0..game.opening_flips() * players {
                    endings.doubts |=
                        self.flip(&mut rounds, flip % players, mask8x64::from_bitmask(simd, lanes));
                }
                (Seat::new(round % players), 0, lanes)
            }
            Start::TakeUp(playouts) => {
                rounds.take_up(&game, playouts, &mut self.chance);
                let start = in_step(&game, playouts, &mut closers);
                endings.doubts = !start.2;
                start
            }
        };
        if self.chairs.seatings.iter().any(|seating| seating.bot == LaneBot::Memory) {
            rounds.count_cards();
        }

        let mut playing = mask8x64::from_bitmask(simd, lanes);
        let mut closer = u8x64::from_slice(simd, &closers);
        let mut changed = playing;
        rounds.prepare_draw(&mut self.chance, playing);
        for turn in turns..game.turn_limit() {
            if self.can_stall && turn.is_multiple_of(STALL_PERIOD) {
                let idle = playing & !changed & rounds.reshuffled & closer.simd_eq(NOBODY);
                let stalled = self.stalled(&rounds, idle);
                endings.reach_limit(stalled.to_bitmask(), game.turn_limit() - turn);
                playing &= !stalled;
                changed = mask8x64::splat(simd, false);
            }
            if !playing.any_true() {
                break;
            }
            let chair = seat.index();
            changed |= self.take_turn(&mut rounds, chair, playing, &mut endings);
            closer = (closer.simd_eq(NOBODY) & rounds.is_all_up(chair))
                .select(rounds.splat(chair as u8), closer);
            seat = seat.left(players);
            playing &= match game.has_last_lap() {
                true => closer.simd_ne(seat.index() as u8),
                false => closer.simd_eq(NOBODY),
            };
        }
        endings.reach_limit(playing.to_bitmask(), 0);
        Endings { scores: rounds.scores(), ..endings }
    }

    /// Those of `lanes` in which no seat would keep any card that is in no grid. After a reshuffle, what a
    /// bot makes of a card depends only on the grids. So all will draw and discard until the turn limit.
    #[inline(always)]
    fn stalled<S: Simd>(&mut self, rounds: &Rounds<S>, mut lanes: mask8x64<S>) -> mask8x64<S> {
        for rank in 0..Card::KINDS {
            for chair in 0..self.game.players() {
                let loose = lanes & rounds.is_loose(rank);
                if !loose.any_true() {
                    break;
                }
                let mut slot = rounds.splat(NO_SLOT);
                let card = rounds.splat(rank as u8);
                self.place(rounds, Offer { chair, lanes: loose, card, is_drawn: true }, &mut slot);
                lanes &= slot.simd_eq(NO_SLOT);
            }
        }
        lanes
    }

    /// Returns where a card went into a slot.
    #[inline(always)]
    fn take_turn<S: Simd>(
        &mut self,
        rounds: &mut Rounds<S>,
        chair: usize,
        lanes: mask8x64<S>,
        endings: &mut Endings,
    ) -> mask8x64<S> {
        let simd = rounds.simd;

        let mut slot = rounds.splat(NO_SLOT);
        self.place(rounds, Offer { chair, lanes, card: rounds.top, is_drawn: false }, &mut slot);
        let draws = lanes & slot.simd_eq(NO_SLOT);
        let card = rounds.draw(draws);
        self.place(rounds, Offer { chair, lanes: draws, card, is_drawn: true }, &mut slot);
        endings.doubts |= slot.simd_gt(NO_SLOT).to_bitmask();

        rounds.top = rounds.card_in(chair, slot, card);
        rounds.put(chair, slot, card, rounds.top);
        count(simd, &mut endings.turns, lanes);
        count(simd, &mut endings.further_moves, draws);
        if self.game.flips_after_discard() {
            let discards = draws & slot.simd_eq(NO_SLOT);
            endings.doubts |= self.flip(rounds, chair, discards);
            count(simd, &mut endings.further_moves, discards);
        }
        rounds.prepare_draw(&mut self.chance, draws);
        slot.simd_ne(NO_SLOT)
    }

    /// Sets `slot` to the bots' decisions in the lanes of `offer`.
    #[inline(always)]
    fn place<S: Simd>(&mut self, rounds: &Rounds<S>, offer: Offer<S>, slot: &mut u8x64<S>) {
        let generators = &mut self.chairs.generators[offer.chair];
        for seating in &self.chairs.seatings {
            let lanes = seating.among(rounds.simd, offer.chair, offer.lanes);
            *slot = lanes
                .select(seating.bot.place(rounds, generators, Offer { lanes, ..offer }), *slot);
        }
    }

    /// Lets `chair` turn a card up in `lanes`. Returns a bit for each in which its move was not legal.
    #[inline(always)]
    fn flip<S: Simd>(&mut self, rounds: &mut Rounds<S>, chair: usize, lanes: mask8x64<S>) -> u64 {
        let generators = &mut self.chairs.generators[chair];
        let mut slot = rounds.splat(NO_SLOT);
        for seating in &self.chairs.seatings {
            let lanes = seating.among(rounds.simd, chair, lanes);
            slot = lanes.select(seating.bot.flip(&rounds.looks[chair], generators, lanes), slot);
        }
        let card = rounds.card_in(chair, slot, rounds.top);
        (lanes & !rounds.put(chair, slot, card, card)).to_bitmask()
    }
}

/// The seat to act and the turns so far in the first playout that starts a turn, and a bit for each
/// playout that is at the same turn. It fills the `closers`.
fn in_step(game: &Golf, playouts: &[Playout<Golf>], closers: &mut Bytes) -> (Seat, usize, u64) {
    let mut first = None;
    let mut lanes = 0;
    for (lane, playout) in (0..LANES).zip(playouts) {
        let view = game.view(&playout.state, Seat::default());
        let turn = (view.to_act(), view.turns());
        let is_in_step = view.stage() == Stage::Start && *first.get_or_insert(turn) == turn;
        lanes |= u64::from(is_in_step) << lane;
        closers[lane] = view.closer().map_or(NOBODY, |seat| seat.index() as u8);
    }
    let (seat, turns) = first.unwrap_or_default();
    (seat, turns, lanes)
}

//! The turns of 64 rounds, from any start to their end.

use cardlab_engine::golf::{Card, Golf, MAX_SEATS, Stage};
use cardlab_engine::{Game, PerSeat, Seat};
use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64, u16x32};

use super::bots::{LaneBot, Offer};
use super::rounds::Rounds;
use super::search::Search;
use super::{Bytes, LANES, NO_SLOT, NOBODY, Tables};
use crate::dispatch;
use crate::table::{Playout, Ticket, each_lane, first_lanes};

/// A round that has not changed for so many turns is examined.
const STALL_PERIOD: usize = 12;

/// Where the rounds come from.
#[derive(Clone, Copy)]
pub(super) enum Start<'a> {
    Deal { tickets: &'a [Ticket], round: usize },
    TakeUp(&'a [Playout<Golf>]),
    Search(&'a Search<'a>),
}

/// The turn at which the lanes stand.
struct Moment {
    seat: Seat,
    turns: usize,
    /// A bit for each lane that is at this turn.
    lanes: u64,
    closers: Bytes,
}

/// How the rounds ended.
pub(super) struct Endings {
    /// By chair, as signed bytes.
    scores: [Bytes; MAX_SEATS],
    /// The turns since the start, and the moves in them beyond the first of each.
    pub turns: [u16; LANES],
    pub further_moves: [u16; LANES],
    /// A bit for each round that reached the turn limit, and for each that the plain loop must play.
    pub at_limit: u64,
    pub doubts: u64,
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
    pub fn scores(&self, lane: usize, origin: Seat, players: usize) -> PerSeat<i32> {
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

impl Tables {
    #[inline(never)]
    pub(super) fn play_round(&mut self, start: Start<'_>) -> Endings {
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
        let mut search = None;
        let Moment { mut seat, turns, lanes, closers } = match start {
            Start::Deal { tickets, round } => {
                rounds.deal(tickets, round, &self.chairs.origins, &mut self.chance);
                let lanes = first_lanes(tickets.len());
                for flip in 0..game.opening_flips() * players {
                    endings.doubts |=
                        self.flip(&mut rounds, flip % players, mask8x64::from_bitmask(simd, lanes));
                }
                Moment {
                    seat: Seat::new(round % players),
                    turns: 0,
                    lanes,
                    closers: [NOBODY; LANES],
                }
            }
            Start::TakeUp(playouts) => {
                rounds.take_up(&game, playouts, &mut self.chance);
                let moment = in_step(&game, playouts);
                endings.doubts = !moment.lanes;
                moment
            }
            Start::Search(decision @ &Search { view, lanes, .. }) => {
                rounds.sample(decision);
                search = Some(decision);
                let closers = [view.closer().map_or(NOBODY, |seat| seat.index() as u8); LANES];
                Moment {
                    seat: view.seat(),
                    turns: view.turns(),
                    lanes: first_lanes(lanes),
                    closers,
                }
            }
        };
        let counts_cards =
            self.chairs.seatings.iter().any(|seating| seating.bot == LaneBot::Memory);
        if counts_cards {
            rounds.count_cards();
        }

        let mut playing = mask8x64::from_bitmask(simd, lanes);
        let mut closer = u8x64::from_slice(simd, &closers);
        let mut changed = playing;
        if search.is_none_or(|search| search.view.held().is_none()) {
            rounds.prepare_draw(&mut self.chance, playing);
        }
        for turn in turns..game.turn_limit() {
            if self.can_stall && turn.is_multiple_of(STALL_PERIOD) {
                // Until a reshuffle, each discard changes what a bot that counts cards expects.
                let is_settled = if counts_cards { rounds.reshuffled } else { playing };
                let idle = playing & !changed & is_settled & closer.simd_eq(NOBODY);
                let stalled = self.stalled(&rounds, idle);
                endings.reach_limit(stalled.to_bitmask(), game.turn_limit() - turn);
                playing &= !stalled;
                changed = mask8x64::splat(simd, false);
            }
            if !playing.any_true() {
                break;
            }
            let chair = seat.index();
            changed |= self.take_turn(&mut rounds, chair, playing, search.take(), &mut endings);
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

    /// Those of `lanes` in which no seat would keep any card that is in no grid. All will then draw and
    /// discard until the turn limit.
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

    /// Returns where a card went into a slot. A `search` has made the next decision.
    #[inline(always)]
    fn take_turn<S: Simd>(
        &mut self,
        rounds: &mut Rounds<S>,
        chair: usize,
        lanes: mask8x64<S>,
        search: Option<&Search<'_>>,
        endings: &mut Endings,
    ) -> mask8x64<S> {
        let simd = rounds.simd;

        let mut slot = rounds.splat(NO_SLOT);
        let held = search.and_then(|search| Some((search.view.held()?, &search.slots)));
        match search {
            None => self.place(
                rounds,
                Offer { chair, lanes, card: rounds.top, is_drawn: false },
                &mut slot,
            ),
            Some(search) if held.is_none() => slot = u8x64::from_slice(simd, &search.slots),
            Some(_) => {}
        }
        let draws = lanes & slot.simd_eq(NO_SLOT);
        rounds.bury(draws);
        let card;
        if let Some((held, slots)) = held {
            card = rounds.splat(held.index() as u8);
            slot = u8x64::from_slice(simd, slots);
        } else {
            card = rounds.draw(draws);
            self.place(rounds, Offer { chair, lanes: draws, card, is_drawn: true }, &mut slot);
        }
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

/// The moment of the first playout that starts a turn.
fn in_step(game: &Golf, playouts: &[Playout<Golf>]) -> Moment {
    let mut first = None;
    let mut closers = [NOBODY; LANES];
    let mut lanes = 0;
    for (lane, playout) in (0..LANES).zip(playouts) {
        let view = game.view(&playout.state, Seat::default());
        let turn = (view.to_act(), view.turns());
        let is_in_step = view.stage() == Stage::Start && *first.get_or_insert(turn) == turn;
        lanes |= u64::from(is_in_step) << lane;
        closers[lane] = view.closer().map_or(NOBODY, |seat| seat.index() as u8);
    }
    let (seat, turns) = first.unwrap_or_default();
    Moment { seat, turns, lanes, closers }
}

//! Tables of `random`, `heuristic` and `memory`, with a round in each lane.
//!
//! None of them carries anything from round to round but `random`'s generator, of which each round
//! uses a known stretch. So these are the very games of the plain loop, card for card.

use std::sync::atomic::{AtomicBool, Ordering};

use cardlab_engine::catching_farmers::{Card, CardSet, CatchingFarmers, MAX_SEATS};
use cardlab_engine::{Game, PerSeat, Rng, RoundLength, Seat, cut, round_chance};
use fearless_simd::{Level, dispatch, i32x16, mask32x16, prelude::*};

use super::memory::MemoryLanes;
use super::{
    Cards, HeuristicLanes, LANES, LanePolicy, MAX_HAND, Root, Trick, is_empty, legal, nth,
};
use crate::api::Random;
use crate::games::catching_farmers::heuristic::Heuristic;
use crate::games::catching_farmers::memory::Memory;
use crate::roster::Recipe;
use crate::table::{LaneTable, Outcome, RoundOutcome, Ticket, each_lane};

#[derive(Clone, Copy, Default, PartialEq)]
enum Twin {
    #[default]
    Heuristic,
    Memory,
    Random,
}

impl Twin {
    fn of(bot: &Recipe<CatchingFarmers>) -> Option<Self> {
        let heuristic = bot.in_lanes::<Heuristic>().map(|_| Self::Heuristic);
        let memory = bot.in_lanes::<Memory>().map(|_| Self::Memory);
        let random = bot.in_lanes::<Random>().map(|_| Self::Random);
        heuristic.or(memory).or(random)
    }
}

pub(crate) fn seat(
    game: &CatchingFarmers,
    bots: &[&Recipe<CatchingFarmers>],
    level: Level,
) -> Option<Box<dyn LaneTable>> {
    let twins = bots.iter().map(|bot| Twin::of(bot)).collect::<Option<_>>()?;
    Some(Box::new(Tables {
        game: *game,
        level,
        twins,
        games: Vec::new(),
        rounds: Rounds::default(),
    }))
}

struct Tables {
    game: CatchingFarmers,
    level: Level,
    /// By player.
    twins: Vec<Twin>,
    games: Vec<Seating>,
    rounds: Rounds,
}

/// What one game carries from round to round.
struct Seating {
    dealer: Seat,
    twins: [Twin; MAX_SEATS],
    rngs: [Rng; MAX_SEATS],
}

/// One round in each lane, all of one phase. Places count from the first leader.
#[derive(Default)]
struct Rounds {
    len: usize,
    /// The game's index, and the round's.
    origins: [(usize, usize); LANES],
    leaders: [i32; LANES],
    hands: [[u32; LANES]; MAX_SEATS],
    /// The cards of the seats of each [`Twin`].
    held_by: [[u32; LANES]; 3],
    /// The top 24 bits of `random`'s draws, by the size of its hand less one, and by place.
    rolls: [[[u32; LANES]; MAX_SEATS]; MAX_HAND],
}

impl LaneTable for Tables {
    fn play(&mut self, tickets: &[Ticket], stop: &AtomicBool, outcomes: &mut [Outcome]) {
        outcomes.iter_mut().for_each(|outcome| outcome.rounds.clear());
        if stop.load(Ordering::Relaxed) {
            return;
        }
        self.games.clear();
        for ticket in tickets {
            self.games.push(self.seating(ticket));
        }
        let doubts = dispatch!(self.level, simd => match self.game.players() {
            4 => self.play_games::<_, 4>(simd, tickets, outcomes),
            _ => self.play_games::<_, 5>(simd, tickets, outcomes),
        });
        each_lane(doubts).for_each(|index| outcomes[index].rounds.clear());
    }
}

impl Tables {
    #[inline]
    fn seating(&self, ticket: &Ticket) -> Seating {
        let mut twins = [Twin::default(); MAX_SEATS];
        let mut rngs = [const { Rng::new(0) }; MAX_SEATS];
        for (seat, &player) in ticket.order.iter().enumerate() {
            twins[seat] = self.twins[usize::from(player)];
            if twins[seat] == Twin::Random {
                rngs[seat] = ticket.bots.child(seat as u64).rng();
            }
        }
        Seating { dealer: cut(&self.game, ticket.chance), twins, rngs }
    }

    /// Returns a bit for each game in which a move is in doubt.
    #[inline(always)]
    fn play_games<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        tickets: &[Ticket],
        outcomes: &mut [Outcome],
    ) -> u64 {
        let half = self.game.rounds() / 2;
        let mut doubts = 0;
        for first in [0, half] {
            for (index, ticket) in tickets.iter().enumerate() {
                for round in first..first + half {
                    outcomes[index].rounds.push(self.deal::<N>(index, round, ticket));
                    let is_last = index + 1 == tickets.len() && round + 1 == first + half;
                    if self.rounds.len == LANES || is_last {
                        doubts |=
                            self.play_rounds::<S, N>(simd, self.game.is_minus(round), outcomes);
                    }
                }
            }
        }
        doubts
    }

    /// Deals into the next lane, and returns the round without its scores.
    #[inline(always)]
    fn deal<const N: usize>(
        &mut self,
        index: usize,
        round: usize,
        ticket: &Ticket,
    ) -> RoundOutcome {
        let seating = &mut self.games[index];
        let rounds = &mut self.rounds;
        let lane = rounds.len % LANES;
        let dealer = seating.dealer;
        let leader = dealer.left(N);
        let state = self.game.deal(round, dealer, round_chance(ticket.chance, round), |_| {});
        rounds.len += 1;
        rounds.origins[lane] = (index, round);
        rounds.leaders[lane] = leader.index() as i32;
        rounds.held_by.iter_mut().for_each(|cards| cards[lane] = 0);
        for seat in Seat::all(N) {
            let place = seat.distance_from(leader, N);
            let twin = seating.twins[seat.index()];
            rounds.hands[place][lane] = state.hand(seat).bits();
            rounds.held_by[twin as usize][lane] |= state.hand(seat).bits();
            if twin == Twin::Random {
                for rolls in rounds.rolls[..Card::NUM / N].iter_mut().rev() {
                    rolls[place][lane] = (seating.rngs[seat.index()].bits() >> 40) as u32;
                }
            }
        }
        seating.dealer = leader;
        RoundOutcome {
            first: dealer,
            phase: self.game.phase(round),
            scores: PerSeat::new(N),
            length: RoundLength::new(Card::NUM as u32, false),
            moves: Card::NUM as u32,
        }
    }

    /// Plays and scores the rounds that are dealt, and returns a bit for each game in doubt.
    #[inline(always)]
    fn play_rounds<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        minus: bool,
        outcomes: &mut [Outcome],
    ) -> u64 {
        let used = std::mem::take(&mut self.rounds.len);
        let game = &self.game;
        let rounds = &self.rounds;
        let mut dealt = [Cards::splat(simd, 0); N];
        for (dealt, hands) in dealt.iter_mut().zip(&rounds.hands) {
            *dealt = Cards::from_slice(simd, hands);
        }
        let leaders = i32x16::from_slice(simd, &rounds.leaders);
        let mut bots = Twins {
            rounds,
            dealt,
            heuristic: self.twins.contains(&Twin::Heuristic).then_some(HeuristicLanes { minus }),
            memory: MemoryLanes::new(game, minus, leaders),
            has_memory: self.twins.contains(&Twin::Memory),
            has_random: self.twins.contains(&Twin::Random),
            doubt: mask32x16::splat(simd, false),
        };
        let root = Root { leader: 0, place: 0, trick: [0; MAX_SEATS], hand_size: Card::NUM / N };
        let taken = root.play_out(dealt, None, dealt, &mut bots);
        let sign = if minus { -1 } else { 1 };
        let doubt = bots.doubt.to_bitmask();
        let mut doubts = 0;
        for (lane, &(index, round)) in rounds.origins[..used].iter().enumerate() {
            let outcome = &mut outcomes[index].rounds[round];
            for (place, taken) in taken.iter().enumerate() {
                outcome.scores[outcome.first.left(N).ahead(place, N)] =
                    sign * game.worth(CardSet::from_bits(taken.as_slice()[lane]));
            }
            doubts |= (doubt >> lane & 1) << index;
        }
        doubts
    }
}

/// Each bot chooses in all lanes, and counts in those where it holds the hand.
struct Twins<'a, S: Simd, const N: usize> {
    rounds: &'a Rounds,
    dealt: [Cards<S>; N],
    heuristic: Option<HeuristicLanes>,
    memory: MemoryLanes<S, N>,
    has_memory: bool,
    has_random: bool,
    doubt: mask32x16<S>,
}

impl<S: Simd, const N: usize> Twins<'_, S, N> {
    #[inline(always)]
    fn holds(&self, twin: Twin, hand: Cards<S>) -> mask32x16<S> {
        !is_empty(hand & Cards::from_slice(hand.simd, &self.rounds.held_by[twin as usize]))
    }
}

impl<S: Simd, const N: usize> LanePolicy<S> for Twins<'_, S, N> {
    #[inline(always)]
    fn choose(&mut self, hand: Cards<S>, size: usize, trick: Trick<S>) -> Cards<S> {
        let simd = hand.simd;
        let legal = legal(hand, trick);
        let mut card = hand;
        if let Some(heuristic) = &mut self.heuristic {
            card = heuristic.choose(hand, size, trick);
        }
        if self.has_memory {
            card =
                self.holds(Twin::Memory, hand).select(self.memory.choose(hand, size, trick), card);
        }
        if self.has_random {
            let mut roll = hand;
            for (dealt, rolls) in self.dealt.iter().zip(&self.rounds.rolls[size - 1]) {
                roll = is_empty(hand & *dealt).select(roll, Cards::from_slice(simd, rolls));
            }
            let product = roll * legal.count_ones();
            let is_random = self.holds(Twin::Random, hand);
            card = is_random.select(nth(legal, product >> 24, size), card);
            // This close to a whole number, the draw's other 40 bits could decide.
            self.doubt |= is_random & ((product + 8) & 0xff_ffff).bitcast::<i32x16<S>>().simd_le(8);
        }
        // The check that every bot's move gets: exactly one card, and a legal one.
        self.doubt |= is_empty(card & legal) | !is_empty(card & (card - 1));
        card
    }

    #[inline(always)]
    fn hear(&mut self, card: Cards<S>, led: Cards<S>) {
        if self.has_memory {
            self.memory.hear(card, led);
        }
    }

    #[inline(always)]
    fn pass_lead(&mut self, steps: usize, stays: mask32x16<S>) {
        if self.has_memory {
            self.memory.pass_lead(steps, stays);
        }
    }
}

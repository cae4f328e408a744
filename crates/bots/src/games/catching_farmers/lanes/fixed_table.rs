//! Tables of `random` and `heuristic` alone, with the rounds of a game side by side in lanes.
//!
//! Neither bot carries anything from round to round but `random`'s generator, of which each round
//! uses a known stretch. So these are the very games of the plain loop, card for card.

use std::sync::atomic::{AtomicBool, Ordering};

use cardlab_engine::catching_farmers::{Card, CardSet, CatchingFarmers, MAX_SEATS};
use cardlab_engine::{Game, PerSeat, Rng, RoundLength, Seat, cut, round_chance};
use fearless_simd::{dispatch, i32x16, mask32x16, prelude::*};

use super::{Cards, HeuristicLanes, LANES, LanePolicy, Root, Trick, is_empty, legal, nth};
use crate::api::Random;
use crate::games::catching_farmers::heuristic::Heuristic;
use crate::roster::Recipe;
use crate::search::vectors;
use crate::table::{Fault, Outcome, RoundOutcome, Table, Ticket};

/// The cards of a hand with four players.
const MAX_HAND: usize = Card::NUM / 4;

/// `plain`, made faster if `bots` are all fixed ones and the CPU has vectors.
pub(crate) fn speed_up(
    game: &CatchingFarmers,
    bots: &[&Recipe<CatchingFarmers>],
    plain: Box<dyn Table>,
) -> Box<dyn Table> {
    let is_random = |bot: &Recipe<_>| bot.in_lanes::<Random>().is_some();
    let is_fixed = |bot: &&Recipe<_>| is_random(bot) || bot.in_lanes::<Heuristic>().is_some();
    if !bots.iter().all(is_fixed) || vectors::is_plain() {
        return plain;
    }
    let is_random = PerSeat::from_fn(bots.len(), |player| is_random(bots[player.index()]));
    Box::new(FixedTable { game: *game, is_random, rounds: Rounds::default(), plain })
}

struct FixedTable {
    game: CatchingFarmers,
    /// By player.
    is_random: PerSeat<bool>,
    rounds: Rounds,
    plain: Box<dyn Table>,
}

/// One round in each lane. Places count from the first leader.
#[derive(Default)]
struct Rounds {
    hands: [[u32; LANES]; MAX_SEATS],
    /// The cards of the `random` seats.
    at_random: [u32; LANES],
    is_minus: [u32; LANES],
    /// The top 24 bits of `random`'s draws, by the size of its hand less one, and by place.
    rolls: [[[u32; LANES]; MAX_SEATS]; MAX_HAND],
}

impl Table for FixedTable {
    fn play(
        &mut self,
        ticket: &Ticket,
        stop: &AtomicBool,
        outcome: &mut Outcome,
    ) -> Result<(), Fault> {
        let is_wanted =
            outcome.record.is_none() && outcome.cards.is_none() && !stop.load(Ordering::Relaxed);
        let is_played = is_wanted
            && dispatch!(vectors::level(), simd => match self.game.players() {
                4 => self.play_lanes::<_, 4>(simd, ticket, &mut outcome.rounds),
                _ => self.play_lanes::<_, 5>(simd, ticket, &mut outcome.rounds),
            });
        if is_played { Ok(()) } else { self.plain.play(ticket, stop, outcome) }
    }
}

impl FixedTable {
    /// Returns `false` if any move is in doubt, which leaves the game to the plain loop.
    #[inline(always)]
    fn play_lanes<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        ticket: &Ticket,
        outcomes: &mut Vec<RoundOutcome>,
    ) -> bool {
        let game = &self.game;
        let rounds = &mut self.rounds;
        let mut rngs: [Option<Rng>; N] = std::array::from_fn(|seat| {
            self.is_random[Seat::new(ticket.order[Seat::new(seat)].into())]
                .then(|| ticket.bots.child(seat as u64).rng())
        });
        let has_random = self.is_random.contains(&true);
        let has_heuristic = self.is_random.contains(&false);
        let mut dealer = cut(game, ticket.chance);
        let length = RoundLength::new(Card::NUM as u32, false);
        outcomes.clear();
        for start in (0..game.rounds()).step_by(LANES) {
            let used = LANES.min(game.rounds() - start);
            for (lane, round) in (start..start + used).enumerate() {
                let state = game.deal(round, dealer, round_chance(ticket.chance, round), |_| {});
                rounds.at_random[lane] = 0;
                rounds.is_minus[lane] = game.is_minus(round).into();
                for (seat, rng) in Seat::all(N).zip(&mut rngs) {
                    let place = seat.distance_from(dealer.left(N), N);
                    rounds.hands[place][lane] = state.hand(seat).bits();
                    if let Some(rng) = rng {
                        rounds.at_random[lane] |= state.hand(seat).bits();
                        rounds.rolls[..Card::NUM / N]
                            .iter_mut()
                            .rev()
                            .for_each(|rolls| rolls[place][lane] = (rng.bits() >> 40) as u32);
                    }
                }
                outcomes.push(RoundOutcome {
                    first: dealer,
                    phase: game.phase(round),
                    scores: PerSeat::new(N),
                    length,
                    moves: Card::NUM as u32,
                });
                dealer = dealer.left(N);
            }

            let mut dealt = [Cards::splat(simd, 0); N];
            for (dealt, hands) in dealt.iter_mut().zip(&rounds.hands) {
                *dealt = Cards::from_slice(simd, hands);
            }
            let mut bots = FixedBots {
                rounds,
                dealt,
                has_random,
                has_heuristic,
                doubt: dealt[0].simd_ne(dealt[0]),
            };
            let taken =
                Root { leader: 0, place: 0, trick: [0; MAX_SEATS], hand_size: Card::NUM / N }
                    .play_out(dealt, None, dealt, &mut bots);
            if bots.doubt.to_bitmask() & ((1 << used) - 1) != 0 {
                return false;
            }
            for (lane, outcome) in outcomes[start..].iter_mut().enumerate() {
                let sign = if game.is_minus(start + lane) { -1 } else { 1 };
                for (place, taken) in taken.iter().enumerate() {
                    outcome.scores[outcome.first.left(N).ahead(place, N)] =
                        sign * game.worth(CardSet::from_bits(taken.as_slice()[lane]));
                }
            }
        }
        true
    }
}

struct FixedBots<'a, S: Simd, const N: usize> {
    rounds: &'a Rounds,
    dealt: [Cards<S>; N],
    has_random: bool,
    has_heuristic: bool,
    doubt: mask32x16<S>,
}

impl<S: Simd, const N: usize> LanePolicy<S> for FixedBots<'_, S, N> {
    #[inline(always)]
    fn choose(&mut self, hand: Cards<S>, size: usize, trick: Trick<S>) -> Cards<S> {
        let simd = hand.simd;
        let legal = legal(hand, trick);
        let mut card = hand;
        if self.has_heuristic {
            let minus = HeuristicLanes { minus: true }.choose(hand, size, trick);
            let plus = HeuristicLanes { minus: false }.choose(hand, size, trick);
            card = is_empty(Cards::from_slice(simd, &self.rounds.is_minus)).select(plus, minus);
        }
        if self.has_random {
            let mut roll = hand;
            for (dealt, rolls) in self.dealt.iter().zip(&self.rounds.rolls[size - 1]) {
                roll = is_empty(hand & *dealt).select(roll, Cards::from_slice(simd, rolls));
            }
            let product = roll * legal.count_ones();
            let is_other = is_empty(hand & Cards::from_slice(simd, &self.rounds.at_random));
            card = is_other.select(card, nth(legal, product >> 24, size));
            // This close to a whole number, the draw's other 40 bits could decide.
            self.doubt |= !is_other & ((product + 8) & 0xff_ffff).bitcast::<i32x16<S>>().simd_le(8);
        }
        // The check that every bot's move gets: exactly one card, and a legal one.
        self.doubt |= is_empty(card & legal) | !is_empty(card & (card - 1));
        card
    }
}

//! [`Memory`](super::super::memory::Memory) in lanes. Each float is made by the same operations in
//! the same order as there, so that even ties fall alike.

use cardlab_engine::catching_farmers::{CardSet, CatchingFarmers, MAX_SEATS, Suit, View};
use cardlab_engine::{Game, Seat};
use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x16, i32x16, mask32x16};

use super::round::turn;
use super::{Cards, LANES, LanePolicy, MAX_HAND, Trick, is_empty, legal, lowest, suit_of};
use crate::dispatch;
use crate::games::catching_farmers::memory::{LEAST_DENSITY, MINUS, Odds, PLUS, SHEDS};

type Floats<S> = f32x16<S>;
type Counts<S> = i32x16<S>;

/// The most other cards of a card's suit.
const MAX_OTHERS: i32 = 4;

/// Replaces each of `hands`, which the seat to act in `view` might hold, by what `merge` makes of it
/// and its card.
pub(crate) fn choose_for_each(
    level: Level,
    game: &CatchingFarmers,
    view: &View,
    hands: &mut [u32],
    merge: impl Fn(u32, u32) -> u32,
) {
    dispatch!(level, simd => match view.players() {
        4 => MemoryLanes::<_, 4>::at(simd, game, view).choose_for_each(view, hands, merge),
        _ => MemoryLanes::<_, 5>::at(simd, game, view).choose_for_each(view, hands, merge),
    });
}

/// What all seats know of the round in each lane.
#[derive(Clone, Copy)]
pub(crate) struct MemoryLanes<S: Simd, const N: usize> {
    minus: bool,
    /// Each suit's Jack's.
    worths: [f32; 4],
    /// The place in the trick of the seat to act.
    place: usize,
    leader: Counts<S>,
    played: Cards<S>,
    trick: Cards<S>,
    /// By place in the trick.
    voids: [Cards<S>; N],
}

impl<S: Simd, const N: usize> MemoryLanes<S, N> {
    /// Rounds that are about to begin, each with the seat of its `leader`.
    #[inline(always)]
    pub fn new(game: &CatchingFarmers, minus: bool, leader: Counts<S>) -> Self {
        debug_assert_eq!(game.players(), N);
        let none = Cards::splat(leader.simd, 0);
        let worths = Suit::ALL.map(|suit| game.worth(suit.cards()) as f32);
        Self { minus, worths, place: 0, leader, played: none, trick: none, voids: [none; N] }
    }

    /// The round of `view` in all lanes.
    #[inline(always)]
    pub fn at(simd: S, game: &CatchingFarmers, view: &View) -> Self {
        let leader = view.leader();
        let voids = view.voids();
        let mut lanes =
            Self::new(game, view.is_minus(), Counts::splat(simd, leader.index() as i32));
        for seat in Seat::all(N) {
            lanes.voids[seat.distance_from(leader, N)] = Cards::splat(simd, voids[seat].bits());
        }
        lanes.place = view.trick_len();
        lanes.played = Cards::splat(simd, view.played().bits());
        lanes.trick = Cards::splat(simd, view.trick().bits());
        lanes
    }

    #[inline(always)]
    fn choose_for_each(&self, view: &View, hands: &mut [u32], merge: impl Fn(u32, u32) -> u32) {
        let simd = self.played.simd;
        let best = view.best().map_or(CardSet::EMPTY, |(_, card)| card.into());
        let trick = Trick {
            led: Cards::splat(simd, view.suit_led().bits()),
            best: Cards::splat(simd, best.bits()),
            is_lead: self.place == 0,
            is_last: self.place == N - 1,
        };
        for hands in hands.chunks_mut(LANES) {
            let mut lanes = [hands[0]; LANES];
            lanes[..hands.len()].copy_from_slice(hands);
            let size = hands[0].count_ones() as usize;
            let cards = self.decide(Cards::from_slice(simd, &lanes), size, &trick);
            for (hand, &card) in hands.iter_mut().zip(cards.as_slice()) {
                *hand = merge(*hand, card);
            }
        }
    }

    /// A call of its own, since a copy for each place in a trick would take minutes to compile.
    #[inline(never)]
    fn decide(&self, hand: Cards<S>, size: usize, trick: &Trick<S>) -> Cards<S> {
        hand.simd.vectorize(
            #[inline(always)]
            || Count::new(self, hand, size).best_card(trick),
        )
    }

    #[inline(always)]
    fn worth(&self, cards: Cards<S>) -> Floats<S> {
        let mut sum = Floats::splat(cards.simd, 0.0);
        for (suit, worth) in self.worths.into_iter().enumerate() {
            sum = is_empty(cards & jack(suit)).select(sum, sum + worth);
        }
        sum
    }

    #[inline(always)]
    fn odds(&self) -> &'static Odds {
        if self.minus { &MINUS } else { &PLUS }
    }
}

impl<S: Simd, const N: usize> LanePolicy<S> for MemoryLanes<S, N> {
    #[inline(always)]
    fn choose(&mut self, hand: Cards<S>, size: usize, trick: Trick<S>) -> Cards<S> {
        self.decide(hand, size, &trick)
    }

    #[inline(always)]
    fn hear(&mut self, card: Cards<S>, led: Cards<S>) {
        let voids = &mut self.voids[self.place];
        *voids = is_empty(card & led).select(*voids | led, *voids);
        self.played |= card;
        self.trick |= card;
        self.place += 1;
        if self.place == N {
            self.place = 0;
            self.trick = Cards::splat(card.simd, 0);
        }
    }

    #[inline(always)]
    fn pass_lead(&mut self, steps: usize, stays: mask32x16<S>) {
        turn(&mut self.voids, steps, stays);
        self.leader = stays.select(self.leader, wrap::<S, N>(self.leader + steps as i32));
    }

    #[inline(always)]
    fn copy_lane(&mut self, lane: usize, source: &Self, source_lane: usize) {
        self.place = source.place;
        self.leader[lane] = source.leader[source_lane];
        self.played[lane] = source.played[source_lane];
        self.trick[lane] = source.trick[source_lane];
        for (voids, source) in self.voids.iter_mut().zip(&source.voids) {
            voids[lane] = source[source_lane];
        }
    }
}

/// A card of the hand, and the points to expect from it if it is kept.
#[derive(Clone, Copy)]
struct Kept<S: Simd> {
    card: Cards<S>,
    suit: Cards<S>,
    /// The cards whose going makes it worth `alone` in place of `points`.
    company: Cards<S>,
    points: Floats<S>,
    alone: Floats<S>,
}

/// Where the cards that are still out may be.
struct Count<'a, S: Simd, const N: usize> {
    round: &'a MemoryLanes<S, N>,
    hand: Cards<S>,
    size: usize,
    out: Cards<S>,
    out_worth: Floats<S>,
    /// For each seat that is still to play in the trick, and each suit.
    holds: [[Floats<S>; 4]; MAX_SEATS - 1],
}

impl<'a, S: Simd, const N: usize> Count<'a, S, N> {
    #[inline(always)]
    fn new(round: &'a MemoryLanes<S, N>, hand: Cards<S>, size: usize) -> Self {
        let zero = Floats::splat(hand.simd, 0.0);
        let out = !(round.played | hand) & CardSet::PACK.bits();
        let mut holds = [[zero; 4]; MAX_SEATS - 1];
        let later = N - 1 - round.place;
        if later > 0 {
            for (other, holds) in holds[..N - 1].iter_mut().enumerate() {
                let open = out & !round.voids[(round.place + other + 1) % N];
                let size = if other < later { size } else { size - 1 };
                let cards: Floats<S> = count(open).max(1).to_float();
                let density = (zero + size as f32) / cards;
                for (holds, suit) in holds.iter_mut().zip(Suit::ALL) {
                    *holds = is_empty(open & suit.cards().bits()).select(zero, density);
                }
            }
            // The sums go in the order of the seats, so first come those past the last seat.
            let seat = wrap::<S, N>(round.leader + round.place as i32);
            let mut totals = [zero; 4];
            for is_first in [true, false] {
                for (other, holds) in holds[..N - 1].iter().enumerate() {
                    let is_past = seat.simd_ge((N - 1 - other) as i32);
                    let counts = if is_first { is_past } else { !is_past };
                    for (total, holds) in totals.iter_mut().zip(holds) {
                        *total = counts.select(*total + *holds, *total);
                    }
                }
            }
            for holds in holds.iter_mut().take(later) {
                for (holds, total) in holds.iter_mut().zip(totals) {
                    *holds /= total.max(LEAST_DENSITY);
                }
            }
        }
        Self { round, hand, size, out, out_worth: round.worth(out), holds }
    }

    #[inline(always)]
    fn best_card(&self, trick: &Trick<S>) -> Cards<S> {
        let legal = legal(self.hand, *trick);
        let zero = Floats::splat(legal.simd, 0.0);
        let blank = Kept { card: legal, suit: legal, company: legal, points: zero, alone: zero };
        let mut hand = [blank; MAX_HAND];
        let hand = &mut hand[..self.size];
        let mut rest = self.hand;
        for kept in hand.iter_mut() {
            *kept = self.keep(lowest(rest));
            rest ^= kept.card;
        }
        let mut best = lowest(legal);
        let mut most = zero + f32::NEG_INFINITY;
        for (index, &Kept { card, suit, .. }) in hand.iter().enumerate() {
            let mut later = zero;
            for kept in &hand[..index] {
                later += is_empty(card & kept.company).select(kept.points, kept.alone);
            }
            for kept in &hand[index + 1..] {
                later += is_empty(card & kept.company).select(kept.points, kept.alone);
            }
            let heads = (card & trick.led).simd_gt(trick.best);
            let mut points = later;
            if trick.is_lead {
                points += self.points_now(card, suit);
            } else if heads.any_true() {
                points = heads.select(self.points_now(card, suit) + later, later);
            }
            let value = if self.round.minus { -points } else { points };
            let is_better = !is_empty(card & legal) & value.simd_gt(most);
            best = is_better.select(card, best);
            most = is_better.select(value, most);
        }
        best
    }

    /// The points to expect from this trick, if `card` heads it.
    #[inline(always)]
    fn points_now(&self, card: Cards<S>, suit: Cards<S>) -> Floats<S> {
        let round = self.round;
        let one = Floats::splat(card.simd, 1.0);
        let below = suit & (card - 1) & self.out;
        let lower = count(below);
        let higher = count(suit & !(card - 1) & self.out);
        let lower_jack = round.worth(below);
        let mut wins = one;
        let mut pot = round.worth(round.trick | card);
        let mut higher_is_later = Floats::splat(card.simd, 0.0);
        for by_suit in &self.holds[..N - 1 - round.place] {
            let mut holds = by_suit[0];
            for (index, &other) in by_suit.iter().enumerate().skip(1) {
                holds = is_empty(suit & jack(index)).select(holds, other);
            }
            let miss = one - holds;
            if round.minus {
                let lacks_higher = power(miss, higher);
                let lacks_lower = power(miss, lower);
                wins *= one - (one - lacks_higher) * lacks_lower;
                pot += holds * lower_jack;
                pot += lacks_higher * SHEDS * lacks_lower * self.jacks_with(by_suit, suit);
            } else {
                let others = count(suit & self.out & !(below & CardSet::JACKS.bits()));
                higher_is_later += holds;
                pot += holds * power(miss, others) * lower_jack;
            }
        }
        if !round.minus {
            wins = power(one - higher_is_later, higher);
        }
        let to_come = self.out_worth + round.worth(self.hand ^ card);
        wins * (pot + to_come * round.odds().lead)
    }

    #[inline(always)]
    fn jacks_with(&self, holds: &[Floats<S>; 4], suit: Cards<S>) -> Floats<S> {
        let mut sum = Floats::splat(suit.simd, 0.0);
        for (index, (holds, worth)) in holds.iter().zip(self.round.worths).enumerate() {
            sum = is_empty(self.out & !suit & jack(index)).select(sum, sum + *holds * worth);
        }
        sum
    }

    #[inline(always)]
    fn keep(&self, card: Cards<S>) -> Kept<S> {
        let round = self.round;
        let odds = round.odds();
        let one = Floats::splat(card.simd, 1.0);
        let suit = suit_of(card);
        let below = suit & (card - 1);
        let higher = suit & !below & self.out;
        let lower = below & self.out;
        let prize = round.worth(card) * odds.own_jack
            + round.worth(lower) * odds.lower_jack
            + self.out_worth * odds.any_jack;
        let wins = is_empty(higher | lower).select(one * odds.lonely, one);
        let passes = one * odds.passes_higher;
        let factor = one * odds.company;
        let company = self.hand & if round.minus { below } else { suit ^ card };
        let mates = count(company);
        let (with, without) = if round.minus {
            let passes = is_empty(lower).select(one * (odds.passes_higher / 2.0), passes);
            let wins = wins * power(passes, count(higher));
            (wins * power(factor, mates), wins * power(factor, mates - 1))
        } else {
            let passes = power(passes, count(higher));
            let helped = is_empty(higher).select(passes, passes * factor);
            let with = mates.simd_gt(0).select(helped, passes);
            (wins * with, wins * mates.simd_gt(1).select(helped, passes))
        };
        Kept { card, suit, company, points: with * prize, alone: without * prize }
    }
}

/// The Jack of the suit with this index.
#[inline(always)]
fn jack(suit: usize) -> u32 {
    (Suit::ALL[suit].cards() & CardSet::JACKS).bits()
}

#[inline(always)]
fn count<S: Simd>(cards: Cards<S>) -> Counts<S> {
    cards.count_ones().bitcast()
}

#[inline(always)]
fn wrap<S: Simd, const N: usize>(seat: Counts<S>) -> Counts<S> {
    seat.simd_ge(N as i32).select(seat - N as i32, seat)
}

#[inline(always)]
fn power<S: Simd>(base: Floats<S>, times: Counts<S>) -> Floats<S> {
    let mut product = times.simd_gt(0).select(base, Floats::splat(base.simd, 1.0));
    for done in 1..MAX_OTHERS {
        product = times.simd_gt(done).select(product * base, product);
    }
    product
}

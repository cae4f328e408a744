//! Playouts in vector lanes: one lane is one world, and a card is one bit of its lane.

mod deals;
pub(super) mod memory;
pub(super) mod questions;
pub(super) mod round;
mod searchers;
pub(super) mod table;

use cardlab_engine::Rng;
use cardlab_engine::catching_farmers::{Card, CardSet, MAX_SEATS};
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16, u32x16};

/// The number of lanes is the same on every CPU, so that results are too.
pub(super) const LANES: usize = 16;

/// A set of cards in each lane.
pub(super) type Cards<S> = u32x16<S>;

/// The cards of a hand with four players.
const MAX_HAND: usize = Card::NUM / 4;

const JACKS: u32 = CardSet::JACKS.bits();

/// Sixteen worlds: the hands by seat, and how much each world counts. Unused lanes count 0.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Batch {
    pub hands: [[u32; LANES]; MAX_SEATS],
    pub weights: [u32; LANES],
}

/// The trick so far, as the next seat finds it.
#[derive(Clone, Copy)]
pub(super) struct Trick<S: Simd> {
    pub led: Cards<S>,
    pub best: Cards<S>,
    pub is_lead: bool,
    pub is_last: bool,
}

impl<S: Simd> Trick<S> {
    /// The check that every bot's move gets: exactly one card, and a legal one.
    #[inline(always)]
    pub fn allows(self, hand: Cards<S>, card: Cards<S>) -> mask32x16<S> {
        !is_empty(card & legal(hand, self)) & is_single(card)
    }
}

/// Chooses a card in every lane.
pub(super) trait LanePolicy<S: Simd> {
    /// `hand` has `size` cards.
    fn choose(&mut self, hand: Cards<S>, size: usize, trick: Trick<S>) -> Cards<S>;

    /// What stands in for the chosen `card` against the best so far, between the lead and the last
    /// place. One that does not depend on the choice lets the CPU start on the next seat's at once.
    #[inline(always)]
    fn contender(&self, _hand: Cards<S>, card: Cards<S>, led: Cards<S>) -> Cards<S> {
        card & led
    }

    /// Hears the next card of a trick in the suit `led`.
    #[inline(always)]
    fn hear(&mut self, _card: Cards<S>, _led: Cards<S>) {}

    /// Hears that the lead moves on by so many `steps`, except where it `stays`.
    #[inline(always)]
    fn pass_lead(&mut self, _steps: usize, _stays: mask32x16<S>) {}

    /// Takes over into `lane` what `source` has heard in `source_lane`.
    #[inline(always)]
    fn copy_lane(&mut self, _lane: usize, _source: &Self, _source_lane: usize) {}
}

#[inline(always)]
pub(super) fn is_empty<S: Simd>(cards: Cards<S>) -> mask32x16<S> {
    cards.simd_eq(0)
}

/// Where there is at most one card.
#[inline(always)]
pub(super) fn is_single<S: Simd>(cards: Cards<S>) -> mask32x16<S> {
    is_empty(cards & (cards - 1))
}

#[inline(always)]
fn or<S: Simd>(cards: Cards<S>, other: Cards<S>) -> Cards<S> {
    is_empty(cards).select(other, cards)
}

#[inline(always)]
fn lowest<S: Simd>(cards: Cards<S>) -> Cards<S> {
    cards & !(cards - 1)
}

/// Clears a float's mantissa, since only AVX-512 counts leading zeros.
#[inline(always)]
fn highest<S: Simd>(cards: Cards<S>) -> Cards<S> {
    let float: f32x16<S> = cards.bitcast::<i32x16<S>>().to_float();
    let power: f32x16<S> = (float.bitcast::<Cards<S>>() & 0xff80_0000).bitcast();
    power.to_int::<i32x16<S>>().bitcast()
}

/// The first product copies the card's suit bit into the top four bits.
#[inline(always)]
fn suit_of<S: Simd>(card: Cards<S>) -> Cards<S> {
    ((card * 0x1111_1111) >> 28) * 0x11111
}

#[inline(always)]
pub(super) fn legal<S: Simd>(hand: Cards<S>, trick: Trick<S>) -> Cards<S> {
    if trick.is_lead { hand } else { or(hand & trick.led, hand) }
}

/// The card at `index` from the lowest, of at most `size` cards.
#[inline(always)]
pub(super) fn nth<S: Simd>(mut cards: Cards<S>, index: u32x16<S>, size: usize) -> Cards<S> {
    for step in 1..size as i32 {
        cards = index.bitcast::<i32x16<S>>().simd_ge(step).select(cards & (cards - 1), cards);
    }
    lowest(cards)
}

/// The cards for which `pattern` has a bit, where bit n stands for the n-th card that is not
/// `gone`. At most `count` are gone.
#[inline(always)]
fn spread<S: Simd>(mut pattern: Cards<S>, mut gone: Cards<S>, count: usize) -> Cards<S> {
    for _ in 0..count {
        // Doubling the bits from the lowest that is gone opens a gap there.
        pattern += pattern & (gone | !(gone - 1));
        gone &= gone - 1;
    }
    pattern
}

/// [`Heuristic`](super::Heuristic) in lanes.
#[derive(Clone, Copy)]
pub(super) struct HeuristicLanes {
    pub minus: bool,
}

impl<S: Simd> LanePolicy<S> for HeuristicLanes {
    #[inline(always)]
    fn choose(&mut self, hand: Cards<S>, _size: usize, trick: Trick<S>) -> Cards<S> {
        let legal = legal(hand, trick);
        let below = trick.best - 1;
        match (self.minus, trick.is_lead) {
            (true, true) => {
                let next_rank = lowest(!(hand ^ (hand - 1)) & 0x11_1110);
                highest(hand & (next_rank - 1))
            }
            (false, true) => or(highest(hand & !JACKS), lowest(hand)),
            (true, false) => {
                let safe = legal & (below | !trick.led);
                let otherwise = if trick.is_last { legal } else { lowest(legal) };
                highest(or(safe & JACKS, or(safe, otherwise)))
            }
            (false, false) => {
                let above = hand & trick.led & !below;
                let cheap = or(legal & !JACKS, legal);
                if trick.is_last {
                    lowest(or(above, cheap))
                } else {
                    is_empty(above).select(lowest(cheap), highest(hand & trick.led))
                }
            }
        }
    }

    #[inline(always)]
    fn contender(&self, hand: Cards<S>, _card: Cards<S>, led: Cards<S>) -> Cards<S> {
        if self.minus { lowest(hand & led) } else { highest(hand & led) }
    }
}

/// [`Random`](crate::api::Random) in lanes.
#[derive(Clone, Copy)]
pub(super) struct RandomLanes<S: Simd> {
    keys: u32x16<S>,
    rng: Rng,
}

impl<S: Simd> RandomLanes<S> {
    #[inline(always)]
    pub fn new(simd: S, mut rng: Rng) -> Self {
        let mut keys = [0; LANES];
        keys.fill_with(|| rng.bits() as u32);
        Self { keys: u32x16::from_slice(simd, &keys), rng }
    }

    /// A 24-bit number in each lane, by multiply-add-shift hashing of the lanes' keys. Within a
    /// lane the numbers are independent and uniform, at the cost of one scalar draw.
    #[inline(always)]
    pub fn roll(&mut self) -> u32x16<S> {
        let bits = self.rng.bits();
        (self.keys * bits as u32 + (bits >> 32) as u32) >> 8
    }
}

impl<S: Simd> LanePolicy<S> for RandomLanes<S> {
    #[inline(always)]
    fn choose(&mut self, hand: Cards<S>, size: usize, trick: Trick<S>) -> Cards<S> {
        let legal = legal(hand, trick);
        nth(legal, (self.roll() * legal.count_ones()) >> 24, size)
    }
}

/// The options whose every value the lanes play by. A game that changes any other is left to the
/// plain rules.
pub(super) const KNOWN_OPTIONS: &[&str] = &["rounds", "jacks", "first-dealer"];

/// Whether the lanes know the rules of `game`.
pub(super) fn know(game: &cardlab_engine::catching_farmers::CatchingFarmers) -> bool {
    game.changes_only(KNOWN_OPTIONS)
}

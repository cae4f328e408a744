//! The deals of a table in lanes, which are the very deals of the plain rules.

use cardlab_engine::Rng;
use cardlab_engine::catching_farmers::{Card, CardSet, MAX_SEATS};
use fearless_simd::prelude::*;

use super::{Cards, LANES, spread};

/// A deal in each lane, by seat. A hand is drawn as a pattern among the cards that are left.
#[derive(Default)]
pub(super) struct Deals([[u32; LANES]; MAX_SEATS - 1]);

impl Deals {
    #[inline(always)]
    pub fn draw<const N: usize>(&mut self, lane: usize, mut chance: Rng) {
        let size = Card::NUM / N;
        for (seat, drawn) in self.0[..N - 1].iter_mut().enumerate() {
            let patterns = CardSet::from_bits(CardSet::PACK.bits() >> (seat * size)).patterns(size);
            drawn[lane] = patterns[chance.below(patterns.len())];
        }
    }

    #[inline(always)]
    pub fn hands<S: Simd, const N: usize>(&self, simd: S) -> [Cards<S>; N] {
        let mut gone = Cards::splat(simd, 0);
        let mut hands = [gone; N];
        for (seat, (hand, drawn)) in hands.iter_mut().zip(&self.0[..N - 1]).enumerate() {
            *hand = spread(Cards::from_slice(simd, drawn), gone, seat * Card::NUM / N);
            gone |= *hand;
        }
        hands[N - 1] = gone ^ CardSet::PACK.bits();
        hands
    }
}

//! `heuristic` and `memory` in lanes: what a seat wants, given what it alone knows.

use cardlab_engine::beaver_gang::Slot;
use fearless_simd::{mask8x64, prelude::*, u8x64};

use super::{EXCHANGED, KEPT, Rounds};
use crate::games::beaver_gang::heuristic::{Heuristic, TAKES, UNKNOWN};
use crate::games::beaver_gang::memory::{self, POINT, Thumb};

/// How a seat plays in a playout.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Habit {
    Heuristic(Heuristic),
    /// `memory`, with the count of unseen cards fixed at the start of the playout.
    Thumb(Thumb),
}

/// A seat's mind at the start of its turn. Nothing that it depends on changes before it acts.
pub(crate) struct Intent<S: Simd> {
    /// A discard below this is taken.
    pub takes_below: u8x64<S>,
    /// A drawn number below this is kept.
    pub keeps_below: u8x64<S>,
    pub worst: u8x64<S>,
    pub peeks: mask8x64<S>,
    pub peek_slot: u8x64<S>,
    pub exchanges: mask8x64<S>,
    /// The place to exchange with: four times the seat, plus the slot.
    pub target: u8x64<S>,
    /// Whether it uses a `draw-twice` that is not the first card of another.
    pub draws_twice: mask8x64<S>,
}

impl Habit {
    #[inline(always)]
    pub fn intent<S: Simd>(&self, rounds: &Rounds<S>, seat: usize) -> Intent<S> {
        let zero = rounds.splat(0);
        let mut worth = zero;
        let mut worst = zero;
        let mut peeks = zero.simd_ne(0);
        let mut peek_slot = zero;
        for slot in (0..Slot::NUM).rev() {
            let (this, unknown) = self.worth(rounds, seat, Slot::NUM * seat + slot);
            worst = this.simd_ge(worth).select(rounds.splat(slot), worst);
            worth = worth.max(this);
            peek_slot = unknown.select(rounds.splat(slot), peek_slot);
            peeks |= unknown;
        }
        let left = rounds.left(seat);
        let mut target = rounds.splat(Slot::NUM * left);
        match self {
            Self::Heuristic(_) => {
                let takes_below = worth.min(TAKES + 1);
                let exchanges = worth.simd_gt(UNKNOWN);
                Intent {
                    takes_below,
                    keeps_below: worth,
                    worst,
                    peeks,
                    peek_slot,
                    exchanges,
                    target,
                    draws_twice: zero.simd_eq(0),
                }
            }
            Self::Thumb(thumb) => {
                let mut lowest = rounds.splat(255);
                let mut other = left;
                while other != seat {
                    for place in Slot::NUM * other..Slot::NUM * other + Slot::NUM {
                        let this = self.worth(rounds, seat, place).0;
                        target = this.simd_lt(lowest).select(rounds.splat(place), target);
                        lowest = lowest.min(this);
                    }
                    other = rounds.left(other);
                }
                let takes_below = worth.min(memory::TAKES + POINT) >> 2;
                Intent {
                    takes_below,
                    keeps_below: (worth + (POINT - 1)) >> 2,
                    worst,
                    peeks,
                    peek_slot,
                    exchanges: lowest.simd_lt(worth),
                    target,
                    draws_twice: worth.simd_ge(thumb.draws_twice),
                }
            }
        }
    }

    #[inline(always)]
    pub fn knocks<S: Simd>(&self, rounds: &Rounds<S>, seat: usize) -> mask8x64<S> {
        let own = self.sum(rounds, seat, seat);
        match self {
            Self::Heuristic(heuristic) => own.simd_le(heuristic.knock),
            Self::Thumb(thumb) => {
                let mut lowest = rounds.splat(255);
                let mut other = rounds.left(seat);
                while other != seat {
                    lowest = lowest.min(self.sum(rounds, seat, other));
                    other = rounds.left(other);
                }
                own.simd_le(thumb.knock) | (own + thumb.knock_lead).simd_le(lowest)
            }
        }
    }

    #[inline(always)]
    fn sum<S: Simd>(&self, rounds: &Rounds<S>, seat: usize, owner: usize) -> u8x64<S> {
        let mut sum = rounds.splat(0);
        for place in Slot::NUM * owner..Slot::NUM * owner + Slot::NUM {
            sum += self.worth(rounds, seat, place).0;
        }
        sum
    }

    /// What `seat` makes of the card in `place`, and in which lanes it does not know the card.
    #[inline(always)]
    fn worth<S: Simd>(
        &self,
        rounds: &Rounds<S>,
        seat: usize,
        place: usize,
    ) -> (u8x64<S>, mask8x64<S>) {
        let card = rounds.cards[place];
        let mark = rounds.marks[place];
        let bit = 1u8 << seat;
        match self {
            Self::Heuristic(_) => {
                let unknown = (mark & (bit | EXCHANGED)).simd_ne(bit);
                ((unknown | card.simd_gt(9)).select(rounds.splat(UNKNOWN.into()), card), unknown)
            }
            Self::Thumb(thumb) => {
                let blank = rounds.splat(thumb.unknown.into());
                let seen = card.simd_gt(9).select(blank, card + card + card + card);
                let dealt = (mark & (1 << (place / Slot::NUM)))
                    .simd_eq(0)
                    .select(blank, rounds.splat(thumb.tolerated.into()));
                let guess = (mark & KEPT).simd_eq(0).select(dealt, rounds.splat(thumb.kept.into()));
                let unknown = (mark & bit).simd_eq(0);
                (unknown.select(guess, seen), unknown)
            }
        }
    }
}

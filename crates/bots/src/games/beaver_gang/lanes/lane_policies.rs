//! `heuristic` and `memory` in lanes: what a seat wants, given what it alone knows.

use cardlab_engine::beaver_gang::{Place, Slot};
use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};

use super::{Aim, DRAW_TWICE, EXCHANGE, EXCHANGED, KEPT, PEEK, Rounds, is_below};
use crate::games::beaver_gang::heuristic::{Heuristic, TAKES, UNKNOWN};
use crate::games::beaver_gang::memory::{POINT, Thumb};
use crate::table::each_lane;

/// How a seat plays in lanes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum LanePolicy {
    Heuristic(Heuristic),
    /// `memory`, which takes the worths of cards from the [`Estimates`].
    Thumb(Thumb),
}

/// What `memory` makes of each place. Only the seat's bit in the mark picks one of the two worths.
pub(super) struct Estimates<S: Simd> {
    unknown: u8x64<S>,
    kept: u8x64<S>,
    tolerance: u8x64<S>,
    if_seen: [u8x64<S>; Place::NUM],
    if_unseen: [u8x64<S>; Place::NUM],
}

impl<S: Simd> Estimates<S> {
    #[inline(always)]
    pub fn new(rounds: &Rounds<S>, thumb: &Thumb) -> Self {
        let unknown = rounds.splat(thumb.unknown.into());
        let kept = rounds.splat(thumb.kept.into());
        let places = [kept; Place::NUM];
        let mut estimates =
            Self { unknown, kept, tolerance: kept, if_seen: places, if_unseen: places };
        estimates.recount(rounds, thumb, unknown);
        estimates
    }

    /// Takes in another seat's `thumb`, and its worth of an `unknown` card.
    #[inline(always)]
    pub fn recount(&mut self, rounds: &Rounds<S>, thumb: &Thumb, unknown: u8x64<S>) {
        self.kept = rounds.splat(thumb.kept.into());
        self.tolerance = rounds.splat(thumb.tolerance.into());
        self.unknown = unknown;
        self.update(rounds, (1 << (Slot::NUM * rounds.players)) - 1);
    }

    /// Takes in the places whose bits are set in `changed`.
    #[inline(always)]
    pub fn update(&mut self, rounds: &Rounds<S>, changed: u64) {
        let tolerated = self.unknown.saturating_sub(self.tolerance);
        for place in each_lane(changed) {
            let card = rounds.cards[place];
            let mark = rounds.marks[place];
            let owner = 1u8 << (place / Slot::NUM);
            let dealt = (mark & owner).simd_eq(0).select(self.unknown, tolerated);
            let twice = card + card;
            self.if_seen[place] =
                is_below(card, rounds.splat(10)).select(twice + twice, self.unknown);
            self.if_unseen[place] = (mark & KEPT).simd_eq(0).select(dealt, self.kept);
        }
    }
}

/// A seat's mind in its turn. Nothing on the table changes before it acts.
pub(super) struct Intent<S: Simd> {
    /// A discard below this is taken.
    pub takes_below: u8x64<S>,
    /// A drawn number below this is kept.
    keeps_below: u8x64<S>,
    peeks: mask8x64<S>,
    exchanges: mask8x64<S>,
    /// Whether it uses a `draw-twice` that is not the first card of another.
    draws_twice: mask8x64<S>,
    pub aim: Aim<S>,
}

impl<S: Simd> Intent<S> {
    /// Where it would use `card`, which in the lanes `first` is the first of a `draw-twice`.
    #[inline(always)]
    pub fn wants(&self, card: u8x64<S>, first: mask8x64<S>) -> mask8x64<S> {
        is_below(card, self.keeps_below)
            | (card.simd_eq(EXCHANGE) & self.exchanges)
            | (card.simd_eq(PEEK) & self.peeks)
            | (card.simd_eq(DRAW_TWICE) & (self.draws_twice | first))
    }
}

impl LanePolicy {
    #[inline(always)]
    pub(super) fn intent<S: Simd>(
        &self,
        rounds: &Rounds<S>,
        estimates: &Estimates<S>,
        seat: usize,
    ) -> Intent<S> {
        let zero = rounds.splat(0);
        let mut worth = zero;
        let mut worst = zero;
        let mut peeks = zero.simd_ne(0);
        let mut peek_slot = zero;
        for slot in (0..Slot::NUM).rev() {
            let (this, unknown) = self.worth(rounds, estimates, seat, Slot::NUM * seat + slot);
            worst = is_below(this, worth).select(worst, rounds.splat(slot));
            worth = worth.max(this);
            peek_slot = unknown.select(rounds.splat(slot), peek_slot);
            peeks |= unknown;
        }
        let left = rounds.left(seat);
        let mut aim = Aim { slot: worst, peek_slot, target: rounds.splat(Slot::NUM * left) };
        match self {
            Self::Heuristic(_) => Intent {
                takes_below: worth.min(TAKES + 1),
                keeps_below: worth,
                peeks,
                exchanges: worth.simd_gt(UNKNOWN),
                draws_twice: zero.simd_eq(0),
                aim,
            },
            Self::Thumb(thumb) => {
                let mut lowest = rounds.splat(127);
                let mut other = left;
                while other != seat {
                    for slot in 0..Slot::NUM {
                        let place = Slot::NUM * other + slot;
                        let this = self.worth(rounds, estimates, seat, place).0;
                        aim.target = is_below(this, lowest).select(rounds.splat(place), aim.target);
                        lowest = lowest.min(this);
                    }
                    other = rounds.left(other);
                }
                Intent {
                    takes_below: worth.min(thumb.takes + POINT) >> 2,
                    keeps_below: (worth + (POINT - 1)) >> 2,
                    peeks,
                    exchanges: is_below(lowest, worth),
                    draws_twice: worth.simd_ge(thumb.draws_twice),
                    aim,
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn knocks<S: Simd>(
        &self,
        rounds: &Rounds<S>,
        estimates: &Estimates<S>,
        seat: usize,
    ) -> mask8x64<S> {
        let own = self.sum(rounds, estimates, seat, seat);
        match self {
            Self::Heuristic(heuristic) => own.simd_le(heuristic.knock),
            Self::Thumb(thumb) => {
                let mut lowest = rounds.splat(255);
                let mut other = rounds.left(seat);
                while other != seat {
                    lowest = lowest.min(self.sum(rounds, estimates, seat, other));
                    other = rounds.left(other);
                }
                own.simd_le(thumb.knock) | (own + thumb.knock_lead).simd_le(lowest)
            }
        }
    }

    #[inline(always)]
    fn sum<S: Simd>(
        &self,
        rounds: &Rounds<S>,
        estimates: &Estimates<S>,
        seat: usize,
        owner: usize,
    ) -> u8x64<S> {
        let mut sum = rounds.splat(0);
        for slot in 0..Slot::NUM {
            sum += self.worth(rounds, estimates, seat, Slot::NUM * owner + slot).0;
        }
        sum
    }

    /// What `seat` makes of the card in `place`, and in which lanes it does not know the card.
    #[inline(always)]
    fn worth<S: Simd>(
        &self,
        rounds: &Rounds<S>,
        estimates: &Estimates<S>,
        seat: usize,
        place: usize,
    ) -> (u8x64<S>, mask8x64<S>) {
        let mark = rounds.marks[place];
        let bit = 1u8 << seat;
        match self {
            Self::Heuristic(_) => {
                let card = rounds.cards[place];
                let unknown = (mark & (bit | EXCHANGED)).simd_ne(bit);
                ((unknown | card.simd_gt(9)).select(rounds.splat(UNKNOWN.into()), card), unknown)
            }
            Self::Thumb(_) => {
                let unknown = (mark & bit).simd_eq(0);
                (unknown.select(estimates.if_unseen[place], estimates.if_seen[place]), unknown)
            }
        }
    }
}

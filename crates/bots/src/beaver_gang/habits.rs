//! `heuristic` and `memory` in lanes: what a seat wants, given what it alone knows.

use fearless_simd::{mask8x64, prelude::*, u8x64};

use super::heuristic::{Heuristic, TAKES, UNKNOWN};
use super::lanes::{EXCHANGED, KEPT, Table};
use super::memory::{self, POINT, Thumb};

/// How a seat plays in a playout.
#[derive(Clone, Copy, Debug)]
pub(super) enum Habit {
    Heuristic(Heuristic),
    /// `memory`, with the count of unseen cards fixed at the start of the playout.
    Thumb(Thumb),
}

/// A seat's mind at the start of its turn. Nothing that it depends on changes before it acts.
pub(super) struct Plan<S: Simd> {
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
    pub fn plan<S: Simd>(&self, table: &Table<S>, seat: usize) -> Plan<S> {
        let zero = table.splat(0);
        let (mut worth, mut worst) = (zero, zero);
        let (mut peeks, mut peek_slot) = (zero.simd_ne(0), zero);
        for slot in (0..4).rev() {
            let (this, unknown) = self.worth(table, seat, 4 * seat + slot);
            worst = this.simd_ge(worth).select(table.splat(slot), worst);
            worth = worth.max(this);
            peek_slot = unknown.select(table.splat(slot), peek_slot);
            peeks |= unknown;
        }
        let left = table.left(seat);
        let mut target = table.splat(4 * left);
        match self {
            Self::Heuristic(_) => {
                let (takes_below, exchanges) = (worth.min(TAKES + 1), worth.simd_gt(UNKNOWN));
                Plan {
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
                let (mut lowest, mut other) = (table.splat(255), left);
                while other != seat {
                    for place in 4 * other..4 * other + 4 {
                        let this = self.worth(table, seat, place).0;
                        target = this.simd_lt(lowest).select(table.splat(place), target);
                        lowest = lowest.min(this);
                    }
                    other = table.left(other);
                }
                let takes_below = worth.min(memory::TAKES + POINT) >> 2;
                Plan {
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
    pub fn knocks<S: Simd>(&self, table: &Table<S>, seat: usize) -> mask8x64<S> {
        let own = self.sum(table, seat, seat);
        match self {
            Self::Heuristic(heuristic) => own.simd_le(heuristic.knock),
            Self::Thumb(thumb) => {
                let (mut lowest, mut other) = (table.splat(255), table.left(seat));
                while other != seat {
                    lowest = lowest.min(self.sum(table, seat, other));
                    other = table.left(other);
                }
                own.simd_le(thumb.knock) | (own + thumb.knock_lead).simd_le(lowest)
            }
        }
    }

    #[inline(always)]
    fn sum<S: Simd>(&self, table: &Table<S>, seat: usize, owner: usize) -> u8x64<S> {
        let mut sum = table.splat(0);
        for place in 4 * owner..4 * owner + 4 {
            sum += self.worth(table, seat, place).0;
        }
        sum
    }

    /// What `seat` makes of the card in `place`, and in which lanes it does not know the card.
    #[inline(always)]
    fn worth<S: Simd>(
        &self,
        table: &Table<S>,
        seat: usize,
        place: usize,
    ) -> (u8x64<S>, mask8x64<S>) {
        let (card, mark, bit) = (table.cards[place], table.marks[place], 1u8 << seat);
        match self {
            Self::Heuristic(_) => {
                let unknown = (mark & (bit | EXCHANGED)).simd_ne(bit);
                ((unknown | card.simd_gt(9)).select(table.splat(UNKNOWN.into()), card), unknown)
            }
            Self::Thumb(thumb) => {
                let blank = table.splat(thumb.unknown.into());
                let seen = card.simd_gt(9).select(blank, card + card + card + card);
                let dealt = (mark & (1 << (place / 4)))
                    .simd_eq(0)
                    .select(blank, table.splat(thumb.tolerated.into()));
                let guess = (mark & KEPT).simd_eq(0).select(dealt, table.splat(thumb.kept.into()));
                let unknown = (mark & bit).simd_eq(0);
                (unknown.select(guess, seen), unknown)
            }
        }
    }
}

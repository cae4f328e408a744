//! `random` at a table in lanes, with each seat's own generator.

use cardlab_engine::beaver_gang::{MAX_SEATS, Slot};
use cardlab_engine::{Rng, Seat};
use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};

use super::offer::Offer;
use super::{Aim, DRAW_TWICE, EXCHANGE, Rounds};
use crate::games::beaver_gang::worlds::sampler::{Bytes, LANES};
use crate::table::each_lane;

pub(super) struct RandomLanes {
    /// By chair and lane.
    rngs: [[Rng; LANES]; MAX_SEATS],
    origins: Bytes,
}

impl RandomLanes {
    pub fn new() -> Self {
        Self { rngs: [[Rng::new(0); LANES]; MAX_SEATS], origins: [0; LANES] }
    }

    /// Takes `chair` in a `lane` whose chair 0 is the seat `origin`.
    #[inline]
    pub fn sit_down(&mut self, lane: usize, origin: Seat, chair: usize, rng: Rng) {
        self.origins[lane] = origin.index() as u8;
        self.rngs[chair][lane] = rng;
    }

    #[inline(always)]
    pub fn knocks<S: Simd>(&mut self, simd: S, chair: usize, lanes: mask8x64<S>) -> mask8x64<S> {
        self.roll(chair, lanes, u8x64::splat(simd, 2)).simd_eq(0)
    }

    /// A number below its entry of `bounds` in each of `lanes`.
    #[inline(always)]
    fn roll<S: Simd>(&mut self, chair: usize, lanes: mask8x64<S>, bounds: u8x64<S>) -> u8x64<S> {
        let rngs = &mut self.rngs[chair];
        let mut rolls = bounds.to_array();
        for lane in each_lane(lanes.to_bitmask()) {
            rolls[lane] = rngs[lane].below(rolls[lane].into()) as u8;
        }
        u8x64::from_slice(bounds.simd, &rolls)
    }

    /// Picks from the legal actions in the order in which the rules list them.
    #[inline(always)]
    pub fn decide<S: Simd>(
        &mut self,
        rounds: &Rounds<S>,
        offer: &Offer<S>,
    ) -> (mask8x64<S>, Aim<S>) {
        let card = rounds.top;
        let slots = rounds.splat(Slot::NUM);
        let others = rounds.players - 1;
        let is_exchange = card.simd_eq(EXCHANGE);
        let ways = match offer.is_drawn {
            false => card.simd_le(9).select(slots, rounds.splat(0)),
            true => {
                let ways = card.simd_eq(DRAW_TWICE).select(rounds.splat(1), slots);
                is_exchange.select(rounds.splat(Slot::NUM * Slot::NUM * others), ways)
            }
        };
        let index = self.roll(offer.chair, offer.lanes, offer.forced.select(ways, ways + 1));

        // Exchanges are listed by own slot, then by the other's seat, then by its slot.
        let last_slot = index & 3;
        let mut own_slot = rounds.splat(0);
        let mut other = index >> 2;
        for _ in 1..Slot::NUM {
            let is_later = other.simd_ge(others as u8);
            own_slot = is_later.select(own_slot + 1, own_slot);
            other = is_later.select(other - others as u8, other);
        }
        let players = rounds.players as u8;
        let origin = u8x64::from_slice(rounds.simd, &self.origins);
        let seat = wrap(origin + offer.chair as u8, players);
        let other = other.simd_ge(seat).select(other + 1, other);
        let chair = wrap(other + players - origin, players);
        let slot = is_exchange.select(own_slot, last_slot);
        (index.simd_lt(ways), Aim { slot, peek_slot: last_slot, target: (chair << 2) | last_slot })
    }
}

#[inline(always)]
fn wrap<S: Simd>(seat: u8x64<S>, players: u8) -> u8x64<S> {
    seat.simd_ge(players).select(seat - players, seat)
}

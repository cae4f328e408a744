//! `random` at a table in lanes, with each seat's own generator.

use cardlab_engine::Seat;
use cardlab_engine::beaver_gang::Slot;
use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};

use super::offer::Offer;
use super::{Aim, DRAW_TWICE, EXCHANGE, Rounds};
use crate::games::beaver_gang::worlds::sampler::LANES;
use crate::table::Generators;

#[inline(always)]
pub(super) fn knocks<S: Simd>(
    simd: S,
    generators: &mut Generators,
    lanes: mask8x64<S>,
) -> mask8x64<S> {
    generators.below(u8x64::splat(simd, 2), lanes).simd_eq(0)
}

/// Picks from the legal actions in the order in which the rules list them.
#[inline(always)]
pub(super) fn decide<S: Simd>(
    rounds: &Rounds<S>,
    generators: &mut Generators,
    origins: &[Seat; LANES],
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
    let index = generators.below(offer.forced.select(ways, ways + 1), offer.lanes);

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
    let origin = u8x64::from_fn(rounds.simd, |lane| origins[lane].index() as u8);
    let seat = wrap(origin + offer.chair as u8, players);
    let other = other.simd_ge(seat).select(other + 1, other);
    let chair = wrap(other + players - origin, players);
    let slot = is_exchange.select(own_slot, last_slot);
    (index.simd_lt(ways), Aim { slot, peek_slot: last_slot, target: (chair << 2) | last_slot })
}

#[inline(always)]
fn wrap<S: Simd>(seat: u8x64<S>, players: u8) -> u8x64<S> {
    seat.simd_ge(players).select(seat - players, seat)
}

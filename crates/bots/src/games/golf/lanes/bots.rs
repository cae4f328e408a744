//! The bots that have a version for lanes. Each decision is a slot, or [`NO_SLOT`].

use cardlab_engine::golf::{Golf, Slot};
use fearless_simd::prelude::*;
use fearless_simd::{i8x64, mask8x64, u8x64};

use super::rounds::{Grid, Rounds, look_up};
use super::{BACK, NO_SLOT, memory};
use crate::api::Random;
use crate::games::golf::heuristic::{FACE_DOWN, Heuristic};
use crate::games::golf::memory::Memory;
use crate::games::golf::prospects::POINTS;
use crate::roster::BotFactory;
use crate::table::Generators;

/// What `heuristic` counts for each look.
const COUNTS: [i8; 16] = {
    let mut counts = POINTS;
    counts[BACK as usize] = FACE_DOWN as i8;
    counts
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum LaneBot {
    Random,
    Heuristic { take: i8 },
    Memory,
}

/// A card that a chair may put into a slot.
#[derive(Clone, Copy)]
pub(super) struct Offer<S: Simd> {
    pub chair: usize,
    pub lanes: mask8x64<S>,
    pub card: u8x64<S>,
    /// If not, it is the top discard.
    pub is_drawn: bool,
}

impl LaneBot {
    pub fn of(bot: &BotFactory<Golf>) -> Option<Self> {
        let random = bot.in_lanes::<Random>().map(|_| Self::Random);
        let heuristic =
            bot.in_lanes::<Heuristic>().map(|bot| Self::Heuristic { take: bot.take as i8 });
        let memory = bot.in_lanes::<Memory>().map(|_| Self::Memory);
        random.or(heuristic).or(memory)
    }

    /// Whether it uses no chance, and leaves a top discard that it would discard if it drew it.
    pub fn takes_only_what_it_would_keep(self) -> bool {
        matches!(self, Self::Memory | Self::Heuristic { take: 1.. })
    }

    #[inline(always)]
    pub fn place<S: Simd>(
        self,
        rounds: &Rounds<S>,
        generators: &mut Generators,
        offer: Offer<S>,
    ) -> u8x64<S> {
        match self {
            Self::Random => generators.below(rounds.splat(NO_SLOT + 1), offer.lanes),
            Self::Heuristic { take } => {
                let least = if offer.is_drawn { 1 } else { take };
                best_slot(&rounds.looks[offer.chair], offer.card, least)
            }
            Self::Memory => memory::place(rounds, offer),
        }
    }

    #[inline(always)]
    pub fn flip<S: Simd>(
        self,
        looks: &Grid<S>,
        generators: &mut Generators,
        lanes: mask8x64<S>,
    ) -> u8x64<S> {
        let simd = looks[0].simd;
        // It flips the face-down card that has so many before it.
        let mut skipped = u8x64::splat(simd, 0);
        if self == Self::Random {
            let mut face_down = u8x64::splat(simd, 0);
            for look in looks {
                face_down = look.simd_eq(BACK).select(face_down + 1, face_down);
            }
            skipped = generators.below(face_down, lanes);
        }
        let mut slot = u8x64::splat(simd, NO_SLOT);
        for (look, index) in looks.iter().zip(0u8..) {
            slot =
                (look.simd_eq(BACK) & skipped.simd_eq(0)).select(u8x64::splat(simd, index), slot);
            skipped = look.simd_eq(BACK).select(skipped - 1, skipped);
        }
        if self == Self::Memory {
            for upper in Slot::UPPER.into_iter().rev() {
                let is_blank =
                    looks[upper.index()].min(looks[upper.partner().index()]).simd_eq(BACK);
                slot = is_blank.select(u8x64::splat(simd, upper.index() as u8), slot);
            }
        }
        slot
    }
}

/// The first slot in which `card` gains most by the count of `heuristic`, if that is the `least` or more.
#[inline(always)]
fn best_slot<S: Simd>(looks: &Grid<S>, card: u8x64<S>, least: i8) -> u8x64<S> {
    let simd = card.simd;
    let points = look_up(COUNTS, card);
    let mut most = i8x64::splat(simd, least - 1);
    let mut best = u8x64::splat(simd, NO_SLOT);
    for slot in Slot::ALL {
        let (own, partner) = (looks[slot.index()], looks[slot.partner().index()]);
        let beside = look_up(COUNTS, partner);
        let is_pair = own.simd_eq(partner) & own.max(partner).simd_ne(BACK);
        let now = is_pair.select(u8x64::splat(simd, 0), look_up(COUNTS, own) + beside);
        let gain: i8x64<S> = card.simd_eq(partner).select(now, now - points - beside).bitcast();
        best = gain.simd_gt(most).select(u8x64::splat(simd, slot.index() as u8), best);
        most = most.max(gain);
    }
    best
}

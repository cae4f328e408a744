//! One decision at a table in lanes, and what the rules allow in it.

use cardlab_engine::beaver_gang::Slot;
use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};

use super::{Aim, EXCHANGE, Rounds};

/// A decision that a chair faces: whether to take the top discard, or to use the card that it drew.
#[derive(Clone, Copy)]
pub(super) struct Offer<S: Simd> {
    pub chair: usize,
    pub lanes: mask8x64<S>,
    pub is_drawn: bool,
    /// The top discard while a drawn card is held.
    pub under: u8x64<S>,
    /// Where it is the first card of a `draw-twice`.
    pub first: mask8x64<S>,
    /// Where it may not be discarded.
    pub forced: mask8x64<S>,
}

impl<S: Simd> Offer<S> {
    /// The check that every bot's move gets: the lanes in which the rules do not allow it.
    #[inline(always)]
    pub fn refuses(&self, rounds: &Rounds<S>, accepts: mask8x64<S>, aim: &Aim<S>) -> mask8x64<S> {
        let no_slot = aim.slot.max(aim.peek_slot).simd_ge(Slot::NUM as u8);
        let no_target = aim.target.simd_ge((Slot::NUM * rounds.players) as u8)
            | (aim.target & !3).simd_eq((Slot::NUM * self.chair) as u8);
        let no_use = match self.is_drawn {
            true => rounds.top.simd_eq(EXCHANGE) & no_target,
            false => rounds.top.simd_gt(9),
        };
        (accepts & (no_slot | no_use)) | (self.forced & !accepts)
    }
}

//! A table that takes rounds up at the start of a turn, and finishes them with their true draws.

use cardlab_engine::beaver_gang::{BeaverGang, Stage, State};
use cardlab_engine::{Game, PerSeat, Seat};
use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};

use super::{LANES, NOBODY, Tables};
use crate::dispatch;
use crate::table::{LanePlayouts, Playout};

impl LanePlayouts<BeaverGang> for Tables {
    fn can_start(&self, state: &State) -> bool {
        self.game.view(state, Seat::default()).stage() == Stage::Start
    }

    fn finish(
        &mut self,
        order: &PerSeat<u8>,
        playouts: &[Playout<BeaverGang>],
    ) -> Vec<Option<PerSeat<i32>>> {
        self.chairs.take_up(order, playouts);
        dispatch!(wide self.level, simd => self.finish_with(simd, playouts))
    }
}

impl Tables {
    /// The lanes go in step, so it finishes only the playouts that are at the turn of the first.
    #[inline(always)]
    fn finish_with<S: Simd>(
        &mut self,
        simd: S,
        playouts: &[Playout<BeaverGang>],
    ) -> Vec<Option<PerSeat<i32>>> {
        let game = self.game;
        let first = game.view(&playouts[0].state, Seat::default());
        let mut knockers = [NOBODY; LANES];
        let mut in_step = 0;
        for (lane, playout) in playouts.iter().enumerate() {
            let view = game.view(&playout.state, Seat::default());
            let is_in_step = view.stage() == Stage::Start && view.turns() == first.turns();
            in_step |= u64::from(is_in_step) << lane;
            knockers[lane] = view.knocker().map_or(NOBODY, |seat| seat.index() as u8);
        }
        let lanes = mask8x64::from_bitmask(simd, in_step);
        let mut rounds = self.stocks.take_up(simd, playouts);
        let knocker = u8x64::from_slice(simd, &knockers);
        let endings = self.play_turns(
            &mut rounds,
            None,
            first.to_act().index(),
            first.turns(),
            knocker,
            lanes,
        );
        let sums = self.score(&rounds, endings.knocker, lanes);
        let finished = in_step & !endings.faults.to_bitmask();
        let scores = |lane: usize| {
            let scores = PerSeat::from_fn(game.players(), |seat| sums[seat.index()][lane].into());
            (finished >> lane & 1 == 1).then_some(scores)
        };
        (0..playouts.len()).map(scores).collect()
    }
}

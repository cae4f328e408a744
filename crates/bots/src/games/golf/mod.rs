//! The bots of Golf.

mod heuristic;
mod lanes;
mod mc;
mod memory;
mod prospects;
mod worlds;

use cardlab_engine::Param;
use cardlab_engine::golf::Golf;
pub use heuristic::Heuristic;
pub use prospects::{Prospects, is_distinct};
pub use worlds::Worlds;

use self::lanes::Tables;
use crate::roster::{BotKind, FastPaths, Roster};
use crate::search::ismcts;

/// The built-in bots.
pub fn roster() -> Roster<Golf> {
    let take = Param::integer("take", Heuristic::TAKE.into(), 0..=24);
    let heuristic = BotKind::rule("heuristic", 1, |setup| {
        Ok(Heuristic::taking_at(setup.integer("take") as i32))
    })
    .about("Fixed rules on its own grid.")
    .param(take.about("Takes the top discard if that gains at least so many points."))
    .deterministic()
    .with_lanes();
    Roster::new()
        .with_tracker(|_| Worlds)
        .with(heuristic)
        .with(memory::kind())
        .with(mc::kind())
        .with(ismcts::kind(|_| Worlds, "heuristic"))
}

/// Playouts and whole tables in lanes.
pub fn fast_paths() -> FastPaths<Golf> {
    FastPaths {
        lanes: |game, bots, level| Some(Box::new(Tables::new(game, bots, level)?)),
        lane_playouts: |game, bots, level| Some(Box::new(Tables::new(game, bots, level)?)),
        has_independent_rounds: true,
        ..FastPaths::default()
    }
}

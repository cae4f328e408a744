//! The bots of Beaver Gang.

mod expert;
mod heuristic;
mod lanes;
mod mc;
mod memory;
#[cfg(test)]
mod tests;
mod worlds;

use cardlab_engine::Param;
use cardlab_engine::beaver_gang::BeaverGang;
#[cfg(feature = "trials")]
pub use expert::trials::Trials;
pub use heuristic::Heuristic;
pub use worlds::Worlds;

use self::lanes::table::Tables;
use crate::roster::{BotKind, FastPaths, PlayoutBench, Roster};
use crate::search::ismcts;

/// Players differ most in how early they knock.
const STYLES: &[&str] = &[
    "heuristic:knock=8",
    "heuristic:knock=15",
    "memory:knock=6:lead=20",
    "memory:knock=9:lead=20",
    "memory:knock=12:lead=20",
    "memory:knock=12:lead=2",
    "memory:knock=16:lead=20",
];

/// The built-in bots.
pub fn roster() -> Roster<BeaverGang> {
    let knock = Param::integer("knock", 10, 0..=36);
    let heuristic = BotKind::rule("heuristic", 1, |setup| {
        Ok(Heuristic::knocking_at(setup.integer("knock") as u8))
    })
    .about("Fixed rules on its own display.")
    .param(knock.about("Knocks when its four worths sum to at most this."))
    .deterministic()
    .with_lanes();
    Roster::new()
        .with_tracker(Worlds::proposing)
        .with_styles(STYLES)
        .with(heuristic)
        .with(memory::kind())
        .with(mc::kind())
        .with(ismcts::kind(Worlds::reading_choices, "heuristic"))
        .with(expert::kind())
}

/// Playouts and whole tables in lanes.
pub fn fast_paths() -> FastPaths<BeaverGang> {
    let mut paths = FastPaths {
        lanes: |game, bots, level| Some(Box::new(Tables::new(game, bots, level)?)),
        lane_playouts: |game, bots, level| {
            Some(Box::new(Tables::new(game, bots, level).filter(|tables| !tables.is_forgetful())?))
        },
        has_independent_rounds: true,
        ..FastPaths::default()
    };
    paths.playouts.push(PlayoutBench { rollout: "heuristic", run: mc::heuristic_playouts });
    paths
}

//! The bots of Catching Farmers.

mod best_reply;
mod expert;
mod heuristic;
mod lanes;
mod mc;
mod memory;
#[cfg(test)]
mod tests;
mod worlds;

use cardlab_engine::catching_farmers::CatchingFarmers;
pub use heuristic::Heuristic;
pub use worlds::sampler::{Sampler, Worlds};

use self::memory::{Forgetful, Memory};
use crate::roster::{BestReply, BotKind, FastPaths, PlayoutBench, Roster};
use crate::search::ismcts;

/// The built-in bots.
pub fn roster() -> Roster<CatchingFarmers> {
    let heuristic = BotKind::rule("heuristic", 1, |_| Ok(Heuristic))
        .about("Fixed rules on its hand and the current trick.")
        .deterministic()
        .with_lanes();
    Roster::new()
        .with_tracker(|_| Worlds)
        .with(heuristic)
        .with(super::memory::kind(
            |_, recall| Memory::new(recall),
            |_, recall| Forgetful::new(recall),
        ))
        .with(mc::kind())
        .with(ismcts::kind(|_| Worlds, "heuristic"))
        .with(expert::kind())
}

/// Playouts and whole tables in lanes, and the exact best reply.
pub fn fast_paths() -> FastPaths<CatchingFarmers> {
    FastPaths {
        playouts: vec![
            PlayoutBench { rollout: "random", run: mc::random_playouts },
            PlayoutBench { rollout: "heuristic", run: mc::heuristic_playouts },
        ],
        best_reply: Some(BestReply { deals: best_reply::deals, gain: best_reply::gain }),
        lanes: lanes::table::seat,
        redeal: Some(worlds::redeal::redeal),
        has_independent_rounds: true,
        ..FastPaths::default()
    }
}

//! The bots of Beaver Gang.

mod candidates;
mod expert;
mod habits;
mod heuristic;
mod inference;
mod judgement;
mod lanes;
mod mc;
mod memory;
mod reading;
mod sampler;
mod search;
mod stories;
#[cfg(test)]
mod tests;
mod tracker;
#[cfg(feature = "trials")]
mod trials;
mod watch;

use cardlab_engine::Param;
use cardlab_engine::beaver_gang::BeaverGang;

pub use heuristic::Heuristic;
pub use tracker::Worlds;
#[cfg(feature = "trials")]
pub use trials::Trials;

use crate::{BotKind, PlayoutBench, Roster, ismcts, kind};

/// The built-in bots.
pub fn roster() -> Roster<BeaverGang> {
    let heuristic = BotKind::rule("heuristic", 1, |setup| {
        Ok(Heuristic::knocking_at(setup.integer("knock") as u8))
    })
    .about("Fixed rules on its own display.")
    .param(
        Param::integer("knock", 10, 0..=36)
            .about("Knocks when its four worths sum to at most this."),
    )
    .deterministic();
    let mut roster = Roster::new()
        .with(heuristic)
        .with(kind::memory(1, memory::Memory::new, memory::Forgetful::new))
        .with(mc::kind())
        .with(ismcts::kind(Worlds::reading_choices, "heuristic"))
        .with(expert::kind());
    roster.playouts.push(PlayoutBench { rollout: "heuristic", run: mc::heuristic_playouts });
    roster
}

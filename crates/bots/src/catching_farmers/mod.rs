//! The bots of Catching Farmers.

mod best_reply;
mod deals;
mod endings;
mod expert;
mod fixed_table;
mod heuristic;
mod inference;
mod lanes;
mod mc;
mod memory;
mod sampler;
#[cfg(test)]
mod tests;
mod watch;

use cardlab_engine::catching_farmers::CatchingFarmers;

pub use heuristic::Heuristic;
pub use sampler::{Sampler, Worlds};

use crate::{BotKind, PlayoutBench, Roster, ismcts, kind};

/// The built-in bots.
pub fn roster() -> Roster<CatchingFarmers> {
    let heuristic = BotKind::rule("heuristic", 1, |_| Ok(Heuristic));
    let mut roster = Roster::new()
        .with(heuristic.about("Fixed rules on its hand and the current trick.").deterministic())
        .with(kind::memory(1, memory::Memory::new, memory::Forgetful::new))
        .with(mc::kind())
        .with(ismcts::kind(|_| Worlds, "heuristic"))
        .with(expert::kind());
    roster.playouts = vec![
        PlayoutBench { rollout: "random", run: mc::random_playouts },
        PlayoutBench { rollout: "heuristic", run: mc::heuristic_playouts },
    ];
    roster.best_reply = Some(best_reply::gain);
    roster.speed_up = fixed_table::speed_up;
    roster
}

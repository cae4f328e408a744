//! From settings to tables that can be played: who sits where, and with which deals.

mod crowd;
mod lineup;
mod plan;
mod schedule;
mod worker;

pub use crowd::GAME;
pub use lineup::{Entrant, distinct, sort};
pub use plan::{Plan, rounding};
pub use schedule::Purpose;
pub use worker::{Worker, Workers};

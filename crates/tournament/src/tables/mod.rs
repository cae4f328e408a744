//! From settings to tables that can be played: who sits where, and with which deals.

mod game_batch;
mod lineup;
mod plan;
mod schedule;
mod worker;

pub use game_batch::GAME;
pub use lineup::{distinct, sort};
pub use plan::{Plan, rounding};
pub use schedule::Purpose;
pub(crate) use worker::explain;
pub use worker::{Worker, Workers};

//! From settings to tables that can be played: who sits where, and with which deals.

mod crowd;
mod lineup;
mod plan;
mod schedule;
mod worker;

pub(crate) use crowd::GAME;
pub(crate) use lineup::{Entrant, distinct, sort};
pub(crate) use plan::{DEFAULT_GAMES, DEFAULT_SEED, Plan, rounding};
pub(crate) use schedule::Purpose;
pub(crate) use worker::{Worker, Workers};

//! From a bot's spec to its players.

mod bots;
mod fast_paths;
mod kind;
mod recipe;

pub use bots::{Roster, tracking_of};
pub use fast_paths::{BestReply, FastPaths, Hand, PlayoutBench};
pub use kind::{BotKind, Setup};
pub use recipe::Recipe;
pub(crate) use recipe::{BotMaker, Maker, PolicyMaker};

//! From a bot's spec to its players.

mod bots;
mod fast_paths;
mod kind;
mod recipe;

pub use bots::{Roster, styles_of, tracking_of, with_options};
pub use fast_paths::{BestReply, FastPaths, Hand, PlayoutBench};
pub use kind::{BotKind, Setup, options_of};
pub use recipe::Recipe;
pub(crate) use recipe::{BotMaker, Maker, PolicyMaker};

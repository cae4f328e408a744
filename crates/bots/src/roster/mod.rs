//! From a bot's spec to its players.

mod bots;
mod factory;
mod fast_paths;
mod kind;

pub use bots::{Roster, styles_of, tracking_of, with_options};
pub use factory::BotFactory;
pub(crate) use factory::{BotMaker, Maker, PolicyMaker};
pub(crate) use fast_paths::Redeal;
pub use fast_paths::{BestReply, FastPaths, Hand, PlayoutBench};
pub use kind::{BotKind, Setup, options_of};

//! The games and bots that a program knows by name.

mod game_rules;
mod games;
mod listing;
mod registry;
mod review;
mod rules;
mod school;
mod visitor;

pub use listing::{AnyGame, BotInfo};
pub use registry::{Catalogue, Registry, registry_in};
pub use review::{Decision, Frame, Review, Sight};
pub use rules::{Contestant, Narration, Rules, Viewer};
pub use school::School;
pub use visitor::{Interface, Origin, Visitor};

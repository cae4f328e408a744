//! The games and bots that a program knows by name.

mod games;
mod listing;
mod registry;
mod rules;
mod school;
mod visitor;

pub use listing::{AnyGame, BotInfo};
pub use registry::{Catalogue, Registry};
pub use rules::{Contestant, Narration, Rules, Viewer};
pub use school::School;
pub use visitor::{Interface, Origin, Visitor};

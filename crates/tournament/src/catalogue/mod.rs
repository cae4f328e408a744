//! The games and bots that a program knows by name.

mod advice;
mod bot_source;
mod environments;
mod game_rules;
mod games;
mod listing;
mod outside_bot;
mod participant;
mod registry;
mod review;
mod rules;
#[cfg(feature = "lua")]
mod rules_files;
mod solvers;
mod trainable;

pub use listing::{AnyGame, BotInfo};
pub use outside_bot::{Interface, Origin, OutsideBot};
pub use participant::{BotId, Participant, Role};
pub use registry::{Catalogue, Registry, registry_in};
pub use review::{Decision, Frame, Review, Sight};
pub use rules::{Narration, Rules, Viewer};
pub use trainable::Trainable;

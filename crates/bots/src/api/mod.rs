//! What a bot's author implements, and what a bot is given.

mod any_bot;
mod bot;
mod policy;
mod tracker;

pub use any_bot::AnyBot;
pub use bot::{Bot, BotError, Turn, turn_at, turn_of};
pub(crate) use policy::act_in;
pub use policy::{Policy, Random, Rollout};
pub use tracker::{AnyTracker, Tracker, Tracking};

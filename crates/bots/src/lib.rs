//! Who decides in cardlab's games: rules of thumb, search and outside programs.
//!
//! Depend on the `cardlab` crate, which re-exports the supported part of this one.

pub mod beaver_gang;
mod bot;
pub mod catching_farmers;
mod expert;
mod ismcts;
mod kind;
mod monte_carlo;
mod network;
mod outside;
mod player;
mod policy;
mod roster;
mod table;
mod vectors;
mod win_chance;

pub use bot::{Bot, BotError, Tracker, Turn};
pub use kind::{BotKind, Recipe, Setup};
pub use outside::{Channel, Guest, Person, Prompt, seat_person};
pub use player::Player;
pub use policy::{Policy, Random, Rollout, lead};
pub use roster::{BestReply, Gain, PlayoutBench, Roster};
pub use table::{Fault, Outcome, RoundOutcome, Table, Ticket};
pub use vectors::{VECTOR_VARIABLE, vector_level, vector_levels};

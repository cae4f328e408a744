//! Rules files: any card game from one file of Lua.
//!
//! The host holds the cards and the counters, and the script only says what happens to them. Since
//! every move, look and shuffle goes through the host, it derives views, events, records, sampled
//! worlds and observations once, for all games.
//!
//! Depend on the `cardlab` crate, which re-exports the supported part of this one.

mod bits;
mod bots;
mod check;
mod definition;
mod features;
mod file;
mod game;
mod limits;
mod lua;
mod metrics;
mod observation;
mod shipped;
mod source;
mod table;
#[cfg(test)]
mod tests;
mod worlds;

pub use file::{Checked, RulesFile};
pub use game::ScriptedGame;
pub use limits::MAX_FILE_MIB;
pub use shipped::{ANNOTATIONS, SHIPPED, SHIPPED_WEIGHTS};
pub use worlds::Worlds;

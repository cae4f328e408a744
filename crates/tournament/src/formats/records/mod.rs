//! Reading game records back.

mod file;
mod game;

pub use file::{RecordFile, check_all, search};
pub use game::{GameRecord, ReplayStep, narrate, rules_of};

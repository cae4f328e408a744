//! Reading game records back.

mod appending;
mod file;
mod game;
mod position;
mod sample;

pub use appending::RecordLog;
pub use file::{RecordFile, check_all, search};
pub use game::{GameRecord, ReplayStep, narrate, rules_of};
pub use position::Position;
pub use sample::{Sample, Wanted};

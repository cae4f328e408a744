//! Worlds that agree with all that one seat has seen, for any rules file.

mod distribution;
mod history;
mod knowledge;
mod matching;
mod tracker;
mod unseen;

#[cfg(test)]
pub use history::is_possible;
pub use history::{History, this_round};
pub use tracker::Worlds;
pub use unseen::redraw;

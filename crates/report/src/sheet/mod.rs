//! A CSV of results as cardlab wrote it, or as a spreadsheet saved it again.

mod cells;
mod checks;
mod parse;

pub use checks::plain_spaces;
pub use parse::{Line, Sheet};

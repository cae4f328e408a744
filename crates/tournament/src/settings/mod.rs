//! Typed settings. Flags, keywords and experiment files are all read into these, once.

pub mod count;
mod execution;
mod given;
mod key;
mod outline;
pub mod placeholder;
mod program;
mod table;
mod words;
mod written;

pub(crate) use execution::all_threads;
pub use execution::{Execution, Shard, Start};
pub(crate) use given::Given;
pub(crate) use key::Key;
pub use outline::sweep_range;
pub(crate) use outline::{Document, Draft, Outline, Role};
pub(crate) use program::Program;
pub(crate) use table::{TableSettings, fill, title};
pub(crate) use words::pick;
pub use words::{By, Deals, Kind, Measure, Method, Per, Seating};
pub(crate) use written::Written;

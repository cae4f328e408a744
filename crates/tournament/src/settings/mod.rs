//! Typed settings. Flags, keywords and experiment files are all read into these, once.

pub mod count;
mod declare;
mod document;
mod execution;
mod given;
mod outline;
pub mod placeholder;
mod program;
mod setting;
mod shard;
mod sweep;
mod table;
mod types;
mod words;
mod written;

pub use document::Document;
pub use execution::{Execution, ExecutionSettings, Start, all_threads};
pub use given::Given;
pub use outline::{Draft, Outline, Role};
pub use setting::{Form, Setting, SettingType, Values, find_setting, missing};
pub use shard::Shard;
pub use sweep::range as sweep_range;
pub use table::{TableSettings, fill};
pub use types::{
    BotSpec, BotSpecs, GameSpec, LayerSizes, PlayerCounts, Players, Programs, Ranges, RowsFile,
    Text,
};
pub use words::{By, Deals, Measure, Per, Seating, pick};
pub use written::Written;

/// The types and limits that the declarations of shared settings name.
#[doc(hidden)]
pub mod vocabulary {
    pub use std::path::PathBuf;
    pub use std::time::Duration;

    pub use super::count::{GAMES, SEED, THREADS};
    pub use super::{
        BotSpecs, By, Deals, GameSpec, Measure, Per, Players, Programs, RowsFile, Seating, Shard,
        Text,
    };
}

//! Plays any study: settings, many games on many threads, statistics and files. It knows a study
//! only by the trait [`Study`](study::Study).
//!
//! Each module imports only from those before it in this order: `error`, `monitor`, `stats`,
//! `storage`, `catalogue`, `settings`, `formats`, `text`, `tables`, `execute`, `study`.
//!
//! Depend on the `cardlab` crate, which re-exports the supported part of this one.

// Most items are public only for the `studies` crate. Those that `cardlab` re-exports all have docs.
#![allow(missing_docs)]

pub mod catalogue;
pub mod error;
pub mod execute;
pub mod formats;
pub mod monitor;
pub mod settings;
pub mod stats;
pub mod storage;
pub mod study;
pub mod tables;
pub mod text;

pub use cardlab_engine::InputError;
pub use error::Error;

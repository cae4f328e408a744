//! The studies: their settings, many games on many threads, statistics and files.
//!
//! Each module imports only from those before it in this order: `error`, `monitor`, `stats`,
//! `storage`, `catalogue`, `settings`, `formats`, `tables`, `execute`, `studies`.
//!
//! Depend on the `cardlab` crate, which re-exports the supported part of this one.

pub mod catalogue;
pub mod error;
pub mod execute;
pub mod formats;
pub mod monitor;
pub mod settings;
pub mod stats;
pub mod storage;
pub mod studies;
pub mod tables;

pub use error::Error;

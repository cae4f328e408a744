//! The built-in studies. Each has one folder, with its settings, its work, its findings, the rows
//! of its CSV and its chapter in a report. [`STUDIES`] lists them.
//!
//! Depend on the `cardlab` crate, which re-exports the supported part of this one.

pub mod analyse;
pub mod balance;
pub mod bench;
mod chapter;
pub mod compare;
pub mod exploit;
pub mod league;
mod list;
pub mod rate;
mod report;
pub mod run;
pub mod train;
pub mod tune;

pub use chapter::Reported;
pub use list::{Findings, STUDIES, listed, merge};
pub use report::Report;

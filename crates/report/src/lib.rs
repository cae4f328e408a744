//! Tables and plots as one self-contained page, and for a paper. It knows no study.
//!
//! Depend on the `cardlab` crate, which re-exports the supported part of this one.

// Most items are public only for the `studies` crate. Those that `cardlab` re-exports all have docs.
#![allow(missing_docs)]

pub mod command;
pub mod document;
pub mod draw;
mod latex;
mod needs;
pub mod page;
pub mod publication;
pub mod sheet;
pub mod table;
mod width;

//! The `cardlab` program, run as its users run it.

mod bad_input;
mod compare;
mod determinism;
mod experiments;
mod faults;
mod formats;
mod play;
#[cfg(unix)]
mod programs;
mod released;
mod replay;
mod report;
mod statistics;
mod support;
#[cfg(unix)]
mod survival;

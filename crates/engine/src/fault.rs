//! Faults of rules that a user has written, which can show in any move.
//!
//! The methods of `Game` cannot fail, since a `Result` in every playout would slow the Rust games. So
//! such a fault unwinds, without the message of a panic, to whatever has asked for the game.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use crate::InputError;

/// Gives up the game that is being played, because its rules have this `fault`.
#[cold]
pub fn abandon(fault: InputError) -> ! {
    resume_unwind(Box::new(fault))
}

/// Does some `work`, and returns the fault if a game in it is [abandoned](abandon).
pub fn catch_faults<T>(work: impl FnOnce() -> T) -> Result<T, InputError> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|cause| match cause.downcast() {
        Ok(fault) => *fault,
        Err(panic) => resume_unwind(panic),
    })
}

//! The commands of cardlab: arguments, progress and printing.
//!
//! Depend on the `cardlab` crate, which re-exports the supported part of this one.

mod commands;
mod console;
mod destination;
mod flags;
mod progress;
mod score_sheet;
mod signals;
mod study;

use std::ffi::OsString;
use std::process::ExitCode;

use cardlab_tournament::Error;
use cardlab_tournament::catalogue::Registry;

/// Runs the command that the program's arguments name, with the games and bots of `registry`.
///
/// The status is 0 when done, 1 after a failure, 2 for bad input and 130 after Ctrl-C.
pub fn main(registry: Registry) -> ExitCode {
    ExitCode::from(run(&registry, std::env::args_os()))
}

/// As [`main`], for these `arguments`, of which the first is the program's name.
pub fn run(registry: &Registry, arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let arguments: Vec<OsString> = arguments.into_iter().collect();
    let matches = match commands::definition().try_get_matches_from(&arguments) {
        Ok(matches) => matches,
        Err(error) => {
            error.print().ok();
            return if error.use_stderr() { 2 } else { 0 };
        }
    };
    signals::catch_interrupts();
    let Err(error) = commands::run(registry, &matches, &arguments) else { return 0 };
    match error {
        Error::ClosedPipe => return 0,
        Error::Interrupted => return 130,
        _ => console::tell("error", &error.to_string()),
    }
    if matches!(error, Error::Input(_)) { 2 } else { 1 }
}

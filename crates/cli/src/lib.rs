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

use cardlab_engine::catch_faults;
use cardlab_studies::STUDIES;
use cardlab_tournament::Error;
use cardlab_tournament::catalogue::Registry;
use cardlab_tournament::study::StudyKind;

use crate::flags::Call;

/// Runs the command that the program's arguments name, with the games and bots of `registry`.
///
/// The status is 0 when done, 1 after a failure, 2 for bad input and 130 after Ctrl-C.
pub fn main(registry: Registry) -> ExitCode {
    main_with(registry, &[])
}

/// Runs the command like [`main`], with a command for each of your own `studies` too.
pub fn main_with(registry: Registry, studies: &[StudyKind]) -> ExitCode {
    ExitCode::from(run(&registry, studies, std::env::args_os()))
}

/// Runs the command that `arguments` name, of which the first is the program's name.
pub fn run(
    registry: &Registry,
    own: &[StudyKind],
    arguments: impl IntoIterator<Item = OsString>,
) -> u8 {
    let arguments: Vec<OsString> = arguments.into_iter().collect();
    // A user's study hides a built-in one of its name, so that a later release cannot break it.
    let is_visible = |kind: &&StudyKind| StudyKind::find(own, kind.usage.name).is_err();
    let studies = &Vec::from_iter(STUDIES.iter().filter(is_visible).chain(own).copied());
    let matches = match commands::definition(studies).try_get_matches_from(&arguments) {
        Ok(matches) => matches,
        Err(error) => {
            error.print().ok();
            return if error.use_stderr() { 2 } else { 0 };
        }
    };
    signals::catch_interrupts();
    let (name, matches) = matches.subcommand().expect("a command is required");
    let call = Call { registry, studies, matches, arguments: &arguments };
    let ending =
        catch_faults(|| commands::run(name, &call)).unwrap_or_else(|fault| Err(fault.into()));
    let Err(error) = ending else { return 0 };
    match error {
        Error::ClosedPipe => return 0,
        Error::Interrupted => return 130,
        _ => console::tell("error", &error.to_string()),
    }
    if matches!(error, Error::Input(_)) { 2 } else { 1 }
}

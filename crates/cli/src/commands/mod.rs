//! A file for each command that is no study, with its arguments.

mod bench;
mod check;
mod list;
mod merge;
mod play;
mod replay;
mod report;
mod rules;

use std::path::Path;

use cardlab_tournament::Error;
use cardlab_tournament::study::StudyKind;
use clap::{Command, value_parser};
use clap_complete::Shell;

use crate::flags::{Call, positional};
use crate::{console, study};

struct Subcommand {
    define: fn() -> Command,
    run: fn(&Call<'_>) -> Result<(), Error>,
}

/// In the order of `--help`, after the studies.
const ALL: &[Subcommand] = &[
    Subcommand { define: merge::define, run: merge::run },
    Subcommand { define: report::define, run: report::run },
    Subcommand { define: bench::define, run: bench::run },
    Subcommand { define: replay::define, run: replay::run },
    Subcommand { define: play::define, run: play::run },
    Subcommand { define: rules::define, run: rules::run },
    Subcommand { define: check::define, run: check::run },
    Subcommand { define: list::define, run: list::run },
    Subcommand { define: define_completions, run: print_completions },
];

pub fn definition(studies: &[StudyKind]) -> Command {
    Command::new("cardlab")
        .about("Research on card games with hidden information")
        .version(env!("CARGO_PKG_VERSION"))
        .max_term_width(100)
        .after_help("Example:\n  cardlab run --game catching-farmers --bots mc,memory,heuristic,random --games 100k")
        .subcommands(studies.iter().map(study::define))
.subcommands(ALL.iter().map(|command| (command.define)()))
        .subcommand_required(true)
        .arg_required_else_help(true)
}

pub fn run(name: &str, call: &Call<'_>) -> Result<(), Error> {
    match ALL.iter().find(|command| (command.define)().get_name() == name) {
        Some(command) => (command.run)(call),
        None => study::run(call, StudyKind::find(call.studies, name)?),
    }
}

/// This command is about all the others, so it lives beside their list.
fn define_completions() -> Command {
    Command::new("completions")
        .about("Print a completion script for a shell")
        .after_help("Example:\n  cardlab completions bash")
        .arg(
            positional("shell", "SHELL", "The shell")
                .required(true)
                .value_parser(value_parser!(Shell)),
        )
}

fn print_completions(call: &Call<'_>) -> Result<(), Error> {
    let shell: Shell = *call.matches.get_one("shell").expect("it is required");
    let name = Path::new(&call.arguments[0]).file_stem().unwrap_or_default().to_string_lossy();
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut definition(call.studies), name, &mut script);
    console::print(&String::from_utf8_lossy(&script))
}

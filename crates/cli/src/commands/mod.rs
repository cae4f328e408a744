//! A file for each command, with its arguments.

mod analyse;
mod bench;
mod compare;
mod exploit;
mod league;
mod list;
mod merge;
mod play;
mod rate;
mod replay;
mod report;
mod run;
mod train;
mod tune;

use std::ffi::OsString;
use std::path::Path;

use cardlab_tournament::Error;
use cardlab_tournament::catalogue::Registry;
use clap::{ArgMatches, Command, value_parser};
use clap_complete::Shell;

use crate::console;
use crate::flags::{Call, positional};

struct Subcommand {
    define: fn() -> Command,
    run: fn(&Call<'_>) -> Result<(), Error>,
}

/// In the order of `--help`.
const ALL: &[Subcommand] = &[
    Subcommand { define: run::define, run: run::run },
    Subcommand { define: compare::define, run: compare::run },
    Subcommand { define: tune::define, run: tune::run },
    Subcommand { define: rate::define, run: rate::run },
    Subcommand { define: league::define, run: league::run },
    Subcommand { define: analyse::define, run: analyse::run },
    Subcommand { define: merge::define, run: merge::run },
    Subcommand { define: report::define, run: report::run },
    Subcommand { define: exploit::define, run: exploit::run },
    Subcommand { define: train::define, run: train::run },
    Subcommand { define: bench::define, run: bench::run },
    Subcommand { define: replay::define, run: replay::run },
    Subcommand { define: play::define, run: play::run },
    Subcommand { define: list::define, run: list::run },
    Subcommand { define: define_completions, run: print_completions },
];

pub fn definition() -> Command {
    Command::new("cardlab")
        .about("Research on card games with hidden information")
        .version(env!("CARGO_PKG_VERSION"))
        .max_term_width(100)
        .after_help("Example:\n  cardlab run --game catching-farmers --bots mc,memory,heuristic,random --games 100k")
        .subcommands(ALL.iter().map(|command| (command.define)()))
        .subcommand_required(true)
        .arg_required_else_help(true)
}

pub fn run(registry: &Registry, matches: &ArgMatches, arguments: &[OsString]) -> Result<(), Error> {
    let (name, matches) = matches.subcommand().expect("a command is required");
    let command = ALL.iter().find(|command| (command.define)().get_name() == name);
    (command.expect("it is one of these").run)(&Call { registry, matches, arguments })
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
    clap_complete::generate(shell, &mut definition(), name, &mut script);
    console::print(&String::from_utf8_lossy(&script))
}

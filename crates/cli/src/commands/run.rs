//! `cardlab run`.

use cardlab_tournament::Error;
use cardlab_tournament::settings::Kind;
use cardlab_tournament::studies::Request;
use clap::{Arg, Command};

use crate::flags::{self, Call, flag, number, output, path, positional};
use crate::study;

pub fn define() -> Command {
    Command::new("run")
        .about("Play many games, and report win rates with intervals")
        .after_help(
            "Examples:
  cardlab run --game catching-farmers --bots mc,memory,heuristic,random --games 1M --out results.csv
  cardlab run --game beaver-gang:rounds=4 --bots bold=heuristic:knock=14,heuristic --players 5
  cardlab run experiments/knock.toml --out knock.csv --resume",
        )
        .arg(file())
        .args(settings())
}

pub fn file() -> Arg {
    let help = "An experiment file, whose keys are these flags' names; a flag overrides it";
    path(positional("file", "FILE.toml", help))
}

pub fn settings() -> Vec<Arg> {
    let size = vec![
        number("games", "For each table: 1000000, 1_000_000, 1e6, 1M or 50k [default: 10k]"),
        flag("by", "WHAT", "A row for each bot (default), seat or position"),
    ];
    let streams = vec![
        output("record", "Write every game as JSON Lines"),
        output("rows", "Write a flat CSV of the games"),
        flag("per", "WHAT", "Whether --rows has rows for each game (default), round or move"),
        output("metrics", "Write a CSV of how each bot plays: rounds won, knocks, Jacks taken…"),
    ];
    [flags::table(), size, flags::programs(), vec![flags::allow_exec()], flags::study(), streams]
        .concat()
}

pub fn run(call: &Call<'_>) -> Result<(), Error> {
    study::play(call, Request::new(Kind::Run, call.path("file"))?, &settings())
}

//! `cardlab analyse`.

use cardlab_tournament::Error;
use cardlab_tournament::studies::Request;
use clap::{Arg, Command};

use crate::flags::{self, Call, flag, number, output, path, positional};
use crate::study;

pub fn define() -> Command {
    Command::new("analyse")
        .alias("analyze")
        .about("Value the moves of a game or a position, or find where a bot loses points")
        .after_help(
            "Examples:
  cardlab analyse games.jsonl --index 17 --round 3 --move 9
  cardlab analyse games.jsonl --index 17 --out game.html
  cardlab analyse games.jsonl --bot memory --out losses.csv
  cardlab analyse position.json",
        )
        .arg(path(positional("file", "FILE", "A file of records, or a position")).required(true))
        .args(settings())
}

fn settings() -> Vec<Arg> {
    let own = vec![
        number("index", "The game's number, from 0 [default: the first]"),
        number("table", "The table's number, from 1 [default: the first; with --bot, all]"),
        number("round", "Only this round, from 1"),
        number("move", "Only this move of the round, from 1"),
        flag("bot", "NAME", "Add up where this bot of the records loses points"),
        number("games", "With --bot: how many of its games to sample [default: 200]"),
        flag(
            "adviser",
            "SPEC",
            "How all seats play on: net or a rule-based bot [default: net where it was trained, else memory]",
        ),
        number(
            "samples",
            "The worlds for a decision [default: 2000 for one, 128 for each of many]",
        ),
        number("seed", "Decides the worlds, and the sample of games [default: 1]"),
    ];
    let out =
        output("out", "Write a CSV, or to FILE.html the game as a page; - is standard output");
    [own, flags::execution(out), vec![flags::shard()]].concat()
}

pub fn run(call: &Call<'_>) -> Result<(), Error> {
    study::play(call, Request::analyse(call.path("file").expect("it is required")), &settings())
}

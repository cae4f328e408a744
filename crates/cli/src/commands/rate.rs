//! `cardlab rate`.

use cardlab_tournament::Error;
use cardlab_tournament::settings::Kind;
use cardlab_tournament::studies::Request;
use clap::{Arg, Command};

use super::run::file;
use crate::flags::{self, Call, flag, number};
use crate::study;

pub fn define() -> Command {
    Command::new("rate")
        .about("Rate any number of bots at mixed tables, with intervals for ratings and ranks")
        .after_help("Example:\n  cardlab rate --game beaver-gang --bots random,heuristic,memory,memory:recall=0.8,net --games 200k")
        .arg(file())
        .args(settings())
}

fn settings() -> Vec<Arg> {
    let own = vec![
        flags::game(),
        flag("bots", "SPEC,…", "The 2 to 100 bots to rate, each SPEC or LABEL=SPEC"),
        flags::seats(),
        number("games", "Of all tables together [default: 10k]"),
        flag("anchor", "BOT", "The bot whose rating is 0 [default: the mean is]"),
        flags::own_seed(),
        flags::deals(),
    ];
    [own, flags::programs(), vec![flags::allow_exec()], flags::study()].concat()
}

pub fn run(call: &Call<'_>) -> Result<(), Error> {
    study::play(call, Request::new(Kind::Rate, call.path("file"))?, &settings())
}

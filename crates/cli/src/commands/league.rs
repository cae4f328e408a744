//! `cardlab league`.

use cardlab_tournament::Error;
use cardlab_tournament::settings::Kind;
use cardlab_tournament::studies::Request;
use clap::Command;

use super::run::{file, settings};
use crate::flags::{self, Call};
use crate::study;

pub fn define() -> Command {
    let bots = "The 2 to 100 bots to rank, each SPEC or LABEL=SPEC";
    let games = "For each pair of one bot and a table of another [default: 10k]";
    Command::new("league")
        .about("Play each bot against a table of each other bot, and rank them")
        .after_help("Example:\n  cardlab league --game beaver-gang --bots random,heuristic,memory --games 100k")
        .arg(file())
        .args(settings())
        .mut_args(|arg| match arg.get_id().as_str() {
            "bots" => arg.help(bots),
            "games" => arg.help(games),
            "players" => arg.help(flags::seats().get_help().cloned().unwrap_or_default()),
            // A league takes only their defaults.
            "by" | "seating" => arg.hide(true),
            _ => arg,
        })
}

pub fn run(call: &Call<'_>) -> Result<(), Error> {
    let mut request = Request::new(Kind::Run, call.path("file"))?;
    request.set("league", "true")?;
    study::play(call, request, &settings())
}

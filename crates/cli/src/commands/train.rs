//! `cardlab train`.

use cardlab_tournament::Error;
use cardlab_tournament::studies::TrainingRequest;
use clap::{Arg, Command};

use crate::flags::{self, Call, flag, number, output};
use crate::study::{self, Account};

pub fn define() -> Command {
    Command::new("train")
        .about("Train a network for the bot `net`, by self-play or against a field")
        .after_help(
            "Example:\n  cardlab train --game beaver-gang --steps 20M --out mine.safetensors --log mine.csv\n  \
             cardlab run --game beaver-gang --bots 'net:weights=[mine.safetensors],mc' --players 4",
        )
        .args(settings())
}

fn settings() -> Vec<Arg> {
    let own = vec![
        flag("game", "SPEC,…", "The game; several specs of one game share a network")
            .required(true),
        number("players", "The numbers of seats, all equally likely [default: 4]")
            .value_name("N,…"),
        flag(
            "field",
            "SPEC,…",
            "One learner sits with these; the last fills the table [default: self-play]",
        ),
        flag(
            "among",
            "SPEC,…",
            "Draw one of these for each game, to fill the other seats; `self` is the learner",
        ),
        flag(
            "from",
            "net|FILE",
            "Start from the shipped weights, or from a file [default: from nothing]",
        ),
        flag("aim", "AIM", "What the learner plays for: win (default) or points"),
        number("steps", "The learner's decisions, forced ones not counted [default: 40M]"),
        flags::own_seed(),
        output("log", "Write the learning curve as a CSV, for `report`"),
    ];
    let out = output("out", "Write the weights to this file").required(true);
    [own, flags::programs(), flags::execution(out)].concat()
}

pub fn run(call: &Call<'_>) -> Result<(), Error> {
    let mut request = TrainingRequest::default();
    call.configure(&settings(), |key, text| request.set(key, text))?;
    let job = request.job(call.registry, Vec::new())?;
    let account =
        Account { noun: "steps", threads: job.threads(), outputs: job.outputs(), shard: None };
    study::follow(call, &account, |progress| job.run(progress))
}

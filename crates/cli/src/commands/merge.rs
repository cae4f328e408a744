//! `cardlab merge`.

use cardlab_tournament::Error;
use cardlab_tournament::studies::merge;
use clap::Command;

use crate::destination::Destination;
use crate::flags::{self, Call, path, positional};
use crate::progress::Progress;

pub fn define() -> Command {
    let shards = positional("shards", "SHARD", "Every shard of one study, in any order");
    Command::new("merge")
        .about("Add up the shards of a study")
        .after_help("Example:\n  cardlab merge shards/*.json --out results.csv")
        .arg(path(shards).required(true).num_args(1..))
        .arg(path(flags::csv()))
}

pub fn run(call: &Call<'_>) -> Result<(), Error> {
    let shards = call.paths("shards");
    let out = Destination::claim(call.path("out"), &shards)?;
    let findings = merge(&shards, &mut Progress::new(None))?;
    out.deliver(findings.to_csv().as_bytes(), &findings.to_string())
}

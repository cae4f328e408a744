//! `cardlab merge`.

use cardlab_tournament::error::{Error, refusal};
use cardlab_tournament::storage::{is_standard_output, keep_apart};
use cardlab_tournament::study::merge;
use clap::Command;

use crate::console;
use crate::destination::Destination;
use crate::flags::{
    Call, output, path, positional, {self},
};
use crate::progress::Progress;

pub fn define() -> Command {
    let shards = positional("shards", "SHARD", "Every shard of one study, in any order");
    Command::new("merge")
        .about("Add up the shards of a study")
        .after_help("Example:\n  cardlab merge shards/*.json --out results.csv")
        .arg(path(shards).required(true).num_args(1..))
        .arg(path(flags::csv()))
        .arg(path(output("metrics", "Write the metrics of shards that were run with --metrics")))
}

pub fn run(call: &Call<'_>) -> Result<(), Error> {
    let shards = call.paths("shards");
    let metrics_path = call.path("metrics");
    let paths: Vec<_> = call.path("out").into_iter().chain(metrics_path).collect();
    let printed = paths.iter().filter(|path| is_standard_output(path)).count();
    if printed > 1 {
        return Err(refusal("only one of --out and --metrics can go to standard output"));
    }
    keep_apart(&paths, &shards)?;
    let out = Destination::claim(call.path("out"), &shards)?;
    let metrics_out = Destination::claim(metrics_path, &shards)?;
    let (findings, _) = merge(call.studies, &shards, &mut Progress::new(None))?;
    match (findings.metrics_csv(), metrics_path) {
        (Some(csv), Some(_)) => metrics_out.deliver(csv.text.as_bytes(), "")?,
        (Some(_), None) => console::tell("note", "the shards have metrics: --metrics writes them"),
        (None, Some(_)) => return Err(refusal("the shards were run without --metrics")),
        (None, None) => {}
    }
    let table = if printed == 0 { findings.to_string() } else { String::new() };
    out.deliver(findings.csv().text.as_bytes(), &table)
}

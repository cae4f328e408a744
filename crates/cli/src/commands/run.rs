//! `cardlab run` and `cardlab league`.

use std::ffi::OsString;
use std::time::Instant;

use cardlab_tournament::{Error, Experiment, Finish, Plan, Registry, Session, grouped};

use crate::{Progress, console, results_text};

pub fn run(
    registry: &Registry,
    experiment: &Experiment,
    arguments: &[OsString],
) -> Result<(), Error> {
    let (plan, options) = (Plan::new(registry, experiment, Vec::new())?, &experiment.options);
    let session = Session::open(&plan, options, experiment.path.as_deref())?;
    plan.notes.iter().for_each(|note| console::tell("note", note));
    let start = Instant::now();
    let Finish { results, error, checkpoint } = session.play(&mut Progress::new(Some("games")));

    let games =
        grouped((0..plan.manifest.tables.len()).map(|table| results.summary(table).0).sum());
    let outputs = [&options.out, &options.record, &options.rows];
    let has_free_output =
        !outputs.into_iter().flatten().any(|path| console::is_standard_output(path));
    let Some(error) = error else {
        let (seconds, threads, level) =
            (start.elapsed().as_secs_f64(), options.threads(), cardlab_bots::vector_level()?);
        match options.shard {
            Some(shard) => console::tell(
                "note",
                &format!("shard {shard} has {games} games; `cardlab merge` adds the shards up"),
            ),
            None if has_free_output => console::print(&results_text(&results))?,
            None => {}
        }
        console::tell(
            "done",
            &format!("{games} games, {seconds:.1} s (threads: {threads}, vectors: {level})"),
        );
        return Ok(());
    };

    if matches!(error, Error::Interrupted) {
        let text =
            format!("PARTIAL RESULTS: stopped after {games} games\n\n{}", results_text(&results));
        match has_free_output {
            true => drop(console::print(&text)),
            false => console::tell("interrupted", text.trim_end()),
        }
        if checkpoint.is_none() {
            console::tell(
                "note",
                "nothing was kept; a run whose outputs are files, with --out among them, can be resumed",
            );
        }
    }
    if let Some(path) = checkpoint {
        console::tell(
            "note",
            &format!(
                "the games so far are in {}. To go on:\n  {}",
                path.display(),
                resuming(arguments)
            ),
        );
    }
    Err(error)
}

/// The command line with `--resume`.
fn resuming(arguments: &[OsString]) -> String {
    let words: Vec<_> = arguments.iter().map(|word| word.to_string_lossy()).collect();
    let kept =
        words.iter().map(AsRef::as_ref).filter(|word| !["--resume", "--restart"].contains(word));
    cardlab_report::shell_words(kept.chain(["--resume"]))
}

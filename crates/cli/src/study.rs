//! Plays any study, and tells how it ended.

use std::ffi::OsString;
use std::fmt::Display;
use std::path::Path;
use std::time::Instant;

use cardlab_tournament::Error;
use cardlab_tournament::settings::count::grouped;
use cardlab_tournament::settings::{Kind, Shard};
use cardlab_tournament::storage::is_standard_output;
use cardlab_tournament::studies::{Request, Unfinished};
use clap::Arg;

use crate::console;
use crate::flags::Call;
use crate::progress::Progress;

/// What the user is told of a study beside its findings.
pub struct Account<'a> {
    /// What its progress is counted in.
    pub noun: &'static str,
    pub threads: usize,
    pub outputs: Vec<&'a Path>,
    pub shard: Option<Shard>,
}

/// A study whose positional arguments are either the settings `keys`, or one experiment file.
pub fn of_bots_or_file(call: &Call<'_>, kind: Kind, keys: &[&str]) -> Result<Request, Error> {
    let given: Vec<&str> = keys.iter().filter_map(|key| call.text(key)).collect();
    match given[..] {
        [file] if file.to_lowercase().ends_with(".toml") => {
            Request::new(kind, Some(Path::new(file)))
        }
        _ => {
            let mut request = Request::new(kind, None)?;
            keys.iter().zip(given).try_for_each(|(key, text)| request.set(key, text))?;
            Ok(request)
        }
    }
}

/// Plays `request`, with those of `flags` that were given.
pub fn play(call: &Call<'_>, mut request: Request, flags: &[Arg]) -> Result<(), Error> {
    call.configure(flags, |key, text| request.set(key, text))?;
    let job = request.watched_job(call.registry, Vec::new(), &mut Progress::new(None))?;
    let account = Account {
        noun: job.noun(),
        threads: job.threads(),
        outputs: job.outputs(),
        shard: job.execution().shard(),
    };
    follow(call, &account, |progress| job.run(progress))
}

/// Shows the progress of `run`, and then what it found.
pub fn follow<T: Display>(
    call: &Call<'_>,
    account: &Account<'_>,
    run: impl FnOnce(&mut Progress) -> Result<T, Unfinished<T>>,
) -> Result<(), Error> {
    let start = Instant::now();
    let mut progress = Progress::new(Some(account.noun));
    let ending = run(&mut progress);
    let noun = progress.unit().unwrap_or(account.noun);
    let counted = if progress.done() == 1 { noun.trim_end_matches('s') } else { noun };
    let played = format!("{} {counted}", grouped(progress.done()));
    drop(progress);

    let has_free_output = !account.outputs.iter().copied().any(is_standard_output);
    let Unfinished { error, partial, checkpoint, .. } = match ending {
        Err(unfinished) => unfinished,
        Ok(findings) => {
            if let Some(shard) = account.shard {
                console::tell(
                    "note",
                    &format!("shard {shard} has {played}; `cardlab merge` adds the shards up"),
                );
            } else if has_free_output {
                console::print(&findings.to_string())?;
            }
            let seconds = start.elapsed().as_secs_f64();
            let threads = account.threads;
            let level = cardlab_bots::vector_level()?;
            console::tell(
                "done",
                &format!("{played}, {seconds:.1} s (threads: {threads}, vectors: {level})"),
            );
            return Ok(());
        }
    };

    let is_interrupted = matches!(error, Error::Interrupted);
    if is_interrupted || (partial.is_some() && !matches!(error, Error::ClosedPipe)) {
        let table = partial.map(|partial| partial.to_string()).unwrap_or_default();
        let text = format!("PARTIAL RESULTS: stopped after {played}\n\n{table}");
        if !has_free_output || console::print(&text).is_err() {
            console::tell("stopped", text.trim_end());
        }
    }
    if let Some(path) = checkpoint {
        let command = resuming(call.arguments);
        console::tell(
            "note",
            &format!("the {noun} so far are in {}. To go on:\n  {command}", path.display()),
        );
    } else if is_interrupted {
        console::tell(
            "note",
            "nothing was kept; a study whose outputs are files, with --out among them, can be resumed",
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

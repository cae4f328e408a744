//! The command of any study: its arguments, its progress, and how it ended.

use std::ffi::OsString;
use std::path::Path;
use std::time::Instant;

use cardlab_tournament::Error;
use cardlab_tournament::settings::Given;
use cardlab_tournament::settings::count::grouped;
use cardlab_tournament::storage::is_standard_output;
use cardlab_tournament::study::{Input, Job, StudyKind, Unfinished, Usage};
use clap::{Arg, Command};

use crate::console;
use crate::flags::{Call, of_setting, path, positional};
use crate::progress::Progress;

const EXPERIMENT: &str =
    "An experiment file, whose keys are these flags' names; a flag overrides it";

/// The command of a study.
pub fn define(kind: &StudyKind) -> Command {
    let Usage { name, aliases, about, examples, input, .. } = kind.usage;
    let mut command = Command::new(name).aliases(aliases).about(about);
    if !examples.is_empty() {
        command = command.after_help(format!("Examples:\n  {}", examples.join("\n  ")));
    }
    let file = match input {
        Input::Records => {
            Some(positional("file", "FILE", "A file of records, or a position").required(true))
        }
        Input::Settings | Input::Tables if kind.usage.positional.is_empty() => {
            Some(positional("file", "FILE.toml", EXPERIMENT))
        }
        _ => None,
    };
    let settings = (kind.settings)();
    let by_place = settings.iter().filter(|setting| kind.usage.positional.contains(&setting.name));
    let by_place = by_place.enumerate().map(|(place, setting)| {
        let arg = Arg::new(setting.name).value_name(setting.name.to_uppercase());
        match place {
            0 => {
                arg.help(format!("{} Or an experiment file FILE.toml", setting.help)).required(true)
            }
            _ => arg.help(setting.help),
        }
    });
    command.args(file.map(path)).args(by_place).args(flags(kind))
}

fn flags(kind: &StudyKind) -> Vec<Arg> {
    let Usage { positional, required, .. } = kind.usage;
    let named = (kind.settings)().into_iter().filter(|setting| !positional.contains(&setting.name));
    named.map(|setting| of_setting(&setting).required(required.contains(&setting.name))).collect()
}

/// The study that is asked for, with the settings from its file or from its positional arguments.
fn open(call: &Call<'_>, kind: StudyKind) -> Result<(StudyKind, Given), Error> {
    let Usage { input, positional, .. } = kind.usage;
    let texts: Vec<&str> = positional.iter().filter_map(|key| call.text(key)).collect();
    match texts[..] {
        [] if input != Input::None => kind.open(call.studies, call.path("file")),
        [file] if file.to_lowercase().ends_with(".toml") => {
            kind.open(call.studies, Some(Path::new(file)))
        }
        _ => {
            let mut given = kind.given();
            positional.iter().zip(texts).try_for_each(|(key, text)| given.set(key, text))?;
            Ok((kind, given))
        }
    }
}

pub fn run(call: &Call<'_>, command: StudyKind) -> Result<(), Error> {
    let (kind, mut given) = open(call, command)?;
    call.configure(&flags(&command), &mut given)?;
    follow(call, &kind.job(&given, call.registry, Vec::new(), &mut Progress::new(None))?)
}

/// Shows the progress of `job`, and then what it found.
fn follow(call: &Call<'_>, job: &Job) -> Result<(), Error> {
    let start = Instant::now();
    let mut progress = Progress::new(Some(job.noun()));
    let ending = job.run(&mut progress);
    let noun = progress.unit().unwrap_or(job.noun());
    let counted = if progress.done() == 1 { noun.trim_end_matches('s') } else { noun };
    let played = format!("{} {counted}", grouped(progress.done()));
    drop(progress);

    let has_free_output = !job.outputs().into_iter().any(is_standard_output);
    let Unfinished { error, partial, checkpoint, .. } = match ending {
        Err(unfinished) => unfinished,
        Ok(findings) => {
            if let Some(shard) = job.execution().shard {
                console::tell(
                    "note",
                    &format!("shard {shard} has {played}; `cardlab merge` adds the shards up"),
                );
            } else if has_free_output {
                console::print(&findings.to_string())?;
            }
            let seconds = start.elapsed().as_secs_f64();
            let threads = job.threads();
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
    cardlab_report::command::shell_words(kept.chain(["--resume"]))
}

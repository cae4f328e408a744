//! The settings that change no result: threads, files and outside programs.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use cardlab_bots::{ErrorLog, Launch, ProtocolBot};
use cardlab_engine::{InputError, excerpt, one_line};

use super::Per;
use super::count::THREADS;
use super::given::Given;
use super::program::{Program, named_files};
use super::shard::Shard;
use super::types::{Programs, RowsFile, Text};
use super::written::Written;
use crate::catalogue::{Interface, Origin, OutsideBot};
use crate::error::{Error, refusal};
use crate::storage::{Content, in_folder, refuse_foreign};

/// The threads that this machine runs at once.
pub fn all_threads() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// What to do with a checkpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// Go on from it.
    Resume,
    /// Drop it.
    Restart,
}

impl Start {
    /// The refusal of a study that finds a checkpoint at `path`, and was not told what to do.
    pub fn undecided(path: &Path) -> Error {
        let path = path.display();
        refusal(format!(
            "an unfinished run left {path}: add --resume to go on, or --restart to drop it"
        ))
    }

    /// Adds the way out to the refusal of a checkpoint.
    pub fn unusable(error: Error) -> Error {
        match error {
            Error::Input(cause) => {
                refusal(format!("{cause}. It is left in place; --restart drops it"))
            }
            error => error,
        }
    }
}

crate::shared_settings! {
    #[doc(hidden)]
    #[macro_export]
    macro execution_settings;

    /// The settings that change no result, as they were given.
    pub struct ExecutionSettings {
        /// A title for the results.
        title: Text,
        /// The number of threads, which never changes a result. All cores are used unless it is given.
        threads: usize in THREADS,
        /// Write the results to this file as a CSV, and keep a checkpoint beside it meanwhile. A -
        /// is standard output, in place of the table.
        out: PathBuf,
        /// Go on from the checkpoint beside `out`, or start if there is none.
        resume: bool,
        /// Drop any checkpoint beside `out`.
        restart: bool,
        /// Play only part K of N, counted from 1, and write a shard for `merge` to `out`.
        shard: Shard,
        /// Write every game to this file, as JSON Lines.
        record: PathBuf,
        /// Write a flat CSV of the games to this file.
        rows: RowsFile,
        /// What the CSV of `rows` has a row for.
        per: Per = "game",
        /// Write a CSV of how each bot plays: rounds won, knocks, Jacks taken and so on.
        metrics: PathBuf,
        /// Make an outside program available as a bot of this name. It can be given several times.
        exec: Programs,
        /// How many seconds an outside program may take for a move.
        move_timeout: Duration = "10",
        /// Add what outside programs write to standard error to this file.
        exec_log: PathBuf,
        /// Let an experiment file start the programs that it names.
        allow_exec: bool,
    }
}

/// How a study is played: its threads, its files and its outside programs.
#[derive(Clone, Debug, Default)]
pub struct Execution {
    pub title: String,
    pub out: Option<PathBuf>,
    pub record: Option<PathBuf>,
    pub rows: Option<PathBuf>,
    pub per: Option<Per>,
    pub metrics: Option<PathBuf>,
    /// Whether the metrics are counted even without a file.
    keeps_metrics: bool,
    pub start: Option<Start>,
    pub shard: Option<Shard>,
    threads: Option<usize>,
    pub exec_log: Option<PathBuf>,
    /// The ending of the checkpoint's name, for a part of a study that needs one of its own.
    pub checkpoint_ending: Option<&'static str>,
    programs: Vec<Written<Program>>,
    move_timeout: Duration,
    /// Whether the programs of an experiment file may start.
    allows_exec: bool,
    /// The outputs that only an experiment file asks for.
    file_outputs: Vec<(&'static str, PathBuf, Content)>,
}

/// Each name's program. A flag's overrides that of an experiment file.
fn distinct_programs(all: Vec<Written<Program>>) -> Result<Vec<Written<Program>>, InputError> {
    let mut programs: Vec<Written<Program>> = Vec::new();
    for new in all {
        match programs.iter_mut().find(|old| old.value.name == new.value.name) {
            None => programs.push(new),
            Some(old) if old.value == new.value || old.is_in_file() != new.is_in_file() => {
                *old = new
            }
            Some(old) => {
                return Err(new.fault(format!(
                    "exec: two programs are called `{}`, in any letter case: `{}` and `{}`",
                    new.value.name,
                    excerpt(&old.value.command),
                    excerpt(&new.value.command)
                )));
            }
        }
    }
    Ok(programs)
}

impl Execution {
    /// The number of threads that was asked for, or else that of the machine.
    pub fn threads(&self) -> usize {
        self.threads.unwrap_or_else(all_threads)
    }

    /// Takes its settings from all that were `given`.
    pub fn read(given: &Given) -> Result<Self, InputError> {
        let values = &given.values;
        let settings = ExecutionSettings::read(values)?;
        let starts = [
            ("resume", settings.resume, Start::Resume),
            ("restart", settings.restart, Start::Restart),
        ];
        let starts = starts.into_iter().filter(|&(_, is_on, _)| is_on == Some(true));
        let outputs = [
            ("out", Content::Results),
            ("record", Content::Records),
            ("rows", Content::Rows),
            ("metrics", Content::Metrics),
            ("exec-log", Content::Log),
        ];
        let from_file = |(key, content)| {
            let path = values.texts(key).first().filter(|path| path.is_in_file())?;
            Some((key, path.value.clone().into(), content))
        };
        Ok(Self {
            move_timeout: settings.move_timeout(),
            title: settings.title.unwrap_or_default(),
            out: settings.out,
            record: settings.record,
            rows: settings.rows,
            per: settings.per,
            metrics: settings.metrics,
            keeps_metrics: given.keeps_metrics,
            start: starts.max_by_key(|(key, ..)| values.place(key)).map(|(.., start)| start),
            shard: settings.shard,
            threads: settings.threads,
            exec_log: settings.exec_log,
            checkpoint_ending: None,
            programs: distinct_programs(settings.exec.unwrap_or_default())?,
            allows_exec: settings.allow_exec == Some(true),
            file_outputs: outputs.into_iter().filter_map(from_file).collect(),
        })
    }

    /// The first setting that is given and is about files, in case a caller writes none.
    pub fn first_about_files(&self) -> Option<&'static str> {
        let given = [
            ("out", self.out.is_some()),
            ("record", self.record.is_some()),
            ("rows", self.rows.is_some()),
            ("metrics", self.metrics.is_some()),
            ("shard", self.shard.is_some()),
            ("resume", self.start == Some(Start::Resume)),
            ("restart", self.start == Some(Start::Restart)),
        ];
        given.into_iter().find_map(|(key, is_given)| is_given.then_some(key))
    }

    pub fn counts_metrics(&self) -> bool {
        self.keeps_metrics || self.metrics.is_some()
    }

    /// A shard keeps its metrics for `merge`, so that all shards can have the same flags.
    pub fn metrics_file(&self) -> Option<&Path> {
        self.metrics.as_deref().filter(|_| self.shard.is_none())
    }

    /// Why the file of `--metrics` will be missing, if it will.
    pub fn metrics_note(&self) -> Option<String> {
        let file = self.shard.and(self.metrics.as_deref())?.display();
        Some(format!("a shard keeps its metrics, and {file} is not written: use `merge --metrics`"))
    }

    /// Where results, records, rows and metrics go.
    pub fn outputs(&self) -> Vec<&Path> {
        let files = [&self.out, &self.record, &self.rows].map(Option::as_deref);
        files.into_iter().chain([self.metrics_file()]).flatten().collect()
    }

    /// Refuses an experiment file's outputs that would cost a file which cardlab did not write.
    pub fn refuse_foreign_files(&self) -> Result<(), Error> {
        self.file_outputs
            .iter()
            .try_for_each(|(key, path, content)| refuse_foreign(path, *content, key))
    }

    /// Its programs, whose relative paths start in `folder`.
    pub fn outside_bots(&self, folder: Option<&Path>) -> Result<Vec<OutsideBot>, InputError> {
        self.programs.iter().map(|program| self.outside_bot(program, folder)).collect()
    }

    fn outside_bot(
        &self,
        written: &Written<Program>,
        folder: Option<&Path>,
    ) -> Result<OutsideBot, InputError> {
        let program = &written.value;
        let files = named_files(&program.words, folder);
        let objection = move || {
            let (name, _) = files.iter().find(|(_, file)| file.is_code && file.has_changed())?;
            Some(format!(
                "{name} has changed since the study started, so it may be another bot now"
            ))
        };
        let launch = Launch {
            name: program.name.clone(),
            words: program.words.clone(),
            timeout: self.move_timeout,
            log: self.exec_log.as_deref().map(|log| ErrorLog(in_folder(folder, log))),
            folder: folder.map(Path::to_owned),
            objection: Arc::new(objection),
        };
        let interface = move |words| {
            ProtocolBot::program(Launch { words, ..launch.clone() }).map(Interface::Messages)
        };
        let origin = Origin::Program(program.command.clone());
        let mut outside_bot =
            OutsideBot::new(&program.name, origin, interface(program.words.clone())?)?;
        if !self.allows_exec && written.is_in_file() {
            outside_bot.refusal = Some(InputError::new(format!(
                "the experiment file would start the program `{}`. If you trust it, add --allow-exec (in Python, allow_exec=True)",
                one_line(&program.command)
            )));
        }
        let own = program.clone();
        let folder = folder.map(Path::to_owned);
        outside_bot.files = Arc::new(move |spec| {
            own.words_for(spec)
                .map(|words| named_files(&words, folder.as_deref()))
                .unwrap_or_default()
        });
        let program = program.clone();
        Ok(outside_bot.with_parameters(move |spec| interface(program.words_for(spec)?)))
    }
}

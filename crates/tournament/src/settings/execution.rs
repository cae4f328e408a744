//! The settings that change no result: threads, files and outside programs.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use cardlab_bots::{ErrorLog, Guest, Launch};
use cardlab_engine::{InputError, excerpt, one_line, real_number};
use serde::{Deserialize, Serialize};

use super::count::{SHARDS, THREADS};
use super::program::named_files;
use super::words::switch;
use super::{Key, Per, Program};
use crate::catalogue::{Interface, Origin, Visitor};
use crate::error::{Error, refusal};
use crate::storage::{Content, in_folder, refuse_foreign};

const DEFAULT_MOVE_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_MOVE_SECONDS: f64 = 86_400.0;

/// The threads that this machine runs at once.
pub(crate) fn all_threads() -> usize {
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
    pub(crate) fn undecided(path: &Path) -> Error {
        let path = path.display();
        refusal(format!(
            "an unfinished run left {path}: add --resume to go on, or --restart to drop it"
        ))
    }

    /// Adds the way out to the refusal of a checkpoint.
    pub(crate) fn unusable(error: Error) -> Error {
        match error {
            Error::Input(cause) => {
                refusal(format!("{cause}. It is left in place; --restart drops it"))
            }
            error => error,
        }
    }
}

/// Part `K/N` of a study, with K from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub(crate) part: u64,
    pub(crate) of: u64,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { part: 1, of: 1 };

    pub(crate) fn new(part: u64, of: u64) -> Result<Self, InputError> {
        let is_valid = SHARDS.check(of).is_ok() && (1..=of).contains(&part);
        is_valid.then_some(Self { part, of }).ok_or_else(|| no_shard(&format!("{part}/{of}")))
    }

    /// Its share of so many units of work.
    pub(crate) fn range(self, units: u64) -> Range<u64> {
        let edge = |part: u64| (u128::from(units) * u128::from(part) / u128::from(self.of)) as u64;
        edge(self.part - 1)..edge(self.part)
    }
}

fn no_shard(text: &str) -> InputError {
    InputError::new(format!(
        "`{}` is no shard: write K/N, with K from 1 to N and N at most a million",
        excerpt(text)
    ))
}

impl FromStr for Shard {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let number = |part| SHARDS.parse(part).map_err(|_| no_shard(text));
        let (part, of) = text.split_once('/').ok_or_else(|| no_shard(text))?;
        Self::new(number(part)?, number(of)?)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.part, self.of)
    }
}

/// The settings that change no result. `None` is not given.
#[derive(Clone, Debug, Default)]
pub struct Execution {
    pub(crate) out: Option<PathBuf>,
    pub(crate) record: Option<PathBuf>,
    pub(crate) rows: Option<PathBuf>,
    pub(crate) per: Option<Per>,
    pub(crate) metrics: Option<PathBuf>,
    /// Whether the metrics are counted even without a file.
    pub(crate) keeps_metrics: bool,
    pub(crate) start: Option<Start>,
    pub(crate) shard: Option<Shard>,
    pub(crate) threads: Option<usize>,
    pub(crate) exec_log: Option<PathBuf>,
    /// That of the checkpoint's name, for a part of a study whose own is another.
    pub(crate) checkpoint_ending: Option<&'static str>,
    programs: Vec<Program>,
    move_timeout: Option<Duration>,
    /// Whether the programs of an experiment file may start.
    pub(crate) allows_exec: bool,
    /// The programs and the outputs that only an experiment file asks for.
    file_programs: Vec<String>,
    file_outputs: Vec<(Key, PathBuf, Content)>,
}

impl Execution {
    /// Those that were asked for, or else all of the machine's.
    pub(crate) fn threads(&self) -> usize {
        self.threads.unwrap_or_else(all_threads)
    }

    /// Returns whether `key` is one of these.
    pub(crate) fn set(&mut self, key: Key, text: &str) -> Result<bool, InputError> {
        let blame = |error: InputError| error.within(key);
        match key {
            Key::Threads => self.threads = Some(THREADS.parse(text).map_err(blame)? as usize),
            Key::Out => self.out = Some(text.into()),
            Key::Record => self.record = Some(text.into()),
            Key::Rows => self.rows = Some(text.into()),
            Key::Metrics => self.metrics = Some(text.into()),
            Key::ExecLog => self.exec_log = Some(text.into()),
            Key::AllowExec => self.allows_exec = switch(text).map_err(blame)?,
            Key::Per => self.per = Some(text.parse().map_err(blame)?),
            Key::Resume | Key::Restart if !switch(text).map_err(blame)? => {}
            Key::Resume => self.start = Some(Start::Resume),
            Key::Restart => self.start = Some(Start::Restart),
            Key::Shard => self.shard = Some(text.parse()?),
            Key::Exec => Program::parse(text).and_then(|each| self.add(each)).map_err(blame)?,
            Key::MoveTimeout => {
                let fault = || InputError::new(format!("`{}` is no number", excerpt(text)));
                let seconds = real_number(text).ok_or_else(fault);
                seconds.and_then(|seconds| self.set_move_timeout(seconds)).map_err(blame)?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub(crate) fn add(&mut self, program: Program) -> Result<(), InputError> {
        match self.programs.iter().find(|other| other.name == program.name) {
            None => self.programs.push(program),
            Some(other) if *other == program => {}
            Some(other) => {
                return Err(InputError::new(format!(
                    "two programs are called `{}`, in any letter case: `{}` and `{}`",
                    program.name,
                    excerpt(&other.command),
                    excerpt(&program.command)
                )));
            }
        }
        Ok(())
    }

    pub(crate) fn set_move_timeout(&mut self, seconds: f64) -> Result<(), InputError> {
        if seconds <= 0.0 || seconds > MAX_MOVE_SECONDS {
            return Err(InputError::new(format!(
                "`{seconds}` is not above 0 and at most {MAX_MOVE_SECONDS} seconds"
            )));
        }
        self.move_timeout = Some(Duration::from_secs_f64(seconds));
        Ok(())
    }

    /// These settings, and those of an experiment file where these are not given.
    pub(crate) fn or(&self, other: &Self) -> Self {
        let ours = self.clone();
        let mut other = other.clone();
        other.programs.retain(|each| ours.programs.iter().all(|own| own.name != each.name));
        let outputs = [
            (Key::Out, &ours.out, &other.out, Content::Results),
            (Key::Record, &ours.record, &other.record, Content::Records),
            (Key::Rows, &ours.rows, &other.rows, Content::Rows),
            (Key::Metrics, &ours.metrics, &other.metrics, Content::Metrics),
            (Key::ExecLog, &ours.exec_log, &other.exec_log, Content::Log),
        ];
        let only_in_file = outputs.into_iter().filter(|(_, given, ..)| given.is_none());
        Self {
            allows_exec: ours.allows_exec,
            file_programs: other.programs.iter().map(|program| program.name.clone()).collect(),
            file_outputs: only_in_file
                .filter_map(|(key, _, path, content)| Some((key, path.clone()?, content)))
                .collect(),
            out: ours.out.or(other.out),
            record: ours.record.or(other.record),
            rows: ours.rows.or(other.rows),
            per: ours.per.or(other.per),
            metrics: ours.metrics.or(other.metrics),
            keeps_metrics: ours.keeps_metrics,
            start: ours.start.or(other.start),
            shard: ours.shard.or(other.shard),
            threads: ours.threads.or(other.threads),
            exec_log: ours.exec_log.or(other.exec_log),
            checkpoint_ending: ours.checkpoint_ending,
            programs: [other.programs, ours.programs].concat(),
            move_timeout: ours.move_timeout.or(other.move_timeout),
        }
    }

    pub(crate) fn counts_metrics(&self) -> bool {
        self.keeps_metrics || self.metrics.is_some()
    }

    /// A shard keeps its metrics for `merge`, so that all shards can have the same flags.
    pub(crate) fn metrics_file(&self) -> Option<&Path> {
        self.metrics.as_deref().filter(|_| self.shard.is_none())
    }

    /// Why the file of `--metrics` will be missing, if it will.
    pub(crate) fn metrics_note(&self) -> Option<String> {
        let file = self.shard.and(self.metrics.as_deref())?.display();
        Some(format!("a shard keeps its metrics, and {file} is not written: use `merge --metrics`"))
    }

    /// Where results, records, rows and metrics go.
    pub fn outputs(&self) -> Vec<&Path> {
        let files = [&self.out, &self.record, &self.rows].map(Option::as_deref);
        files.into_iter().chain([self.metrics_file()]).flatten().collect()
    }

    /// The part that is played, if not the whole.
    pub fn shard(&self) -> Option<Shard> {
        self.shard
    }

    /// The first setting that is given and is about files, in case a caller writes none.
    pub fn first_about_files(&self) -> Option<&'static str> {
        let given = [
            (Key::Out, self.out.is_some()),
            (Key::Record, self.record.is_some()),
            (Key::Rows, self.rows.is_some()),
            (Key::Metrics, self.metrics.is_some()),
            (Key::Shard, self.shard.is_some()),
            (Key::Resume, self.start == Some(Start::Resume)),
            (Key::Restart, self.start == Some(Start::Restart)),
        ];
        given.into_iter().find_map(|(key, is_given)| is_given.then(|| key.word()))
    }

    /// Refuses an experiment file's outputs that would cost a file which cardlab did not write.
    pub(crate) fn refuse_foreign_files(&self) -> Result<(), Error> {
        self.file_outputs
            .iter()
            .try_for_each(|(key, path, content)| refuse_foreign(path, *content, key.word()))
    }

    /// Its programs, whose relative paths start in `folder`.
    pub(crate) fn visitors(&self, folder: Option<&Path>) -> Result<Vec<Visitor>, InputError> {
        self.programs.iter().map(|program| self.visitor(program, folder)).collect()
    }

    fn visitor(&self, program: &Program, folder: Option<&Path>) -> Result<Visitor, InputError> {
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
            timeout: self.move_timeout.unwrap_or(DEFAULT_MOVE_TIMEOUT),
            log: self.exec_log.as_deref().map(|log| ErrorLog(in_folder(folder, log))),
            folder: folder.map(Path::to_owned),
            objection: Arc::new(objection),
        };
        let interface = move |words| {
            Guest::program(Launch { words, ..launch.clone() }).map(Interface::Messages)
        };
        let origin = Origin::Program(program.command.clone());
        let mut visitor = Visitor::new(&program.name, origin, interface(program.words.clone())?)?;
        if !self.allows_exec && self.file_programs.contains(&program.name) {
            visitor.refusal = Some(InputError::new(format!(
                "the experiment file would start the program `{}`. If you trust it, add --allow-exec (in Python, allow_exec=True)",
                one_line(&program.command)
            )));
        }
        let own = program.clone();
        let folder = folder.map(Path::to_owned);
        visitor.files = Arc::new(move |spec| {
            own.words_for(spec)
                .map(|words| named_files(&words, folder.as_deref()))
                .unwrap_or_default()
        });
        let program = program.clone();
        Ok(visitor.with_parameters(move |spec| interface(program.words_for(spec)?)))
    }
}

//! The trait that a study implements, and the same without its type.

use std::any::Any;
use std::path::Path;

use cardlab_engine::{InputError, excerpt};
use serde_json::Value;

use super::job::Job;
use super::request::Request;
use super::unfinished::Completion;
use crate::catalogue::{OutsideBot, Registry};
use crate::error::Error;
use crate::execute::{Summary, Work};
use crate::monitor::{Monitor, Unmetered};
use crate::settings::{Document, Execution, Given, Outline, Setting, Values};

/// One kind of study. Declare its settings with [`study!`](macro@crate::study), and implement this.
pub trait Study: Declared + 'static {
    /// What its work finds.
    type Findings: Summary;
    /// How it is asked for.
    const USAGE: Usage;

    /// Checks the settings, and prepares the work.
    fn job(request: Request<'_>) -> Result<Job, Error>;

    /// The work that a shard has `stored`, if it is this study's. Call [`restore`](crate::execute::restore).
    fn restore(_stored: Option<&Value>) -> Option<Box<dyn Work>> {
        None
    }
}

/// What [`study!`](macro@crate::study) implements.
pub trait Declared {
    /// Its settings, in the order of its help.
    fn settings() -> Vec<Setting>;
}

/// The file that a study's command takes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Input {
    /// It takes none.
    None,
    /// It may take an experiment file with its settings.
    Settings,
    /// It may take an experiment file with its settings, tables and sweeps.
    Tables,
    /// It needs a file of records, or a position.
    Records,
}

/// How a study is asked for.
#[derive(Clone, Copy, Debug)]
pub struct Usage {
    /// Its command's name.
    pub name: &'static str,
    /// Other names of the command.
    pub aliases: &'static [&'static str],
    /// One line on what it does.
    pub about: &'static str,
    /// Command lines for its help.
    pub examples: &'static [&'static str],
    /// The file that it takes first.
    pub input: Input,
    /// The settings that are given by their place, without a flag.
    pub positional: &'static [&'static str],
    /// The flags without which its command is refused.
    pub required: &'static [&'static str],
}

impl Usage {
    /// A command that has only flags, or an experiment file.
    pub const fn new(name: &'static str, about: &'static str) -> Self {
        Self {
            name,
            aliases: &[],
            about,
            examples: &[],
            input: Input::Settings,
            positional: &[],
            required: &[],
        }
    }
}

/// A [`Study`] as a value, for a list of them.
#[derive(Clone, Copy, Debug)]
pub struct StudyKind {
    /// How it is asked for.
    pub usage: Usage,
    /// Its settings.
    pub settings: fn() -> Vec<Setting>,
    findings: fn() -> &'static str,
    job: fn(Request<'_>) -> Result<Job, Error>,
    pub(super) restore: fn(Option<&Value>) -> Option<Box<dyn Work>>,
}

impl StudyKind {
    /// The kind of `S`.
    pub const fn of<S: Study>() -> Self {
        Self {
            usage: S::USAGE,
            settings: S::settings,
            findings: std::any::type_name::<S::Findings>,
            job: S::job,
            restore: S::restore,
        }
    }

    /// The full name of the type of its findings.
    pub fn findings(&self) -> &'static str {
        (self.findings)()
    }

    /// The one of `all` that has this `name`.
    pub fn find(all: &[Self], name: &str) -> Result<Self, InputError> {
        let unknown = || InputError::unknown("study", name, all.iter().map(|kind| kind.usage.name));
        all.iter().find(|kind| kind.usage.name == name).copied().ok_or_else(unknown)
    }

    /// Its settings, none of which is given yet.
    pub fn given(&self) -> Given {
        Given {
            declared: (self.settings)(),
            values: Values::default(),
            outline: (self.usage.input == Input::Tables).then(Outline::default),
            file: None,
            keeps_metrics: false,
            fault: None,
        }
    }

    /// The study that its command plays for `file`, with the file's settings. The first of `all`
    /// plays whichever study a file names.
    pub fn open(self, all: &[Self], file: Option<&Path>) -> Result<(Self, Given), Error> {
        let Some(path) = file.filter(|_| self.usage.input != Input::Records) else {
            return Ok((self, Given { file: file.map(Path::to_owned), ..self.given() }));
        };
        let document = Document::read(path)?;
        let mut kind = self;
        if let Some(name) = document.study()?.filter(|name| name.value != self.usage.name) {
            let takes_files =
                |kind: &&Self| matches!(kind.usage.input, Input::Settings | Input::Tables);
            let others = Vec::from_iter(all.iter().filter(takes_files).copied());
            let named = Self::find(&others, &name.value).map_err(|error| name.blame(error))?;
            let is_alike = self.usage.input == Input::Tables && named.usage.input == Input::Tables;
            if all[0].usage.name == self.usage.name {
                kind = named;
            } else if !is_alike {
                let cause =
                    format!("the file is for `{}`, not for `{}`", name.value, self.usage.name);
                return Err(name.fault(cause).into());
            }
        }
        let mut given = kind.given();
        document.configure(&mut given)?;
        Ok((kind, given))
    }

    /// Its settings in the experiment file at `path`, which must not be for another study.
    pub fn read(self, path: &Path) -> Result<Given, Error> {
        let document = Document::read(path)?;
        if let Some(name) = document.study()?.filter(|name| name.value != self.usage.name) {
            let cause = format!(
                "the file is for `{}`, not for `{}`",
                excerpt(&name.value),
                self.usage.name
            );
            return Err(name.fault(cause).into());
        }
        let mut given = self.given();
        document.configure(&mut given)?;
        Ok(given)
    }

    /// Checks all settings. `outside_bots` are those that its settings do not name, such as Python's.
    pub fn job(
        &self,
        given: &Given,
        registry: &Registry,
        outside_bots: Vec<OutsideBot>,
        monitor: &mut dyn Monitor,
    ) -> Result<Job, Error> {
        given.fault.clone().map_or(Ok(()), Err)?;
        let execution = Execution::read(given)?;
        (self.job)(Request { given, registry, execution, outside_bots, monitor })
    }
}

/// Prepares the study `S` for its builder, and has `run` play it.
pub fn play<S: Study>(
    given: &Given,
    registry: &Registry,
    monitor: &mut dyn Monitor,
    run: impl FnOnce(&Job, &mut dyn Monitor) -> Completion,
) -> Completion<S::Findings> {
    let own = |findings: Box<dyn Summary>| {
        *(findings as Box<dyn Any>).downcast().expect("a study has findings of its own type")
    };
    let job = StudyKind::of::<S>().job(given, registry, Vec::new(), &mut Unmetered(monitor))?;
    run(&job, monitor).map(own).map_err(|ending| ending.map(own))
}

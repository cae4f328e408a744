//! `run`: many games at given tables, from code or from an experiment file.

mod blocks;
mod metrics;
mod results;
mod text;

use std::path::Path;

use cardlab_engine::InputError;

pub(super) use self::blocks::{Blocks, tally_blocks};
pub use self::metrics::{MetricValue, metrics_csv};
pub use self::results::{Results, Row};
use super::Job;
use super::builder::{game_methods, stream_methods, study_methods};
use super::kinds::Design;
use crate::catalogue::{Catalogue, Registry, Visitor};
use crate::error::Error;
use crate::settings::{By, Document, Given, Key, Outline, Seating, title};
use crate::tables::{self, Plan, Purpose};

const KEYS: [&[Key]; 5] = [Key::SWEPT, Key::SECTION, Key::RUN, Key::STUDY, Key::PROGRAMS];

/// An experiment file. Each method overrides the file, as its flag does.
#[derive(Clone, Debug)]
#[must_use]
pub struct Experiment {
    pub(super) outline: Outline,
    pub(super) given: Given,
}

impl Experiment {
    /// Reads the file. When played, it writes the files that it names. Its programs need
    /// [`allow_exec`](Self::allow_exec).
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self::from_document(&Document::read(path.as_ref())?)?)
    }

    pub(super) fn from_document(document: &Document) -> Result<Self, InputError> {
        Ok(Self { outline: document.outline()?, given: Given::default() })
    }

    pub(super) fn of(given: Given) -> Self {
        Self { outline: Outline::default(), given }
    }

    pub(super) fn empty() -> Self {
        Self::of(Given::default())
    }

    fn given(&mut self) -> &mut Given {
        &mut self.given
    }

    pub(super) fn set(&mut self, key: &str, text: &str) -> Result<(), InputError> {
        match Key::among(key, &KEYS)? {
            Key::Title => self.outline.title = title(text).map_err(|error| error.within(key))?,
            key => self.given.set(key, text)?,
        }
        Ok(())
    }

    pub(super) fn job(
        &self,
        registry: &Registry,
        visitors: Vec<Visitor>,
    ) -> Result<Job, InputError> {
        self.given.check()?;
        let catalogue = Catalogue(registry);
        let execution = self.given.execution.or(&self.outline.execution);
        let mut plan = Plan::new(
            catalogue,
            Purpose::Run,
            [execution.visitors(catalogue.folder())?, visitors].concat(),
        )?;
        plan.manifest.title.clone_from(&self.outline.title);
        for draft in self.outline.drafts(&self.given.table)? {
            let rules = plan.rules(catalogue, &draft, draft.settings.is_league())?;
            let mut entrants = plan.entrants(rules.as_ref(), &draft)?;
            if draft.settings.seating != Some(Seating::Fixed) {
                tables::sort(&mut entrants);
            }
            plan.add(rules, &entrants, &draft)?;
        }
        plan.check_size()?;
        if execution.counts_metrics() {
            plan.count_metrics();
        }
        let mut job = Job::new(plan, Design::Run, execution);
        job.input.clone_from(&self.outline.path);
        Ok(job)
    }
}

study_methods!(Experiment, Run(Results));
game_methods!(Experiment);
stream_methods!(Experiment);

/// The settings of `cardlab run` for one table. They are checked by [`play`](Self::play).
#[derive(Clone, Debug)]
#[must_use]
pub struct Run(Experiment);

impl Run {
    /// A run of the game with this spec, with one of `bots` in each seat.
    pub fn new(game: &str, bots: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self(Experiment::of(Given::new(game, bots)))
    }

    /// Who sits where.
    pub fn seating(mut self, seating: Seating) -> Self {
        self.given().table.seating = Some(seating);
        self
    }

    /// What the results have a row for.
    pub fn by(mut self, by: By) -> Self {
        self.given().table.by = Some(by);
        self
    }

    fn given(&mut self) -> &mut Given {
        &mut self.0.given
    }

    pub(super) fn job(
        &self,
        registry: &Registry,
        visitors: Vec<Visitor>,
    ) -> Result<Job, InputError> {
        self.0.job(registry, visitors)
    }
}

study_methods!(Run, Run(Results));
game_methods!(Run);
stream_methods!(Run);

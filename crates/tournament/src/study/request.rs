//! A study that is asked for, on its way to a [`Job`].

use std::sync::Arc;

use cardlab_engine::InputError;

use super::job::Job;
use crate::catalogue::{Catalogue, OutsideBot, Registry};
use crate::error::Error;
use crate::execute::Work;
use crate::monitor::Monitor;
use crate::settings::{Draft, Execution, Given, TableSettings};
use crate::tables::{Plan, Purpose};

/// The settings of one study, with the games and bots that they can name.
pub struct Request<'a> {
    /// The settings that were given.
    pub given: &'a Given,
    /// The games and bots.
    pub registry: &'a Registry,
    #[doc(hidden)]
    pub execution: Execution,
    /// The outside bots, beside the programs.
    pub(super) outside_bots: Vec<OutsideBot>,
    /// Follows any long reading, and can stop it.
    pub monitor: &'a mut dyn Monitor,
}

impl<'a> Request<'a> {
    /// The job of `work` at the one table that `game`, `bots` and the other table settings describe.
    /// It plays the games that `run` would.
    pub fn job_at_table(&self, work: impl Work + 'static) -> Result<Job, Error> {
        let mut plan = self.plan(Purpose::Run)?;
        plan.has_own_code = true;
        plan.add_draft(self.catalogue(), &Draft::of(self.table()?)?)?;
        Ok(self.job(plan, work))
    }

    #[doc(hidden)]
    pub fn catalogue(&self) -> Catalogue<'a> {
        Catalogue(self.registry)
    }

    #[doc(hidden)]
    pub fn table(&self) -> Result<TableSettings, InputError> {
        TableSettings::read(&self.given.values)
    }

    /// A plan with the title and the outside bots, and no table yet.
    #[doc(hidden)]
    pub fn plan(&self, purpose: Purpose) -> Result<Plan, InputError> {
        let programs = self.execution.outside_bots(self.catalogue().folder())?;
        let mut plan =
            Plan::new(self.catalogue(), purpose, [programs, self.outside_bots.clone()].concat())?;
        plan.manifest.title.clone_from(&self.execution.title);
        Ok(plan)
    }

    #[doc(hidden)]
    pub fn job(&self, plan: impl Into<Arc<Plan>>, work: impl Work + 'static) -> Job {
        let mut job = Job::new(plan, work, self.execution.clone());
        job.input.clone_from(&self.given.file);
        job
    }
}

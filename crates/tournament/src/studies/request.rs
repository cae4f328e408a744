//! Studies as the command line and Python ask for them.

use std::path::Path;

use cardlab_engine::InputError;

use super::{Analyse, Compare, Experiment, Exploit, Job, Rate, Tune};
use crate::catalogue::{Registry, Visitor};
use crate::error::Error;
use crate::monitor::{Monitor, Quiet};
use crate::settings::{Document, Kind, Written};

/// A study whose settings come as text, from flags or keywords.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Request {
    Run(Box<Experiment>),
    Compare(Box<Compare>),
    Exploit(Box<Exploit>),
    Rate(Box<Rate>),
    Tune(Box<Tune>),
    Analyse(Box<Analyse>),
}

impl Request {
    /// A study of this `kind`, from an experiment `file` or from nothing. In place of a run, a file
    /// may name any other study.
    pub fn new(kind: Kind, file: Option<&Path>) -> Result<Self, Error> {
        let document = file.map(Document::read).transpose()?;
        let document = document.as_ref();
        let named = document.map(Document::kind).transpose()?.flatten();
        Ok(match named.filter(|_| kind == Kind::Run).map_or(kind, |named| named.value) {
            Kind::Run => Self::Run(start(document, Experiment::from_document, Experiment::empty)?),
            Kind::Compare => {
                Self::Compare(start(document, Compare::from_document, Compare::empty)?)
            }
            Kind::Rate => Self::Rate(start(document, Rate::from_document, Rate::empty)?),
            Kind::Tune => Self::Tune(start(document, Tune::from_document, Tune::empty)?),
        })
    }

    /// A best reply.
    pub fn exploit() -> Self {
        Self::Exploit(Box::new(Exploit::empty()))
    }

    /// An analysis of the records or the position in `file`.
    pub fn analyse(file: &Path) -> Self {
        Self::Analyse(Box::new(Analyse::new(file)))
    }

    fn experiment(&mut self, feature: &str) -> Result<&mut Experiment, InputError> {
        match self {
            Self::Run(experiment) => Ok(experiment),
            _ => Err(InputError::new(format!("only a run or a league has {feature}"))),
        }
    }

    /// Has a run count its metrics, with or without a file.
    pub fn keep_metrics(&mut self) -> Result<(), InputError> {
        self.experiment("metrics")?.given.execution.keeps_metrics = true;
        Ok(())
    }

    /// Gives a run a table for each of the `values` of a setting or a placeholder.
    pub fn sweep(&mut self, key: &str, values: Vec<String>) -> Result<(), InputError> {
        self.experiment("sweeps")?.outline.sweep(key, values)
    }

    /// Sets what the flag `key` sets.
    pub fn set(&mut self, key: &str, text: &str) -> Result<(), InputError> {
        match self {
            Self::Run(experiment) => experiment.set(key, text),
            Self::Compare(compare) => compare.set(key, &Written::new(text)),
            Self::Exploit(exploit) => exploit.set(key, text),
            Self::Rate(rate) => rate.set(key, &Written::new(text)),
            Self::Tune(tune) => tune.set(key, &Written::new(text)),
            Self::Analyse(analyse) => analyse.set(key, text),
        }
    }

    /// Checks all settings. `visitors` are outside players beside its programs.
    pub fn job(&self, registry: &Registry, visitors: Vec<Visitor>) -> Result<Job, Error> {
        self.watched_job(registry, visitors, &mut Quiet)
    }

    /// The same with a `monitor`, since an analysis may first read a long file.
    pub fn watched_job(
        &self,
        registry: &Registry,
        visitors: Vec<Visitor>,
        monitor: &mut dyn Monitor,
    ) -> Result<Job, Error> {
        Ok(match self {
            Self::Run(experiment) => experiment.job(registry, visitors),
            Self::Compare(compare) => compare.job(registry, visitors),
            Self::Exploit(exploit) => exploit.job(registry, visitors),
            Self::Rate(rate) => rate.job(registry, visitors),
            Self::Tune(tune) => tune.job(registry, visitors),
            Self::Analyse(analyse) => return analyse.job(registry, monitor),
        }?)
    }
}

fn start<S>(
    document: Option<&Document>,
    read: fn(&Document) -> Result<S, InputError>,
    empty: fn() -> S,
) -> Result<Box<S>, InputError> {
    document.map_or_else(|| Ok(empty()), read).map(Box::new)
}

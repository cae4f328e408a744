//! Studies as the command line and Python ask for them.

use std::path::Path;

use cardlab_engine::InputError;

use super::{Compare, Experiment, Exploit, Job};
use crate::catalogue::{Registry, Visitor};
use crate::error::Error;

/// A study whose settings come as text, from flags or keywords.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Request {
    Run(Box<Experiment>),
    Compare(Box<Compare>),
    Exploit(Box<Exploit>),
}

impl Request {
    /// A run or a league, from an experiment `file` or from nothing.
    pub fn run(file: Option<&Path>) -> Result<Self, Error> {
        let experiment = file.map(Experiment::read).transpose()?;
        Ok(Self::Run(Box::new(experiment.unwrap_or_else(Experiment::empty))))
    }

    /// A comparison of the bots `a` and `b`.
    pub fn compare(a: &str, b: &str) -> Self {
        Self::Compare(Box::new(Compare::of(a, b)))
    }

    /// A best reply.
    pub fn exploit() -> Self {
        Self::Exploit(Box::new(Exploit::empty()))
    }

    /// Sets what the flag `key` sets.
    pub fn set(&mut self, key: &str, text: &str) -> Result<(), InputError> {
        match self {
            Self::Run(experiment) => experiment.set(key, text),
            Self::Compare(compare) => compare.set(key, text),
            Self::Exploit(exploit) => exploit.set(key, text),
        }
    }

    /// Checks all settings. `visitors` are outside players beside its programs.
    pub fn job(&self, registry: &Registry, visitors: Vec<Visitor>) -> Result<Job, InputError> {
        match self {
            Self::Run(experiment) => experiment.job(registry, visitors),
            Self::Compare(compare) => compare.job(registry, visitors),
            Self::Exploit(exploit) => exploit.job(registry, visitors),
        }
    }
}

//! A study of any kind, whole or in ranges. All games are played without the GIL.

use std::path::PathBuf;
use std::str::FromStr;

use cardlab_engine::InputError;
use cardlab_tournament::Error;
use cardlab_tournament::catalogue::Registry;
use cardlab_tournament::execute::Tallies;
use cardlab_tournament::formats::Header;
use cardlab_tournament::settings::Per;
use cardlab_tournament::studies::{self, Job, Request};
use pyo3::prelude::*;

use crate::bots::Entrant;
use crate::errors::raise;
use crate::findings::{conclude, wrap};
use crate::mailbox::Mailbox;
use crate::watcher::{Listener, Watcher};

/// Keys with their values, as flags would have them.
pub type Settings = Vec<(String, String)>;

/// A study whose settings are checked.
#[pyclass(module = "cardlab._core")]
pub struct Study {
    job: Job,
    mailbox: Mailbox,
    /// The ranges that have been appended.
    total: Tallies,
}

impl Study {
    fn watcher(&self, listener: Listener) -> Watcher {
        Watcher::new(listener, self.mailbox.clone())
    }
}

fn parse<T: FromStr<Err = InputError>>(word: &str) -> PyResult<T> {
    word.parse().map_err(raise)
}

#[pymethods]
impl Study {
    #[new]
    fn new(
        kind: &str,
        file: Option<PathBuf>,
        settings: Settings,
        bots: Vec<Entrant>,
    ) -> PyResult<Self> {
        let mut request = match kind {
            "exploit" => Request::exploit(),
            _ => Request::new(parse(kind)?, file.as_deref()).map_err(raise)?,
        };
        let mailbox = Mailbox::default();
        let check = || {
            settings.iter().try_for_each(|(key, value)| request.set(key, value))?;
            let visitors = bots.into_iter().map(|bot| bot.visitor(&mailbox));
            request.job(&Registry::new(), visitors.collect::<Result<_, _>>()?)
        };
        let job = check().map_err(raise)?;
        Ok(Self { total: job.no_tallies(), job, mailbox })
    }

    #[getter]
    fn units(&self) -> u64 {
        self.job.units()
    }

    #[getter]
    fn noun(&self) -> &'static str {
        self.job.noun()
    }

    #[getter]
    fn notes(&self) -> Vec<String> {
        self.job.notes()
    }

    #[getter]
    fn identity(&self) -> String {
        self.job.identity()
    }

    #[getter]
    fn looks(&self) -> Vec<u64> {
        self.job.looks()
    }

    #[getter]
    fn first_about_files(&self) -> Option<&'static str> {
        self.job.execution().first_about_files()
    }

    #[getter]
    fn is_local(&self) -> bool {
        self.job.is_local()
    }

    fn weight_before(&self, unit: u64) -> u64 {
        self.job.weight(0..unit)
    }

    /// The most rows that one block gives.
    fn rows_per_block(&self, per: &str) -> PyResult<u64> {
        let is_by_round = parse::<Per>(per)? == Per::Round;
        let rows = |table: &Header| {
            table.block_size()
                * table.players() as u64
                * if is_by_round { table.rounds() } else { 1 }
        };
        Ok(self.job.manifest().tables.iter().map(rows).fold(1, u64::max))
    }

    fn identify_bots(&mut self, py: Python<'_>) -> PyResult<()> {
        let mut watcher = self.watcher(None);
        let done = py.detach(|| self.job.identify_bots(&mut watcher));
        done.map_err(|error| self.mailbox.raise(py, error))
    }

    fn run<'py>(&self, py: Python<'py>, listener: Listener) -> PyResult<Bound<'py, PyAny>> {
        let mut watcher = self.watcher(listener);
        conclude(py, py.detach(|| self.job.run(&mut watcher)), &self.mailbox, wrap)
    }

    /// The tallies of a range of units, as JSON.
    fn play(&self, py: Python<'_>, start: u64, end: u64) -> PyResult<String> {
        let tallies = py.detach(|| self.job.play(start..end, &mut self.watcher(None)));
        let tallies = tallies.map_err(|error| self.mailbox.raise(py, error))?;
        Ok(serde_json::to_string(&tallies).expect("tallies are plain data"))
    }

    fn rows(&self, py: Python<'_>, start: u64, end: u64, per: &str) -> PyResult<Vec<u8>> {
        let per = parse(per)?;
        let rows = py.detach(|| self.job.rows(start..end, per, &mut self.watcher(None)));
        rows.map_err(|error| self.mailbox.raise(py, error))
    }

    /// Adds the tallies of the next range, and says whether they settle the study.
    fn append(&mut self, tallies: &str) -> PyResult<bool> {
        let damaged =
            |error| raise(Error::Failed(format!("a worker's tallies are damaged: {error}")));
        let next = serde_json::from_str(tallies).map_err(damaged)?;
        self.job.append(&mut self.total, &next).map_err(raise)
    }

    /// The findings of the appended ranges, if there are any, and what to know of them.
    fn findings<'py>(&self, py: Python<'py>) -> PyResult<(Option<Bound<'py, PyAny>>, Vec<String>)> {
        if self.total.range().is_empty() {
            return Ok((None, Vec::new()));
        }
        let findings = self.job.findings(&self.total);
        Ok((Some(wrap(py, &findings)?), findings.notes()))
    }
}

#[pyfunction]
pub fn merge(
    py: Python<'_>,
    paths: Vec<PathBuf>,
    listener: Listener,
) -> PyResult<Bound<'_, PyAny>> {
    let findings =
        py.detach(|| studies::merge(&paths, &mut Watcher::new(listener, Mailbox::default())));
    wrap(py, &findings.map_err(raise)?)
}

//! A study of any kind, whole or in ranges. All games are played without the GIL.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::str::FromStr;

use cardlab_engine::{InputError, catch_faults, is_rules_file};
use cardlab_studies::STUDIES;
use cardlab_tournament::Error;
use cardlab_tournament::catalogue::registry_in;
use cardlab_tournament::error::refusal;
use cardlab_tournament::execute::{Summary, Tallies};
use cardlab_tournament::formats::Header;
use cardlab_tournament::settings::{
    Per, Setting, {self},
};
use cardlab_tournament::study::{Job, StudyKind, Usage};
use pyo3::prelude::*;
use serde_json::{Value, json};

use crate::bots::{PythonBot, outside_bots};
use crate::errors::raise;
use crate::exceptions::PendingExceptions;
use crate::findings::{conclude, wrap};
use crate::games::REGISTRY;
use crate::watcher::{Listener, Watcher};

/// About how many moves one seat makes in a round.
const USUAL_MOVES: u64 = 10;

/// Keys with their values, as flags would have them.
pub type Settings = Vec<(String, String)>;

/// A study whose settings are checked.
#[pyclass(module = "cardlab._core")]
pub struct Study {
    job: Job,
    exceptions: PendingExceptions,
    /// The ranges that have been appended.
    total: Tallies,
}

impl Study {
    fn of(job: Job, exceptions: PendingExceptions) -> Self {
        Self { total: job.no_tallies(), job, exceptions }
    }

    fn wrap<'py>(&self, py: Python<'py>, findings: &dyn Summary) -> PyResult<Bound<'py, PyAny>> {
        wrap(py, findings, self.job.has_python_bots())
    }

    fn watcher(&self, listener: Listener) -> Watcher {
        Watcher::new(listener, self.exceptions.clone())
    }
}

fn parse<T: FromStr<Err = InputError>>(word: &str) -> PyResult<T> {
    word.parse().map_err(raise)
}

#[pymethods]
impl Study {
    /// On a worker, `elsewhere` has the folder in which relative paths start, and the texts of rules files.
    #[new]
    #[allow(clippy::too_many_arguments)]
    fn new(
        py: Python<'_>,
        kind: &str,
        file: Option<PathBuf>,
        settings: Settings,
        bots: Vec<PythonBot>,
        sweeps: Vec<(String, Vec<String>)>,
        keeps_metrics: bool,
        elsewhere: Option<(Option<PathBuf>, BTreeMap<String, String>)>,
    ) -> PyResult<Self> {
        let exceptions = PendingExceptions::default();
        let mut watcher = Watcher::new(None, exceptions.clone());
        let check = || -> Result<Job, Error> {
            let (kind, mut given) =
                StudyKind::find(STUDIES, kind)?.open(STUDIES, file.as_deref())?;
            settings.iter().try_for_each(|(key, value)| given.set(key, value))?;
            sweeps.into_iter().try_for_each(|(key, values)| given.sweep(&key, values))?;
            if keeps_metrics {
                given.keep_metrics()?;
            }
            let elsewhere = elsewhere.map(|(folder, texts)| registry_in(folder, texts));
            let registry = elsewhere.as_ref().unwrap_or(&REGISTRY);
            kind.job(&given, registry, outside_bots(bots, &exceptions)?, &mut watcher)
        };
        let job =
            py.detach(|| catch_faults(check)?).map_err(|error| exceptions.raise(py, error))?;
        Ok(Self::of(job, exceptions))
    }

    /// The part of a tuning that follows trials with these `sums`; any other study has none.
    fn stage(&self, sums: Vec<Vec<i128>>) -> PyResult<Option<Self>> {
        let stage = self.job.stage(&sums).map_err(raise)?;
        Ok(stage.map(|job| Self::of(job, self.exceptions.clone())))
    }

    /// What the appended ranges add to those sums, if this is a trial.
    fn sums(&self) -> Option<Vec<i128>> {
        self.job.work.sums(&self.total)
    }

    #[getter]
    fn least_units(&self) -> u64 {
        self.job.least_units()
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

    /// The text of each rules file of its tables, by its path.
    #[getter]
    fn texts(&self) -> BTreeMap<&'static str, &'static str> {
        let games = self.job.plan.tables.iter().map(|table| table.rules.info());
        games
            .filter(|game| is_rules_file(game.name))
            .filter_map(|game| Some((game.name, game.text?)))
            .collect()
    }

    #[getter]
    fn looks(&self) -> Vec<u64> {
        self.job.looks()
    }

    #[getter]
    fn first_about_files(&self) -> Option<&'static str> {
        self.job.first_about_files()
    }

    #[getter]
    fn is_divisible(&self) -> bool {
        self.job.is_divisible()
    }

    fn weight_before(&self, unit: u64) -> u64 {
        self.job.weight(0..unit)
    }

    /// About the most rows that one block gives.
    fn rows_per_block(&self, per: &str) -> PyResult<u64> {
        if self.job.work.name() != "run" {
            return Err(raise(refusal("only a run or a league has rows")));
        }
        let per = parse(per)?;
        let rows = |table: &Header| {
            let of_a_seat = match per {
                Per::Game => 1,
                Per::Round => table.rounds(),
                _ => table.rounds() * USUAL_MOVES,
            };
            table.block_size() * table.players() as u64 * of_a_seat
        };
        Ok(self.job.manifest().tables.iter().map(rows).fold(1, u64::max))
    }

    fn identify_bots(&mut self, py: Python<'_>) -> PyResult<()> {
        let mut watcher = self.watcher(None);
        let done = py.detach(|| self.job.identify_bots(&mut watcher));
        done.map_err(|error| self.exceptions.raise(py, error))
    }

    fn probe_bots(&mut self, py: Python<'_>) -> PyResult<()> {
        let mut watcher = self.watcher(None);
        let done = py.detach(|| self.job.probe_bots(&mut watcher));
        done.map_err(|error| self.exceptions.raise(py, error))
    }

    fn run<'py>(&self, py: Python<'py>, listener: Listener) -> PyResult<Bound<'py, PyAny>> {
        let mut watcher = self.watcher(listener);
        let ending = py.detach(|| self.job.run(&mut watcher));
        conclude(py, ending, &self.exceptions, |py, findings| self.wrap(py, findings))
    }

    /// The tallies of a range of units, as JSON.
    fn play(&self, py: Python<'_>, start: u64, end: u64) -> PyResult<String> {
        let tallies = py.detach(|| self.job.play(start..end, &mut self.watcher(None)));
        let tallies = tallies.map_err(|error| self.exceptions.raise(py, error))?;
        Ok(serde_json::to_string(&tallies).expect("tallies are plain data"))
    }

    fn rows(&self, py: Python<'_>, start: u64, end: u64, per: &str) -> PyResult<Vec<u8>> {
        let per = parse(per)?;
        let rows = py.detach(|| self.job.rows(start..end, per, &mut self.watcher(None)));
        rows.map_err(|error| self.exceptions.raise(py, error))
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
        Ok((Some(self.wrap(py, findings.as_ref())?), findings.notes()))
    }
}

#[pyfunction]
pub fn merge(
    py: Python<'_>,
    paths: Vec<PathBuf>,
    listener: Listener,
) -> PyResult<Bound<'_, PyAny>> {
    let mut watcher = Watcher::new(listener, PendingExceptions::default());
    let paths = Vec::from_iter(paths.iter().map(PathBuf::as_path));
    let merged = py.detach(|| cardlab_tournament::study::merge(STUDIES, &paths, &mut watcher));
    let (findings, has_python_bots) = merged.map_err(raise)?;
    wrap(py, findings.as_ref(), has_python_bots)
}

/// The values of a sweep from `start` to `end`, as an experiment file has them.
#[pyfunction]
pub fn sweep_range(start: f64, end: f64, step: f64) -> PyResult<Vec<String>> {
    settings::sweep_range(start, end, step).map_err(raise)
}

/// Each study with its settings, as JSON. The signatures of the package's functions are made from it.
#[pyfunction]
pub fn declarations() -> String {
    let setting = |Setting { name, help, default, form, .. }| json!({"name": name, "help": help, "default": default, "form": form});
    let study = |kind: &StudyKind| {
        let Usage { name, about, input, positional, .. } = kind.usage;
        let settings = Vec::from_iter((kind.settings)().into_iter().map(setting));
        let findings = kind.findings().rsplit("::").next();
        json!({"name": name, "about": about, "input": input, "positional": positional, "findings": findings, "settings": settings})
    };
    Value::from_iter(STUDIES.iter().map(study)).to_string()
}

//! Runs, comparisons and their parts. All games are played without the GIL.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use cardlab_report::Report;
use cardlab_tournament::{
    self as tournament, Compare, Error, Experiment, Monitor, Session, Tallies,
};
use pyo3::prelude::*;

use crate::bots::{self, Entry, Mailbox};
use crate::raise;

/// How often Python gets to see Ctrl-C and the progress.
const GLANCE: Duration = Duration::from_millis(100);

struct Watcher<'a> {
    /// Called with the games done, all games, and a note or `None`.
    listener: Option<Py<PyAny>>,
    mailbox: &'a Mailbox,
    progress: (u64, u64),
    glanced: Instant,
}

impl<'a> Watcher<'a> {
    fn new(listener: Option<Py<PyAny>>, mailbox: &'a Mailbox) -> Self {
        Self { listener, mailbox, progress: (0, 0), glanced: Instant::now() }
    }

    fn tell(&self, py: Python<'_>, note: Option<&str>) -> PyResult<()> {
        self.listener.iter().try_for_each(|listener| {
            listener.call1(py, (self.progress.0, self.progress.1, note)).map(drop)
        })
    }
}

impl Monitor for Watcher<'_> {
    fn note(&mut self, note: &str) {
        Python::attach(|py| self.tell(py, Some(note))).ok();
    }

    fn progress(&mut self, done: u64, total: u64) {
        self.progress = (done, total);
    }

    fn is_interrupted(&mut self) -> bool {
        if self.glanced.elapsed() < GLANCE {
            return false;
        }
        self.glanced = Instant::now();
        let glance = Python::attach(|py| py.check_signals().and_then(|()| self.tell(py, None)));
        glance.map_err(|exception| self.mailbox.post(exception)).is_err()
    }
}

/// A run whose settings are checked.
#[pyclass(frozen, module = "cardlab._core")]
pub struct Plan {
    plan: tournament::Plan,
    experiment: Experiment,
    mailbox: Mailbox,
}

impl Plan {
    fn detached<T: Send>(
        &self,
        py: Python<'_>,
        listener: Option<Py<PyAny>>,
        work: impl FnOnce(&mut Watcher<'_>) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        py.detach(|| work(&mut Watcher::new(listener, &self.mailbox)))
            .map_err(|error| self.mailbox.raise(py, error))
    }
}

#[pymethods]
impl Plan {
    #[new]
    fn new(
        file: Option<PathBuf>,
        settings: Vec<(String, String)>,
        objects: Vec<Entry>,
    ) -> PyResult<Self> {
        let mut experiment =
            file.as_deref().map(Experiment::read).transpose().map_err(raise)?.unwrap_or_default();
        settings.iter().try_for_each(|(key, value)| experiment.set(key, value)).map_err(raise)?;
        let mailbox = Mailbox::default();
        let (registry, guests) = bots::enter(objects, &mailbox).map_err(raise)?;
        Ok(Self {
            plan: tournament::Plan::new(&registry, &experiment, guests).map_err(raise)?,
            experiment,
            mailbox,
        })
    }

    #[getter]
    fn blocks(&self) -> u64 {
        self.plan.manifest.blocks()
    }

    #[getter]
    fn notes(&self) -> Vec<String> {
        self.plan.notes.clone()
    }

    /// All that decides the results, as JSON.
    #[getter]
    fn manifest(&self) -> String {
        serde_json::to_string(&self.plan.manifest).expect("a manifest is plain data")
    }

    /// The most rows that one block gives, for each game and for each round.
    #[getter]
    fn rows_per_block(&self) -> (u64, u64) {
        let rows = |table: &tournament::Header| table.block_size() * table.players() as u64;
        let tables = self.plan.manifest.tables.iter();
        let sizes = tables.map(|table| {
            (rows(table), rows(table) * table.phases.iter().map(|phase| phase.1).sum::<u64>())
        });
        sizes.fold((1, 1), |most, size| (most.0.max(size.0), most.1.max(size.1)))
    }

    fn games_before(&self, block: u64) -> u64 {
        self.plan.manifest.games_in(0..block)
    }

    fn run(&self, py: Python<'_>, listener: Option<Py<PyAny>>) -> PyResult<Texts> {
        self.detached(py, listener, |watcher| {
            let finish = Session::open(
                &self.plan,
                &self.experiment.options,
                self.experiment.path.as_deref(),
            )?
            .play(watcher);
            finish.error.map_or(Ok(texts(&finish.results)), Err)
        })
    }

    /// The tallies of a range of blocks, as JSON.
    fn play(&self, py: Python<'_>, start: u64, end: u64) -> PyResult<String> {
        let tallies = self.detached(py, None, |watcher| {
            self.plan.play(start..end, self.experiment.options.threads(), watcher)
        })?;
        Ok(serde_json::to_string(&tallies).expect("tallies are plain data"))
    }

    fn rows(&self, py: Python<'_>, start: u64, end: u64, per: &str) -> PyResult<Vec<u8>> {
        let per = per.parse().map_err(|error: cardlab_engine::InputError| raise(error))?;
        self.detached(py, None, |watcher| {
            self.plan.rows(start..end, per, self.experiment.options.threads(), watcher)
        })
    }

    fn total(&self) -> Total {
        Total {
            manifest: self.plan.manifest.clone(),
            tallies: Tallies::new(&self.plan.manifest, 0),
        }
    }
}

/// The sum of a run's ranges so far.
#[pyclass(module = "cardlab._core")]
pub struct Total {
    manifest: tournament::Manifest,
    tallies: Tallies,
}

#[pymethods]
impl Total {
    fn append(&mut self, tallies: &str) -> PyResult<()> {
        let next = serde_json::from_str(tallies).map_err(|error| {
            raise(Error::Failed(format!("a worker's tallies are damaged: {error}")))
        })?;
        self.tallies.append(&next, &self.manifest).map_err(raise)
    }

    fn results(&self) -> Texts {
        texts(&self.tallies.results(&self.manifest))
    }
}

/// The CSV and the text of results.
type Texts = (String, String);

fn texts(results: &tournament::Results) -> Texts {
    (results.to_csv(), cardlab_cli::results_text(results))
}

/// The tables and plots of a results CSV.
#[pyfunction]
pub fn html(csv: String) -> PyResult<String> {
    Report::from_texts(&[("Results".to_owned(), csv)])
        .map(|report| report.fragment())
        .map_err(raise)
}

/// A difference in win rate as SVG. Its bounds are NaN if there are none.
#[pyfunction]
pub fn difference_plot(name: &str, estimate: f64, low: f64, high: f64) -> String {
    cardlab_report::difference_plot(
        name,
        tournament::Interval::new(estimate, low.is_finite().then_some((low, high))),
    )
}

#[pyfunction]
pub fn write_whole(path: PathBuf, text: &str) -> PyResult<()> {
    tournament::write_whole(&path, text.as_bytes())
        .map_err(|error| pyo3::exceptions::PyOSError::new_err(error.to_string()))
}

/// A comparison's CSV and its text.
#[pyfunction]
pub fn compare(
    py: Python<'_>,
    a: &str,
    b: &str,
    settings: Vec<(String, String)>,
    objects: Vec<Entry>,
    listener: Option<Py<PyAny>>,
) -> PyResult<Texts> {
    let (mut compare, mailbox) = (Compare::new(a, b), Mailbox::default());
    settings.iter().try_for_each(|(key, value)| compare.set(key, value)).map_err(raise)?;
    let plan = bots::enter(objects, &mailbox)
        .and_then(|(registry, guests)| compare.plan(&registry, guests))
        .map_err(raise)?;
    let mut watcher = Watcher::new(listener, &mailbox);
    plan.notes.iter().try_for_each(|note| watcher.tell(py, Some(note)))?;
    let played = py
        .detach(|| compare.play(&plan, &mut watcher))
        .and_then(|found| if found.is_partial { Err(Error::Interrupted) } else { Ok(found) });
    let comparison = played.map_err(|error| mailbox.raise(py, error))?;
    Ok((
        String::from_utf8_lossy(&comparison.to_csv()).into_owned(),
        cardlab_cli::comparison_text(&comparison),
    ))
}

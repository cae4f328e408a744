//! A training. It runs without the GIL.

use cardlab_tournament::formats::Csv;
use cardlab_tournament::studies::{Training, TrainingJob, TrainingRequest};
use pyo3::prelude::*;

use crate::bots::{Entrant, visitors};
use crate::errors::raise;
use crate::findings::conclude;
use crate::games::REGISTRY;
use crate::mailbox::Mailbox;
use crate::study::Settings;
use crate::watcher::{Listener, Watcher};

/// A training whose settings are checked.
#[pyclass(module = "cardlab._core")]
pub struct Course {
    job: TrainingJob,
    mailbox: Mailbox,
}

fn wrap<'py>(py: Python<'py>, training: &Training) -> PyResult<Bound<'py, PyAny>> {
    let Csv { text, text_columns } = Csv::from(training);
    let class = py.import("cardlab._results")?.getattr("Training")?;
    class.call1((text, training.to_string(), text_columns, training.weights()))
}

#[pymethods]
impl Course {
    #[new]
    fn new(settings: Settings, bots: Vec<Entrant>) -> PyResult<Self> {
        let mailbox = Mailbox::default();
        let check = || {
            let mut request = TrainingRequest::default();
            settings.iter().try_for_each(|(key, value)| request.set(key, value))?;
            request.job(&REGISTRY, visitors(bots, &mailbox)?)
        };
        Ok(Self { job: check().map_err(raise)?, mailbox })
    }

    #[getter]
    fn noun(&self) -> &'static str {
        "steps"
    }

    fn identify_bots(&mut self, py: Python<'_>) -> PyResult<()> {
        let mut watcher = Watcher::new(None, self.mailbox.clone());
        let done = py.detach(|| self.job.identify_bots(&mut watcher));
        done.map_err(|error| self.mailbox.raise(py, error))
    }

    fn run<'py>(&self, py: Python<'py>, listener: Listener) -> PyResult<Bound<'py, PyAny>> {
        let mut watcher = Watcher::new(listener, self.mailbox.clone());
        conclude(py, py.detach(|| self.job.run(&mut watcher)), &self.mailbox, wrap)
    }
}

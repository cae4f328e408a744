//! Lets Python see Ctrl-C and the progress while games are played without the GIL.

use std::time::{Duration, Instant};

use cardlab_engine::printable;
use cardlab_tournament::monitor::Monitor;
use pyo3::prelude::*;

use crate::exceptions::PendingExceptions;

const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// Called with what is done, all that is to do, and a note or `None`.
pub type Listener = Option<Py<PyAny>>;

pub struct Watcher {
    listener: Listener,
    exceptions: PendingExceptions,
    done: u64,
    total: u64,
    polled: Instant,
}

impl Watcher {
    pub fn new(listener: Listener, exceptions: PendingExceptions) -> Self {
        Self { listener, exceptions, done: 0, total: 0, polled: Instant::now() }
    }

    fn tell(&self, py: Python<'_>, note: Option<&str>) -> PyResult<()> {
        let tell =
            |listener: &Py<PyAny>| listener.call1(py, (self.done, self.total, note)).map(drop);
        self.listener.iter().try_for_each(tell)
    }
}

impl Monitor for Watcher {
    fn note(&mut self, note: &str) {
        Python::attach(|py| self.tell(py, Some(&printable(note)))).ok();
    }

    fn stage(&mut self, unit: &'static str) {
        self.progress(0, 0);
        if let Some(listener) = &self.listener {
            Python::attach(|py| listener.call_method1(py, "stage", (unit,)).map(drop)).ok();
        }
    }

    fn progress(&mut self, done: u64, total: u64) {
        self.done = done;
        self.total = total;
    }

    fn is_interrupted(&mut self) -> bool {
        if self.polled.elapsed() < POLL_INTERVAL {
            return false;
        }
        self.polled = Instant::now();
        Python::attach(|py| {
            let outcome = py.check_signals().and_then(|()| self.tell(py, None));
            outcome.map_err(|exception| self.exceptions.interrupt(py, exception)).is_err()
        })
    }
}

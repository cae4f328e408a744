//! Carries exceptions between the threads that call Python bots and the thread that waits for them.

use std::cell::Cell;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cardlab_bots::BotError;
use cardlab_engine::printable;
use cardlab_tournament::Error;
use pyo3::prelude::*;

use crate::errors::raise;

#[derive(Clone, Default)]
pub struct PendingExceptions(Arc<Mutex<Pending>>);

/// No Python code runs while this is locked.
#[derive(Default)]
struct Pending {
    /// The first exception, with its traceback.
    exception: Option<PyErr>,
    is_interrupted: bool,
    /// The threads that are inside a bot.
    callers: Vec<u64>,
}

fn thread_number(py: Python<'_>) -> PyResult<u64> {
    thread_local!(static NUMBER: Cell<Option<u64>> = const { Cell::new(None) });
    let ask = || py.import("threading")?.call_method0("get_ident")?.extract();
    let number = NUMBER.get().map_or_else(ask, Ok)?;
    NUMBER.set(Some(number));
    Ok(number)
}

impl PendingExceptions {
    fn lock(&self) -> MutexGuard<'_, Pending> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn post(&self, exception: PyErr) {
        let mut pending = self.lock();
        if pending.exception.is_none() {
            pending.exception = Some(exception);
        }
    }

    /// Runs a bot's code, where [`interrupt`](Self::interrupt) can reach it.
    pub fn call<T>(&self, code: impl FnOnce(Python<'_>) -> PyResult<T>) -> Result<T, BotError> {
        let attempt = |py: Python<'_>| {
            let thread = thread_number(py)?;
            let mut pending = self.lock();
            if pending.is_interrupted {
                return Err(raise(Error::Interrupted));
            }
            pending.callers.push(thread);
            drop(pending);
            let answer = code(py);
            self.lock().callers.retain(|&other| other != thread);
            answer
        };
        Python::attach(|py| {
            attempt(py).map_err(|exception| {
                let error = BotError::new(exception.to_string());
                self.post(exception);
                error
            })
        })
    }

    /// Keeps an `exception` of the waiting thread, such as Ctrl-C's, and ends the bots' calls.
    pub fn interrupt(&self, py: Python<'_>, exception: PyErr) {
        self.post(exception);
        let callers = {
            let mut pending = self.lock();
            pending.is_interrupted = true;
            pending.callers.clone()
        };
        let module = py.import("cardlab._bots");
        module.and_then(|module| module.call_method1("interrupt", (callers,))).ok();
    }

    /// The exception behind `error`, with a note of where it arose; or else one for `error`.
    pub fn raise(&self, py: Python<'_>, error: Error) -> PyErr {
        let pending = std::mem::take(&mut *self.lock());
        let Some(exception) = pending.exception else { return raise(error) };
        if let Error::Failed(place) = error {
            exception.value(py).call_method1("add_note", (printable(&place),)).ok();
        }
        exception
    }
}

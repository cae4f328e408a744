//! From errors to exceptions.

use cardlab_engine::{InputError, catch_faults, printable};
use cardlab_tournament::Error;
use pyo3::exceptions::{PyBrokenPipeError, PyKeyboardInterrupt, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

/// The exception for `error`, with the command line's message.
pub fn raise(error: impl Into<Error>) -> PyErr {
    let error = error.into();
    let message = printable(&error.to_string());
    match error {
        Error::Input(_) => PyValueError::new_err(message),
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
        Error::ClosedPipe => PyBrokenPipeError::new_err(message),
        _ => PyRuntimeError::new_err(message),
    }
}

/// Does some `work` in a game, and raises a fault of its rules file like any other error.
pub fn guarded<T>(work: impl FnOnce() -> Result<T, InputError>) -> PyResult<T> {
    catch_faults(work).flatten().map_err(raise)
}

//! What a study found, on its way to Python.

use std::path::PathBuf;

use cardlab_report::Report;
use cardlab_tournament::formats::Csv;
use cardlab_tournament::storage;
use cardlab_tournament::studies::{Findings, Unfinished};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

use crate::errors::raise;
use crate::mailbox::Mailbox;

/// The package's object for `findings`.
pub fn wrap<'py>(py: Python<'py>, findings: &Findings) -> PyResult<Bound<'py, PyAny>> {
    let Csv { text, text_columns } = Csv::from(findings);
    let class = match findings {
        Findings::Compare(_) => "Comparison",
        Findings::Exploit(_) => "Exploitation",
        Findings::Rate(_) => "Ratings",
        Findings::Tune(_) => "Tuning",
        _ => "Result",
    };
    py.import("cardlab._results")?.getattr(class)?.call1((text, findings.to_string(), text_columns))
}

/// The findings, or an exception that carries those so far, as `partial` and in a note.
pub fn conclude<'py, T>(
    py: Python<'py>,
    ending: Result<T, Unfinished<T>>,
    mailbox: &Mailbox,
    wrap: fn(Python<'py>, &T) -> PyResult<Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    let Unfinished { error, partial, checkpoint, .. } = match ending {
        Ok(findings) => return wrap(py, &findings),
        Err(unfinished) => unfinished,
    };
    let exception = mailbox.raise(py, error);
    if let Some(partial) = partial {
        let attach = py.import("cardlab._results")?.getattr("attach_partial")?;
        attach.call1((exception.value(py), wrap(py, &partial)?, checkpoint))?;
    }
    Err(exception)
}

/// The tables and plots of a results CSV.
#[pyfunction]
pub fn html(csv: &str) -> PyResult<String> {
    Report::from_csv(csv).map(|report| report.fragment()).map_err(raise)
}

#[pyfunction]
pub fn write_whole(path: PathBuf, text: &str) -> PyResult<()> {
    storage::write_whole(&path, text.as_bytes())
        .map_err(|error| PyOSError::new_err(error.to_string()))
}

//! What a study found, on its way to Python.

use std::path::PathBuf;

use cardlab_engine::one_line;
use cardlab_report::{Report, of_python_bots};
use cardlab_tournament::formats::Csv;
use cardlab_tournament::storage;
use cardlab_tournament::studies::text::{columns, points};
use cardlab_tournament::studies::{Findings, MetricValue, Unfinished, metrics_of};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

use crate::errors::raise;
use crate::mailbox::Mailbox;

/// The package's object for `findings`, whose study may have seated Python bots.
pub fn wrap<'py>(
    py: Python<'py>,
    findings: &Findings,
    has_guests: bool,
) -> PyResult<Bound<'py, PyAny>> {
    let results = py.import("cardlab._results")?;
    let make = |class: &str, Csv { text, text_columns }, shown: String| {
        results.getattr(class)?.call1((text, shown, text_columns, has_guests))
    };
    let class = match findings {
        Findings::Compare(_) => "Comparison",
        Findings::Exploit(_) => "Exploitation",
        Findings::Rate(_) => "Ratings",
        Findings::Tune(_) => "Tuning",
        Findings::Analyse(_) => "Analysis",
        _ => "Result",
    };
    let object = make(class, Csv::from(findings), findings.to_string())?;
    if let Some(csv) = metrics_of(findings) {
        let shown = metrics_text(findings);
        object.setattr("_metrics", make("Metrics", csv, shown)?)?;
    }
    if let Findings::Tune(tuning) = findings {
        object.setattr("_texts", tuning.values.clone())?;
    }
    if let Findings::Analyse(analysis) = findings {
        object.setattr("_page", analysis.page())?;
    }
    Ok(object)
}

fn metrics_text(findings: &Findings) -> String {
    let Findings::Run(results) = findings else { return String::new() };
    let row = |each: MetricValue| {
        let bounds = each.value.and_then(|value| value.bounds);
        vec![
            each.table.to_string(),
            one_line(&each.bot),
            each.metric,
            each.value.map(|value| points(value.estimate)).unwrap_or_default(),
            bounds
                .map(|(low, high)| format!("{} to {}", points(low), points(high)))
                .unwrap_or_default(),
        ]
    };
    let header = ["table", "bot", "metric", "value", "95% interval"];
    columns(&header, 3, results.metrics().into_iter().map(row))
}

/// The findings, or an exception that carries those so far, as `partial` and in a note.
pub fn conclude<'py, T>(
    py: Python<'py>,
    ending: Result<T, Unfinished<T>>,
    mailbox: &Mailbox,
    wrap: impl Fn(Python<'py>, &T) -> PyResult<Bound<'py, PyAny>>,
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
pub fn html(csv: &str, has_guests: bool) -> PyResult<String> {
    let report = Report::from_csv(csv).map_err(raise)?;
    Ok(if has_guests { of_python_bots(report) } else { report }.fragment())
}

#[pyfunction]
pub fn write_whole(path: PathBuf, text: &str) -> PyResult<()> {
    storage::write_whole(&path, text.as_bytes())
        .map_err(|error| PyOSError::new_err(error.to_string()))
}

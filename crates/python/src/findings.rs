//! What a study found, on its way to Python.

use std::path::PathBuf;

use cardlab_engine::one_line;
use cardlab_studies::run::{MetricValue, Metrics, Results};
use cardlab_studies::{Findings, Report};
use cardlab_tournament::error::Error;
use cardlab_tournament::execute::Summary;
use cardlab_tournament::formats::Csv;
use cardlab_tournament::storage;
use cardlab_tournament::study::{Completion, Unfinished};
use cardlab_tournament::text::{columns, points};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

use crate::errors::raise;
use crate::exceptions::PendingExceptions;

/// The findings themselves, from which a notebook's tables and plots are drawn.
#[pyclass(module = "cardlab._core", frozen)]
pub struct Tables {
    findings: Findings,
    shows_metrics: bool,
}

#[pymethods]
impl Tables {
    fn html(&self, has_python_bots: bool) -> PyResult<String> {
        let report = match &self.findings {
            Findings::Run(results) if self.shows_metrics => Report::of(&Metrics(results)),
            findings => Report::of(findings.parts().2),
        };
        fragment(report, has_python_bots)
    }
}

fn fragment(report: Result<Report, Error>, has_python_bots: bool) -> PyResult<String> {
    let report = report.map_err(raise)?;
    Ok(if has_python_bots { report.without_commands() } else { report }.fragment())
}

/// The package's object for `summary`, whose study may have seated Python bots.
pub fn wrap<'py>(
    py: Python<'py>,
    summary: &dyn Summary,
    has_python_bots: bool,
) -> PyResult<Bound<'py, PyAny>> {
    let findings = Findings::of(summary);
    let results = py.import("cardlab._results")?;
    let make = |class: &str, Csv { text, text_columns }, shown: String| {
        let tables = Tables { findings: findings.clone(), shows_metrics: class == "Metrics" };
        results.getattr(class)?.call1((text, shown, text_columns, has_python_bots, tables))
    };
    let class = Some(findings.parts().0).filter(|&class| class != "Results").unwrap_or("Result");
    let object = make(class, summary.csv(), summary.to_string())?;
    match (&findings, summary.metrics_csv()) {
        (Findings::Run(results), Some(csv)) => {
            object.setattr("_metrics", make("Metrics", csv, metrics_text(results))?)?
        }
        (Findings::Tune(tuning), _) => object.setattr("_texts", tuning.values.clone())?,
        (Findings::Analyse(analysis), _) => object.setattr("_page", analysis.page())?,
        (Findings::Train(training), _) => object.setattr("_weights", training.weights())?,
        _ => {}
    }
    Ok(object)
}

fn metrics_text(results: &Results) -> String {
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
pub fn conclude<'py>(
    py: Python<'py>,
    ending: Completion,
    exceptions: &PendingExceptions,
    wrap: impl Fn(Python<'py>, &dyn Summary) -> PyResult<Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    let Unfinished { error, partial, checkpoint, .. } = match ending {
        Ok(findings) => return wrap(py, findings.as_ref()),
        Err(unfinished) => unfinished,
    };
    let exception = exceptions.raise(py, error);
    if let Some(partial) = partial {
        let attach = py.import("cardlab._results")?.getattr("attach_partial")?;
        attach.call1((exception.value(py), wrap(py, &**partial)?, checkpoint))?;
    }
    Err(exception)
}

/// The tables and plots of the CSV in a pickle.
#[pyfunction]
pub fn html(csv: &str, has_python_bots: bool) -> PyResult<String> {
    fragment(Report::from_csv(csv), has_python_bots)
}

#[pyfunction]
pub fn write_whole(path: PathBuf, text: &str) -> PyResult<()> {
    storage::write_whole(&path, text.as_bytes())
        .map_err(|error| PyOSError::new_err(error.to_string()))
}

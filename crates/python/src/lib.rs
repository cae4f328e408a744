//! The module `cardlab._core`. The package's own Python code gives it its public shape.

mod batch;
mod bots;
mod encoding;
mod episode;
mod runs;
mod single;

use cardlab_tournament::{Error, Registry};
use pyo3::exceptions::{PyBrokenPipeError, PyKeyboardInterrupt, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

/// The exception for `error`, with the command line's message.
fn raise(error: impl Into<Error>) -> PyErr {
    match error.into() {
        Error::Input(cause) => PyValueError::new_err(cause.to_string()),
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
        error @ Error::ClosedPipe => PyBrokenPipeError::new_err(error.to_string()),
        error => PyRuntimeError::new_err(error.to_string()),
    }
}

/// Runs the command line, and returns its exit status.
#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<std::ffi::OsString>) -> u8 {
    py.detach(|| cardlab_cli::run(&Registry::new(), arguments))
}

#[pymodule]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("LAYOUT_VERSION", encoding::VERSION)?;
    module.add_function(wrap_pyfunction!(main, module)?)?;
    module.add_function(wrap_pyfunction!(runs::compare, module)?)?;
    module.add_function(wrap_pyfunction!(runs::html, module)?)?;
    module.add_function(wrap_pyfunction!(runs::difference_plot, module)?)?;
    module.add_function(wrap_pyfunction!(runs::write_whole, module)?)?;
    module.add_class::<runs::Plan>()?;
    module.add_class::<runs::Total>()?;
    module.add_class::<single::Single>()?;
    module.add_class::<batch::Batch>()
}

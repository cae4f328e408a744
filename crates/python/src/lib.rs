//! The module `cardlab._core`. The package's own Python code gives it its public shape.

mod batch;
mod bots;
mod errors;
mod exceptions;
mod findings;
mod games;
mod poller;
mod sandbox;
mod single;
mod study;
mod watcher;

use cardlab_tournament::catalogue::Registry;
use pyo3::prelude::*;

/// Runs the command line, and returns its exit status.
#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<std::ffi::OsString>) -> u8 {
    py.detach(|| cardlab_cli::run(&Registry::new(), &[], arguments))
}

#[pymodule]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("BUILD", env!("CARDLAB_BUILD"))?;
    module.add("LAYOUT_VERSION", cardlab_learning::LAYOUT_VERSION)?;
    module.add_function(wrap_pyfunction!(main, module)?)?;
    module.add_function(wrap_pyfunction!(games::game_names, module)?)?;
    module.add_function(wrap_pyfunction!(games::game_facts, module)?)?;
    module.add_function(wrap_pyfunction!(study::sweep_range, module)?)?;
    module.add_function(wrap_pyfunction!(study::merge, module)?)?;
    module.add_function(wrap_pyfunction!(study::declarations, module)?)?;
    module.add_function(wrap_pyfunction!(findings::html, module)?)?;
    module.add_function(wrap_pyfunction!(findings::write_whole, module)?)?;
    module.add_class::<study::Study>()?;
    module.add_class::<findings::Tables>()?;
    module.add_class::<sandbox::Sandbox>()?;
    module.add_class::<single::Single>()?;
    module.add_class::<batch::Batch>()
}

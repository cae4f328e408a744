//! A game for search in Python.

use numpy::PyArray1;
use pyo3::prelude::*;

use crate::errors::{guarded, raise};
use crate::games::rules;

/// So many playouts are made between two looks at Ctrl-C.
const AT_ONCE: u64 = 512;

/// The game behind a `Match`.
#[pyclass(module = "cardlab._core")]
pub struct Sandbox(pub Box<dyn cardlab_learning::Sandbox>);

#[pymethods]
impl Sandbox {
    #[new]
    fn new(game: &str, players: usize, seed: u64) -> PyResult<Self> {
        guarded(|| rules(game, players)?.sandbox(seed)).map(Self)
    }

    fn copy(&self) -> Self {
        Self(self.0.copy())
    }

    fn to_act(&self) -> Option<usize> {
        self.0.to_act()
    }

    fn round(&self) -> usize {
        self.0.round()
    }

    fn totals(&self) -> Vec<i32> {
        self.0.totals()
    }

    fn legal(&self) -> Vec<String> {
        self.0.legal()
    }

    fn play(&mut self, action: &str) -> PyResult<Option<Vec<i32>>> {
        guarded(|| self.0.play(action))
    }

    fn view(&self, seat: usize) -> PyResult<String> {
        self.0.view(seat).map_err(raise)
    }

    fn sample(&self, seed: u64) -> PyResult<Self> {
        guarded(|| self.0.sample(seed)).map(Self)
    }

    fn play_out<'py>(
        &self,
        py: Python<'py>,
        bot: &str,
        count: u64,
        seed: u64,
        first: Option<&str>,
    ) -> PyResult<Bound<'py, PyArray1<i32>>> {
        let mut scores = Vec::new();
        for start in (0..count).step_by(AT_ONCE as usize) {
            let worlds = start..count.min(start + AT_ONCE);
            scores.extend(py.detach(|| guarded(|| self.0.play_out(bot, first, seed, worlds)))?);
            py.check_signals()?;
        }
        Ok(PyArray1::from_vec(py, scores))
    }
}

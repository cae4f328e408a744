//! One game in which Python moves for every seat.

use cardlab_learning::Shape;
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::errors::{guarded, raise};
use crate::games::rules;

/// The name and the shape of each part of an observation, and the number of actions.
pub type Sizes = (Vec<(&'static str, Vec<usize>)>, usize);

pub fn sizes(shape: &Shape) -> Sizes {
    (shape.parts.iter().map(|part| (part.name, part.shape.clone())).collect(), shape.actions)
}

/// The game behind a PettingZoo environment.
#[pyclass(module = "cardlab._core")]
pub struct Single(Box<dyn cardlab_learning::Single>);

type Arrays<'py> = (Bound<'py, PyArray1<f32>>, Bound<'py, PyArray1<i8>>);

#[pymethods]
impl Single {
    #[new]
    fn new(game: &str, players: usize, reward: &str, illegal: &str) -> PyResult<Self> {
        let build = || rules(game, players)?.single(reward.parse()?, illegal.parse()?);
        guarded(build).map(Self)
    }

    fn shape(&self) -> Sizes {
        sizes(self.0.shape())
    }

    fn reset(&mut self, seed: u64, number: u64, deal: Option<&str>) -> PyResult<()> {
        guarded(|| self.0.reset(seed, number, deal))
    }

    fn to_act(&self) -> Option<usize> {
        self.0.to_act()
    }

    fn offender(&self) -> Option<usize> {
        self.0.offender()
    }

    fn legal(&self) -> Vec<(usize, String)> {
        self.0.legal()
    }

    fn step(&mut self, action: i64) -> PyResult<Vec<f32>> {
        guarded(|| self.0.step(action))
    }

    fn observe<'py>(&mut self, py: Python<'py>, seat: usize) -> PyResult<Arrays<'py>> {
        let (observation, mask) = self.0.observe(seat).map_err(raise)?;
        Ok((PyArray1::from_vec(py, observation), PyArray1::from_vec(py, mask)))
    }

    fn totals(&self) -> Vec<i32> {
        self.0.totals()
    }

    fn render(&self) -> String {
        self.0.render()
    }
}

//! Many games at once, each with one learner among built-in bots.

use std::sync::{Mutex, PoisonError};

use cardlab_learning::{BatchError, Outputs};
use cardlab_tournament::Error;
use cardlab_tournament::catalogue::{Catalogue, Registry};
use numpy::{PyReadonlyArray1, PyReadwriteArray1, PyReadwriteArray2};
use pyo3::prelude::*;

use crate::errors::raise;
use crate::single::{Sizes, sizes};

/// The games behind a vector environment.
#[pyclass(module = "cardlab._core")]
pub struct Batch(Mutex<Box<dyn cardlab_learning::Batch>>);

impl Batch {
    fn games(&mut self) -> &mut dyn cardlab_learning::Batch {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner).as_mut()
    }
}

#[pymethods]
impl Batch {
    #[new]
    fn new(game: &str, players: usize, bots: &str, count: usize, reward: &str) -> PyResult<Self> {
        let rules = Catalogue(&Registry::new()).rules(game, players);
        let games = rules.and_then(|rules| rules.batch(bots, count, reward.parse()?));
        Ok(Self(Mutex::new(games.map_err(raise)?)))
    }

    fn shape(&mut self) -> Sizes {
        sizes(self.games().shape())
    }

    fn reseed(&mut self, seed: u64) {
        self.games().reseed(seed);
    }

    /// Fills the four arrays. Without `actions`, all games start anew.
    fn step(
        &mut self,
        py: Python<'_>,
        actions: Option<PyReadonlyArray1<'_, i64>>,
        mut observations: PyReadwriteArray2<'_, f32>,
        mut masks: PyReadwriteArray2<'_, i8>,
        mut rewards: PyReadwriteArray1<'_, f32>,
        mut ended: PyReadwriteArray1<'_, bool>,
    ) -> PyResult<()> {
        let actions = actions.as_ref().map(|actions| actions.as_slice()).transpose()?;
        let outputs = Outputs {
            observations: observations.as_slice_mut()?,
            masks: masks.as_slice_mut()?,
            rewards: rewards.as_slice_mut()?,
            ended: ended.as_slice_mut()?,
        };
        let games = self.games();
        py.detach(|| games.step(actions, outputs)).map_err(|error| match error {
            BatchError::Refused(cause) => raise(cause),
            BatchError::Bot(game, cause) => {
                raise(Error::Failed(format!("a bot failed in game {game}: {cause}")))
            }
        })
    }
}

//! Many games at once, each with one learner among bots, or in self-play.

use std::sync::{Arc, Mutex, PoisonError};

use cardlab_engine::{InputError, catch_faults, split_list};
use cardlab_learning::{BatchError, Outputs, Poll, Terms};
use cardlab_tournament::Error;
use numpy::{PyReadonlyArray1, PyReadwriteArray1, PyReadwriteArray2, PyReadwriteArrayDyn};
use pyo3::prelude::*;

use crate::bots::{PythonBot, outside_bots};
use crate::errors::raise;
use crate::exceptions::PendingExceptions;
use crate::games::rules;
use crate::poller::Poller;
use crate::single::{Sizes, sizes};

/// The games behind a vector environment.
#[pyclass(module = "cardlab._core")]
pub struct Batch {
    games: Mutex<Box<dyn cardlab_learning::Batch>>,
    exceptions: PendingExceptions,
    /// The version of each of its bots.
    #[pyo3(get)]
    versions: Vec<String>,
}

/// The package's class of this name.
#[derive(FromPyObject)]
struct Step<'py> {
    observations: PyReadwriteArray2<'py, f32>,
    masks: PyReadwriteArray2<'py, i8>,
    seats: PyReadwriteArray1<'py, i64>,
    finals: Option<PyReadwriteArray2<'py, f32>>,
    rewards: PyReadwriteArrayDyn<'py, f32>,
    scores: PyReadwriteArrayDyn<'py, i32>,
    wins: PyReadwriteArrayDyn<'py, f32>,
    ended: PyReadwriteArray1<'py, bool>,
    forfeited: PyReadwriteArray1<'py, bool>,
}

impl Batch {
    fn games(&mut self) -> &mut dyn cardlab_learning::Batch {
        self.games.get_mut().unwrap_or_else(PoisonError::into_inner).as_mut()
    }
}

/// Does `work` without the GIL, and stops it at Ctrl-C or when the memory ends.
fn polled<T: Send>(
    py: Python<'_>,
    exceptions: &PendingExceptions,
    work: impl FnOnce(Poll<'_>) -> Result<T, BatchError> + Send,
) -> PyResult<T> {
    let mut poller = Poller::new();
    let ending = py.detach(|| catch_faults(|| work(&mut || poller.must_stop())));
    let error = match ending.unwrap_or_else(|fault| Err(BatchError::Refused(fault))) {
        Ok(done) => return Ok(done),
        Err(BatchError::Refused(cause)) => cause.into(),
        Err(BatchError::Bot(game, cause)) => {
            Error::Failed(format!("a bot failed in game {game}: {cause}"))
        }
        Err(BatchError::Policy(cause)) => Error::Failed(cause.to_string()),
        Err(BatchError::Stopped) => Error::Interrupted,
    };
    let exception = exceptions.raise(py, error);
    Err(poller.exception.unwrap_or(exception))
}

#[pymethods]
impl Batch {
    /// Without `bots`, the caller moves every seat. The `terms` are the reward, and what an illegal
    /// action does.
    #[new]
    fn new(
        py: Python<'_>,
        game: &str,
        players: usize,
        bots: Option<&str>,
        policies: Vec<PythonBot>,
        count: usize,
        terms: (String, String),
    ) -> PyResult<Self> {
        let (reward, illegal) = terms;
        let exceptions = PendingExceptions::default();
        let build = || -> Result<_, InputError> {
            let rules = rules(game, players)?;
            let terms = Terms {
                count,
                reward: reward.parse()?,
                illegal: illegal.parse()?,
                has_policies: !policies.is_empty(),
            };
            let outside_bots = outside_bots(policies, &exceptions)?;
            let specs = bots.map(split_list).transpose()?.unwrap_or_default();
            let bot =
                |spec: &str| rules.participant(&spec.parse()?, &outside_bots, &Arc::default());
            let bots = specs.into_iter().map(bot).collect::<Result<Vec<_>, _>>()?;
            Ok((rules, bots, terms))
        };
        let (rules, bots, terms) = build().map_err(raise)?;
        let games = polled(py, &exceptions, |poll| rules.batch(&bots, terms, poll))?;
        let versions = bots.into_iter().map(|bot| bot.id.version).collect();
        Ok(Self { games: Mutex::new(games), exceptions, versions })
    }

    fn shape(&mut self) -> Sizes {
        sizes(self.games().shape())
    }

    fn reseed(&mut self, seed: u64) {
        self.games().reseed(seed);
    }

    fn reseed_one(&mut self, index: usize, seed: u64) {
        self.games().reseed_one(index, seed);
    }

    fn save(&mut self) -> String {
        self.games().save()
    }

    fn restore(&mut self, py: Python<'_>, saved: &str) -> PyResult<()> {
        let exceptions = self.exceptions.clone();
        let games = self.games();
        polled(py, &exceptions, |poll| games.restore(saved, poll))
    }

    /// Fills the arrays of `step`. Without `actions`, all games start anew.
    fn step(
        &mut self,
        py: Python<'_>,
        actions: Option<PyReadonlyArray1<'_, i64>>,
        mut step: Step<'_>,
    ) -> PyResult<()> {
        let actions = actions.as_ref().map(|actions| actions.as_slice()).transpose()?;
        let outputs = Outputs {
            observations: step.observations.as_slice_mut()?,
            masks: step.masks.as_slice_mut()?,
            seats: step.seats.as_slice_mut()?,
            finals: step.finals.as_mut().map(|finals| finals.as_slice_mut()).transpose()?,
            rewards: step.rewards.as_slice_mut()?,
            scores: step.scores.as_slice_mut()?,
            wins: step.wins.as_slice_mut()?,
            ended: step.ended.as_slice_mut()?,
            forfeited: step.forfeited.as_slice_mut()?,
        };
        let exceptions = self.exceptions.clone();
        let games = self.games();
        polled(py, &exceptions, |poll| games.step(actions, outputs, poll))
    }
}

//! What the learner's seats leave behind for the gradient.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cardlab_engine::PerSeat;

use super::pass::Cases;
use crate::network::Network;
use crate::reward::RewardModel;

/// What the learner is told before a game.
#[derive(Clone)]
pub(super) struct GameSetup {
    pub network: Arc<Network>,
    pub reward_model: RewardModel,
    /// Which of the table's players sits in each seat.
    pub order: PerSeat<u8>,
}

/// The decisions of one actor's games.
#[derive(Default)]
pub(super) struct Experience {
    pub game_setup: Option<GameSetup>,
    /// All that had more than one candidate.
    pub steps: u64,
    /// The decisions whose candidates were tried.
    pub cases: Cases,
    /// For each case, the number of decisions that it stands for.
    pub weights: Vec<f32>,
    /// For each output of the cases, an estimate of its candidate's gain over the favourite one.
    pub gains: Vec<f32>,
}

impl Experience {
    pub fn clear(&mut self) {
        self.steps = 0;
        self.cases.clear();
        self.weights.clear();
        self.gains.clear();
    }
}

/// Where the learner's seats at one actor's tables leave their decisions.
#[derive(Clone, Default)]
pub struct Recorder(Arc<Mutex<Experience>>);

impl Recorder {
    pub(super) fn lock(&self) -> MutexGuard<'_, Experience> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

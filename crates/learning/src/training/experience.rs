//! What the learner's seats leave behind for the gradient.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cardlab_engine::PerSeat;

use super::cases::Cases;
use crate::features::Situation;
use crate::network::Network;
use crate::reward::{RewardModel, softmax};

/// The policy that a learner is pulled towards, and how strongly.
#[derive(Clone)]
pub(super) struct Reference {
    pub network: Arc<Network>,
    pub coefficient: f32,
}

/// What the learner is told before a game.
#[derive(Clone)]
pub(super) struct GameSetup {
    pub network: Arc<Network>,
    pub reference: Option<Reference>,
    pub reward_model: RewardModel,
    /// Which of the table's players sits in each seat.
    pub order: PerSeat<u8>,
}

/// The one action of a case that was played, and what came of it.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub candidate: usize,
    pub probability: f32,
    pub advantage: f32,
    /// What the critic should have said.
    pub target: f32,
}

/// What a case teaches.
#[derive(Clone, Copy)]
pub(super) enum Lesson {
    /// Its gains, which stand for `weight` decisions.
    Playouts { weight: f32 },
    /// The action that was played. The case's last logit is the critic's.
    Sample(Sample),
    /// The candidate that a teacher chose.
    Choice { candidate: usize },
}

/// The decisions of one actor's games.
#[derive(Default)]
pub(super) struct Experience {
    pub game_setup: Option<GameSetup>,
    /// All that had more than one candidate.
    pub steps: u64,
    /// The rounds in which a seat with a critic has had any, once for each seat.
    pub rounds: u64,
    /// The decisions that are learnt from.
    pub cases: Cases,
    pub lessons: Vec<Lesson>,
    /// For each logit of the cases, an estimate of its candidate's worth, up to a constant.
    pub gains: Vec<f32>,
}

impl Experience {
    pub fn clear(&mut self) {
        self.steps = 0;
        self.rounds = 0;
        self.cases.clear();
        self.lessons.clear();
        self.gains.clear();
    }

    /// Adds a case, and returns where its gains start. Those are the pull towards any reference:
    /// with as much more entropy, they make up the KL divergence from it.
    pub fn push<A>(&mut self, situation: &Situation<A>, lesson: Lesson) -> usize {
        let Situation { inputs, candidates, actions } = situation;
        let start = self.gains.len();
        if let Some(Reference { network, coefficient }) =
            self.game_setup.as_ref().and_then(|setup| setup.reference.as_ref())
        {
            let mut logits = Vec::new();
            network.evaluate(&mut [situation.query(&mut logits)]);
            softmax(&mut logits[..actions.len()]);
            let pull = |probability: &f32| coefficient * libm::logf(probability.max(1e-10));
            self.gains.extend(logits[..actions.len()].iter().map(pull));
        }
        self.gains.resize(start + candidates.own.len(), 0.0);
        self.cases.push(&inputs.on, candidates);
        self.lessons.push(lesson);
        start
    }
}

/// Where the learner's seats at one thread's tables leave their decisions.
#[derive(Clone, Default)]
pub struct Recorder(Arc<Mutex<Experience>>);

impl Recorder {
    pub(super) fn lock(&self) -> MutexGuard<'_, Experience> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

//! The settings of a training's method, and how they change as it goes on.

use serde::{Deserialize, Serialize};

use super::adam::StepSize;
use super::objective::Objective;

/// The share of a training, and the fewest batches, over which the learning rate rises at the start.
const WARM_UP: f32 = 0.02;
const WARM_UP_BATCHES: f32 = 20.0;
/// A network that is trained already gets these shares of the default entropy coefficient and learning rate.
const FINE_TUNING_ENTROPY: f32 = 0.3;
const FINE_TUNING_RATE: f32 = 0.5;
/// A short training has smaller batches, so as to have this many.
const FEWEST_BATCHES: u64 = 1000;
/// The fewest and the most decisions in a batch.
const BATCH_SIZES: [u64; 2] = [400, 32_000];
/// The decisions of one actor, and the fewest and the most actors. That many threads can play.
const STEPS_AN_ACTOR: u64 = 250;
const ACTORS: [u64; 2] = [8, 64];
/// A round with fewer choices gets the entropy coefficient of one with so many.
const FEWEST_CHOICES: f32 = 3.0;
/// The weight of the critic's squared error.
const CRITIC_COEFFICIENT: f32 = 0.5;

/// The barrier of a training that keeps exploring.
const EXPLORING_BARRIER: Falling = Falling { start: 0.003, last: 0.3 };

/// What a user may set. `None` stands for the default.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Hyperparameters {
    /// The highest learning rate. It falls to nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub learning_rate: Option<f64>,
    /// The entropy coefficient at the start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entropy: Option<f64>,
    /// Whether a training by critic keeps every action a little likely. Else a short one can give up an
    /// action for good, such as the knock that would end its rounds.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub keeps_exploring: bool,
}

/// A coefficient that falls with the square of what is left of the training.
#[derive(Clone, Copy)]
struct Falling {
    start: f32,
    /// The share of it that stays at the end.
    last: f32,
}

impl Falling {
    fn at(self, left: f32) -> f32 {
        self.start * (self.last + (1.0 - self.last) * left * left)
    }
}

/// A pull towards the network's recent past: the weight of the KL divergence from a moving average,
/// and the share of the training over which that is taken.
#[derive(Clone, Copy)]
pub(super) struct Pull {
    pub coefficient: f32,
    pub horizon: f32,
}

/// The defaults of one kind of training.
#[derive(Clone, Copy)]
pub(super) struct Method {
    learning_rate: f32,
    momentum: f32,
    entropy: Falling,
    /// Whether that is divided among a seat's choices in a round. The more there are, the less each matters.
    is_entropy_shared: bool,
    barrier: Falling,
    pub pull: Option<Pull>,
    /// The result is a moving average over this share of the steps so far.
    pub averaged: f32,
    /// The cases of one update.
    pub minibatch: usize,
}

impl Method {
    const PLAYOUTS: Self = Self {
        learning_rate: 0.0015,
        momentum: 0.9,
        entropy: Falling { start: 0.063, last: 0.05 },
        is_entropy_shared: false,
        barrier: Falling { start: 0.0, last: 0.0 },
        pull: None,
        averaged: 0.02,
        minibatch: 2048,
    };

    const CRITIC: Self = Self {
        entropy: Falling { start: 0.18, last: 0.05 },
        is_entropy_shared: true,
        ..Self::PLAYOUTS
    };

    /// Self-play of two seats circles round an equilibrium. The pull and a low momentum damp that,
    /// the barrier keeps rare lines of play in practice, and a long average finds the middle.
    const EQUILIBRIUM: Self = Self {
        learning_rate: 0.002,
        momentum: 0.5,
        entropy: Falling { start: 0.0, last: 0.05 },
        barrier: Falling { start: 0.02, last: 0.3 },
        pull: Some(Pull { coefficient: 0.2, horizon: 0.02 }),
        averaged: 0.2,
        minibatch: 4096,
        ..Self::CRITIC
    };

    pub fn new(has_critic: bool, seeks_equilibrium: bool) -> Self {
        match (seeks_equilibrium, has_critic) {
            (true, _) => Self::EQUILIBRIUM,
            (_, true) => Self::CRITIC,
            _ => Self::PLAYOUTS,
        }
    }
}

pub(super) struct Schedule {
    pub method: Method,
    steps: u64,
}

impl Schedule {
    pub fn new(mut method: Method, given: Hyperparameters, steps: u64, is_fresh: bool) -> Self {
        if !is_fresh {
            method.learning_rate *= FINE_TUNING_RATE;
            method.entropy.start *= FINE_TUNING_ENTROPY;
        }
        method.learning_rate = given.learning_rate.map_or(method.learning_rate, |rate| rate as f32);
        if given.keeps_exploring && method.is_entropy_shared && method.pull.is_none() {
            method.barrier = EXPLORING_BARRIER;
        }
        method.is_entropy_shared &= given.entropy.is_none();
        method.entropy.start = given.entropy.map_or(method.entropy.start, |entropy| entropy as f32);
        Self { method, steps }
    }

    /// The share of the training that `steps` are.
    pub fn share(&self, steps: u64) -> f32 {
        (steps as f64 / self.steps as f64).min(1.0) as f32
    }

    /// The number of actors, and the decisions of each.
    pub fn batch(&self) -> (usize, u64) {
        let size = (self.steps / FEWEST_BATCHES).clamp(BATCH_SIZES[0], BATCH_SIZES[1]);
        let actors = (size / STEPS_AN_ACTOR).clamp(ACTORS[0], ACTORS[1]);
        (actors as usize, size / actors)
    }

    /// For the batch with this `number`, from 1, which has led from `before` to `after` steps.
    pub fn step_size(&self, number: u64, before: u64, after: u64) -> StepSize {
        let warmth = (self.share(after) / WARM_UP).min(number as f32 / WARM_UP_BATCHES).min(1.0);
        let learning_rate = self.method.learning_rate * (1.0 - self.share(before)) * warmth;
        StepSize { learning_rate, momentum: self.method.momentum }
    }

    /// After so many `steps`, where a seat has so many `choices` in a round.
    pub fn objective(&self, steps: u64, choices: f32) -> Objective {
        let shares = if self.method.is_entropy_shared { choices.max(FEWEST_CHOICES) } else { 1.0 };
        let left = 1.0 - self.share(steps);
        let pull = self.method.pull.map_or(0.0, |pull| pull.coefficient);
        Objective {
            entropy_coefficient: self.method.entropy.at(left) / shares + pull,
            barrier: self.method.barrier.at(left),
            critic_coefficient: CRITIC_COEFFICIENT,
        }
    }
}

#[test]
fn only_a_training_by_critic_gets_a_barrier_for_exploring() {
    let barrier = |method, keeps_exploring| {
        let given = Hyperparameters { keeps_exploring, ..Hyperparameters::default() };
        Schedule::new(method, given, 1000, true).objective(0, 10.0).barrier
    };
    assert_eq!([barrier(Method::CRITIC, true), barrier(Method::CRITIC, false)], [0.003, 0.0]);
    assert_eq!([barrier(Method::EQUILIBRIUM, true), barrier(Method::PLAYOUTS, true)], [0.02, 0.0]);
}

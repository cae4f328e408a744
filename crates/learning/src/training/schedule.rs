//! The settings of a training's method, and how they change as it goes on.

use serde::{Deserialize, Serialize};

use crate::knob;
use crate::network::Dimensions;

/// The share of a training over which the learning rate rises at the start.
const WARM_UP: f32 = 0.02;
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

/// What a user may set. `None` stands for the default.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Hyperparameters {
    /// The highest learning rate. It falls to nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub learning_rate: Option<f64>,
    /// The entropy coefficient at the start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entropy: Option<f64>,
}

pub(super) struct Schedule {
    steps: u64,
    learning_rate: f32,
    entropy: f32,
    /// The share of the entropy coefficient that is left at the end.
    last_entropy: f32,
    /// The weight of the KL divergence from the averaged network. It keeps self-play from going in circles.
    pub pull: f32,
    /// The share of the training over which the weights are averaged.
    pub horizon: f32,
    pub critic_coefficient: f32,
    /// The cases of one update, and how often each case is used.
    pub minibatch: usize,
    pub epochs: usize,
}

impl Schedule {
    pub fn new(
        dimensions: Dimensions,
        given: Hyperparameters,
        steps: u64,
        is_fresh: bool,
        mixes: bool,
    ) -> Self {
        let share = |of_fine_tuning| if is_fresh { 1.0 } else { of_fine_tuning };
        let critic = dimensions.has_critic;
        let rate = if critic { 0.001 } else { 0.0015 } * share(FINE_TUNING_RATE);
        let entropy = if critic { 0.03 } else { 0.063 } * share(FINE_TUNING_ENTROPY);
        Self {
            steps,
            learning_rate: given.learning_rate.map_or(rate, |rate| rate as f32),
            entropy: given.entropy.map_or(entropy, |entropy| entropy as f32),
            last_entropy: knob("LAST", 0.05),
            pull: if mixes { knob("PULL", 0.05) } else { knob("PULL", 0.0) },
            horizon: knob("HORIZON", 0.01),
            critic_coefficient: knob("VC", 0.5),
            minibatch: knob("MINI", if critic { 4096.0 } else { 2048.0 }) as usize,
            epochs: knob("EPOCHS", 1.0) as usize,
        }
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

    /// The learning rate after so many `steps`, of which the last `batch` are to be learnt.
    pub fn learning_rate(&self, steps: u64, batch: u64) -> f32 {
        let left = 1.0 - self.share(steps - batch);
        // Adam's first updates are large, however short the training is.
        let warmth = (self.share(steps) / WARM_UP).min(steps as f32 / batch as f32 / 20.0).min(1.0);
        self.learning_rate * left * warmth
    }

    pub fn entropy_coefficient(&self, steps: u64) -> f32 {
        let left = 1.0 - self.share(steps);
        self.entropy * (self.last_entropy + (1.0 - self.last_entropy) * left * left)
    }
}

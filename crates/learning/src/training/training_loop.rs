//! The loop of a training, one batch at a time.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};

use cardlab_engine::{InputError, Seed};
use safetensors::Dtype;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::actor::{Actor, BatchConfig, TrainingFault, TrainingTable};
use super::adam::Adam;
use crate::network::{Dimensions, Layers, Network, Tables, Tensor, Weights, pack, unpack};

const CHECKPOINT_FORMAT: u32 = 1;
/// The shares of a batch, and so the most threads that help.
const ACTORS: usize = 8;
/// The batches over which the learning rate rises at the start.
const WARM_UP: f32 = 50.0;
/// The learning rate at the start. It falls to nothing.
const LEARNING_RATE: f32 = 0.0025;
/// A short training has smaller batches, so as to have this many.
const FEWEST_BATCHES: u64 = 1000;
/// The decisions of one actor in a batch.
const QUOTAS: [u64; 2] = [50, 4000];
/// The entropy coefficient at the end, and how much higher it is at the start. With too little, Beaver
/// Gang's learner soon settles on far weaker play.
const LAST_ENTROPY_COEFFICIENT: f32 = 0.003;
const EARLY_ENTROPY_COEFFICIENT: f32 = 0.06;
/// A network that is trained already gets these shares of the early entropy coefficient and learning rate.
const FINE_TUNING_ENTROPY_COEFFICIENT: f32 = 0.3;
const FINE_TUNING_RATE: f32 = 0.5;

/// All that decides a training.
pub struct TrainingConfig {
    /// The input and output sizes of the game's networks.
    pub dimensions: Dimensions,
    /// Each game is at one of these, all equally likely.
    pub training_tables: Vec<TrainingTable>,
    /// The learner's decisions in all.
    pub steps: u64,
    /// Decides the first weights and all games.
    pub seed: Seed,
    /// The network to go on from.
    pub start: Option<Weights>,
}

/// What a checkpoint holds beside its tensors.
#[derive(Serialize, Deserialize)]
struct Label<N> {
    checkpoint: u32,
    batches: u64,
    steps: u64,
    /// The caller's.
    notes: N,
}

/// A training in progress.
pub struct TrainingLoop {
    config: TrainingConfig,
    optimizer: Adam,
    actors: Vec<Actor>,
    batches: u64,
    steps: u64,
}

/// Calls `work` with each of `items`, on up to `threads` threads.
fn in_parallel<T>(threads: usize, items: impl Iterator<Item = T> + Send, work: impl Fn(T) + Sync) {
    let items = Mutex::new(items);
    let next = || items.lock().unwrap_or_else(PoisonError::into_inner).next();
    let drain = || std::iter::from_fn(next).for_each(&work);
    std::thread::scope(|scope| {
        // A thread that cannot start leaves its work to the others.
        (1..threads.min(ACTORS))
            .for_each(|_| _ = std::thread::Builder::new().spawn_scoped(scope, drain));
        drain();
    });
}

impl TrainingLoop {
    /// A training that has played nothing.
    pub fn new(config: TrainingConfig) -> Self {
        let Dimensions { inputs, outputs, .. } = config.dimensions;
        let layers = match &config.start {
            Some(weights) => weights.layers.clone(),
            None => Layers::random(inputs, outputs, &mut config.seed.child(0).rng()),
        };
        Self {
            optimizer: Adam::new(layers),
            actors: (0..ACTORS).map(|_| Actor::default()).collect(),
            batches: 0,
            steps: 0,
            config,
        }
    }

    /// The decisions that it has learnt from.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The network as it stands.
    pub fn weights(&self) -> Weights {
        Weights {
            dimensions: self.config.dimensions,
            layers: self.optimizer.layers.clone(),
            tables: Tables::new(),
        }
    }

    /// Plays one batch, and learns from it.
    pub fn advance(&mut self, threads: usize, stop: &AtomicBool) -> Result<(), TrainingFault> {
        let left = 1.0 - (self.steps as f64 / self.config.steps as f64).min(1.0) as f32;
        let is_fresh = self.config.start.is_none();
        let first_entropy_coefficient = EARLY_ENTROPY_COEFFICIENT
            * if is_fresh { 1.0 } else { FINE_TUNING_ENTROPY_COEFFICIENT };
        let quota = self.config.steps / FEWEST_BATCHES / ACTORS as u64;
        let batch = BatchConfig {
            training_tables: &self.config.training_tables,
            network: Arc::new(Network::new(&self.optimizer.layers)),
            layers: &self.optimizer.layers,
            quota: quota.clamp(QUOTAS[0], QUOTAS[1]),
            entropy_coefficient: LAST_ENTROPY_COEFFICIENT + first_entropy_coefficient * left * left,
            stop,
        };
        let seed = self.config.seed.child(1).child(self.batches);
        let mut counts = vec![Ok(0); ACTORS];
        let shares = (0..).zip(&mut self.actors).zip(&mut counts);
        in_parallel(threads, shares, |((index, actor), count)| {
            let studied = cardlab_engine::catch_faults(|| actor.study(&batch, seed.child(index)));
            *count = studied.unwrap_or_else(|fault| Err(TrainingFault::Rules(fault)));
        });
        self.steps += counts.into_iter().sum::<Result<u64, _>>()?;
        self.batches += 1;

        let rate = LEARNING_RATE * left * (self.batches as f32 / WARM_UP).min(1.0);
        let rate = rate * if is_fresh { 1.0 } else { FINE_TUNING_RATE };
        let passes: Vec<_> = self.actors.iter().map(|actor| &actor.pass).collect();
        in_parallel(threads, self.optimizer.updates(&passes), |update| update.apply(rate));
        Ok(())
    }

    /// A checkpoint, which also holds the caller's `notes`.
    pub fn save(&mut self, notes: &impl Serialize) -> Vec<u8> {
        let label = Label {
            checkpoint: CHECKPOINT_FORMAT,
            batches: self.batches,
            steps: self.steps,
            notes,
        };
        let tensors = self.optimizer.tensors().into_iter();
        let tensors =
            tensors.map(|Tensor { name, shape, values }| Tensor { name, shape, values: &*values });
        pack(&tensors.collect::<Vec<_>>(), Dtype::F32, &label)
    }

    /// Goes on from a checkpoint, if `check` accepts its notes, and returns those.
    pub fn load<N: DeserializeOwned>(
        &mut self,
        bytes: &[u8],
        check: impl FnOnce(&N) -> Result<(), InputError>,
    ) -> Result<N, InputError> {
        let label =
            unpack(bytes, self.optimizer.tensors(), |label: &Label<N>| match label.checkpoint {
                CHECKPOINT_FORMAT => check(&label.notes),
                format => {
                    Err(InputError::new(format!("its format {format} needs a later release")))
                }
            })?;
        self.batches = label.batches;
        self.steps = label.steps;
        Ok(label.notes)
    }
}

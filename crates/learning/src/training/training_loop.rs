//! The loop of a training, one batch at a time.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};

use cardlab_engine::{InputError, Seed, catch_faults};
use safetensors::Dtype;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::actor::{BatchConfig, TrainingFault, TrainingTable, Worker};
use super::adam::{Adam, flat_tensors};
use super::experience::{Experience, Reference};
use super::objective::{CaseId, Objective, Part};
use super::schedule::{Hyperparameters, Schedule};
use crate::network::{
    Dimensions, Layers, Network, Origin, Tensor, TensorFile, Weights, Widths, pack,
};

/// Format 1 has no averaged weights.
const CHECKPOINT_FORMAT: u32 = 2;
/// A minibatch is cut into parts of about so many cases, each for one thread.
const CASES_A_PART: usize = 256;
/// The weights that one thread averages at a time.
const PIECE: usize = 1 << 16;

/// All that decides a training.
pub struct TrainingConfig {
    /// The input and output sizes of the game's networks.
    pub dimensions: Dimensions,
    /// The hidden layers of a fresh network.
    pub widths: Widths,
    /// What the user has set of the method.
    pub hyperparameters: Hyperparameters,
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
    schedule: Schedule,
    /// Whether the result draws its actions. Against a fixed field, its favourites are at least as good.
    mixes: bool,
    optimizer: Adam,
    /// A moving average of the weights, which is the training's result.
    average: Layers,
    workers: Vec<Worker>,
    /// One for each actor.
    experiences: Vec<Experience>,
    parts: Vec<Part>,
    batches: u64,
    steps: u64,
}

/// Calls `work` with each of `items`, on a thread for each of the `workers`.
fn in_parallel<W: Send, T>(
    workers: &mut [W],
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(&mut W, T) + Sync,
) {
    let most = items.size_hint().1.unwrap_or(usize::MAX);
    let items = Mutex::new(items);
    let next = || items.lock().unwrap_or_else(PoisonError::into_inner).next();
    let drain = |worker: &mut W| std::iter::from_fn(next).for_each(|item| work(worker, item));
    let (own, others) = workers.split_first_mut().expect("there is a thread");
    std::thread::scope(|scope| {
        for worker in others.iter_mut().take(most.saturating_sub(1)) {
            // A thread that cannot start leaves its work to the others.
            _ = std::thread::Builder::new().spawn_scoped(scope, || drain(worker));
        }
        drain(own);
    });
}

impl TrainingLoop {
    /// A training that has played nothing.
    pub fn new(config: TrainingConfig) -> Self {
        let TrainingConfig { dimensions, widths, hyperparameters, steps, seed, .. } = config;
        let layers = match &config.start {
            Some(weights) => weights.layers.clone(),
            None => Layers::random(
                dimensions.inputs,
                widths,
                dimensions.outputs,
                &mut seed.child(0).rng(),
            ),
        };
        let mixes = dimensions.needs_mixing
            && config.training_tables.iter().any(|table| table.is_self_play);
        Self {
            schedule: Schedule::new(
                dimensions,
                hyperparameters,
                steps,
                config.start.is_none(),
                mixes,
            ),
            mixes,
            average: layers.clone(),
            optimizer: Adam::new(layers),
            workers: Vec::new(),
            experiences: Vec::new(),
            parts: Vec::new(),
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
            layers: if crate::knob("RAW", 0.0) > 0.0 {
                self.optimizer.layers.clone()
            } else {
                self.average.clone()
            },
            mixes: self.mixes && crate::knob("GREEDY", 0.0) == 0.0,
            origin: Origin::default(),
        }
    }

    /// Plays one batch, and learns from it.
    pub fn advance(&mut self, threads: usize, stop: &AtomicBool) -> Result<(), TrainingFault> {
        let steps = self.play(threads, stop)?;
        self.steps += steps;
        self.batches += 1;
        self.learn(steps, threads);
        self.update_average(steps, threads);
        Ok(())
    }

    /// Fills the experiences, and returns the number of their decisions.
    fn play(&mut self, threads: usize, stop: &AtomicBool) -> Result<u64, TrainingFault> {
        let (actors, quota) = self.schedule.batch();
        let coefficient = self.schedule.pull;
        let batch = BatchConfig {
            training_tables: &self.config.training_tables,
            network: Arc::new(Network::new(&self.optimizer.layers, true)),
            reference: (coefficient > 0.0).then(|| Reference {
                network: Arc::new(Network::new(&self.average, true)),
                coefficient,
            }),
            quota,
            stop,
        };
        let seed = self.config.seed.child(1).child(self.batches);
        self.workers.resize_with(threads.clamp(1, actors), Worker::default);
        self.experiences.resize_with(actors, Experience::default);
        let mut results = vec![Ok(()); actors];
        let shares = self.experiences.iter_mut().zip(&mut results).zip(0..);
        in_parallel(&mut self.workers, shares, |worker, ((experience, result), actor)| {
            let played = catch_faults(|| worker.act(&batch, seed.child(actor), experience));
            *result = played.unwrap_or_else(|fault| Err(TrainingFault::Rules(fault)));
        });
        results.into_iter().collect::<Result<(), _>>()?;
        Ok(self.experiences.iter().map(|experience| experience.steps).sum())
    }

    /// Makes an update from each minibatch of the experiences, which hold so many `steps`.
    fn learn(&mut self, steps: u64, threads: usize) {
        let Self { schedule, optimizer, experiences, parts, .. } = self;
        let threads = &mut vec![(); threads.max(1)];
        let rate = schedule.learning_rate(self.steps, steps);
        let objective = Objective {
            entropy_coefficient: schedule.entropy_coefficient(self.steps - steps) + schedule.pull,
            critic_coefficient: schedule.critic_coefficient,
        };
        let of_actor = |(actor, experience): (u32, &Experience)| {
            (0..experience.lessons.len() as u32).map(move |case| (actor, case))
        };
        let mut ids: Vec<CaseId> = (0..).zip(&*experiences).flat_map(of_actor).collect();
        let size = ids.len().div_ceil((ids.len() / schedule.minibatch).max(1)).max(1);
        let mut rng = self.config.seed.child(2).child(self.batches).rng();
        for _ in 0..schedule.epochs {
            rng.shuffle(&mut ids);
            for minibatch in ids.chunks(size) {
                // An even number keeps two threads busy.
                let count = minibatch.len().div_ceil(CASES_A_PART).next_multiple_of(2);
                let shares = minibatch.chunks(minibatch.len().div_ceil(count));
                let count = shares.len();
                parts.resize_with(count.max(parts.len()), Part::default);
                in_parallel(threads, parts.iter_mut().zip(shares), |(), (part, ids)| {
                    part.differentiate(&optimizer.layers, objective, experiences, ids);
                });
                let passes = Vec::from_iter(parts[..count].iter().map(|part| &part.pass));
                in_parallel(threads, optimizer.updates(&passes), |(), update| update.apply(rate));
            }
        }
    }

    fn update_average(&mut self, steps: u64, threads: usize) {
        let rate = (self.schedule.share(steps) / self.schedule.horizon).min(1.0);
        let latest = &self.optimizer.layers;
        let first = self.average.first.chunks_mut(PIECE).zip(latest.first.chunks(PIECE));
        let pieces = first.chain([(&mut self.average.head[..], &latest.head[..])]);
        in_parallel(&mut vec![(); threads.max(1)], pieces, |(), (means, weights)| {
            means
                .iter_mut()
                .zip(weights)
                .for_each(|(mean, weight)| *mean += rate * (weight - *mean));
        });
    }

    /// A checkpoint, which also holds the caller's `notes`.
    pub fn save(&mut self, notes: &impl Serialize) -> Vec<u8> {
        let label = Label {
            checkpoint: CHECKPOINT_FORMAT,
            batches: self.batches,
            steps: self.steps,
            notes,
        };
        let tensors =
            self.optimizer.tensors().into_iter().chain(flat_tensors("average", &mut self.average));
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
        let file = TensorFile::<Label<N>>::open(bytes)?;
        let format = file.label.checkpoint;
        if !(1..=CHECKPOINT_FORMAT).contains(&format) {
            return Err(InputError::new(format!("its format {format} needs a later release")));
        }
        check(&file.label.notes)?;
        let mut tensors = self.optimizer.tensors();
        if format > 1 {
            tensors.extend(flat_tensors("average", &mut self.average));
        }
        let label = file.read(tensors)?;
        if format == 1 {
            self.average.clone_from(&self.optimizer.layers);
        }
        self.batches = label.batches;
        self.steps = label.steps;
        Ok(label.notes)
    }
}

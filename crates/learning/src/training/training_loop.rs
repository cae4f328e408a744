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
use super::objective::{CaseId, Part};
use super::schedule::{Hyperparameters, Method, Schedule};
use crate::network::{
    Dimensions, Layers, Network, Origin, Tensor, TensorFile, Weights, Widths, pack,
};

/// Format 1 has no averaged weights.
const CHECKPOINT_FORMAT: u32 = 2;
/// A minibatch is cut into parts of about so many cases, each for one thread.
const CASES_A_PART: usize = 128;
/// The weights that one thread averages at a time.
const PIECE: usize = 1 << 16;

/// All that decides a training.
pub struct TrainingConfig {
    /// The input and output sizes of the game's networks.
    pub dimensions: Dimensions,
    /// The hidden layers. They are at least as large as those of `start`.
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
    /// A shorter one, towards which the policy is pulled, if it is.
    reference: Option<Layers>,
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

/// Moves each weight of `average` this `share` of the way to that of `latest`, or all of it.
fn move_towards(average: &mut Layers, latest: &Layers, share: f32, threads: usize) {
    let share = share.min(1.0);
    let first = average.first.chunks_mut(PIECE).zip(latest.first.chunks(PIECE));
    let pieces = first.chain([(&mut average.head[..], &latest.head[..])]);
    in_parallel(&mut vec![(); threads.max(1)], pieces, |(), (means, weights)| {
        means.iter_mut().zip(weights).for_each(|(mean, weight)| *mean += share * (weight - *mean));
    });
}

impl TrainingLoop {
    /// A training that has played nothing.
    pub fn new(config: TrainingConfig) -> Self {
        let TrainingConfig { dimensions, widths, hyperparameters, steps, seed, .. } = config;
        let mut rng = seed.child(0).rng();
        let mut layers = Layers::random(dimensions.inputs, widths, dimensions.outputs, &mut rng);
        if let Some(start) = &config.start {
            layers.adopt(&start.layers);
        }
        let mixes = dimensions.needs_mixing
            && config.training_tables.iter().any(|table| table.is_self_play);
        let are_duels = config.training_tables.iter().all(|table| table.players.len() == 2);
        let method = Method::new(dimensions.has_critic, mixes && are_duels);
        Self {
            schedule: Schedule::new(method, hyperparameters, steps, config.start.is_none()),
            mixes,
            average: layers.clone(),
            reference: method.pull.map(|_| layers.clone()),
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
            layers: self.average.clone(),
            mixes: self.mixes,
            origin: Origin::default(),
        }
    }

    /// Plays one batch, and learns from it.
    pub fn advance(&mut self, threads: usize, stop: &AtomicBool) -> Result<(), TrainingFault> {
        let steps = self.play(threads, stop)?;
        self.steps += steps;
        self.batches += 1;
        self.learn(steps, threads);
        self.update_averages(steps, threads);
        Ok(())
    }

    /// Fills the experiences, and returns the number of their decisions.
    fn play(&mut self, threads: usize, stop: &AtomicBool) -> Result<u64, TrainingFault> {
        let (actors, quota) = self.schedule.batch();
        let pull = self.schedule.method.pull.zip(self.reference.as_ref());
        let batch = BatchConfig {
            training_tables: &self.config.training_tables,
            network: Arc::new(Network::new(&self.optimizer.layers, true)),
            reference: pull.map(|(pull, layers)| Reference {
                network: Arc::new(Network::new(layers, true)),
                coefficient: pull.coefficient,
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
        let step_size = schedule.step_size(self.batches, self.steps - steps, self.steps);
        let rounds: u64 = experiences.iter().map(|experience| experience.rounds).sum();
        let objective = schedule.objective(self.steps - steps, steps as f32 / rounds.max(1) as f32);
        let of_actor = |(actor, experience): (u32, &Experience)| {
            (0..experience.lessons.len() as u32).map(move |case| (actor, case))
        };
        let mut ids: Vec<CaseId> = (0..).zip(&*experiences).flat_map(of_actor).collect();
        let size = ids.len().div_ceil((ids.len() / schedule.method.minibatch).max(1)).max(1);
        self.config.seed.child(2).child(self.batches).rng().shuffle(&mut ids);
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
            in_parallel(threads, optimizer.updates(&passes), |(), update| update.apply(step_size));
        }
    }

    /// Moves the averages on by a batch of so many `steps`.
    fn update_averages(&mut self, steps: u64, threads: usize) {
        let Method { averaged, pull, .. } = self.schedule.method;
        let latest = &self.optimizer.layers;
        move_towards(
            &mut self.average,
            latest,
            steps as f32 / (averaged * self.steps as f32),
            threads,
        );
        if let Some((pull, reference)) = pull.zip(self.reference.as_mut()) {
            move_towards(reference, latest, self.schedule.share(steps) / pull.horizon, threads);
        }
    }

    /// All that it must keep to go on. Format 1 has only the optimiser's.
    fn tensors(&mut self, format: u32) -> Vec<Tensor<&mut [f32]>> {
        let mut tensors = self.optimizer.tensors();
        if format > 1 {
            tensors.extend(flat_tensors("average", &mut self.average));
            tensors.extend(
                self.reference.iter_mut().flat_map(|layers| flat_tensors("reference", layers)),
            );
        }
        tensors
    }

    /// A checkpoint, which also holds the caller's `notes`.
    pub fn save(&mut self, notes: &impl Serialize) -> Vec<u8> {
        let label = Label {
            checkpoint: CHECKPOINT_FORMAT,
            batches: self.batches,
            steps: self.steps,
            notes,
        };
        let tensors = self.tensors(CHECKPOINT_FORMAT).into_iter();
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
        let label = file.read(self.tensors(format))?;
        if format == 1 {
            let averages = self.reference.iter_mut().chain([&mut self.average]);
            averages.for_each(|layers| layers.clone_from(&self.optimizer.layers));
        }
        self.batches = label.batches;
        self.steps = label.steps;
        Ok(label.notes)
    }
}

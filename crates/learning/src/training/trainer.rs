//! The course of a training, one batch at a time.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};

use cardlab_engine::{InputError, Seed};
use safetensors::Dtype;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::adam::Student;
use super::lane::{Arena, Lane, Lesson, TrainingFault};
use crate::network::{Dimensions, Layers, Network, Tables, Tensor, Weights, pack, unpack};

const CHECKPOINT_FORMAT: u32 = 1;
/// The shares of a batch, and so the most threads that help.
const LANES: usize = 8;
/// The batches over which the rate rises at the start.
const WARM_UP: f32 = 50.0;
/// Adam's rate at the start. It falls to nothing.
const RATE: f32 = 0.0025;
/// A short training has smaller batches, so as to have this many.
const FEWEST_BATCHES: u64 = 1000;
/// The decisions of one lane in a batch.
const QUOTAS: [u64; 2] = [50, 4000];
/// The worth of entropy at the end, and how much more at the start. With too little, Beaver
/// Gang's learner soon settles on far weaker play.
const LAST_CURIOSITY: f32 = 0.003;
const EARLY_CURIOSITY: f32 = 0.06;
/// A network that is trained already gets these shares of the early curiosity and of the rate.
const SEASONED_CURIOSITY: f32 = 0.3;
const SEASONED_RATE: f32 = 0.5;

/// All that decides a training.
pub struct Course {
    /// The game's.
    pub dimensions: Dimensions,
    /// Each game is at one of these, all equally likely.
    pub arenas: Vec<Arena>,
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
pub struct Trainer {
    course: Course,
    student: Student,
    lanes: Vec<Lane>,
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
        (1..threads.min(LANES))
            .for_each(|_| _ = std::thread::Builder::new().spawn_scoped(scope, drain));
        drain();
    });
}

impl Trainer {
    /// One that has played nothing.
    pub fn new(course: Course) -> Self {
        let Dimensions { inputs, outputs, .. } = course.dimensions;
        let layers = match &course.start {
            Some(weights) => weights.layers.clone(),
            None => Layers::random(inputs, outputs, &mut course.seed.child(0).rng()),
        };
        Self {
            student: Student::new(layers),
            lanes: (0..LANES).map(|_| Lane::default()).collect(),
            batches: 0,
            steps: 0,
            course,
        }
    }

    /// The decisions that it has learnt from.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The network as it stands.
    pub fn weights(&self) -> Weights {
        Weights {
            dimensions: self.course.dimensions,
            layers: self.student.layers.clone(),
            tables: Tables::new(),
        }
    }

    /// Plays one batch, and learns from it.
    pub fn advance(&mut self, threads: usize, stop: &AtomicBool) -> Result<(), TrainingFault> {
        let left = 1.0 - (self.steps as f64 / self.course.steps as f64).min(1.0) as f32;
        let is_fresh = self.course.start.is_none();
        let first_curiosity = EARLY_CURIOSITY * if is_fresh { 1.0 } else { SEASONED_CURIOSITY };
        let quota = self.course.steps / FEWEST_BATCHES / LANES as u64;
        let lesson = Lesson {
            arenas: &self.course.arenas,
            network: Arc::new(Network::new(&self.student.layers)),
            layers: &self.student.layers,
            quota: quota.clamp(QUOTAS[0], QUOTAS[1]),
            curiosity: LAST_CURIOSITY + first_curiosity * left * left,
            stop,
        };
        let seed = self.course.seed.child(1).child(self.batches);
        let mut counts = vec![Ok(0); LANES];
        let shares = (0..).zip(&mut self.lanes).zip(&mut counts);
        in_parallel(threads, shares, |((index, lane), count)| {
            *count = lane.study(&lesson, seed.child(index))
        });
        self.steps += counts.into_iter().sum::<Result<u64, _>>()?;
        self.batches += 1;

        let rate = RATE * left * (self.batches as f32 / WARM_UP).min(1.0);
        let rate = rate * if is_fresh { 1.0 } else { SEASONED_RATE };
        let passes: Vec<_> = self.lanes.iter().map(|lane| &lane.pass).collect();
        in_parallel(threads, self.student.updates(&passes), |update| update.apply(rate));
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
        let tensors = self.student.tensors().into_iter();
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
            unpack(bytes, self.student.tensors(), |label: &Label<N>| match label.checkpoint {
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

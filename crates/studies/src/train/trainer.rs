//! Takes a learner through its training: the tables, the progress and the checkpoints.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use cardlab_engine::{InputError, catch_faults};
use cardlab_learning::{
    Aim, Hyperparameters, LatestNetwork, MAX_FILE_MIB, TrainingConfig, TrainingFault, TrainingLoop,
    TrainingTable, Weights, Widths,
};
use cardlab_tournament::catalogue::Role;
use cardlab_tournament::error::{Error, refusal, writing};
use cardlab_tournament::execute::{Fingerprint, Signatures, alone};
use cardlab_tournament::formats::Header;
use cardlab_tournament::monitor::Monitor;
use cardlab_tournament::settings::count::grouped;
use cardlab_tournament::settings::{Execution, Start};
use cardlab_tournament::storage::{read_bytes, write_whole};
use cardlab_tournament::tables::Plan;
use serde::{Deserialize, Serialize};

use super::curve::{Evaluation, Point};

const CHECKPOINT_EVERY: Duration = Duration::from_secs(10);
/// A checkpoint has the network with its two moments and two averages, in single precision.
const MAX_CHECKPOINT_MIB: u64 = 10 * MAX_FILE_MIB;

/// What decides a training beside its tables.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct TrainingPlan {
    pub steps: u64,
    pub aim: String,
    /// The checksum of the weights that it starts from; empty for none.
    pub start: String,
    #[serde(default, skip_serializing_if = "Widths::is_default")]
    pub layers: Widths,
    #[serde(flatten)]
    pub hyperparameters: Hyperparameters,
}

/// What a checkpoint holds beside the network.
#[derive(Serialize, Deserialize)]
struct Notes {
    #[serde(rename = "charter")]
    fingerprint: Fingerprint,
    curve: Vec<Point>,
}

pub(crate) struct Trainer {
    /// The tables of the training games, all equally likely.
    pub plan: Arc<Plan>,
    pub latest_network: LatestNetwork,
    pub aim: Aim,
    pub steps: u64,
    pub widths: Widths,
    pub hyperparameters: Hyperparameters,
    pub start: Option<Weights>,
    /// Where the learning curve is measured, if it is.
    pub evaluation: Option<Evaluation>,
}

/// A training in progress.
pub(crate) struct TrainingRun<'a> {
    trainer: &'a Trainer,
    training_loop: TrainingLoop,
    notes: Notes,
    threads: usize,
    checkpoint: Option<PathBuf>,
}

impl Trainer {
    pub fn training_plan(&self) -> TrainingPlan {
        let checksum = |weights: &Weights| format!("{:08x}", weights.checksum());
        let start = self.start.as_ref().map(checksum).unwrap_or_default();
        TrainingPlan {
            steps: self.steps,
            aim: self.aim.to_string(),
            start,
            layers: self.widths,
            hyperparameters: self.hyperparameters,
        }
    }

    fn config(&self) -> Result<TrainingConfig, InputError> {
        let mut training_tables: Vec<TrainingTable> = Vec::new();
        let headers = &self.plan.manifest.tables;
        for (table, header) in self.plan.tables.iter().zip(headers) {
            let is_alike = |other: &Header| {
                (&other.game_spec, other.players()) == (&header.game_spec, header.players())
            };
            let reward_model = match headers[..training_tables.len()].iter().position(is_alike) {
                Some(earlier) => training_tables[earlier].reward_model,
                None => {
                    let trainable = table.rules.trainable()?;
                    catch_faults(|| trainable.reward_model(self.aim))?
                }
            };
            let rules = Arc::clone(&table.rules);
            let lineup = table.lineup.clone();
            let is_self_play =
                lineup.iter().filter(|participant| participant.role != Role::Opponent).count() > 1;
            let table =
                move |recorder: &_| rules.trainable().expect("it had one").table(&lineup, recorder);
            let players = (0..header.players()).map(|seat| header.bot(seat).name.clone());
            training_tables.push(TrainingTable {
                players: players.collect(),
                is_self_play,
                reward_model,
                table: Box::new(table),
            });
        }
        Ok(TrainingConfig {
            dimensions: self.plan.tables[0].rules.trainable()?.dimensions()?,
            widths: self.widths,
            hyperparameters: self.hyperparameters,
            training_tables,
            steps: self.steps,
            seed: self.plan.purpose.training(self.plan.manifest.tables[0].seed),
            start: self.start.clone(),
        })
    }

    /// Starts, or goes on from `checkpoint` if `execution` says so.
    pub fn begin(
        &self,
        execution: &Execution,
        checkpoint: Option<PathBuf>,
        signatures: Option<Signatures>,
        monitor: &mut dyn Monitor,
    ) -> Result<TrainingRun<'_>, Error> {
        let training_plan = serde_json::to_value(self.training_plan()).expect("it is plain data");
        let fingerprint = Fingerprint::new(&self.plan, Some(training_plan), signatures)?;
        let mut training_run = TrainingRun {
            trainer: self,
            training_loop: TrainingLoop::new(self.config()?),
            notes: Notes { fingerprint, curve: Vec::new() },
            threads: execution.threads(),
            checkpoint,
        };
        match (training_run.checkpoint(), execution.start) {
            (None, _) => {}
            (Some(path), None) => return Err(Start::undecided(&path)),
            (Some(path), Some(Start::Resume)) => {
                training_run.resume(&path, monitor).map_err(Start::unusable)?
            }
            (Some(path), Some(Start::Restart)) => {
                std::fs::remove_file(&path).map_err(|error| writing(&path, &error))?
            }
        }
        Ok(training_run)
    }
}

impl TrainingRun<'_> {
    fn resume(&mut self, path: &Path, monitor: &mut dyn Monitor) -> Result<(), Error> {
        let ours = &self.notes.fingerprint;
        let check = |found: &Notes| match ours.difference(&found.fingerprint) {
            Some(difference) => {
                Err(InputError::new(format!("it belongs to another training: {difference}")))
            }
            None => Ok(()),
        };
        let found = self.training_loop.load(&read_bytes(path, MAX_CHECKPOINT_MIB)?, check);
        let found = found.map_err(|error| refusal(format!("{}: {error}", path.display())))?;
        ours.doubts(&found.fingerprint).iter().for_each(|doubt| monitor.note(doubt));
        let all = grouped(self.trainer.steps);
        monitor.note(&format!("going on after {} of {all} steps", grouped(self.steps())));
        self.notes.curve = found.curve;
        Ok(())
    }

    /// The checkpoint from which it can go on, if there is one.
    pub fn checkpoint(&self) -> Option<PathBuf> {
        self.checkpoint.clone().filter(|path| path.exists())
    }

    pub fn steps(&self) -> u64 {
        self.training_loop.steps()
    }

    pub fn weights(&self) -> Weights {
        self.training_loop.weights()
    }

    /// The file of weights. `recipe` says how they were trained.
    pub fn file(&self, recipe: &str) -> Vec<u8> {
        let headers = self.trainer.plan.manifest.tables.iter();
        let tables = headers.map(|header| (header.game.clone(), header.players()));
        self.weights().to_bytes(recipe, tables.collect())
    }

    pub fn curve(&self) -> &[Point] {
        &self.notes.curve
    }

    /// Trains to the end. However that goes, the checkpoint then holds what it has learnt.
    pub fn train(&mut self, monitor: &mut dyn Monitor) -> Result<(), Error> {
        self.train_to(self.trainer.steps, monitor)
    }

    /// The same, but it pauses once it has made so many `steps`.
    pub fn train_to(&mut self, steps: u64, monitor: &mut dyn Monitor) -> Result<(), Error> {
        let trained = self.train_and_save(steps, monitor);
        if self.steps() > 0 {
            self.save().unwrap_or_else(|error| monitor.note(&error.to_string()));
        }
        trained
    }

    fn train_and_save(&mut self, goal: u64, monitor: &mut dyn Monitor) -> Result<(), Error> {
        let Trainer { steps, evaluation, latest_network, .. } = self.trainer;
        let mut saved = Instant::now();
        loop {
            // A batch is of whole games, so the last may go past the steps that were asked for.
            monitor.progress(self.steps(), self.steps().max(*steps));
            if let Some(evaluation) = evaluation
                .as_ref()
                .filter(|evaluation| evaluation.is_due(self.curve(), self.steps()))
            {
                latest_network.adopt(&self.weights());
                self.notes.curve.push(evaluation.take(self.steps(), self.threads, monitor)?);
            }
            if self.steps() >= goal && !self.weights().is_finite() {
                return Err(Error::Failed(
                    "the training has diverged: a weight is not a number".into(),
                ));
            } else if self.steps() >= goal {
                latest_network.adopt(&self.weights());
                return Ok(());
            }
            self.advance(monitor)?;
            if saved.elapsed() >= CHECKPOINT_EVERY {
                self.save()?;
                saved = Instant::now();
            }
        }
    }

    fn advance(&mut self, monitor: &mut dyn Monitor) -> Result<(), Error> {
        let stop = &self.trainer.plan.stop;
        let training_loop = Mutex::new(&mut self.training_loop);
        alone(stop, monitor, |_| {
            let mut training_loop = training_loop.lock().unwrap_or_else(PoisonError::into_inner);
            training_loop.advance(self.threads, stop).map_err(|fault| match fault {
                TrainingFault::Stopped => Error::Interrupted,
                TrainingFault::Rules(fault) => fault.into(),
                TrainingFault::Failed(cause) => Error::Failed(cause),
            })
        })
    }

    fn save(&mut self) -> Result<(), Error> {
        let Some(path) = &self.checkpoint else { return Ok(()) };
        self.notes.fingerprint.forget_written_files();
        write_whole(path, &self.training_loop.save(&self.notes))
            .map_err(|error| Error::Failed(error.to_string()))
    }
}

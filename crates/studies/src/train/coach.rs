//! Takes a learner through its training: the tables, the progress and the checkpoints.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use cardlab_engine::InputError;
use cardlab_learning::{Aim, Arena, Course, MAX_FILE_MIB, Pupil, Trainer, TrainingFault, Weights};
use cardlab_tournament::error::{Error, refusal, writing};
use cardlab_tournament::execute::{Charter, Signatures, alone};
use cardlab_tournament::formats::Header;
use cardlab_tournament::monitor::Monitor;
use cardlab_tournament::settings::count::grouped;
use cardlab_tournament::settings::{Execution, Start};
use cardlab_tournament::storage::{read_bytes, write_whole};
use cardlab_tournament::tables::Plan;
use serde::{Deserialize, Serialize};

use super::curve::{Exam, Point};

const CHECKPOINT_EVERY: Duration = Duration::from_secs(10);
/// A checkpoint has the network with its two moments, in single precision.
const MAX_CHECKPOINT_MIB: u64 = 6 * MAX_FILE_MIB;

/// What decides a training beside its tables.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Syllabus {
    pub steps: u64,
    pub aim: String,
    /// The checksum of the weights that it starts from; empty for none.
    pub start: String,
}

/// What a checkpoint holds beside the network.
#[derive(Serialize, Deserialize)]
struct Notes {
    charter: Charter,
    curve: Vec<Point>,
}

pub(crate) struct Coach {
    /// The tables of the training games, all equally likely.
    pub plan: Arc<Plan>,
    pub pupil: Pupil,
    pub aim: Aim,
    pub steps: u64,
    pub start: Option<Weights>,
    /// Where the learning curve is measured, if it is.
    pub exam: Option<Exam>,
}

/// A training in progress.
pub(crate) struct Term<'a> {
    coach: &'a Coach,
    trainer: Trainer,
    notes: Notes,
    threads: usize,
    checkpoint: Option<PathBuf>,
}

impl Coach {
    pub fn syllabus(&self) -> Syllabus {
        let checksum = |weights: &Weights| format!("{:08x}", weights.checksum());
        let start = self.start.as_ref().map(checksum).unwrap_or_default();
        Syllabus { steps: self.steps, aim: self.aim.to_string(), start }
    }

    fn course(&self) -> Result<Course, InputError> {
        let mut arenas: Vec<Arena> = Vec::new();
        let headers = &self.plan.manifest.tables;
        for (table, header) in self.plan.tables.iter().zip(headers) {
            let is_alike = |other: &Header| {
                (&other.game_spec, other.players()) == (&header.game_spec, header.players())
            };
            let stakes = match headers[..arenas.len()].iter().position(is_alike) {
                Some(earlier) => arenas[earlier].stakes,
                None => table.rules.school()?.stakes(self.aim),
            };
            let rules = Arc::clone(&table.rules);
            let lineup = table.lineup.clone();
            let table =
                move |recorder: &_| rules.school().expect("it had one").table(&lineup, recorder);
            let players = (0..header.players()).map(|seat| header.bot(seat).name.clone());
            arenas.push(Arena { players: players.collect(), stakes, table: Box::new(table) });
        }
        Ok(Course {
            dimensions: self.plan.tables[0].rules.school()?.dimensions(),
            arenas,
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
    ) -> Result<Term<'_>, Error> {
        let syllabus = serde_json::to_value(self.syllabus()).expect("it is plain data");
        let charter = Charter::new(&self.plan, Some(syllabus), signatures)?;
        let mut term = Term {
            coach: self,
            trainer: Trainer::new(self.course()?),
            notes: Notes { charter, curve: Vec::new() },
            threads: execution.threads(),
            checkpoint,
        };
        match (term.checkpoint(), execution.start) {
            (None, _) => {}
            (Some(path), None) => return Err(Start::undecided(&path)),
            (Some(path), Some(Start::Resume)) => {
                term.resume(&path, monitor).map_err(Start::unusable)?
            }
            (Some(path), Some(Start::Restart)) => {
                std::fs::remove_file(&path).map_err(|error| writing(&path, &error))?
            }
        }
        Ok(term)
    }
}

impl Term<'_> {
    fn resume(&mut self, path: &Path, monitor: &mut dyn Monitor) -> Result<(), Error> {
        let ours = &self.notes.charter;
        let check = |found: &Notes| match ours.difference(&found.charter) {
            Some(difference) => {
                Err(InputError::new(format!("it belongs to another training: {difference}")))
            }
            None => Ok(()),
        };
        let found = self.trainer.load(&read_bytes(path, MAX_CHECKPOINT_MIB)?, check);
        let found = found.map_err(|error| refusal(format!("{}: {error}", path.display())))?;
        ours.doubts(&found.charter).iter().for_each(|doubt| monitor.note(doubt));
        let all = grouped(self.coach.steps);
        monitor.note(&format!("going on after {} of {all} steps", grouped(self.steps())));
        self.notes.curve = found.curve;
        Ok(())
    }

    /// The checkpoint from which it can go on, if there is one.
    pub fn checkpoint(&self) -> Option<PathBuf> {
        self.checkpoint.clone().filter(|path| path.exists())
    }

    pub fn steps(&self) -> u64 {
        self.trainer.steps()
    }

    pub fn weights(&self) -> Weights {
        self.trainer.weights()
    }

    /// The file of weights. `recipe` says how they were trained.
    pub fn file(&self, recipe: &str) -> Vec<u8> {
        let headers = self.coach.plan.manifest.tables.iter();
        let tables = headers.map(|header| (header.game.clone(), header.players()));
        self.weights().to_bytes(recipe, tables.collect())
    }

    pub fn curve(&self) -> &[Point] {
        &self.notes.curve
    }

    /// Trains to the end. However that goes, the checkpoint then holds what it has learnt.
    pub fn train(&mut self, monitor: &mut dyn Monitor) -> Result<(), Error> {
        let trained = self.train_and_save(monitor);
        if self.steps() > 0 {
            self.save().unwrap_or_else(|error| monitor.note(&error.to_string()));
        }
        trained
    }

    fn train_and_save(&mut self, monitor: &mut dyn Monitor) -> Result<(), Error> {
        let Coach { steps, exam, pupil, .. } = self.coach;
        let mut saved = Instant::now();
        loop {
            // A batch is of whole games, so the last may go past the steps that were asked for.
            monitor.progress(self.steps(), self.steps().max(*steps));
            if let Some(exam) = exam.as_ref().filter(|exam| exam.is_due(self.curve(), self.steps()))
            {
                pupil.adopt(&self.weights());
                self.notes.curve.push(exam.take(self.steps(), self.threads, monitor)?);
            }
            if self.steps() >= *steps && !self.weights().is_finite() {
                return Err(Error::Failed(
                    "the training has diverged: a weight is not a number".into(),
                ));
            } else if self.steps() >= *steps {
                pupil.adopt(&self.weights());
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
        let stop = &self.coach.plan.stop;
        let trainer = Mutex::new(&mut self.trainer);
        alone(stop, monitor, |_| {
            let mut trainer = trainer.lock().unwrap_or_else(PoisonError::into_inner);
            trainer.advance(self.threads, stop).map_err(|fault| match fault {
                TrainingFault::Stopped => Error::Interrupted,
                TrainingFault::Failed(cause) => Error::Failed(cause),
            })
        })
    }

    fn save(&mut self) -> Result<(), Error> {
        let Some(path) = &self.checkpoint else { return Ok(()) };
        self.notes.charter.forget_written_files();
        write_whole(path, &self.trainer.save(&self.notes))
            .map_err(|error| Error::Failed(error.to_string()))
    }
}

//! A tuning from start to finish: the search, and then the comparison on fresh deals.

use std::path::{Path, PathBuf};

use cardlab_engine::{InputError, LabelledSpec, Spec};
use cardlab_tournament::error::{Error, refusal};
use cardlab_tournament::execute::{CHECKPOINT, Fingerprint, Work, checkpoint_path};
use cardlab_tournament::monitor::{Monitor, Part};
use cardlab_tournament::settings::{Execution, Start, Written};
use cardlab_tournament::storage::{Output, keep_apart};
use cardlab_tournament::study::{Completion, Job, Procedure, Unfinished};
use cardlab_tournament::tables::{Plan, Purpose};
use serde_json::json;

use super::axis::Axis;
use super::methods::{Point, Space};
use super::trials::{Reference, Trial, TrialLog};
use super::tuning::{Confirmation, Outcome};
use crate::compare::{Field, Looks};

/// The ending of the comparison's checkpoint. The search's stays until the end.
const CONFIRMATION: &str = ".confirmation";

pub(crate) struct Search {
    pub(super) field: Field,
    /// It has a value for each axis.
    pub(super) start: LabelledSpec,
    pub(super) axes: Vec<Axis>,
    pub(super) budget: u64,
    /// The games of the comparison, and what it asks.
    pub(super) confirm: u64,
    pub(super) looks: Looks,
}

impl Search {
    pub(super) fn first_point(&self) -> Point {
        let value = |axis: &Axis| self.start.spec.get(&axis.name).unwrap_or_default().to_owned();
        self.axes.iter().map(value).collect()
    }

    pub(super) fn bot_at(&self, point: &Point) -> Written {
        let mut spec: Spec = self.start.spec.clone();
        self.axes.iter().zip(point).for_each(|(axis, value)| spec.set(&axis.name, value));
        Written::new(spec.to_string())
    }

    fn players(&self) -> u64 {
        self.field.rules.players() as u64
    }

    /// Seats the bot at `point` and then the start in `plan`, and returns that comparison's design.
    pub(super) fn confirmation(
        &self,
        plan: &mut Plan,
        point: &Point,
        games: u64,
    ) -> Result<Confirmation, InputError> {
        self.field.seat(plan, &self.bot_at(point), self.confirm)?;
        self.field.seat(plan, &Written::new(self.start.to_string()), self.confirm)?;
        let [tuned, start] = [0, 1].map(|table| plan.tables[table].lineup[0].settings.short_spec());
        let outcome = Outcome {
            start,
            tuned,
            values: self.axes.iter().map(|axis| axis.name.clone()).zip(point.clone()).collect(),
            vary: self.axes.iter().map(Axis::entry).collect::<Vec<_>>().join(","),
            budget: self.budget,
            games,
        };
        Ok(Confirmation { looks: self.looks.clone(), outcome })
    }

    /// Improves `best`, and counts the games of the finished trials in `part`.
    fn search(
        &self,
        job: &Job,
        best: &mut Point,
        trial_log: &mut TrialLog,
        part: &mut Part<'_>,
    ) -> Result<(), Error> {
        self.walk(job, best, |number, trial, points, games| {
            let sums = match trial_log.finished(number, points.len())? {
                Some(sums) => sums,
                None => {
                    let plan = self.seat(job, &trial, points, games)?;
                    trial_log.play(&trial, &plan, job.execution().threads(), part)?
                }
            };
            part.before += games * points.len() as u64;
            Ok(sums)
        })
    }

    /// Improves `best`. `sums` gets each trial with its number, its candidates and the games of each.
    fn walk(
        &self,
        job: &Job,
        best: &mut Point,
        mut sums: impl FnMut(usize, Trial, &[Point], u64) -> Result<Vec<i128>, Error>,
    ) -> Result<(), Error> {
        let mut trial =
            Trial { first_block: 0, on: self.looks.on, playouts: None, so_far: Outcome::default() };
        let mut number = 0;
        let mut objective = |best: &Point, points: &[Point], blocks: u64| {
            let pairs = self.looks.pairs();
            trial.playouts = (pairs > 0).then(|| Reference { pairs, bot: self.bot_at(best).value });
            let sums = sums(number, trial.clone(), points, blocks * self.players())?;
            number += 1;
            trial.first_block += blocks;
            Ok(sums)
        };
        let mut rng = Purpose::Tune.training(job.manifest().tables[0].seed).rng();
        Space::new(&self.axes).search(best, self.budget / self.players(), &mut rng, &mut objective)
    }

    /// The tables of one trial: one for each candidate, and then that of any reference.
    fn seat(&self, job: &Job, trial: &Trial, points: &[Point], games: u64) -> Result<Plan, Error> {
        let mut plan = job.plan.sibling();
        plan.purpose = Purpose::Tune;
        let reference = trial.playouts.iter().map(|reference| Written::new(reference.bot.clone()));
        for bot in points.iter().map(|point| self.bot_at(point)).chain(reference) {
            self.field.seat(&mut plan, &bot, games).map_err(refused)?;
        }
        Ok(plan)
    }

    /// The plan and the design of the comparison of `best`, which a search of so many `games` found.
    fn closing(&self, job: &Job, best: &Point, games: u64) -> Result<(Plan, Confirmation), Error> {
        let mut plan = job.plan.sibling();
        plan.manifest.title.clone_from(&job.plan.manifest.title);
        let confirmation = self.confirmation(&mut plan, best, games).map_err(refused)?;
        plan.notes.clear();
        plan.is_announced = true;
        Ok((plan, confirmation))
    }

    /// The job that follows the trials that had these `sums`: another trial, or the comparison.
    fn next_stage(&self, job: &Job, sums: &[Vec<i128>]) -> Result<Job, Error> {
        let mut best = self.first_point();
        let mut played = 0;
        let mut next = None;
        let walked = self.walk(job, &mut best, |number, trial, points, games| {
            let Some(sums) = sums.get(number).filter(|sums| sums.len() == points.len()) else {
                next = Some((self.seat(job, &trial, points, games)?, trial));
                return Err(Error::Interrupted);
            };
            played += games * points.len() as u64;
            Ok(sums.clone())
        });
        let (plan, confirmation) = self.closing(job, &best, played)?;
        let execution = job.execution().clone();
        match next {
            Some((plan, trial)) => {
                Ok(Job::new(plan, Trial { so_far: confirmation.outcome, ..trial }, execution))
            }
            None => walked.map(|()| Job::new(plan, confirmation, execution)),
        }
    }
}

impl Procedure for Search {
    fn run(&self, job: &Job, monitor: &mut dyn Monitor) -> Completion {
        let execution = job.execution();
        let checkpoint = claim_files(job)?;
        // A pipe is opened only once, by the comparison.
        let file = execution.out.as_deref().filter(|_| checkpoint.is_some());
        let lock = file.map(Output::claim).transpose()?;
        let settings = json!({ "tune": job.work.stored() });
        let fingerprint = Fingerprint::new(&job.plan, Some(settings), job.signatures.clone())?;
        let mut trial_log = TrialLog::open(fingerprint, checkpoint, execution.start, monitor)?;
        if !trial_log.is_resumed {
            // It would be of another search.
            checkpoint_path(execution, CONFIRMATION)?.map(std::fs::remove_file);
        }
        job.open_log(&[])?;
        job.notes().iter().for_each(|note| monitor.note(note));

        let weight = self.looks.tables_a_unit();
        let confirming = weight * job.manifest().tables[0].games();
        let mut part = Part { monitor, before: 0, total: self.budget + confirming, weight: 1 };
        let mut best = self.first_point();
        let searched = self.search(job, &mut best, &mut trial_log, &mut part);
        trial_log.save().unwrap_or_else(|error| part.note(&error.to_string()));
        let closing = self.closing(job, &best, part.before);
        if let Err(error) = searched {
            let so_far = closing.ok().filter(|_| part.before > 0);
            let partial = so_far.map(|(_, so_far)| so_far.outcome.unconfirmed());
            return Err(Unfinished::new(error, partial, trial_log.checkpoint()));
        }

        let (plan, confirmation) = closing?;
        let unconfirmed = confirmation.outcome.unconfirmed();
        let mut comparison = Job::new(plan, confirmation, confirming_execution(execution));
        comparison.signatures.clone_from(&job.signatures);
        drop(lock);
        let total = part.before + confirming;
        match comparison.run(&mut Part { total, weight, ..part }) {
            Ok(findings) => {
                trial_log.checkpoint().map(std::fs::remove_file);
                Ok(findings)
            }
            Err(Unfinished { error, partial, .. }) => {
                let partial = partial.map_or(unconfirmed, |partial| *partial);
                Err(Unfinished::new(error, Some(partial), trial_log.checkpoint()))
            }
        }
    }

    fn stage(&self, job: &Job, sums: &[Vec<i128>]) -> Option<Result<Job, Error>> {
        Some(self.next_stage(job, sums))
    }
}

/// Makes sure that the files of a tuning are apart, and returns where its checkpoint is kept.
fn claim_files(job: &Job) -> Result<Option<PathBuf>, Error> {
    let execution = job.execution();
    if execution.out.is_none() && execution.start.is_some() {
        return Err(refusal("--resume and --restart need --out"));
    }
    execution.refuse_foreign_files()?;
    let search = checkpoint_path(execution, CHECKPOINT)?;
    let comparison = checkpoint_path(execution, CONFIRMATION)?;
    let files = [&execution.out, &search, &comparison, &execution.exec_log];
    let files: Vec<&Path> = files.into_iter().filter_map(Option::as_deref).collect();
    keep_apart(&files, &job.inputs())?;
    Ok(search)
}

fn confirming_execution(whole: &Execution) -> Execution {
    let mut execution = whole.clone();
    execution.checkpoint_ending = Some(CONFIRMATION);
    execution.start = execution.out.as_ref().map(|_| Start::Resume);
    execution
}

/// Each value was checked alone, but a bot may refuse some together.
fn refused(error: InputError) -> Error {
    Error::Failed(format!("the bot refuses values within the ranges of --vary: {error}"))
}

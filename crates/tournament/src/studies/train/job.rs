//! A training that is checked, and the files that it writes.

use std::path::{Path, PathBuf};

use super::{Coach, Term, Training};
use crate::error::Error;
use crate::execute::{CHECKPOINT, Signatures, checkpoint_path, open_log};
use crate::monitor::Monitor;
use crate::settings::Execution;
use crate::storage::{Output, keep_apart};
use crate::studies::{Unfinished, probe};

/// A training that is ready to start.
pub struct TrainingJob {
    pub(super) coach: Coach,
    pub(super) execution: Execution,
    pub(super) log: Option<PathBuf>,
    /// The file of weights that it starts from.
    pub(super) input: Option<PathBuf>,
    /// The flags that decide it.
    pub(super) recipe: String,
    pub(super) signatures: Option<Signatures>,
}

impl TrainingJob {
    /// Where the weights and the curve go.
    pub fn outputs(&self) -> Vec<&Path> {
        self.execution.out.iter().chain(&self.log).map(AsRef::as_ref).collect()
    }

    /// The threads that it may use.
    pub fn threads(&self) -> usize {
        self.execution.threads()
    }

    /// Notes how its bots of the host language play, if a checkpoint will be stored.
    pub fn identify_bots(&mut self, monitor: &mut dyn Monitor) -> Result<(), Error> {
        if self.execution.out.is_some() {
            self.signatures = probe::signatures(&self.coach.plan, monitor)?;
        }
        Ok(())
    }

    /// Trains, with its outputs and checkpoints.
    pub fn run(&self, monitor: &mut dyn Monitor) -> Result<Training, Unfinished<Training>> {
        let out = self.execution.out.as_deref();
        let checkpoint = checkpoint_path(&self.execution, CHECKPOINT)?;
        let inputs = self.coach.plan.inputs(self.input.as_deref());
        let mut files = self.outputs();
        files.extend(checkpoint.as_deref());
        keep_apart(&files, &inputs)?;
        open_log(&self.execution, &files, &inputs)?;
        let out = out.map(Output::open).transpose()?;
        let log = self.log.as_deref().map(Output::open).transpose()?;
        self.coach.plan.announcements().for_each(|note| monitor.note(&note));

        let mut term =
            self.coach.begin(&self.execution, checkpoint, self.signatures.clone(), monitor)?;
        let trained = term.train(monitor);
        let training = self.training(&term);
        let write = |output: Option<Output>, bytes: &[u8]| {
            output.map_or(Ok(()), |mut output| output.write(bytes).and_then(|()| output.finish()))
        };
        let written = trained.and_then(|()| write(out, training.weights()));
        if let Err(error) = written.and_then(|()| write(log, training.to_csv().as_bytes())) {
            let partial = (term.steps() > 0).then(|| Box::new(training));
            return Err(Unfinished { error, partial, checkpoint: term.checkpoint() });
        }
        term.checkpoint().map(std::fs::remove_file);
        Ok(training)
    }

    fn training(&self, term: &Term<'_>) -> Training {
        Training {
            weights: term.file(&self.recipe),
            curve: term.curve().to_vec(),
            table: self.coach.exam.as_ref().expect("a training has a curve").table().clone(),
            recipe: self.recipe.clone(),
        }
    }
}

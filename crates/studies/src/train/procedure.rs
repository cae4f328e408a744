//! A training from start to finish, with the files that it writes.

use std::path::{Path, PathBuf};

use cardlab_tournament::execute::{CHECKPOINT, Summary, checkpoint_path};
use cardlab_tournament::monitor::Monitor;
use cardlab_tournament::storage::{Output, keep_apart};
use cardlab_tournament::study::{Completion, Job, Procedure, Unfinished};

use super::trainer::Trainer;
use super::training::Training;

/// Training cannot be split into independent units, since each batch needs the one before.
pub(super) struct TrainingProcedure {
    pub trainer: Trainer,
    pub log: Option<PathBuf>,
    /// The flags that decide the weights.
    pub recipe: String,
}

impl Procedure for TrainingProcedure {
    fn run(&self, job: &Job, monitor: &mut dyn Monitor) -> Completion {
        let execution = job.execution();
        let checkpoint = checkpoint_path(execution, CHECKPOINT)?;
        let mut files = job.outputs();
        files.extend(checkpoint.as_deref());
        keep_apart(&files, &job.inputs())?;
        job.open_log(&files)?;
        let out = execution.out.as_deref().map(Output::open).transpose()?;
        let log = self.log.as_deref().map(Output::open).transpose()?;
        job.announcements().iter().for_each(|note| monitor.note(note));

        let mut training_run =
            self.trainer.begin(execution, checkpoint, job.signatures.clone(), monitor)?;
        let trained = training_run.train(monitor);
        let training = Training {
            weights: training_run.file(&self.recipe),
            curve: training_run.curve().to_vec(),
            table: self
                .trainer
                .evaluation
                .as_ref()
                .expect("a training has a curve")
                .table()
                .clone(),
            recipe: self.recipe.clone(),
        };
        let write = |output: Option<Output>, bytes: &[u8]| {
            output.map_or(Ok(()), |mut output| output.write(bytes).and_then(|()| output.finish()))
        };
        let written = trained.and_then(|()| write(out, training.weights()));
        let written = written.and_then(|()| write(log, training.to_csv().as_bytes()));
        let training: Box<dyn Summary> = Box::new(training);
        if let Err(error) = written {
            return Err(Unfinished::new(
                error,
                (training_run.steps() > 0).then_some(training),
                training_run.checkpoint(),
            ));
        }
        training_run.checkpoint().map(std::fs::remove_file);
        Ok(training)
    }

    fn noun(&self) -> Option<&'static str> {
        Some("steps")
    }

    fn output(&self) -> Option<(&'static str, &Path)> {
        Some(("log", self.log.as_deref()?))
    }
}

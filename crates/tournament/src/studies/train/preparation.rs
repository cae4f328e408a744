//! A training inside another study.

use std::path::{Path, PathBuf};

use super::coach::Coach;
use crate::error::Error;
use crate::execute::{Signatures, TrainedNetwork, checkpoint_path};
use crate::monitor::Monitor;
use crate::settings::Execution;
use crate::storage::Output;

/// The training that comes before a study's games.
pub(in crate::studies) struct Preparation {
    pub coach: Coach,
    /// Where the weights go.
    pub save: Option<PathBuf>,
}

impl Preparation {
    /// The training's checkpoint. It stays until the study ends, so that a resume need not train again.
    pub fn checkpoint(execution: &Execution) -> Result<Option<PathBuf>, Error> {
        checkpoint_path(execution, ".training")
    }

    pub fn output(&self) -> Option<&Path> {
        self.save.as_deref()
    }

    /// Trains, or goes on from the checkpoint.
    pub fn run(
        &self,
        execution: &Execution,
        signatures: Option<Signatures>,
        monitor: &mut dyn Monitor,
    ) -> Result<TrainedNetwork, Error> {
        let save = self.output().map(Output::open).transpose()?;
        let mut term =
            self.coach.begin(execution, Self::checkpoint(execution)?, signatures, monitor)?;
        monitor.stage("steps");
        term.train(monitor)?;
        let bot = &self.coach.plan.manifest.tables[0].bot(1).spec;
        let weights = term.file(&format!("a reply to {bot}"));
        if let Some(mut output) = save {
            output.write(&weights)?;
            output.finish()?;
        }
        monitor.stage("games");
        Ok(TrainedNetwork { checksum: crc32fast::hash(&weights), steps: term.steps() })
    }
}

//! A study from start to finish: its checkpoints, and going on after a stop.

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::checkpoint::{CHECKPOINT_EVERY, Checkpoint};
use super::outputs::Outputs;
use super::shard::ShardFile;
use super::work::Runner;
use super::{Fingerprint, Tallies, TrainedNetwork};
use crate::error::{Error, refusal, writing};
use crate::formats::{Lines, Streams};
use crate::monitor::Monitor;
use crate::settings::count::grouped;
use crate::settings::{Execution, Shard, Start};
use crate::storage::beside;

/// Gets the records of the games as they are played, in whole lines.
pub type Listener<'a> = &'a mut dyn FnMut(&[u8]) -> Result<(), Error>;

/// The files that a whole study ends with.
pub struct Conclusion {
    pub out: String,
    pub metrics: String,
}

/// A study whose outputs are claimed.
pub struct Session<'a> {
    runner: Runner<'a>,
    outputs: Outputs,
    has_record: bool,
    progress: Checkpoint,
    /// Whether an earlier run has written this very shard.
    is_finished: bool,
    /// What the user should know of the earlier games.
    notes: Vec<String>,
}

impl<'a> Session<'a> {
    /// Claims the outputs and reads any checkpoint. If it fails, no file has changed.
    pub fn open(
        runner: Runner<'a>,
        fingerprint: Fingerprint,
        execution: &Execution,
        inputs: &[&Path],
    ) -> Result<Self, Error> {
        let Execution { shard, start, per, .. } = *execution;
        if shard.is_some() && runner.work.is_open_ended() {
            return Err(refusal("--shard needs a study of a fixed size: add --games"));
        }
        let first = shard.unwrap_or(Shard::WHOLE).range(runner.layout.units()).start;
        let progress = Checkpoint {
            fingerprint,
            shard,
            per: execution.rows.as_ref().map(|_| per.unwrap_or_default()),
            tallies: Tallies::new(runner.layout, first),
            record: None,
            rows: None,
        };
        let mut session = Self {
            runner,
            outputs: Outputs::claim(execution, inputs)?,
            has_record: execution.record.is_some(),
            progress,
            is_finished: false,
            notes: Vec::new(),
        };
        match (session.checkpoint(), start) {
            (Some(path), None) => return Err(Start::undecided(&path)),
            (Some(path), Some(Start::Resume)) => session.resume(&path).map_err(Start::unusable)?,
            (None, Some(Start::Resume)) if session.adopt_finished_shard() => {}
            (stale, _) => {
                if let Some(path) = stale {
                    std::fs::remove_file(&path).map_err(|error| writing(&path, &error))?;
                }
                session.outputs.begin(per.unwrap_or_default())?;
            }
        }
        Ok(session)
    }

    fn resume(&mut self, path: &Path) -> Result<(), Error> {
        let found = self.progress.load_same(path, self.runner.layout, self.has_record)?;
        self.outputs.rewind(&found, path)?;
        let all = self.runner.layout.weight(self.range());
        let done = self.runner.layout.weight(found.tallies.range());
        let noun = self.runner.work.noun();
        self.notes = self.progress.fingerprint.doubts(&found.fingerprint);
        self.notes.push(format!("going on after {} of {} {noun}", grouped(done), grouped(all)));
        self.progress.tallies = found.tallies;
        Ok(())
    }

    /// Takes the tallies of this shard from its file, if an earlier run has finished it.
    fn adopt_finished_shard(&mut self) -> bool {
        let Checkpoint { fingerprint, shard, tallies, .. } = &mut self.progress;
        let path = self.outputs.finished().filter(|_| shard.is_some());
        let Some(found) = path.and_then(|path| ShardFile::read(path).ok()) else { return false };
        self.is_finished = Some(found.shard) == *shard
            && fingerprint.difference(&found.fingerprint).is_none()
            && found.is_whole(self.runner.layout);
        if self.is_finished {
            self.notes = fingerprint.doubts(&found.fingerprint);
            self.notes.push(format!("shard {} is already finished", found.shard));
            *tallies = found.tallies;
        }
        self.is_finished
    }

    fn range(&self) -> std::ops::Range<u64> {
        self.progress.shard.unwrap_or(Shard::WHOLE).range(self.runner.layout.units())
    }

    /// The checkpoint from which the study can go on, if there is one.
    pub fn checkpoint(&self) -> Option<PathBuf> {
        self.outputs.checkpoint.clone().filter(|path| path.exists())
    }

    /// Whether nothing is left to play or to write.
    pub fn is_finished(&self) -> bool {
        self.is_finished
    }

    /// Notes that `network` plays the rest of the games.
    pub fn go_on_with(&mut self, network: Option<TrainedNetwork>) -> Result<(), Error> {
        self.progress.tallies.go_on_with(network).map_err(|error| Start::unusable(error.into()))
    }

    /// What has been played.
    pub fn tallies(&self) -> &Tallies {
        &self.progress.tallies
    }

    /// Plays what is left, and writes the outputs. `files` makes those of a whole study.
    pub fn play(
        &mut self,
        monitor: &mut dyn Monitor,
        mut listener: Option<Listener<'_>>,
        files: &dyn Fn(&Tallies) -> Conclusion,
    ) -> Result<(), Error> {
        self.notes.iter().for_each(|note| monitor.note(note));
        if self.is_finished {
            return Ok(());
        }
        let streams =
            Streams { records: self.has_record || listener.is_some(), rows: self.progress.per };
        let end = self.range().end;
        let mut tallies = self.progress.tallies.clone();
        let mut saved = Instant::now();
        // After a failed write the streams are out of step with the tallies.
        let mut is_in_step = true;
        let Self { runner, outputs, progress, .. } = self;
        let mut sink = |tallies: &Tallies, lines: &Lines| {
            outputs.write(lines).inspect_err(|_| is_in_step = false)?;
            listener.iter_mut().try_for_each(|listener| listener(&lines.records))?;
            if saved.elapsed() >= CHECKPOINT_EVERY {
                progress.tallies.clone_from(tallies);
                save(progress, outputs)?;
                saved = Instant::now();
            }
            Ok(())
        };
        let played = runner.advance(&mut tallies, end, streams, monitor, &mut sink);
        progress.tallies = tallies;
        let written = played.and_then(|()| conclude(progress, outputs, files));
        if written.is_err() && is_in_step && !progress.tallies.range().is_empty() {
            save(progress, outputs).unwrap_or_else(|error| monitor.note(&error.to_string()));
        }
        written.and_then(|()| outputs.finish())?;
        // The checkpoint goes last, so that a kill at any point here can still be resumed.
        if let Some(path) = &outputs.checkpoint {
            std::fs::remove_file(beside(path, ".part")).ok();
            std::fs::remove_file(path).ok();
        }
        Ok(())
    }
}

fn save(progress: &mut Checkpoint, outputs: &mut Outputs) -> Result<(), Error> {
    let Some(path) = outputs.checkpoint.clone().filter(|_| outputs.can_rewind) else {
        return Ok(());
    };
    outputs.mark(progress)?;
    progress.fingerprint.forget_written_files();
    progress.save(&path)
}

fn conclude(
    progress: &Checkpoint,
    outputs: &mut Outputs,
    files: &dyn Fn(&Tallies) -> Conclusion,
) -> Result<(), Error> {
    let Checkpoint { mut fingerprint, shard, tallies, .. } = progress.clone();
    fingerprint.forget_written_files();
    if let Some(shard) = shard {
        return outputs.conclude(&ShardFile { fingerprint, shard, tallies }.bytes(), &[]);
    }
    let Conclusion { out, metrics } = files(&tallies);
    outputs.conclude(out.as_bytes(), metrics.as_bytes())
}

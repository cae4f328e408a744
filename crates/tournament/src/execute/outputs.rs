//! The files that one study writes.

use std::fs;
use std::path::{Path, PathBuf};

use super::checkpoint::{CHECKPOINT, Checkpoint, checkpoint_path};
use crate::error::{Error, refusal};
use crate::formats::{Lines, rows_header};
use crate::settings::{Execution, Per};
use crate::storage::{Output, destination, is_standard_output, keep_apart};

/// An output is `None` if it was not asked for, or if its reader has gone.
pub(super) struct Outputs {
    out: Option<Output>,
    record: Option<Output>,
    rows: Option<Output>,
    metrics: Option<Output>,
    /// Where a checkpoint is, or would be.
    pub checkpoint: Option<PathBuf>,
    /// A stream that cannot be rewound rules new checkpoints out.
    pub can_rewind: bool,
}

impl Outputs {
    /// Checks and locks them all, and changes none.
    pub fn claim(execution: &Execution, inputs: &[&Path]) -> Result<Self, Error> {
        let Execution { out, record, rows, per, start, shard, exec_log, .. } = execution;
        execution.refuse_foreign_files()?;
        let mut paths = execution.outputs();
        if paths.iter().filter(|path| is_standard_output(path)).count() > 1 {
            return Err(refusal(
                "only one of --out, --record, --rows and --metrics can go to standard output",
            ));
        } else if out.is_none() && (shard.is_some() || start.is_some()) {
            return Err(refusal("--shard, --resume and --restart need --out"));
        } else if rows.is_none() && per.is_some() {
            return Err(refusal("--per needs --rows"));
        }
        let checkpoint =
            checkpoint_path(execution, execution.checkpoint_ending.unwrap_or(CHECKPOINT))?;
        paths.extend(checkpoint.as_deref());
        paths.extend(exec_log.as_deref());
        keep_apart(&paths, inputs)?;

        let claim = |path: &Option<PathBuf>| path.as_deref().map(Output::claim).transpose();
        let out = claim(out)?;
        let record = claim(record)?;
        let rows = claim(rows)?;
        let metrics = execution.metrics_file().map(Output::claim).transpose()?;
        let can_rewind = record.iter().chain(&rows).all(|stream| stream.destination().is_some());
        Ok(Self { out, record, rows, metrics, checkpoint, can_rewind })
    }

    fn streams(&self) -> impl Iterator<Item = &Output> {
        self.record.iter().chain(&self.rows)
    }

    /// The file of `--out`, if every output is a file that an earlier run has finished.
    pub fn finished(&self) -> Option<&Path> {
        let is_finished = |output: &Output| output.destination().is_some_and(Path::exists);
        let out = self.out.as_ref().filter(|out| is_finished(out));
        out.filter(|_| self.streams().all(is_finished))?.destination()
    }

    /// Drops whatever an earlier run left unfinished.
    pub fn begin(&mut self, per: Per) -> Result<(), Error> {
        let all = [&mut self.out, &mut self.record, &mut self.rows, &mut self.metrics];
        all.into_iter().flatten().try_for_each(Output::restart)?;
        // Shards' rows each have the header, so that each is a whole CSV.
        self.write(&Lines { records: Vec::new(), rows: rows_header(per).into() })
    }

    /// Cuts the streams back to where `checkpoint`, which is at `path`, left them.
    pub fn rewind(&mut self, checkpoint: &Checkpoint, path: &Path) -> Result<(), Error> {
        let record = self.record.as_mut().zip(checkpoint.record.as_ref());
        let rows = self.rows.as_mut().zip(checkpoint.rows.as_ref());
        let mut streams = [("--record", record), ("--rows", rows)];
        for (flag, stream) in &mut streams {
            if stream.as_mut().is_some_and(|(output, mark)| !output.holds(mark)) {
                let path = path.display();
                return Err(refusal(format!(
                    "the .part file of {flag} is missing, or not as {path} left it"
                )));
            }
        }
        let mut streams = streams.into_iter().filter_map(|(_, stream)| stream);
        streams.try_for_each(|(output, mark)| output.rewind(mark))?;
        self.out.iter_mut().chain(&mut self.metrics).try_for_each(Output::restart)
    }

    /// A reader that has gone ends the study only if nothing else is written.
    pub fn write(&mut self, lines: &Lines) -> Result<(), Error> {
        let had_streams = self.streams().next().is_some();
        offer(&mut self.record, &lines.records)?;
        offer(&mut self.rows, &lines.rows)?;
        let has_files = self.out.is_some() || self.metrics.is_some();
        let is_unwanted = had_streams && !has_files && self.streams().next().is_none();
        if is_unwanted { Err(Error::ClosedPipe) } else { Ok(()) }
    }

    /// Makes the streams last, and notes their lengths in `checkpoint`.
    pub fn mark(&mut self, checkpoint: &mut Checkpoint) -> Result<(), Error> {
        checkpoint.record = self.record.as_mut().map(Output::mark).transpose()?;
        checkpoint.rows = self.rows.as_mut().map(Output::mark).transpose()?;
        Ok(())
    }

    /// Writes `--out` and `--metrics`.
    pub fn conclude(&mut self, out: &[u8], metrics: &[u8]) -> Result<(), Error> {
        offer(&mut self.metrics, metrics)?;
        offer(&mut self.out, out)
    }

    /// Puts each file in place.
    pub fn finish(&mut self) -> Result<(), Error> {
        let all = [self.record.take(), self.rows.take(), self.metrics.take(), self.out.take()];
        all.into_iter().flatten().try_for_each(Output::finish)
    }
}

/// Writes to `output`, and drops it if its reader has gone.
fn offer(output: &mut Option<Output>, bytes: &[u8]) -> Result<(), Error> {
    match output.as_mut().map_or(Ok(()), |output| output.write(bytes)) {
        Err(Error::ClosedPipe) => *output = None,
        written => written?,
    }
    Ok(())
}

/// Makes sure that the programs' log, if there is one, can be written and is none of the other files.
pub fn open_log(execution: &Execution, outputs: &[&Path], inputs: &[&Path]) -> Result<(), Error> {
    let Some(log) = execution.exec_log.as_deref() else { return Ok(()) };
    execution.refuse_foreign_files()?;
    keep_apart(&[outputs, &[log]].concat(), inputs)?;
    let fault = |cause: String| refusal(format!("cannot write {}: {cause}", log.display()));
    let Some(file) = destination(log)? else {
        let is_device = log.exists();
        return if is_device { Ok(()) } else { Err(fault("name a file, or /dev/stderr".into())) };
    };
    let folder = file.parent().map_or(Ok(()), fs::create_dir_all);
    let opened = folder.and_then(|()| fs::File::options().append(true).create(true).open(&file));
    opened.map(drop).map_err(|error| fault(error.to_string()))
}

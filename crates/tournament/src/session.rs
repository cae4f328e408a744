//! A run from start to finish: its outputs, its checkpoints, and going on after a stop.

use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::runner::{self, Monitor};
use crate::storage::Checkpoint;
use crate::streams::Streams;
use crate::worker::{Harvest, RunJob};
use crate::{Error, Output, Per, Plan, Results, RunOptions, Tallies, grouped};

const CHECKPOINT_EVERY: Duration = Duration::from_secs(2);

/// What to do with a checkpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// Go on from it.
    Resume,
    /// Drop it.
    Restart,
}

/// How a session ended.
pub struct Finish {
    /// The results of the blocks that were played.
    pub results: Results,
    /// Why those are not all of them.
    pub error: Option<Error>,
    /// The checkpoint from which the run can go on.
    pub checkpoint: Option<PathBuf>,
}

/// A run whose outputs are claimed.
pub struct Session<'a> {
    plan: &'a Plan,
    options: &'a RunOptions,
    out: Option<Output>,
    record: Option<Output>,
    rows: Option<Output>,
    progress: Checkpoint,
    /// Where the checkpoint goes. A stream that cannot be rewound rules one out.
    checkpoint: Option<PathBuf>,
}

impl<'a> Session<'a> {
    /// Claims the outputs and reads any checkpoint. If it fails, no file has changed.
    pub fn open(
        plan: &'a Plan,
        options: &'a RunOptions,
        input: Option<&Path>,
    ) -> Result<Self, Error> {
        let paths = [&options.out, &options.record, &options.rows];
        if paths.iter().filter(|path| path.as_deref() == Some(Path::new("-"))).count() > 1 {
            return Err(Error::input(
                "only one of --out, --record and --rows can go to standard output",
            ));
        } else if options.out.is_none() && (options.shard.is_some() || options.start.is_some()) {
            return Err(Error::input("--shard, --resume and --restart need --out"));
        } else if options.rows.is_none() && options.per.is_some() {
            return Err(Error::input("--per needs --rows"));
        }
        let claim = |path: &Option<PathBuf>| {
            let output = path.as_deref().map(Output::claim).transpose()?;
            output.iter().zip(input).try_for_each(|(output, input)| output.spare(input))?;
            Ok::<_, Error>(output)
        };
        let (out, record, rows) = (claim(paths[0])?, claim(paths[1])?, claim(paths[2])?);
        let progress = Checkpoint::new(plan, options.shard, options.streams().rows)?;
        let checkpoint = out.as_ref().and_then(Output::destination).map(Checkpoint::path);
        let mut session = Self { plan, options, out, record, rows, progress, checkpoint };

        match (session.checkpoint.clone().filter(|path| path.exists()), options.start) {
            (Some(path), None) => {
                let path = path.display();
                return Err(Error::input(format!(
                    "an unfinished run left {path}: add --resume to go on, or --restart to drop it"
                )));
            }
            (Some(path), Some(Start::Resume)) => {
                session.resume(&path).map_err(|error| match error {
                    Error::Input(cause) => {
                        Error::input(format!("{cause}. It is left in place; --restart drops it"))
                    }
                    error => error,
                })?
            }
            (stale, _) => session.begin(stale)?,
        }
        session.out.iter_mut().try_for_each(Output::restart)?;
        if [&session.record, &session.rows]
            .into_iter()
            .flatten()
            .any(|stream| stream.destination().is_none())
        {
            session.checkpoint = None;
        }
        Ok(session)
    }

    fn begin(&mut self, stale: Option<PathBuf>) -> Result<(), Error> {
        if let Some(path) = stale {
            std::fs::remove_file(&path).map_err(|error| Error::writing(&path, &error))?;
        }
        self.record.iter_mut().chain(&mut self.rows).try_for_each(Output::restart)?;
        // Shards' rows each have the header, so that each is a whole CSV.
        self.rows.as_mut().map_or(Ok(()), |rows| {
            rows.write(self.options.per.unwrap_or_default().header().as_bytes())
        })
    }

    fn resume(&mut self, path: &Path) -> Result<(), Error> {
        self.progress = self.progress.load_same(path, self.record.is_some())?;
        let record = self
            .record
            .as_mut()
            .zip(self.progress.record.as_ref())
            .map(|stream| ("--record", stream));
        let rows =
            self.rows.as_mut().zip(self.progress.rows.as_ref()).map(|stream| ("--rows", stream));
        let mut streams: Vec<_> = record.into_iter().chain(rows).collect();
        for (flag, (output, mark)) in &mut streams {
            if !output.holds(mark) {
                return Err(Error::input(format!(
                    "the .part file of {flag} is missing, or not as {} left it",
                    path.display()
                )));
            }
        }
        streams.into_iter().try_for_each(|(_, (output, mark))| output.rewind(mark))
    }

    /// Plays what is left, and writes the outputs.
    pub fn play(mut self, monitor: &mut dyn Monitor) -> Finish {
        let mut error = self.play_blocks(monitor).err();
        let results = self.progress.tallies.results(&self.plan.manifest);
        let checkpoint = self.checkpoint.clone();
        if error.is_none() {
            error = self.finish(&results).err();
        }
        Finish { results, error, checkpoint: checkpoint.filter(|path| path.exists()) }
    }

    fn play_blocks(&mut self, monitor: &mut dyn Monitor) -> Result<(), Error> {
        let (plan, options, manifest) = (self.plan, self.options, &self.plan.manifest);
        let all = options.shard.unwrap_or_default().blocks(manifest);
        let (mut done, total) = (
            manifest.games_in(self.progress.tallies.blocks.clone()),
            manifest.games_in(all.clone()),
        );
        if done > 0 {
            monitor.note(&format!("going on after {} of {} games", grouped(done), grouped(total)));
        }
        monitor.progress(done, total);
        let (mut saved, mut is_in_step) = (Instant::now(), true);
        let left = self.progress.tallies.blocks.end..all.end;
        let played = plan.stream(
            left,
            options.streams(),
            options.threads(),
            monitor,
            |table, harvest, monitor| {
                is_in_step = false;
                self.record.iter_mut().try_for_each(|record| record.write(&harvest.records))?;
                self.rows.iter_mut().try_for_each(|rows| rows.write(&harvest.rows))?;
                self.progress.tallies.add(table, &harvest.tally);
                is_in_step = true;
                done += harvest.tally.blocks * manifest.tables[table].block_size();
                monitor.progress(done, total);
                if saved.elapsed() >= CHECKPOINT_EVERY {
                    self.save()?;
                    saved = Instant::now();
                }
                Ok(())
            },
        );
        // After a failed write the streams are ahead of the tallies, and the last checkpoint stands.
        if played.is_err() && is_in_step && done > 0 {
            self.save().unwrap_or_else(|error| monitor.note(&error.to_string()));
        }
        played
    }

    fn save(&mut self) -> Result<(), Error> {
        let Some(path) = &self.checkpoint else { return Ok(()) };
        self.progress.record = self.record.as_mut().map(Output::mark).transpose()?;
        self.progress.rows = self.rows.as_mut().map(Output::mark).transpose()?;
        self.progress.save(path)
    }

    /// The checkpoint goes last, so that a kill at any point here can still be resumed.
    fn finish(mut self, results: &Results) -> Result<(), Error> {
        let bytes = match self.options.shard {
            Some(_) => self.progress.clone().into_shard().bytes(),
            None => results.to_csv().into_bytes(),
        };
        self.out.iter_mut().try_for_each(|out| out.write(&bytes))?;
        [self.record, self.rows, self.out].into_iter().flatten().try_for_each(Output::finish)?;
        if let Some(path) = self.checkpoint {
            std::fs::remove_file(crate::storage::beside(&path, ".part")).ok();
            std::fs::remove_file(path).ok();
        }
        Ok(())
    }
}

impl Plan {
    fn stream(
        &self,
        blocks: Range<u64>,
        streams: Streams,
        threads: usize,
        monitor: &mut dyn Monitor,
        mut sink: impl FnMut(usize, Harvest, &mut dyn Monitor) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let job = RunJob { plan: self, streams };
        runner::run(
            &job,
            self.manifest.split(blocks),
            (threads, &self.stop),
            monitor,
            |(table, _), harvest, monitor| sink(table, harvest, monitor).map(ControlFlow::Continue),
        )
    }

    /// Plays a range of all tables' blocks, and writes nothing.
    pub fn play(
        &self,
        blocks: Range<u64>,
        threads: usize,
        monitor: &mut dyn Monitor,
    ) -> Result<Tallies, Error> {
        let mut tallies = Tallies::new(&self.manifest, blocks.start);
        let (mut done, total) = (0, self.manifest.games_in(blocks.clone()));
        monitor.progress(done, total);
        self.stream(blocks, Streams::default(), threads, monitor, |table, harvest, monitor| {
            tallies.add(table, &harvest.tally);
            done += harvest.tally.blocks * self.manifest.tables[table].block_size();
            monitor.progress(done, total);
            Ok(())
        })?;
        Ok(tallies)
    }

    /// The CSV of `--rows` for a range of all tables' blocks.
    pub fn rows(
        &self,
        blocks: Range<u64>,
        per: Per,
        threads: usize,
        monitor: &mut dyn Monitor,
    ) -> Result<Vec<u8>, Error> {
        let mut csv = per.header().as_bytes().to_vec();
        self.stream(
            blocks,
            Streams { records: false, rows: Some(per) },
            threads,
            monitor,
            |_, harvest, _| {
                csv.extend_from_slice(&harvest.rows);
                Ok(())
            },
        )?;
        Ok(csv)
    }
}

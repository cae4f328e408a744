//! A search's games. Each trial seats some candidates in turn, on the same fresh deals.

use std::path::PathBuf;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use crate::error::{Error, refusal, writing};
use crate::execute::{
    CHECKPOINT_EVERY, CHECKPOINT_KIND, Charter, Harvest, Layout, Piece, Segment, Study, Tallies,
    Tally, Work,
};
use crate::formats::{Manifest, Streams};
use crate::monitor::Monitor;
use crate::settings::{Measure, Start};
use crate::storage::{sealed, write_whole};
use crate::studies::field::showings;
use crate::tables::{Plan, Workers};

/// A unit is a block, and a segment is a candidate's table. In place of a score, its cell has the lead.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(in crate::studies) struct Trial {
    pub first_block: u64,
    pub on: Measure,
}

impl Trial {
    /// Each candidate's sum of the measure that is sought.
    pub fn sums(&self, tallies: &Tallies) -> Vec<i128> {
        let sum = |tally: &Tally| match self.on {
            Measure::Wins => tally.cells[0].wins.sum(),
            Measure::Lead => tally.cells[0].score.sum(),
        };
        tallies.segments.iter().map(sum).collect()
    }
}

impl Study for Trial {
    fn segments(&self, manifest: &Manifest) -> Vec<Segment> {
        let tables = manifest.tables.iter();
        tables
            .map(|table| Segment { units: table.blocks, weight: table.block_size(), cells: 1 })
            .collect()
    }

    fn play(
        &self,
        plan: &Plan,
        workers: &mut Workers,
        piece: &Piece,
        _: Streams,
    ) -> Result<Harvest, Error> {
        let blocks = self.first_block + piece.units.start..self.first_block + piece.units.end;
        let mut tally = Tally::new(1);
        for showing in showings(workers.only(plan, piece.segment), plan, blocks, &mut tally)? {
            tally.units += 1;
            tally.cells[0].wins.add(showing.wins, 0);
            tally.cells[0].score.add(showing.lead, 0);
        }
        Ok(tally.into())
    }
}

/// What a checkpoint holds. The candidates follow from the sums before them, so a search goes on by
/// starting again, and looking its trials up.
#[derive(Serialize, Deserialize)]
struct Log {
    #[serde(flatten)]
    charter: Charter,
    /// Each candidate's, for each finished trial.
    #[serde(default)]
    sums: Vec<Vec<i128>>,
    /// Those of the trial after them, as far as it has come.
    tallies: Tallies,
}

/// The trials so far, and where they are kept.
pub(super) struct Journal {
    log: Log,
    path: Option<PathBuf>,
    saved: Instant,
    pub is_resumed: bool,
}

fn no_tallies() -> Tallies {
    Tallies::new(&Layout(Vec::new()), 0)
}

impl Journal {
    /// Starts, or goes on from the checkpoint at `path` if `start` says so.
    pub fn open(
        charter: Charter,
        path: Option<PathBuf>,
        start: Option<Start>,
        monitor: &mut dyn Monitor,
    ) -> Result<Self, Error> {
        let log = Log { charter, sums: Vec::new(), tallies: no_tallies() };
        let mut journal = Self { log, path, saved: Instant::now(), is_resumed: false };
        let Some(path) = journal.checkpoint() else { return Ok(journal) };
        if start.ok_or_else(|| Start::undecided(&path))? == Start::Restart {
            std::fs::remove_file(&path).map_err(|error| writing(&path, &error))?;
            return Ok(journal);
        }
        let found: Log = sealed::open(CHECKPOINT_KIND, &path).map_err(Start::unusable)?;
        if let Some(difference) = journal.log.charter.difference(&found.charter) {
            let cause = format!("{} belongs to another run: {difference}", path.display());
            return Err(Start::unusable(refusal(cause)));
        }
        journal.log.charter.doubts(&found.charter).iter().for_each(|doubt| monitor.note(doubt));
        monitor.note(&format!("going on after {} trials of the search", found.sums.len()));
        journal.log = Log { charter: journal.log.charter, ..found };
        Ok(Self { is_resumed: true, ..journal })
    }

    /// The checkpoint from which the search can go on, if there is one.
    pub fn checkpoint(&self) -> Option<PathBuf> {
        self.path.clone().filter(|path| path.exists())
    }

    /// The sums of the trial with this `number`, if it is finished.
    pub fn finished(&self, number: usize, candidates: usize) -> Result<Option<Vec<i128>>, Error> {
        match self.log.sums.get(number) {
            Some(sums) if sums.len() != candidates => Err(damaged()),
            sums => Ok(sums.cloned()),
        }
    }

    /// Plays what is left of the next trial, at the tables of `plan`.
    pub fn play(
        &mut self,
        trial: &Trial,
        plan: &Plan,
        threads: usize,
        monitor: &mut dyn Monitor,
    ) -> Result<Vec<i128>, Error> {
        let layout = Layout(trial.segments(&plan.manifest));
        let mut tallies = Tallies::new(&layout, 0);
        if !self.log.tallies.range().is_empty() {
            tallies.append(&self.log.tallies, &layout).map_err(|_| damaged())?;
        }
        let work = Work { study: trial, plan, layout: &layout, threads };
        let played = work.advance(
            &mut tallies,
            layout.units(),
            Streams::default(),
            monitor,
            &mut |tallies, _| {
                if self.saved.elapsed() >= CHECKPOINT_EVERY {
                    self.log.tallies.clone_from(tallies);
                    self.save()?;
                }
                Ok(())
            },
        );
        self.log.tallies = tallies;
        played?;
        let sums = trial.sums(&std::mem::replace(&mut self.log.tallies, no_tallies()));
        self.log.sums.push(sums.clone());
        Ok(sums)
    }

    /// Writes the checkpoint, if there is anything to keep.
    pub fn save(&mut self) -> Result<(), Error> {
        self.saved = Instant::now();
        let is_empty = self.log.sums.is_empty() && self.log.tallies.range().is_empty();
        let Some(path) = self.path.as_ref().filter(|_| !is_empty) else { return Ok(()) };
        write_whole(path, &sealed::seal(CHECKPOINT_KIND, &self.log))
            .map_err(|error| Error::Failed(error.to_string()))
    }
}

fn damaged() -> Error {
    Start::unusable(refusal("the checkpoint's trials are not those of this search"))
}

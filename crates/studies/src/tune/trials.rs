//! A search's games. Each trial seats some candidates in turn, on the same fresh deals.

use std::path::PathBuf;
use std::time::Instant;

use cardlab_tournament::error::{Error, refusal, writing};
use cardlab_tournament::execute::{
    BlockSums, CHECKPOINT_EVERY, CHECKPOINT_KIND, Fingerprint, Layout, Playouts, Runner, Segment,
    Summary, Tallies, Tally, Task, TaskOutput, Work, first_players_sums, played_blocks,
};
use cardlab_tournament::formats::{Manifest, Streams};
use cardlab_tournament::monitor::Monitor;
use cardlab_tournament::settings::{Measure, Start};
use cardlab_tournament::storage::{sealed, write_whole};
use cardlab_tournament::tables::Plan;
use serde::{Deserialize, Serialize};

use super::tuning::Outcome;

/// A unit is a block, and a segment is a candidate's table. In place of a score, its cell has the lead.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Trial {
    pub first_block: u64,
    pub on: Measure,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub playouts: Option<Reference>,
    /// The best guess before this trial.
    pub so_far: Outcome,
}

/// The bot over which playouts find each candidate's gain. Its table comes last, and is not played.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Reference {
    pub bot: String,
    pub pairs: u64,
}

impl Work for Trial {
    fn name(&self) -> &'static str {
        "trial"
    }

    fn segments(&self, manifest: &Manifest) -> Vec<Segment> {
        let candidates = manifest.tables.len() - usize::from(self.playouts.is_some());
        manifest.tables[..candidates].iter().map(|table| Segment::of_table(table, 1)).collect()
    }

    fn play(&self, task: Task<'_>) -> Result<TaskOutput, Error> {
        let Task { plan, workers, piece, .. } = task;
        let blocks = self.first_block + piece.units.start..self.first_block + piece.units.end;
        let mut tally = Tally::new(1);
        let worker = workers.only(plan, piece.segment);
        let gains = match &self.playouts {
            None => first_players_sums(worker, plan, blocks, &mut tally)?,
            Some(reference) => {
                let mut playouts = Playouts::new(plan, plan.tables.len() - 1, reference.pairs)?;
                let gain = |block| Ok(BlockSums::of_advantages(&playouts.advantages(block)?));
                played_blocks(worker, plan, blocks, &mut tally)?
                    .iter()
                    .map(gain)
                    .collect::<Result<_, Error>>()?
            }
        };
        for sums in gains {
            tally.units += 1;
            tally.cells[0].wins.add(sums.wins, 0);
            tally.cells[0].score.add(sums.lead, 0);
        }
        Ok(tally.into())
    }

    fn findings(&self, _: &Manifest, _: &Tallies) -> Box<dyn Summary> {
        self.so_far.unconfirmed()
    }

    /// Each candidate's sum of the measure that is sought.
    fn sums(&self, tallies: &Tallies) -> Option<Vec<i128>> {
        let sum = |tally: &Tally| match self.on {
            Measure::Wins => tally.cells[0].wins.sum(),
            Measure::Lead => tally.cells[0].score.sum(),
        };
        Some(tallies.segments.iter().map(sum).collect())
    }
}

/// What a checkpoint holds. The candidates follow from the sums before them, so a search goes on by
/// starting again, and looking its trials up.
#[derive(Serialize, Deserialize)]
struct Log {
    #[serde(flatten)]
    fingerprint: Fingerprint,
    /// Each candidate's, for each finished trial.
    #[serde(default)]
    sums: Vec<Vec<i128>>,
    /// The tallies of the next trial, as far as it has come.
    tallies: Tallies,
}

/// The trials so far, and where they are kept.
pub(super) struct TrialLog {
    log: Log,
    path: Option<PathBuf>,
    saved: Instant,
    pub is_resumed: bool,
}

fn no_tallies() -> Tallies {
    Tallies::new(&Layout(Vec::new()), 0)
}

impl TrialLog {
    /// Starts, or goes on from the checkpoint at `path` if `start` says so.
    pub fn open(
        fingerprint: Fingerprint,
        path: Option<PathBuf>,
        start: Option<Start>,
        monitor: &mut dyn Monitor,
    ) -> Result<Self, Error> {
        let log = Log { fingerprint, sums: Vec::new(), tallies: no_tallies() };
        let mut trial_log = Self { log, path, saved: Instant::now(), is_resumed: false };
        let Some(path) = trial_log.checkpoint() else { return Ok(trial_log) };
        if start.ok_or_else(|| Start::undecided(&path))? == Start::Restart {
            std::fs::remove_file(&path).map_err(|error| writing(&path, &error))?;
            return Ok(trial_log);
        }
        let found: Log = sealed::open(CHECKPOINT_KIND, &path).map_err(Start::unusable)?;
        if let Some(difference) = trial_log.log.fingerprint.difference(&found.fingerprint) {
            let cause = format!("{} belongs to another run: {difference}", path.display());
            return Err(Start::unusable(refusal(cause)));
        }
        trial_log
            .log
            .fingerprint
            .doubts(&found.fingerprint)
            .iter()
            .for_each(|doubt| monitor.note(doubt));
        monitor.note(&format!("going on after {} trials of the search", found.sums.len()));
        trial_log.log = Log { fingerprint: trial_log.log.fingerprint, ..found };
        Ok(Self { is_resumed: true, ..trial_log })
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
        let runner = Runner { work: trial, plan, layout: &layout, threads };
        let played = runner.advance(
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
        let sums =
            trial.sums(&std::mem::replace(&mut self.log.tallies, no_tallies())).unwrap_or_default();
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

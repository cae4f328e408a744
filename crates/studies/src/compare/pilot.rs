//! `compare --plan`: a short pilot shows how much the blocks vary, and how long they take.
//!
//! A may be slow or dear, so its first games serve every number of playouts. It plays more only
//! while those take next to no time.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use cardlab_engine::InputError;
use cardlab_tournament::error::Error;
use cardlab_tournament::execute::{
    Layout, PlayedBlock, Playouts, Runner, Segment, Summary, Tallies, Tally, Task, TaskOutput,
    Work, played_blocks,
};
use cardlab_tournament::formats::{Manifest, Streams};
use cardlab_tournament::monitor::Monitor;
use cardlab_tournament::settings::count::MAX_GAMES;
use cardlab_tournament::settings::{Measure, Written};
use cardlab_tournament::stats::blocks_for_power;
use cardlab_tournament::storage::{Output, destination};
use cardlab_tournament::study::{Completion, Job, Procedure};
use cardlab_tournament::tables::Workers;
use serde::Serialize;

use super::appraisal::Appraisal;
use super::costs::Cost;
use super::estimator::{Estimator, fewest_blocks};
use super::looks::{Looks, OF_A, OF_B};
use super::question::within;

const FIRST_BLOCKS: u64 = 20;
/// The blocks are doubled while they have taken less than this, up to so many.
const SECONDS: f64 = 1.0;
const MOST_BLOCKS: u64 = 20_000;
/// The numbers of playouts that are tried, beside any that is given.
const PAIRS: [u64; 5] = [0, 4, 16, 64, 256];
/// More playouts are not tried once they have taken so many seconds, and are this much dearer than the cheapest.
const PATIENCE: f64 = 10.0;
const DEARER: f64 = 1.5;
/// The chance that a comparison of a fixed size shows the difference.
const POWER: f64 = 0.8;

pub(super) struct Pilot {
    difference: f64,
    looks: Looks,
}

type Play<'a> = dyn Fn(&mut Workers, Range<u64>) -> Result<Tally, Error> + Send + Sync + 'a;

/// Some blocks of the pilot.
#[derive(Serialize)]
struct Stretch<'a> {
    looks: &'a Looks,
    blocks: Range<u64>,
    #[serde(skip)]
    play: &'a Play<'a>,
}

impl Work for Stretch<'_> {
    fn name(&self) -> &'static str {
        "pilot"
    }

    fn segments(&self, manifest: &Manifest) -> Vec<Segment> {
        vec![Segment {
            units: self.blocks.end,
            ..Segment::of_table(&manifest.tables[OF_A], self.looks.cells())
        }]
    }

    fn play(&self, task: Task<'_>) -> Result<TaskOutput, Error> {
        Ok((self.play)(task.workers, task.piece.units.clone())?.into())
    }

    fn findings(&self, manifest: &Manifest, tallies: &Tallies) -> Box<dyn Summary> {
        self.looks.findings(manifest, tallies)
    }
}

impl Stretch<'_> {
    /// Its tally, and the seconds that it took.
    fn run(&self, job: &Job, monitor: &mut dyn Monitor) -> Result<(Tally, f64), Error> {
        let started = Instant::now();
        let layout = Layout(self.segments(job.manifest()));
        let mut tallies = Tallies::new(&layout, self.blocks.start);
        let runner =
            Runner { work: self, plan: &job.plan, layout: &layout, threads: job.threads() };
        runner.advance(
            &mut tallies,
            self.blocks.end,
            Streams::default(),
            monitor,
            &mut |_, _| Ok(()),
        )?;
        Ok((tallies.segments.remove(0), started.elapsed().as_secs_f64()))
    }
}

/// The first blocks of A, and the seconds that they took.
struct FirstBlocks {
    played: Vec<PlayedBlock>,
    seconds: f64,
}

impl Pilot {
    pub fn new(difference: &Written<f64>, looks: Looks) -> Result<Self, InputError> {
        let most = if looks.on == Measure::Wins { 1.0 } else { 1e9 };
        Ok(Self { difference: within("plan", difference, 1e-6..=most)?, looks })
    }

    fn first_blocks(&self, job: &Job, monitor: &mut dyn Monitor) -> Result<FirstBlocks, Error> {
        let played = Mutex::new(BTreeMap::new());
        let play = &|workers: &mut Workers, blocks: Range<u64>| {
            let worker = workers.at(&job.plan, OF_A);
            let new = played_blocks(worker, &job.plan, blocks.clone(), &mut Tally::default())?;
            played.lock().unwrap_or_else(PoisonError::into_inner).extend(blocks.zip(new));
            Ok(Tally::default())
        };
        let (_, seconds) =
            Stretch { looks: &self.looks, blocks: 0..FIRST_BLOCKS, play }.run(job, monitor)?;
        let played = played.into_inner().unwrap_or_else(PoisonError::into_inner);
        Ok(FirstBlocks { played: played.into_values().collect(), seconds })
    }

    /// The tally of the blocks that are tried with these `looks`, and the seconds a block at the last.
    fn try_out(
        job: &Job,
        looks: &Looks,
        first: &FirstBlocks,
        monitor: &mut dyn Monitor,
    ) -> Result<(Tally, f64), Error> {
        let play = &|workers: &mut Workers, blocks: Range<u64>| {
            let of_a = &first.played[blocks.start as usize..blocks.end as usize];
            let mut tally = Tally::new(looks.cells());
            looks.add_played(&job.plan, workers, blocks, of_a, &mut tally)?;
            Ok(tally)
        };
        let (mut all, seconds) =
            Stretch { looks, blocks: 0..FIRST_BLOCKS, play }.run(job, monitor)?;
        let mut pace = (first.seconds + seconds) / FIRST_BLOCKS as f64;
        while pace * (all.units as f64) < SECONDS && all.units < MOST_BLOCKS {
            let play = &|workers: &mut Workers, blocks| looks.tally(&job.plan, workers, blocks);
            let (more, seconds) =
                Stretch { looks, blocks: all.units..2 * all.units, play }.run(job, monitor)?;
            pace = seconds / more.units as f64;
            all.merge(&more);
        }
        Ok((all, pace))
    }

    fn cost(&self, job: &Job, looks: &Looks, tally: &Tally, seconds_a_block: f64) -> Cost {
        let table = &job.manifest().tables[OF_A];
        let size = table.block_size();
        let estimator =
            |looks: &Looks| looks.estimator(looks.on.into(), table, std::slice::from_ref(tally));
        let sample = match estimator(&Looks { is_sequential: false, ..looks.clone() }) {
            Some(Estimator::Fixed { sample, .. }) => Some(sample),
            _ => None,
        };
        let sample = sample.filter(|sample| sample.moments.shows_spread(sample.blocks));
        let fixed = sample.map(|sample| {
            let deviation = sample.moments.variance(sample.blocks).sqrt() / sample.unit;
            blocks_for_power(self.difference / deviation, looks.alpha, POWER)
        });
        let sequential = estimator(looks).filter(|_| sample.is_some()).and_then(|estimator| {
            let estimate = estimator.interval(looks.alpha).estimate;
            fewest_blocks(looks.edges(MAX_GAMES)[1] - 1, MAX_GAMES / size, |later| {
                let low = estimator.forecast(estimate, later, looks.alpha).low();
                low.is_some_and(|low| estimate - low < self.difference)
            })
        });
        let games = |blocks: u64| blocks.saturating_mul(size);
        Cost {
            difference: self.difference,
            playouts: looks.pairs(),
            games: sequential.map(games),
            fixed_games: fixed.map(games).filter(|&games| games <= MAX_GAMES),
            seconds_a_game: seconds_a_block / size as f64,
            pilot_games: games(tally.units),
        }
    }

    fn numbers_of_pairs(&self, job: &Job, monitor: &mut dyn Monitor) -> Vec<u64> {
        if let Err(cause) = Playouts::new(&job.plan, OF_B, 1) {
            monitor.note(&cause.to_string());
            return vec![0];
        }
        let mut numbers = [&PAIRS[..], &[self.looks.pairs()]].concat();
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }
}

/// The file of `--out`, unless that exists: it may hold the results of the comparison itself.
fn output(job: &Job, monitor: &mut dyn Monitor) -> Result<Option<Output>, Error> {
    let Some(out) = &job.execution().out else { return Ok(None) };
    if destination(out)?.is_some_and(|file| file.exists()) {
        monitor.note(&format!("{} stays as it is, since --plan replaces no file", out.display()));
        return Ok(None);
    }
    Output::open(out).map(Some)
}

impl Procedure for Pilot {
    fn run(&self, job: &Job, monitor: &mut dyn Monitor) -> Completion {
        job.open_log(&job.outputs())?;
        let out = output(job, monitor)?;
        job.announcements().iter().for_each(|note| monitor.note(note));
        let numbers = self.numbers_of_pairs(job, monitor);
        let first = self.first_blocks(job, monitor)?;
        let mut plain = Vec::new();
        let mut costs: Vec<Cost> = Vec::new();
        for pairs in numbers {
            if pairs != self.looks.pairs() && is_past_the_cheapest(&costs, first.seconds) {
                continue;
            }
            let playouts = Appraisal::new(job.rules().as_ref(), pairs);
            let looks = Looks { playouts, ..self.looks.clone() };
            let (tally, pace) = Self::try_out(job, &looks, &first, monitor)?;
            costs.push(self.cost(job, &looks, &tally, pace));
            plain.extend((pairs == 0).then_some(tally));
        }
        let first_games = FIRST_BLOCKS * job.manifest().tables[OF_A].block_size();
        let games =
            first_games + costs.iter().map(|cost| cost.pilot_games - first_games).sum::<u64>();
        monitor.progress(games, games);
        let looks = Looks { playouts: None, ..self.looks.clone() };
        let mut comparison = looks.comparison(job.manifest(), &plain);
        comparison.costs = costs;
        if let Some(mut out) = out {
            out.write(comparison.to_csv().as_bytes())?;
            out.finish()?;
        }
        Ok(Box::new(comparison))
    }
}

/// Whether more playouts than the last of `costs` would only take long. A's games took `seconds_of_a`.
fn is_past_the_cheapest(costs: &[Cost], seconds_of_a: f64) -> bool {
    let time =
        |cost: &Cost| cost.games.map_or(f64::MAX, |games| games as f64 * cost.seconds_a_game);
    costs.last().is_some_and(|last| {
        let spent = last.seconds_a_game * last.pilot_games as f64 - seconds_of_a;
        let least = costs.iter().map(time).fold(f64::MAX, f64::min);
        last.playouts > 0 && spent > PATIENCE && time(last) / DEARER >= least.min(f64::MAX / DEARER)
    })
}

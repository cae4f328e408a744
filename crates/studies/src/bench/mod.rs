//! Measures this machine, with the code that `run` and `mc` run.

mod rows;

use std::hint::black_box;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use cardlab_bots::{Outcome, Ticket};
use cardlab_engine::{Rng, split_list};
use cardlab_tournament::catalogue::{Catalogue, Registry};
use cardlab_tournament::error::{Error, refusal};
use cardlab_tournament::execute::{tally_blocks, too_many_threads};
use cardlab_tournament::formats::RESULTS_FORMAT;
use cardlab_tournament::monitor::Monitor;
use cardlab_tournament::settings::{Seating, all_threads};
use cardlab_tournament::study::Job;
use cardlab_tournament::tables::Workers;

pub use self::rows::BenchRow;
pub(crate) use self::rows::{is_of_bench, timings};
use crate::run::Run;

const REPEATS: usize = 5;
/// The longest that one repeat is worth.
const LONGEST_REPEAT: Duration = Duration::from_secs(1);

/// What to measure. `None` is everything.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Bench {
    pub game: Option<String>,
    pub bots: Option<String>,
    pub players: Option<usize>,
    pub threads: Option<usize>,
    /// About how long all measurements may take together.
    pub duration: Duration,
}

/// The processor's name, as far as the system tells it.
pub fn cpu_name() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let name = info
        .lines()
        .find(|line| line.starts_with("model name"))
        .and_then(|line| line.split_once(':'));
    name.map_or(std::env::consts::ARCH, |(_, name)| name.trim()).to_owned()
}

/// One kind of work.
struct Case {
    job: Job,
    /// Which of the game's playouts, in place of whole games.
    playouts: Option<usize>,
}

/// What was done a second.
#[derive(Clone, Copy, Default)]
struct Rates {
    /// Games or playouts.
    work: f64,
    moves: f64,
}

/// One kind of work on some threads.
struct Trial<'a> {
    case: &'a Case,
    threads: usize,
    repeats: Vec<Rates>,
}

impl Bench {
    /// Takes all measurements. The repeats of one are spread over the whole time, so that a noisy
    /// moment shows in the spread.
    pub fn run(
        &self,
        registry: &Registry,
        monitor: &mut dyn Monitor,
    ) -> Result<Vec<BenchRow>, Error> {
        let cases = self.cases(registry)?;
        let mut counts = self.threads.map_or(vec![1, all_threads()], |threads| vec![threads]);
        counts.dedup();
        let trials_of =
            |case| counts.iter().map(move |&threads| Trial { case, threads, repeats: Vec::new() });
        let mut trials: Vec<Trial<'_>> = cases.iter().flat_map(trials_of).collect();
        let steps = trials.len() * REPEATS;
        let slice = (self.duration / steps as u32).min(LONGEST_REPEAT);
        let next_block = AtomicU64::new(0);
        for step in 0..steps {
            monitor.progress(step as u64, steps as u64);
            trials[step % (steps / REPEATS)].repeat(slice, &next_block)?;
            if monitor.is_interrupted() {
                return Err(Error::Interrupted);
            }
        }
        trials.iter().map(Trial::row).collect()
    }

    fn cases(&self, registry: &Registry) -> Result<Vec<Case>, Error> {
        let catalogue = Catalogue(registry);
        let all = || catalogue.names().into_iter().map(str::to_owned).collect();
        let games: Vec<String> = self.game.clone().map_or_else(all, |game| vec![game]);
        let mut cases = Vec::new();
        let mut refused: Vec<(&str, Error)> = Vec::new();
        for spec in &games {
            let game = catalogue.game(spec)?;
            let players = self.players.unwrap_or(game.usual_players());
            if self.game.is_none() && !game.info().players.contains(&players) {
                continue;
            }
            let job = |bot: &str| {
                let run = Run::new(spec, [bot]).players(players).seating(Seating::Fixed);
                run.prepared(registry)
            };
            let rollouts = catalogue.rules(spec, players)?.playout_benches();
            // One game of a search in a rules file can take minutes.
            let is_slow =
                |name: &str| game.info().checksum.is_some() && ["mc", "ismcts"].contains(&name);
            let own = || {
                Ok(game.bots().iter().map(|bot| bot.name).filter(|name| !is_slow(name)).collect())
            };
            let bots: Vec<&str> = self.bots.as_deref().map_or_else(own, split_list)?;
            for &bot in &bots {
                match job(bot) {
                    Ok(job) => cases.push(Case { job, playouts: None }),
                    Err(error) => refused.push((bot, error)),
                }
            }
            for (index, rollout) in rollouts.into_iter().enumerate() {
                if bots.iter().any(|bot| bot.eq_ignore_ascii_case(rollout)) {
                    cases.push(Case { job: job(rollout)?, playouts: Some(index) });
                }
            }
        }
        // A bot need only play one of the games.
        let refusals = |bot: &str| refused.iter().filter(|(other, _)| *other == bot).count();
        match refused.iter().find(|(bot, _)| refusals(bot) >= games.len() || cases.is_empty()) {
            Some((_, error)) => Err(error.clone()),
            None if cases.is_empty() => Err(refusal("no game has that number of players")),
            None => Ok(cases),
        }
    }
}

impl Trial<'_> {
    fn repeat(&mut self, slice: Duration, next_block: &AtomicU64) -> Result<(), Error> {
        let measure = || self.case.measure(slice, next_block);
        let sum = thread::scope(|scope| {
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, measure);
            let threads: Result<Vec<_>, _> = (0..self.threads).map(spawn).collect();
            let mut sum = Rates::default();
            for thread in threads.map_err(|error| too_many_threads(self.threads, &error))? {
                let rates =
                    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
                sum.work += rates.work;
                sum.moves += rates.moves;
            }
            Ok::<_, Error>(sum)
        });
        self.repeats.push(sum?);
        Ok(())
    }

    fn row(&self) -> Result<BenchRow, Error> {
        let sorted = |pick: fn(&Rates) -> f64| {
            let mut rates: Vec<f64> = self.repeats.iter().map(pick).collect();
            rates.sort_by(f64::total_cmp);
            rates
        };
        let work = sorted(|rates| rates.work);
        let moves = self.case.playouts.is_none().then(|| sorted(|rates| rates.moves)[REPEATS / 2]);
        let header = &self.case.job.manifest().tables[0];
        Ok(BenchRow {
            game: header.game.clone(),
            players: header.players() as u64,
            work: if moves.is_some() { "games" } else { "playouts" }.to_owned(),
            bot: header.bot(0).name.clone(),
            threads: Some(self.threads as u64),
            per_second: work[REPEATS / 2],
            per_second_min: work[0],
            per_second_max: work[REPEATS - 1],
            moves_per_second: moves,
            microseconds_per_move: moves.map(|moves| 1e6 * self.threads as f64 / moves),
            repeats: REPEATS,
            cpu: cpu_name(),
            vector_level: cardlab_bots::vector_level()?.to_owned(),
            version: env!("CARGO_PKG_VERSION").to_owned(),
            format: RESULTS_FORMAT,
        })
    }
}

impl Case {
    /// One thread's rates. No two batches play the same games.
    fn measure(&self, slice: Duration, next_block: &AtomicU64) -> Result<Rates, Error> {
        let plan = &self.job.plan;
        let mut workers = Workers::default();
        let worker = workers.at(plan, 0);
        let start = Instant::now();
        let mut batch = 1;
        let mut count = 0;
        let mut moves = 0;
        while count == 0 || start.elapsed() < slice {
            let first = next_block.fetch_add(batch, Ordering::Relaxed);
            if let Some(bench) = self.playouts {
                let mut rng = Rng::new(first);
                count +=
                    (0..batch).map(|_| plan.tables[0].rules.playouts(bench, &mut rng)).sum::<u64>();
            } else {
                let mut count_moves =
                    |_, _: &Ticket, outcome: &Outcome| moves += outcome.moves_made();
                let tally =
                    tally_blocks(worker, plan, first..first + batch, Some(&mut count_moves))?;
                count += black_box(tally).units;
            }
            batch *= if start.elapsed() < slice / 16 { 2 } else { 1 };
        }
        let seconds = start.elapsed().as_secs_f64();
        Ok(Rates { work: count as f64 / seconds, moves: moves as f64 / seconds })
    }
}

//! Measures this machine, with the code that `run` and `mc` run.

use std::hint::black_box;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use cardlab_engine::{Rng, Spec, split_list};

use crate::runner::{all_threads, thread_pool};
use crate::worker::Worker;
use crate::{Error, Experiment, Monitor, Plan, Registry, csv_bytes, guard_cell};

const FORMAT: u32 = 1;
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

/// The speed of one kind of work on some threads.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Measurement {
    pub game: String,
    pub players: usize,
    /// The bot in every seat, or the rollout of the playouts.
    pub bot: String,
    pub is_playouts: bool,
    pub threads: usize,
    /// For each repeat: games or playouts a second, and moves a second.
    repeats: Vec<(f64, f64)>,
}

impl Measurement {
    fn spread(&self, pick: fn(&(f64, f64)) -> f64) -> [f64; 3] {
        let mut rates: Vec<f64> = self.repeats.iter().map(pick).collect();
        rates.sort_by(f64::total_cmp);
        [rates[rates.len() / 2], rates[0], rates[rates.len() - 1]]
    }

    /// The median, least and most games or playouts a second.
    pub fn rate(&self) -> [f64; 3] {
        self.spread(|repeat| repeat.0)
    }

    /// The median moves a second, and the microseconds that one thread takes for one.
    pub fn moves(&self) -> Option<(f64, f64)> {
        let rate = self.spread(|repeat| repeat.1)[0];
        (!self.is_playouts).then_some((rate, 1e6 * self.threads as f64 / rate))
    }

    /// The CSV of `bench --out`.
    pub fn to_csv(all: &[Self]) -> Result<Vec<u8>, Error> {
        const COLUMNS: &str = "game,players,work,bot,threads,per_second,per_second_min,per_second_max,\
            moves_per_second,microseconds_per_move,repeats,cpu,vector_level,version,format";
        let (cpu, level) = (guard_cell(&cpu_name()), cardlab_bots::vector_level()?);
        let rows = all.iter().map(|row| {
            let work = if row.is_playouts { "playouts" } else { "games" };
            let mut cells = vec![
                guard_cell(&row.game),
                row.players.to_string(),
                work.to_owned(),
                guard_cell(&row.bot),
                row.threads.to_string(),
            ];
            cells.extend(row.rate().map(|rate| format!("{rate:.2}")));
            cells.extend(
                row.moves()
                    .map(|(rate, time)| [format!("{rate:.0}"), format!("{time:.5}")])
                    .unwrap_or_default(),
            );
            cells.extend([
                REPEATS.to_string(),
                cpu.clone(),
                level.to_owned(),
                env!("CARGO_PKG_VERSION").to_owned(),
                FORMAT.to_string(),
            ]);
            cells
        });
        Ok(csv_bytes([COLUMNS.split(',').map(str::to_owned).collect()].into_iter().chain(rows)))
    }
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

struct Case {
    plan: Plan,
    /// Which of the game's playouts, in place of whole games.
    playouts: Option<usize>,
}

impl Bench {
    /// Takes all measurements. The repeats of one are spread over the whole time, so that a noisy
    /// moment shows in the spread.
    pub fn run(
        &self,
        registry: &Registry,
        monitor: &mut dyn Monitor,
    ) -> Result<Vec<Measurement>, Error> {
        let cases = self.cases(registry)?;
        let mut threads = self.threads.map_or(vec![1, all_threads()], |threads| vec![threads]);
        threads.dedup();
        let pools = threads.into_iter().map(thread_pool).collect::<Result<Vec<_>, _>>()?;
        let jobs: Vec<_> =
            cases.iter().flat_map(|case| pools.iter().map(move |pool| (case, pool))).collect();
        let mut measurements: Vec<_> =
            jobs.iter().map(|(case, pool)| case.label(pool.current_num_threads())).collect();
        let (steps, next_block) = (jobs.len() * REPEATS, AtomicU64::new(0));
        let slice = (self.duration / steps as u32).min(LONGEST_REPEAT);
        for step in 0..steps {
            monitor.progress(step as u64, steps as u64);
            let (case, pool) = jobs[step % jobs.len()];
            let rates = pool.broadcast(|_| case.measure(slice, &next_block));
            let sum = rates.into_iter().try_fold((0.0, 0.0), |sum, rate| {
                rate.map(|rate| (sum.0 + rate.0, sum.1 + rate.1))
            });
            measurements[step % jobs.len()].repeats.push(sum?);
            if monitor.is_interrupted() {
                return Err(Error::Interrupted);
            }
        }
        Ok(measurements)
    }

    fn cases(&self, registry: &Registry) -> Result<Vec<Case>, Error> {
        let all = || registry.games().map(|game| game.info().name.to_owned()).collect();
        let (mut cases, mut unknown) = (Vec::new(), Vec::new());
        let games: Vec<String> = self.game.clone().map_or_else(all, |game| vec![game]);
        for spec in &games {
            let game = registry.game(spec.parse::<Spec>()?.name())?;
            let allowed = game.info().players;
            if self.game.is_none()
                && self.players.is_some_and(|players| !allowed.contains(&players))
            {
                continue;
            }
            let players = self.players.unwrap_or(4.clamp(*allowed.start(), *allowed.end()));
            let plan = |bot: &str| {
                let mut experiment = Experiment::default();
                let settings = [
                    ("game", spec.as_str()),
                    ("bots", bot),
                    ("players", &players.to_string()),
                    ("seating", "fixed"),
                ];
                settings.iter().try_for_each(|(key, value)| experiment.set(key, value))?;
                Plan::new(registry, &experiment, Vec::new())
            };
            let rollouts = registry.rules(spec, players)?.playout_benches();
            let own = || Ok(game.bots().iter().map(|bot| bot.name).collect());
            let bots: Vec<&str> = self.bots.as_deref().map_or_else(own, split_list)?;
            for &bot in &bots {
                match plan(bot) {
                    Ok(plan) => cases.push(Case { plan, playouts: None }),
                    Err(error) => unknown.push((bot.to_owned(), error)),
                }
            }
            for (index, rollout) in rollouts
                .into_iter()
                .enumerate()
                .filter(|(_, name)| bots.iter().any(|bot| bot.eq_ignore_ascii_case(name)))
            {
                cases.push(Case { plan: plan(rollout)?, playouts: Some(index) });
            }
        }
        // A bot need only play one of the games.
        let plays_none = |bot: &String| {
            unknown.iter().filter(|other| other.0 == *bot).count() >= games.len()
                || cases.is_empty()
        };
        match unknown.iter().find(|(bot, _)| plays_none(bot)) {
            Some((_, error)) => Err(error.clone().into()),
            None if cases.is_empty() => Err(Error::input("no game has that number of players")),
            None => Ok(cases),
        }
    }
}

impl Case {
    fn label(&self, threads: usize) -> Measurement {
        let header = &self.plan.manifest.tables[0];
        let (game, bot) = (header.game.clone(), header.bots[0].name.clone());
        Measurement {
            game,
            players: header.players(),
            bot,
            is_playouts: self.playouts.is_some(),
            threads,
            repeats: Vec::new(),
        }
    }

    /// One thread's rates. No two batches play the same games.
    fn measure(&self, slice: Duration, next_block: &AtomicU64) -> Result<(f64, f64), Error> {
        let mut slot = None;
        let worker = Worker::for_table(&mut slot, &self.plan, 0);
        let (start, mut batch, mut count, mut moves) = (Instant::now(), 1, 0, 0);
        while count == 0 || start.elapsed() < slice {
            let first = next_block.fetch_add(batch, Ordering::Relaxed);
            if let Some(bench) = self.playouts {
                let mut rng = Rng::new(first);
                count += (0..batch)
                    .map(|_| self.plan.tables[0].rules.playouts(bench, &mut rng))
                    .sum::<u64>();
            } else {
                let tally =
                    worker.tally(&self.plan, first..first + batch, |_, _, _, outcome| {
                        moves +=
                            outcome.rounds.iter().map(|round| u64::from(round.moves)).sum::<u64>();
                    })?;
                count += black_box(tally).blocks;
            }
            batch *= if start.elapsed() < slice / 16 { 2 } else { 1 };
        }
        let seconds = start.elapsed().as_secs_f64();
        Ok((count as f64 / seconds, moves as f64 / seconds))
    }
}

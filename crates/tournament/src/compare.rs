//! Is A better than B? Both take the same seat and deals against the same field.

use std::ops::ControlFlow;
use std::sync::Arc;

use cardlab_bots::Guest;
use cardlab_engine::{InputError, Seat};

use crate::experiment::{Draft, Text, fill};
use crate::lineup::{self, Entrant};
use crate::runner::{self, Job, Piece};
use crate::schedule::Purpose;
use crate::stats::{BoundedSequence, asymptotic_sequence, student};
use crate::tally::{WIN, win_shares};
use crate::worker::Worker;
use crate::{
    Error, Header, Interval, Moments, Monitor, Plan, Registry, RunOptions, TableSettings,
    csv_bytes, guard_cell, parse_games,
};

const FORMAT: u32 = 1;
const DEFAULT_MAX_GAMES: u64 = 1_000_000;
/// The first look comes after so many blocks, and each later one after a tenth more.
const FIRST_LOOK: u64 = 50;

/// What a comparison found about A.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Verdict {
    Better,
    Worse,
    Equivalent,
    Undecided,
}

impl Verdict {
    fn of(difference: &Interval, margin: f64) -> Self {
        match difference.bounds {
            Some((low, _)) if low > 0.0 => Self::Better,
            Some((_, high)) if high < 0.0 => Self::Worse,
            Some((low, high)) if -margin <= low && high <= margin => Self::Equivalent,
            _ => Self::Undecided,
        }
    }

    /// The verdict in the CSV.
    pub fn word(self) -> &'static str {
        ["better", "worse", "equivalent", "undecided"][self as usize]
    }
}

/// The settings of a comparison.
#[derive(Clone, Debug)]
pub struct Compare {
    /// `out`, `threads` and the outside programs.
    pub options: RunOptions,
    bots: [Text; 2],
    /// Its `bots` are the field, and its `games` a fixed size.
    settings: TableSettings,
    max_games: Option<u64>,
    alpha: f64,
    margin: f64,
}

impl Compare {
    /// Compares the bot `a` with the bot `b`.
    pub fn new(a: &str, b: &str) -> Self {
        let (options, settings) = Default::default();
        Self {
            options,
            bots: [a, b].map(|bot| Text::new(bot, None)),
            settings,
            max_games: None,
            alpha: 0.05,
            margin: 0.005,
        }
    }

    /// Sets what the flag `key` sets.
    pub fn set(&mut self, key: &str, text: &str) -> Result<(), InputError> {
        let number = |least: f64, most: f64| {
            let fault = || {
                InputError::new(format!(
                    "{key}: `{}` is no number from {least} to {most}",
                    cardlab_engine::excerpt(text)
                ))
            };
            text.trim()
                .parse()
                .ok()
                .filter(|number| (least..=most).contains(number))
                .ok_or_else(fault)
        };
        match key {
            "alpha" => self.alpha = number(1e-9, 0.5)?,
            "margin" => self.margin = number(0.0, 1.0)?,
            "max-games" => {
                self.max_games = Some(parse_games(text).map_err(|error| error.within(key))?)
            }
            "field" => _ = self.settings.set("bots", &[Text::new(text, None)])?,
            "game" | "players" | "games" | "seed" | "deals" => {
                _ = self.settings.set(key, &[Text::new(text, None)])?
            }
            "threads" | "out" | "exec" | "move-timeout" => _ = self.options.set(key, text)?,
            _ => return Err(InputError::new(format!("a comparison has no setting `{key}`"))),
        }
        Ok(())
    }

    /// Checks the settings. The plan has A's table and then B's, each with that bot first.
    pub fn plan(&self, registry: &Registry, guests: Vec<Guest>) -> Result<Plan, InputError> {
        if self.settings.games.is_some() && self.max_games.is_some() {
            return Err(InputError::new(
                "--games fixes the size, so --max-games cannot go with it",
            ));
        }
        let (Some(game), Some(field)) = (&self.settings.game, &self.settings.bots) else {
            return Err(InputError::new("a comparison needs a game and a field"));
        };
        let players = self.settings.players()?.unwrap_or(4.max(field.len() + 1));
        let rules = registry.rules(&game.text, players)?;
        let mut plan = Plan::empty(registry, [self.options.programs()?, guests].concat())?;
        let mut settings = self.settings.clone();
        settings.games = settings
            .games
            .or(self.max_games)
            .or(Some(DEFAULT_MAX_GAMES.next_multiple_of(players as u64)));
        for hero in &self.bots {
            let bots = fill(&[std::slice::from_ref(hero), field].concat(), players)?;
            let entrant = |text| Entrant::new(rules.as_ref(), text, &plan.guests, &plan.stop);
            let mut entrants = bots.iter().map(entrant).collect::<Result<Vec<_>, _>>()?;
            lineup::sort(&mut entrants[1..]);
            plan.add(
                Arc::clone(&rules),
                &entrants,
                &Draft { bots, settings: settings.clone(), ..Draft::default() },
                Purpose::Compare,
            )?;
        }
        Ok(plan)
    }

    /// Plays until there is a verdict. If the user stops it, the last look stands, as partial.
    pub fn play(&self, plan: &Plan, monitor: &mut dyn Monitor) -> Result<Comparison, Error> {
        let header = &plan.manifest.tables[0];
        let (is_fixed, size) = (self.settings.games.is_some(), header.block_size());
        let looks = looks(header.blocks);
        let segments = looks.windows(2).map(|pair| (0, pair[0]..pair[1])).collect();
        let (mut all, mut latest) = (Differences::default(), Differences::default());
        let (mut sequence, mut comparison) =
            (BoundedSequence::new((size as i64 * WIN) as f64), None);
        monitor.progress(0, header.games());
        let job = CompareJob(plan);
        let played = runner::run(
            &job,
            segments,
            (self.options.threads(), &plan.stop),
            monitor,
            |(_, blocks), new, monitor| {
                latest.merge(&new);
                monitor.progress(blocks.end * size, header.games());
                if looks.binary_search(&blocks.end).is_err() {
                    return Ok(ControlFlow::Continue(()));
                }
                sequence.add(&latest.wins, latest.blocks);
                all.merge(&std::mem::take(&mut latest));
                let look =
                    comparison.insert(self.look(plan, &all, (!is_fixed).then_some(&sequence)));
                Ok(if is_fixed || look.verdict == Verdict::Undecided {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                })
            },
        );
        match (played, comparison) {
            (Ok(()), Some(comparison)) => Ok(comparison),
            (Err(Error::Interrupted), Some(last)) => {
                Ok(Comparison { is_partial: true, verdict: Verdict::Undecided, ..last })
            }
            (played, _) => Err(played.err().unwrap_or(Error::Interrupted)),
        }
    }

    fn look(
        &self,
        plan: &Plan,
        all: &Differences,
        sequence: Option<&BoundedSequence>,
    ) -> Comparison {
        let size = plan.manifest.tables[0].block_size() as f64;
        let unit = size * WIN as f64;
        let (win_rate, score) = match sequence {
            Some(sequence) => (
                sequence.interval(self.alpha),
                asymptotic_sequence(&all.score, all.blocks, size, self.alpha),
            ),
            None => (
                fixed_size(&all.wins, all.blocks, unit, self.alpha),
                student(&all.score, all.blocks, size, self.alpha),
            ),
        };
        Comparison {
            tables: [0, 1].map(|table| plan.manifest.tables[table].clone()),
            programs: plan.manifest.programs_text(|_| true),
            blocks: all.blocks,
            win_rates: all.each.map(|wins| wins as f64 / all.blocks as f64 / unit),
            verdict: Verdict::of(&win_rate, self.margin),
            win_rate,
            score,
            is_sequential: sequence.is_some(),
            is_partial: false,
            alpha: self.alpha,
            margin: self.margin,
        }
    }
}

/// The block counts at which a comparison looks, after a 0.
fn looks(blocks: u64) -> Vec<u64> {
    let next =
        |&look: &u64| (look < blocks).then(|| (look + look / 10).max(FIRST_LOOK).min(blocks));
    std::iter::successors(Some(0), next).collect()
}

/// Student's interval, unless all blocks were alike. That would give a point, so the bounds then
/// allow for as many other blocks as could have been missed, each as different as can be.
fn fixed_size(wins: &Moments, blocks: u64, unit: f64, alpha: f64) -> Interval {
    let interval = student(wins, blocks, unit, alpha);
    if blocks < 2 || wins.variance(blocks) > 0.0 {
        return interval.map(|value| value.clamp(-1.0, 1.0));
    }
    let (mean, missed) = (interval.estimate, 1.0 - libm::pow(alpha / 2.0, 1.0 / blocks as f64));
    Interval::new(mean, Some((mean - missed * (1.0 + mean), mean + missed * (1.0 - mean))))
}

/// Sums over blocks of A's result minus B's.
#[derive(Default)]
struct Differences {
    blocks: u64,
    wins: Moments,
    score: Moments,
    /// The wins of A and of B.
    each: [i128; 2],
}

impl Differences {
    fn merge(&mut self, other: &Self) {
        self.blocks += other.blocks;
        self.wins.merge(&other.wins);
        self.score.merge(&other.score);
        self.each = [0, 1].map(|bot| self.each[bot] + other.each[bot]);
    }
}

struct CompareJob<'a>(&'a Plan);

impl Job for CompareJob<'_> {
    type Worker = [Option<Worker>; 2];
    type Yield = Differences;

    fn play(&self, slots: &mut Self::Worker, (_, blocks): Piece) -> Result<Differences, Error> {
        let (plan, mut all) = (self.0, Differences::default());
        for block in blocks {
            let (mut wins, mut scores) = ([0; 2], [0; 2]);
            for (table, slot) in slots.iter_mut().enumerate() {
                let worker = Worker::for_table(slot, plan, table);
                for (index, ticket) in plan.tables[table].schedule.games(block) {
                    worker.play(plan, index, &ticket)?;
                    let seat =
                        Seat::new(ticket.order.iter().position(|&player| player == 0).unwrap_or(0));
                    let totals = worker.outcome.totals();
                    wins[table] +=
                        i64::from(win_shares(&totals, plan.manifest.tables[table].most_wins)[seat]);
                    scores[table] += i64::from(totals[seat]);
                }
                all.each[table] += i128::from(wins[table]);
            }
            all.blocks += 1;
            all.wins.add(wins[0] - wins[1]);
            all.score.add(scores[0] - scores[1]);
        }
        Ok(all)
    }
}

/// What a comparison found.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Comparison {
    /// A's table and B's.
    pub tables: [Header; 2],
    programs: String,
    pub blocks: u64,
    /// Those of A and of B.
    pub win_rates: [f64; 2],
    /// A's win rate minus B's.
    pub win_rate: Interval,
    /// A's mean score minus B's.
    pub score: Interval,
    pub verdict: Verdict,
    pub is_sequential: bool,
    pub is_partial: bool,
    pub alpha: f64,
    pub margin: f64,
}

impl Comparison {
    /// The names of A and B.
    pub fn names(&self) -> [&str; 2] {
        [0, 1].map(|table| self.tables[table].bot(0).name.as_str())
    }

    /// The other seats' bots.
    pub fn field(&self) -> String {
        self.field_text(|bot| bot.name.clone(), ",")
    }

    fn field_text(
        &self,
        text: impl Fn(&crate::manifest::BotId) -> String,
        separator: &str,
    ) -> String {
        let table = &self.tables[0];
        (1..table.players())
            .map(|player| text(table.bot(player as u8)))
            .collect::<Vec<_>>()
            .join(separator)
    }

    /// The games that each of the two played.
    pub fn games(&self) -> u64 {
        self.blocks * self.tables[0].block_size()
    }

    /// The method in the CSV.
    pub fn method(&self) -> &'static str {
        if self.is_sequential { "empirical-bernstein-sequence" } else { "student-t" }
    }

    /// The CSV of `compare --out`.
    pub fn to_csv(&self) -> Vec<u8> {
        const COLUMNS: &str = "game,players,a,b,field,games,seed,win_rate_a,win_rate_b,\
            win_rate_difference,win_rate_difference_low,win_rate_difference_high,\
            score_difference,score_difference_low,score_difference_high,verdict,method,alpha,margin,\
            blocks,max_games,deals,game_spec,a_spec,b_spec,field_specs,a_version,b_version,field_versions,programs,format";
        let (table, bots) = (&self.tables[0], [0, 1].map(|table| self.tables[table].bot(0)));
        let mut cells = vec![guard_cell(&table.game), table.players().to_string()];
        cells.extend([&bots[0].name, &bots[1].name, &self.field()].map(|text| guard_cell(text)));
        cells.extend([self.games().to_string(), table.seed.to_string()]);
        cells.extend(self.win_rates.map(|rate| format!("{rate:.6}")));
        cells.extend(self.win_rate.cells().into_iter().chain(self.score.cells()));
        cells.extend([
            self.verdict.word().to_owned(),
            self.method().to_owned(),
            self.alpha.to_string(),
            self.margin.to_string(),
        ]);
        cells.extend([self.blocks.to_string(), table.games().to_string(), table.deals.to_string()]);
        cells.extend(
            [
                &table.game_spec,
                &bots[0].entry(),
                &bots[1].entry(),
                &self.field_text(|bot| bot.entry(), ","),
            ]
            .map(|text| guard_cell(text)),
        );
        cells.extend([
            bots[0].version.clone(),
            bots[1].version.clone(),
            self.field_text(|bot| bot.version.clone(), " "),
        ]);
        cells.extend([guard_cell(&self.programs), FORMAT.to_string()]);
        csv_bytes([COLUMNS.split(',').map(str::to_owned).collect(), cells])
    }
}

#[cfg(test)]
mod tests {
    use cardlab_engine::Rng;

    use super::*;

    /// The verdict on blocks whose difference is 1 or -1 with these chances, and else 0.
    fn simulate(up: f64, down: f64, margin: f64, rng: &mut Rng) -> Verdict {
        let mut sequence = BoundedSequence::new(1000.0);
        for pair in looks(20_000).windows(2) {
            let mut batch = Moments::default();
            for _ in pair[0]..pair[1] {
                let draw = rng.fraction();
                batch.add(1000 * (i64::from(draw < up) - i64::from(draw >= 1.0 - down)));
            }
            sequence.add(&batch, pair[1] - pair[0]);
            match Verdict::of(&sequence.interval(0.05), margin) {
                Verdict::Undecided => {}
                verdict => return verdict,
            }
        }
        Verdict::Undecided
    }

    fn share(up: f64, down: f64, margin: f64, counts: impl Fn(Verdict) -> bool) -> f64 {
        let mut rng = Rng::new(1);
        (0..400).filter(|_| counts(simulate(up, down, margin, &mut rng))).count() as f64 / 400.0
    }

    #[test]
    fn false_verdicts_stay_under_alpha() {
        for chance in [0.5, 0.05, 0.001] {
            assert!(share(chance, chance, 0.0, |verdict| verdict != Verdict::Undecided) < 0.05);
        }
        // A true difference just past the margin, where `equivalent` is the likeliest mistake.
        assert!(
            share(0.0051, 0.0, 0.005, |verdict| matches!(
                verdict,
                Verdict::Equivalent | Verdict::Worse
            )) < 0.05
        );
        assert!(
            share(0.0551, 0.05, 0.005, |verdict| matches!(
                verdict,
                Verdict::Equivalent | Verdict::Worse
            )) < 0.05
        );
    }

    #[test]
    fn true_verdicts_are_reached() {
        assert!(share(0.06, 0.04, 0.005, |verdict| verdict == Verdict::Better) > 0.95);
        assert_eq!(simulate(0.0, 0.0, 0.005, &mut Rng::new(1)), Verdict::Equivalent);
        assert_eq!(simulate(0.0, 1.0, 0.005, &mut Rng::new(1)), Verdict::Worse);
    }

    #[test]
    fn a_few_equal_blocks_prove_nothing() {
        let interval = fixed_size(&Moments::default(), 5, 1.0, 0.05);
        assert_eq!(Verdict::of(&interval, 0.005), Verdict::Undecided);
    }
}

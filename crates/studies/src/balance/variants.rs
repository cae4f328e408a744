//! What was found of each variant.

use std::fmt;

use cardlab_engine::CASE_UNIT;
use cardlab_tournament::execute::{Summary, Tallies};
use cardlab_tournament::formats::{Csv, Manifest, RESULTS_FORMAT};
use cardlab_tournament::stats::{Interval, Ratio, Replications};

use super::measure::{LUCK_FROM, Measure};
use super::rows::{BalanceRow, by_variant};
use super::tables::Measuring;
use super::text;

/// The measures of each variant. It displays as the command prints it.
#[derive(Clone, Debug)]
pub struct Variants {
    pub(super) rows: Vec<BalanceRow>,
}

/// The tallies of a study, by variant and measure.
struct Evidence<'a> {
    work: &'a Measuring,
    tallies: &'a Tallies,
}

impl Evidence<'_> {
    /// It is `None` if the measure has no case, as `comebacks` in a game of one round.
    fn replications(
        &self,
        variant: usize,
        players: usize,
        measure: &Measure,
    ) -> Option<Replications> {
        let par = 1.0 / players as f64;
        let of = |other: Measure| self.replications(variant, players, &other);
        match (measure, self.work.variants[variant].fixed_rounds) {
            (Measure::Luck, _) => {
                return Some(of(Measure::Careless(LUCK_FROM))?.map(|rate| rate / par));
            }
            (Measure::FirstSeatAdvantage, _) => {
                return Some(of(Measure::SeatWins(0))?.map(|rate| rate - par));
            }
            (Measure::Rounds, Some(rounds)) => {
                let estimates =
                    of(Measure::Turns)?.estimates.iter().map(|_| rounds as f64).collect();
                return Some(Replications {
                    estimates,
                    pooled: Interval::around(rounds as f64, 0.0),
                });
            }
            _ => {}
        }
        let interval = |ratio: &Ratio| {
            if measure.is_share() { ratio.share(CASE_UNIT) } else { ratio.mean(CASE_UNIT) }
        };
        let mut pooled = Ratio::default();
        let mut estimates = Vec::new();
        let tables = self.work.tables.iter().zip(&self.tallies.segments);
        for (table, tally) in tables.filter(|(table, _)| table.variant == variant) {
            for (_, ratio) in
                table.measures.iter().zip(&tally.ratios).filter(|(own, _)| *own == measure)
            {
                pooled.merge(ratio);
                estimates.extend(interval(ratio).map(|interval| interval.estimate));
            }
        }
        Some(Replications { estimates, pooled: interval(&pooled)? })
    }
}

/// `interval` within what `measure` can be, at a table with this `par`.
fn possible(interval: Interval, measure: &Measure, par: f64) -> Interval {
    let (least, most) = match measure {
        Measure::SeatScore(_) => return interval,
        Measure::FirstSeatAdvantage => (-par, 1.0 - par),
        _ if measure.is_share() => (0.0, 1.0),
        _ => (0.0, f64::MAX),
    };
    interval.map(|value| value.clamp(least, most))
}

impl Variants {
    pub(super) fn new(work: &Measuring, manifest: &Manifest, tallies: &Tallies) -> Self {
        let evidence = Evidence { work, tallies };
        let base_players = manifest.tables[0].players();
        let mut rows = Vec::new();
        for (variant, facts) in work.variants.iter().enumerate() {
            let table = work.tables.iter().position(|table| table.variant == variant);
            let header = &manifest.tables[table.expect("each variant has tables")];
            let players = header.players();
            let par = 1.0 / players as f64;
            for measure in Measure::all(players, &facts.verbs) {
                let Some(own) = evidence.replications(variant, players, &measure) else { continue };
                let value = possible(own.interval(), &measure, par);
                let base = evidence.replications(0, base_players, &measure).filter(|_| variant > 0);
                let difference = base.map(|base| own.minus(&base));
                rows.push(BalanceRow {
                    game: header.game.clone(),
                    players,
                    measure: measure.to_string(),
                    value: value.estimate,
                    value_low: value.low(),
                    value_high: value.high(),
                    difference: difference.map(|difference| difference.estimate),
                    difference_low: difference.and_then(|difference| difference.low()),
                    difference_high: difference.and_then(|difference| difference.high()),
                    par,
                    variant: variant + 1,
                    steps: work.steps,
                    trainings: work.trainings,
                    games: facts.games,
                    seed: facts.seed,
                    game_spec: header.game_spec.clone(),
                    rules_checksum: header.rules_checksum.clone(),
                    title: manifest.title.clone(),
                    format: RESULTS_FORMAT,
                });
            }
        }
        Self { rows }
    }

    fn row(&self, variant: usize, measure: &str) -> Option<&BalanceRow> {
        self.rows.iter().find(|row| row.variant == variant && row.measure == measure)
    }

    /// A `measure`, such as `turns`, of the `variant` with this number. The base is 1.
    pub fn value(&self, variant: usize, measure: &str) -> Option<Interval> {
        self.row(variant, measure).map(BalanceRow::value)
    }

    /// That value less the base's.
    pub fn difference(&self, variant: usize, measure: &str) -> Option<Interval> {
        self.row(variant, measure)?.difference()
    }

    /// The CSV of `cardlab balance --out`.
    pub fn to_csv(&self) -> String {
        self.csv().text
    }
}

impl Summary for Variants {
    fn csv(&self) -> Csv {
        Csv::of(&self.rows)
    }
}

impl fmt::Display for Variants {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        text::write(f, &by_variant(&self.rows))
    }
}

//! The games that measure the variants: a unit is a block, and a segment is a table.

use std::sync::Arc;

use cardlab_bots::{Outcome, Ticket};
use cardlab_engine::{InputError, Seat, WIN, win_shares};
use cardlab_learning::Handicap;
use cardlab_tournament::error::Error;
use cardlab_tournament::execute::{
    Counter, Segment, Summary, Tallies, Tally, Task, TaskOutput, Work,
};
use cardlab_tournament::formats::{Header, Manifest};
use cardlab_tournament::settings::{Deals, Draft, TableSettings};
use cardlab_tournament::stats::Ratio;
use cardlab_tournament::tables::Plan;
use serde::Serialize;

use super::measure::Measure;
use super::players::{Players, seed};
use super::variants::Variants;
use super::{Options, Variant};

/// What the findings need to know of a variant beside its tables.
#[derive(Serialize)]
pub(super) struct Facts {
    pub verbs: Vec<String>,
    pub fixed_rounds: Option<usize>,
    /// As they were asked for.
    pub games: u64,
    pub seed: u64,
}

/// What a table is for. Its tally has a ratio for each of its measures, in units of a win.
pub(super) struct Table {
    pub variant: usize,
    pub measures: Vec<Measure>,
}

#[derive(Serialize)]
pub(super) struct Measuring {
    pub steps: u64,
    pub trainings: usize,
    pub variants: Vec<Facts>,
    #[serde(skip)]
    pub tables: Vec<Table>,
}

/// The measures that are metrics of every game.
const METRICS: [Measure; 2] = [Measure::Comebacks, Measure::LeadChanges];

/// The other measures of a table at which the trained network has all of so many seats.
fn of_equals(players: usize) -> Vec<Measure> {
    let mut measures = vec![Measure::Rounds, Measure::Turns, Measure::RoundsAtLimit, Measure::Ties];
    measures
        .extend((0..players).flat_map(|seat| [Measure::SeatWins(seat), Measure::SeatScore(seat)]));
    measures
}

impl Measuring {
    /// Adds the tables to `plan`. A replication has the same deals in all variants.
    pub fn new(
        plan: &mut Plan,
        variants: &[Variant],
        players: &Players,
        options: &Options,
    ) -> Result<Self, InputError> {
        let mut tables = Vec::new();
        for (replication, row) in players.all.iter().enumerate() {
            for (index, (variant, player)) in variants.iter().zip(row).enumerate() {
                let rules = &variant.rules;
                let trainable = rules.trainable()?;
                let mut lineup = vec![
                    trainable.trained(&player.trained, &Handicap::None, "trained");
                    rules.players()
                ];
                let settings = TableSettings {
                    games: Some(
                        variant.draft.settings.games().div_ceil(options.trainings() as u64),
                    ),
                    seed: Some(seed(variant, replication, 0)),
                    // Among equals, duplicate deals would repeat one game.
                    deals: Some(Deals::Independent),
                    ..TableSettings::default()
                };
                let mut draft = Draft { settings, ..variant.draft.clone() };
                plan.add(Arc::clone(rules), &lineup, &draft)?;
                plan.manifest.tables.last_mut().expect("it was added").metrics = rules.metrics();
                tables.push(Table {
                    variant: index,
                    measures: [of_equals(rules.players()), METRICS.to_vec()].concat(),
                });

                draft.settings.deals = Some(Deals::Duplicate);
                for measure in
                    Measure::all(rules.players(), variant.verbs.as_deref().unwrap_or_default())
                {
                    let (network, handicap) = match &measure {
                        Measure::Careless(percent) => {
                            (&player.trained, Handicap::Careless(f64::from(*percent) / 100.0))
                        }
                        Measure::Without(verb) => {
                            (&player.trained, Handicap::Without(verb.clone()))
                        }
                        Measure::HalfTrained => (&player.half_trained, Handicap::None),
                        _ => continue,
                    };
                    lineup[0] = trainable.trained(network, &handicap, "handicapped");
                    plan.add(Arc::clone(rules), &lineup, &draft)?;
                    tables.push(Table { variant: index, measures: vec![measure] });
                }
            }
        }
        let facts = |Variant { rules, draft, verbs }: &Variant| Facts {
            verbs: verbs.clone().unwrap_or_default(),
            fixed_rounds: rules.fixed_rounds(),
            games: draft.settings.games(),
            seed: draft.settings.seed(),
        };
        let variants = variants.iter().map(facts).collect();
        Ok(Self { steps: options.steps(), trainings: options.trainings(), variants, tables })
    }
}

/// The sum of a `measure`'s cases in one game, in units of a win, and their number.
fn cases(measure: &Measure, header: &Header, ticket: &Ticket, outcome: &Outcome) -> (i64, i64) {
    let whole = i64::from(WIN);
    let rounds = &outcome.rounds;
    let totals = outcome.totals();
    let wins = win_shares(&totals, header.goal());
    let from_first = |places: usize| rounds[0].first.ahead(places, header.players());
    let sum = match *measure {
        Measure::Rounds => whole * rounds.len() as i64,
        Measure::Turns => {
            whole * rounds.iter().map(|round| i64::from(round.length.turns)).sum::<i64>()
        }
        Measure::RoundsAtLimit => {
            return (
                whole * rounds.iter().filter(|round| round.length.hit_limit).count() as i64,
                rounds.len() as i64,
            );
        }
        Measure::Ties => whole * i64::from(wins.iter().filter(|&&share| share > 0).count() > 1),
        Measure::SeatWins(places) => wins[from_first(places)].into(),
        Measure::SeatScore(places) => whole * i64::from(totals[from_first(places)]),
        // The others are the win rate of a table's first player.
        _ => Seat::all(totals.len())
            .filter(|&seat| ticket.order[seat] == 0)
            .map(|seat| i64::from(wins[seat]))
            .sum(),
    };
    (sum, 1)
}

impl Work for Measuring {
    fn name(&self) -> &'static str {
        "balance"
    }

    fn segments(&self, manifest: &Manifest) -> Vec<Segment> {
        manifest.tables.iter().map(|table| Segment::of_table(table, 0)).collect()
    }

    fn play(&self, Task { plan, workers, piece, .. }: Task<'_>) -> Result<TaskOutput, Error> {
        let header = &plan.manifest.tables[piece.segment];
        let worker = workers.only(plan, piece.segment);
        let mut measures = &self.tables[piece.segment].measures[..];
        let mut counter = measures.strip_suffix(&METRICS).map(|others| {
            measures = others;
            worker.outcome.meter.get_or_insert_with(|| plan.tables[piece.segment].rules.meter());
            Counter::new(header)
        });
        let mut ratios = vec![Ratio::default(); measures.len()];
        let mut block = vec![(0, 0); measures.len()];
        worker.play_blocks(plan, piece.units.clone(), |index, ticket, outcome| {
            counter.iter_mut().for_each(|counter| counter.add(index, ticket, outcome));
            for ((measure, (sum, count)), ratio) in measures.iter().zip(&mut block).zip(&mut ratios)
            {
                let (more, cases) = cases(measure, header, ticket, outcome);
                *sum += more;
                *count += cases;
                if (index + 1).is_multiple_of(header.block_size()) {
                    ratio.add(std::mem::take(sum), std::mem::take(count));
                }
            }
        })?;
        if let Some(counted) = counter.map(Counter::finish).transpose()? {
            let place = |measure: Measure| {
                header.metrics.iter().position(|(name, _)| *name == measure.to_string())
            };
            ratios
                .extend(METRICS.map(|measure| counted[place(measure).expect("every game has it")]));
        }
        Ok(Tally { ratios, ..Tally::new(0) }.into())
    }

    fn findings(&self, manifest: &Manifest, tallies: &Tallies) -> Box<dyn Summary> {
        Box::new(Variants::new(self, manifest, tallies))
    }
}

//! A run's metrics: from each game's cases to sums over blocks, and from those to rows.

use cardlab_bots::{Outcome, Ticket};
use cardlab_engine::{CASE_UNIT, Scale, Seat};

use super::Results;
use crate::error::Error;
use crate::execute::Tally;
use crate::formats::{BotId, Csv, Header, MetricRow, RESULTS_FORMAT};
use crate::stats::{Interval, Ratio};

/// What one bot did at one table, by one metric.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MetricValue {
    /// The table's number, from 1.
    pub table: usize,
    /// The bot's label or short spec.
    pub bot: String,
    /// The metric's name.
    pub metric: String,
    /// The mean of the cases with its 95% interval, unless there is no case.
    pub value: Option<Interval>,
    /// The number of cases.
    pub count: u64,
    scale: Scale,
    id: BotId,
}

/// Sums the cases of some blocks, by bot and then by metric.
pub(super) struct Counter<'a> {
    header: &'a Header,
    /// The sum and the count of each in the present block.
    block: Vec<(i64, i64)>,
    games: u64,
    room: u64,
    ratios: Vec<Ratio>,
    fault: Option<String>,
}

impl<'a> Counter<'a> {
    pub fn new(header: &'a Header) -> Self {
        let size = header.bots.len() * header.metrics.len();
        Self {
            header,
            block: vec![(0, 0); size],
            games: 0,
            room: Ratio::room(header.blocks),
            ratios: vec![Ratio::default(); size],
            fault: None,
        }
    }

    pub fn add(&mut self, index: u64, ticket: &Ticket, outcome: &Outcome) {
        let Some(meter) = outcome.meter.as_ref().filter(|_| self.fault.is_none()) else { return };
        let Header { metrics, lineup, .. } = self.header;
        if let Some((place, value)) = meter.ledger.stray() {
            let (name, scale) = &metrics[place];
            let allowed =
                if *scale == Scale::Share { "from 0 to 1" } else { "within a billion of 0" };
            let cause =
                format!("the metric `{name}` got {value} in game {index}, which is not {allowed}");
            return self.fault = Some(cause);
        }
        for seat in Seat::all(lineup.len()) {
            let bot = usize::from(lineup[usize::from(ticket.order[seat])]);
            let sums = self.block[bot * metrics.len()..].iter_mut();
            for ((sum, count), (more, cases)) in sums.zip(meter.ledger.of(seat)) {
                *sum = sum.saturating_add(more);
                *count += i64::from(cases);
            }
        }
        self.games += 1;
        if self.games == self.header.block_size() {
            self.games = 0;
            self.end_block();
        }
    }

    fn end_block(&mut self) {
        for (place, (ratio, sums)) in self.ratios.iter_mut().zip(&mut self.block).enumerate() {
            let (sum, count) = std::mem::take(sums);
            if sum.unsigned_abs() > self.room {
                let (name, _) = &self.header.metrics[place % self.header.metrics.len()];
                return self.fault = Some(format!("the metric `{name}` is too large to add up"));
            }
            ratio.add(sum, count);
        }
    }

    pub fn finish(self) -> Result<Vec<Ratio>, Error> {
        self.fault.map_or(Ok(self.ratios), |cause| Err(Error::Failed(cause)))
    }
}

/// The built-in metrics whose cases are moves.
const OF_MOVES: [&str; 5] = ["choices", "takes", "uses-exchange", "uses-peek", "uses-draw-twice"];

/// Whether some of the metrics come from a file in which idle turns were counted.
pub(super) fn is_diluted(tally: &Tally) -> bool {
    !tally.ratios.is_empty() && tally.rounds_trimmed.unwrap_or(0) < tally.rounds_at_limit
}

impl Results {
    /// Each bot's metrics at each table; none unless the run counted them.
    pub fn metrics(&self) -> Vec<MetricValue> {
        let mut values = Vec::new();
        for (table, (header, tally)) in (1..).zip(self.manifest.tables.iter().zip(&self.tallies)) {
            let metrics = &header.metrics;
            for (id, ratios) in header.bots.iter().zip(tally.ratios.chunks(metrics.len().max(1))) {
                for (place, ((name, scale), ratio)) in metrics.iter().zip(ratios).enumerate() {
                    let is_hidden = metrics[place + 1..].iter().any(|(later, _)| later == name);
                    values.extend((!is_hidden).then(|| MetricValue {
                        table,
                        bot: id.name.clone(),
                        metric: name.clone(),
                        value: match scale {
                            _ if is_diluted(tally) && OF_MOVES.contains(&name.as_str()) => None,
                            Scale::Share => ratio.share(CASE_UNIT),
                            _ => ratio.mean(CASE_UNIT),
                        },
                        count: if is_diluted(tally) && OF_MOVES.contains(&name.as_str()) {
                            0
                        } else {
                            ratio.count()
                        },
                        scale: *scale,
                        id: id.clone(),
                    }));
                }
            }
        }
        values
    }

    /// The CSV of `cardlab run --metrics`.
    pub fn metrics_to_csv(&self) -> String {
        metrics_csv(self).text
    }
}

/// The CSV of `--metrics`.
pub fn metrics_csv(results: &Results) -> Csv {
    let swept_keys = results.swept_keys();
    let row = |each: MetricValue| {
        let header = &results.manifest.tables[each.table - 1];
        MetricRow {
            table: each.table as u64,
            bot: each.bot,
            metric: each.metric,
            value: each.value.map(|value| value.estimate),
            value_low: each.value.and_then(|value| value.low()),
            value_high: each.value.and_then(|value| value.high()),
            count: each.count,
            scale: each.scale,
            game: header.game.clone(),
            players: header.players() as u64,
            games: results.games(each.table - 1),
            seed: header.seed,
            deals: header.deals,
            seating: header.seating,
            game_spec: header.game_spec.clone(),
            bot_spec: each.id.spec,
            bot_version: each.id.version,
            lineup: header.lineup_text(BotId::entry),
            programs: results.programs(header),
            title: results.manifest.title.clone(),
            format: RESULTS_FORMAT,
            rounds_at_limit: results.tallies[each.table - 1].rounds_at_limit,
            caveat: header.caveats.join(" "),
            others: super::results::sweep_columns(header, &swept_keys),
        }
    };
    Csv::of(&results.metrics().into_iter().map(row).collect::<Vec<_>>())
}

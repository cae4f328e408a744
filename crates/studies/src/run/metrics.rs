//! A run's metrics, from their sums to their rows.

use cardlab_engine::{CASE_UNIT, Scale};
use cardlab_tournament::catalogue::BotId;
use cardlab_tournament::formats::{Csv, RESULTS_FORMAT};
use cardlab_tournament::stats::Interval;

use super::results::{Results, is_diluted};
use super::rows::MetricRow;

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
    /// What it counts, in which unit.
    pub definition: String,
    scale: Scale,
    id: BotId,
}

/// The built-in metrics whose cases are moves.
const OF_MOVES: [&str; 5] = ["choices", "takes", "uses-exchange", "uses-peek", "uses-draw-twice"];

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
                        definition:
                            header.metric_definitions.get(place).cloned().unwrap_or_default(),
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
        Csv::of(&metric_rows(self)).text
    }
}

pub(super) fn metric_rows(results: &Results) -> Vec<MetricRow> {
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
            definition: each.definition,
            game: header.game.clone(),
            players: header.players() as u64,
            games: results.games(each.table - 1),
            seed: header.seed,
            deals: header.deals,
            seating: header.seating,
            game_spec: header.game_spec.clone(),
            rules_checksum: header.rules_checksum.clone(),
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
    results.metrics().into_iter().map(row).collect()
}

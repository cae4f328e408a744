//! The rows of `--metrics` and of `analyse`.

use cardlab_engine::InputError;
use cardlab_tournament::formats::{LossRow, MetricRow, ValueRow};
use cardlab_tournament::stats::Interval;
use serde::de::DeserializeOwned;

use super::sheet::{Line, Sheet};

/// A row with its main estimate.
pub(crate) struct Estimated<R> {
    pub row: R,
    /// A metric without a case has none.
    pub estimate: Option<Interval>,
    pub is_share: bool,
    pub is_seed_rounded: bool,
}

fn estimated<R: DeserializeOwned>(
    sheet: &Sheet,
    study: &str,
    measure: &str,
    own: &[&str],
    seed: fn(&R) -> u64,
) -> Result<Vec<Estimated<R>>, InputError> {
    let bounds = [format!("{measure}_low"), format!("{measure}_high")];
    let columns =
        [&["game", "players", "bot", "seed", measure, &bounds[0], &bounds[1]], own].concat();
    sheet.require(study, &columns)?;
    let read = |line: Line<'_>| {
        let row: R = line.checked(&columns)?;
        let is_share = line.text("scale") == "share";
        let estimate = || if is_share { line.win_rate(measure) } else { line.interval(measure) };
        let has_no_case = line.is_empty(measure) && line.number("count") == Ok(Some(0.0));
        Ok(Estimated {
            estimate: (!has_no_case).then(estimate).transpose()?,
            is_share,
            is_seed_rounded: line.is_seed_rounded(seed(&row)),
            row,
        })
    };
    sheet.rows().map(read).collect()
}

pub(super) fn metrics(sheet: &Sheet) -> Result<Vec<Estimated<MetricRow>>, InputError> {
    let own = ["table", "metric", "count", "scale"];
    let rows = estimated(sheet, "--metrics", "value", &own, |row: &MetricRow| row.seed)?;
    let mut seen = std::collections::HashSet::new();
    for (Estimated { row, .. }, line) in rows.iter().zip(sheet.rows()) {
        if !seen.insert((row.table, &row.game_spec, &row.lineup, row.seed, &row.bot, &row.metric)) {
            return Err(line.fault("its bot has a second row for this metric"));
        }
    }
    Ok(rows)
}

pub(super) fn losses(sheet: &Sheet) -> Result<Vec<Estimated<LossRow>>, InputError> {
    let own = ["kind", "decisions", "agreement", "games", "adviser"];
    estimated(sheet, "analyse --bot", "loss", &own, |row: &LossRow| row.seed)
}

pub(super) fn values(sheet: &Sheet) -> Result<Vec<Estimated<ValueRow>>, InputError> {
    let own = ["action", "index", "round", "move", "seat", "played", "adviser"];
    estimated(sheet, "analyse", "value", &own, |row: &ValueRow| row.seed)
}

//! The columns of the CSV of `balance`. Columns may be added, at the end.

use cardlab_engine::{InputError, excerpt};
use cardlab_report::document::{gather, interval};
use cardlab_report::sheet::{Sheet, plain_spaces};
use cardlab_tournament::formats::CsvRow;
use cardlab_tournament::stats::Interval;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::labels::labels;
use super::measure::{Group, Measure};

const COLUMNS: [&str; 15] = [
    "game",
    "players",
    "measure",
    "value",
    "value_low",
    "value_high",
    "difference",
    "difference_low",
    "difference_high",
    "variant",
    "steps",
    "trainings",
    "games",
    "seed",
    "game_spec",
];

/// A row of `balance`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct BalanceRow {
    pub game: String,
    pub players: usize,
    pub measure: String,
    pub value: f64,
    pub value_low: Option<f64>,
    pub value_high: Option<f64>,
    pub difference: Option<f64>,
    pub difference_low: Option<f64>,
    pub difference_high: Option<f64>,
    #[serde(skip_deserializing)]
    pub par: f64,
    /// The base is 1.
    pub variant: usize,
    pub steps: u64,
    pub trainings: usize,
    pub games: u64,
    pub seed: u64,
    pub game_spec: String,
    /// Only a file with a game of a rules file has this column.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules_checksum: Option<String>,
    pub title: String,
    pub format: u64,
}

impl CsvRow for BalanceRow {}

impl BalanceRow {
    pub fn value(&self) -> Interval {
        interval(self.value, self.value_low, self.value_high)
    }

    pub fn difference(&self) -> Option<Interval> {
        Some(interval(self.difference?, self.difference_low, self.difference_high))
    }

    /// Whether its difference is more than so many times as far from 0 as its nearer bound is from it.
    pub fn differs_by(&self, margins: f64) -> bool {
        let Some(Interval { estimate, bounds: Some((low, high)), .. }) = self.difference() else {
            return false;
        };
        estimate > margins * (estimate - low) || -estimate > margins * (high - estimate)
    }
}

/// The rows of one variant.
pub(super) struct VariantRows<'a> {
    /// How it differs from the base.
    pub label: String,
    /// Any of them, for what all have in common.
    pub first: &'a BalanceRow,
    pub measures: IndexMap<Measure, &'a BalanceRow>,
}

impl VariantRows<'_> {
    pub fn par(&self) -> f64 {
        1.0 / self.first.players as f64
    }
}

/// The variants of one study in order, each with its measures in order.
pub(super) fn by_variant(rows: &[BalanceRow]) -> Vec<VariantRows<'_>> {
    let mut groups = gather(rows, |row| row.variant);
    groups.sort_keys();
    let firsts = Vec::from_iter(groups.values().map(|rows| rows[0]));
    let variants = groups.values().zip(labels(&firsts)).map(|(rows, label)| {
        let measures =
            rows.iter().filter_map(|&row| Some((Measure::parse(&row.measure, row.players)?, row)));
        VariantRows { label, first: rows[0], measures: measures.collect() }
    });
    variants.collect()
}

/// The measures of `group` that any of `variants` has, in order.
pub(super) fn measures_in(group: Group, variants: &[VariantRows<'_>]) -> Vec<Measure> {
    let all = variants.iter().flat_map(|variant| variant.measures.keys());
    let mut measures = Vec::from_iter(all.filter(|measure| measure.group() == group).cloned());
    measures.sort();
    measures.dedup();
    measures
}

/// The checked rows of each study in a file.
pub fn read_rows(sheet: &Sheet) -> Result<Vec<Vec<BalanceRow>>, InputError> {
    sheet.require("balance", &COLUMNS)?;
    let mut studies: IndexMap<_, Vec<BalanceRow>> = IndexMap::new();
    for line in sheet.rows() {
        let row: BalanceRow = line.checked(&COLUMNS)?;
        let name = excerpt(&row.measure);
        let measure = Measure::parse(&row.measure, row.players);
        let measure =
            measure.ok_or_else(|| line.fault(&format!("`{name}` is no measure of `balance`")))?;
        if measure.is_share() { line.win_rate("value") } else { line.interval("value") }?;
        row.difference.map(|_| line.interval("difference")).transpose()?;
        let rows = studies.entry((plain_spaces(&row.title), row.steps, row.trainings)).or_default();
        for other in rows.iter().filter(|other| other.variant == row.variant) {
            if (&other.game_spec, other.players) != (&row.game_spec, row.players)
                || other.measure == row.measure
            {
                let cause = format!(
                    "variant {} comes twice: give each study its own file or title",
                    row.variant
                );
                return Err(line.fault(&cause));
            }
        }
        rows.push(row);
    }
    Ok(studies.into_values().collect())
}

//! The columns of the CSV of `compare`. Columns may be added, at the end.

use cardlab_engine::{InputError, excerpt};
use cardlab_report::document::interval;
use cardlab_report::sheet::Line;
use cardlab_tournament::formats::{CsvRow, DECIMALS};
use cardlab_tournament::settings::{Deals, Measure};
use cardlab_tournament::stats::Interval;
use serde::{Deserialize, Serialize};

use super::verdict::Verdict;

const COLUMNS: [&str; 18] = [
    "game",
    "players",
    "a",
    "b",
    "field",
    "games",
    "seed",
    "win_rate_a",
    "win_rate_b",
    "win_rate_difference",
    "win_rate_difference_low",
    "win_rate_difference_high",
    "score_difference",
    "verdict",
    "method",
    "alpha",
    "margin",
    "max_games",
];

/// The row of `compare`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CompareRow {
    pub game: String,
    pub players: usize,
    pub a: String,
    pub b: String,
    pub field: String,
    pub games: u64,
    pub seed: u64,
    pub win_rate_a: f64,
    pub win_rate_b: f64,
    pub win_rate_difference: f64,
    pub win_rate_difference_low: Option<f64>,
    pub win_rate_difference_high: Option<f64>,
    pub score_difference: f64,
    pub score_difference_low: Option<f64>,
    pub score_difference_high: Option<f64>,
    pub verdict: String,
    pub method: String,
    pub alpha: f64,
    pub margin: f64,
    pub blocks: u64,
    pub max_games: u64,
    pub deals: Deals,
    pub game_spec: String,
    /// Only a file with a game of a rules file has this column.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules_checksum: Option<String>,
    pub a_spec: String,
    pub b_spec: String,
    pub field_specs: String,
    pub a_version: String,
    pub b_version: String,
    pub field_versions: String,
    pub programs: String,
    pub format: u64,
    pub lead_difference: Option<f64>,
    pub lead_difference_low: Option<f64>,
    pub lead_difference_high: Option<f64>,
    pub on: Option<Measure>,
    pub above: Option<f64>,
    pub games_needed: Option<u64>,
    pub title: String,
    /// A tuning has these columns after its own.
    #[serde(flatten, skip_deserializing)]
    pub closing: Option<Closing>,
}

/// The last columns.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Closing {
    pub rounds_at_limit: Option<u64>,
    pub caveat: String,
    pub playouts: u64,
}

impl CsvRow for CompareRow {
    fn decimals(column: &str) -> Option<usize> {
        (!matches!(column, "alpha" | "margin" | "above")).then_some(DECIMALS)
    }
}

impl CompareRow {
    pub fn is_sequential(&self) -> bool {
        self.method != "student-t"
    }

    pub fn playouts(&self) -> u64 {
        self.closing.as_ref().map_or(0, |closing| closing.playouts)
    }

    /// Namesakes are shown by their specs.
    pub fn names(&self) -> [String; 2] {
        let are_namesakes = self.a == self.b && self.a_spec != self.b_spec;
        if are_namesakes { [&self.a_spec, &self.b_spec] } else { [&self.a, &self.b] }
            .map(String::clone)
    }

    /// A's win rate minus B's.
    pub fn win_rate(&self) -> Interval {
        interval(
            self.win_rate_difference,
            self.win_rate_difference_low,
            self.win_rate_difference_high,
        )
    }

    /// A's mean score minus B's.
    pub fn score(&self) -> Interval {
        interval(self.score_difference, self.score_difference_low, self.score_difference_high)
    }

    /// A's mean lead minus B's. Older files have none.
    pub fn lead(&self) -> Option<Interval> {
        Some(interval(self.lead_difference?, self.lead_difference_low, self.lead_difference_high))
    }
}

/// The checked row in a line of a file.
pub fn read_row(line: Line<'_>) -> Result<CompareRow, InputError> {
    line.sheet.require("compare", &COLUMNS)?;
    // The question stands after `format`, and a verdict means nothing without it.
    let mut row: CompareRow = line.checked(&[&COLUMNS[..], &["on", "above"]].concat())?;
    row.closing = Some(line.parse()?);
    line.win_rate("win_rate_a")?;
    line.win_rate("win_rate_b")?;
    if row.alpha <= 0.0 || row.alpha >= 1.0 {
        return Err(line.fault("alpha is not between 0 and 1"));
    } else if row.verdict.parse::<Verdict>().is_err() {
        return Err(line.fault(&format!("`{}` is no verdict", excerpt(&row.verdict))));
    }
    line.interval("win_rate_difference")?;
    line.interval("score_difference")?;
    if row.on == Some(Measure::Lead) || row.lead_difference.is_some() {
        line.interval("lead_difference")?;
    }
    Ok(row)
}

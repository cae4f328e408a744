//! The columns of the CSV of `train --log`. Columns may be added, at the end.

use cardlab_engine::InputError;
use cardlab_report::document::interval;
use cardlab_report::sheet::{Line, Sheet};
use cardlab_tournament::formats::CsvRow;
use cardlab_tournament::stats::Interval;
use serde::{Deserialize, Serialize};

const COLUMNS: [&str; 5] = ["game", "players", "field", "steps", "win_rate"];

/// A row of `train --log`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CurveRow {
    pub game: String,
    pub players: u64,
    pub field: String,
    pub steps: u64,
    pub games: u64,
    pub win_rate: f64,
    pub win_rate_low: Option<f64>,
    pub win_rate_high: Option<f64>,
    pub seed: u64,
    pub game_spec: String,
    /// Only a file with a game of a rules file has this column.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules_checksum: Option<String>,
    pub field_versions: String,
    pub recipe: String,
    pub format: Option<u64>,
    pub rounds_at_limit: Option<u64>,
    pub caveat: String,
}

impl CsvRow for CurveRow {}

impl CurveRow {
    pub fn win_rate(&self) -> Interval {
        interval(self.win_rate, self.win_rate_low, self.win_rate_high)
    }
}

/// The checked rows of a file.
pub fn read_rows(sheet: &Sheet) -> Result<Vec<CurveRow>, InputError> {
    sheet.require("train", &COLUMNS)?;
    let read = |line: Line<'_>| {
        let row = line.checked(&COLUMNS)?;
        line.win_rate("win_rate").map(|_| row)
    };
    sheet.rows().map(read).collect()
}

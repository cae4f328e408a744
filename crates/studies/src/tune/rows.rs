//! The columns of the CSV of `tune`. Columns may be added, at the end.

use cardlab_engine::InputError;
use cardlab_report::sheet::{Line, Sheet};
use cardlab_tournament::formats::CsvRow;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::compare::{Closing, CompareRow, read_row};

const COLUMNS: [&str; 5] = ["start", "tuned", "vary", "budget", "search_games"];

/// The start of the name of a tuned parameter's column.
pub const TUNED_PREFIX: &str = "tuned_";

/// The row of `tune`. A reader takes the columns of `compare` as a row of their own.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TuneRow {
    pub start: String,
    pub tuned: String,
    #[serde(flatten, skip_deserializing)]
    pub values: IndexMap<String, Value>,
    /// `None` if the search was stopped.
    #[serde(flatten, skip_deserializing)]
    pub comparison: Option<CompareRow>,
    pub vary: String,
    pub budget: u64,
    pub search_games: u64,
    #[serde(flatten, skip_deserializing)]
    pub closing: Closing,
}

impl CsvRow for TuneRow {
    fn decimals(column: &str) -> Option<usize> {
        CompareRow::decimals(column).filter(|_| !column.starts_with(TUNED_PREFIX))
    }
}

/// The checked rows of a file.
pub fn read_rows(sheet: &Sheet) -> Result<Vec<TuneRow>, InputError> {
    sheet.require("tune", &COLUMNS)?;
    let read = |line: Line<'_>| {
        if COLUMNS.iter().any(|column| line.lacks(column)) {
            return Err(line.fault("the row is cut off"));
        }
        let is_confirmed = !line.is_empty("win_rate_a") || !line.is_empty("verdict");
        let comparison = is_confirmed.then(|| read_row(line)).transpose()?;
        Ok(TuneRow { comparison, closing: line.parse()?, ..line.parse()? })
    };
    sheet.rows().map(read).collect()
}

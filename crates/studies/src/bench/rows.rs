//! The columns of the CSV of `bench`, and the times in such a file.

use cardlab_engine::InputError;
use cardlab_report::sheet::Sheet;
use cardlab_tournament::formats::CsvRow;
use serde::{Deserialize, Serialize};

use crate::chapter::Timing;

/// A row of `bench`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs)]
pub struct BenchRow {
    pub game: String,
    pub players: u64,
    pub work: String,
    pub bot: String,
    pub threads: Option<u64>,
    #[serde(skip_deserializing)]
    pub per_second: f64,
    #[serde(skip_deserializing)]
    pub per_second_min: f64,
    #[serde(skip_deserializing)]
    pub per_second_max: f64,
    #[serde(skip_deserializing)]
    pub moves_per_second: Option<f64>,
    pub microseconds_per_move: Option<f64>,
    #[serde(skip_deserializing)]
    pub repeats: usize,
    pub cpu: String,
    pub vector_level: String,
    pub version: String,
    #[serde(skip_deserializing)]
    pub format: u64,
}

impl BenchRow {
    /// A column that no other file has.
    pub const OWN_COLUMN: &str = "microseconds_per_move";
}

impl CsvRow for BenchRow {
    fn decimals(column: &str) -> Option<usize> {
        Some(match column {
            "moves_per_second" => 0,
            Self::OWN_COLUMN => 5,
            _ => 2,
        })
    }
}

pub(crate) fn is_of_bench(sheet: &Sheet) -> bool {
    sheet.has(BenchRow::OWN_COLUMN)
}

pub(crate) fn timings(sheet: &Sheet) -> Result<Vec<Timing>, InputError> {
    let mut timings = Vec::new();
    for line in sheet.rows() {
        let BenchRow { game, players, bot, threads, microseconds_per_move: time, .. } =
            line.parse()?;
        let time = time.filter(|&time| time > 0.0 && threads == Some(1));
        timings.extend(time.map(|microseconds| Timing { game, players, bot, microseconds }));
    }
    Ok(timings)
}

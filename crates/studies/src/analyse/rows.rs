//! The columns of the two CSVs of `analyse`. Columns may be added, at the end.

use cardlab_engine::InputError;
use cardlab_report::document::interval;
use cardlab_report::sheet::{Line, Sheet};
use cardlab_tournament::formats::CsvRow;
use cardlab_tournament::stats::Interval;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::habits::REFERENCES;

/// A row of `analyse`, for one action of one decision.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ValueRow {
    pub action: String,
    pub value: f64,
    pub value_low: Option<f64>,
    pub value_high: Option<f64>,
    pub round: u64,
    #[serde(rename = "move")]
    pub number: u64,
    pub seat: u64,
    pub bot: String,
    pub kind: String,
    pub played: u64,
    pub better: String,
    pub loss: Option<f64>,
    pub loss_low: Option<f64>,
    pub loss_high: Option<f64>,
    pub game: String,
    pub players: u64,
    pub table: u64,
    pub index: u64,
    pub adviser: String,
    pub adviser_version: String,
    pub samples: u64,
    pub seed: u64,
    pub game_spec: String,
    /// Only a file with a game of a rules file has this column.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules_checksum: Option<String>,
    pub format: u64,
    pub read_as: String,
    pub rounds_at_limit: u64,
    pub caveat: String,
    pub words: String,
}

impl CsvRow for ValueRow {}

/// A row of `analyse --bot`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct LossRow {
    pub kind: String,
    pub decisions: u64,
    pub agreement: Option<f64>,
    pub loss: f64,
    pub loss_low: Option<f64>,
    pub loss_high: Option<f64>,
    pub agreement_low: Option<f64>,
    pub agreement_high: Option<f64>,
    pub bot: String,
    pub game: String,
    pub players: u64,
    pub games: u64,
    pub records: String,
    pub table: Option<u64>,
    pub index: Option<u64>,
    pub adviser: String,
    pub adviser_version: String,
    pub samples: u64,
    pub seed: u64,
    pub game_spec: String,
    /// Only a file with a game of a rules file has this column.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules_checksum: Option<String>,
    pub format: u64,
    pub read_as: String,
    pub rounds_at_limit: u64,
    pub caveat: String,
    pub seat: Option<u64>,
    pub opponents: String,
    pub net_loss: Option<f64>,
    pub net_loss_low: Option<f64>,
    pub net_loss_high: Option<f64>,
    pub memory_loss: Option<f64>,
    pub memory_loss_low: Option<f64>,
    pub memory_loss_high: Option<f64>,
    pub heuristic_loss: Option<f64>,
    pub heuristic_loss_low: Option<f64>,
    pub heuristic_loss_high: Option<f64>,
}

impl CsvRow for LossRow {}

impl ValueRow {
    pub fn value(&self) -> Interval {
        interval(self.value, self.value_low, self.value_high)
    }

    /// The checked rows of a file.
    pub fn read_all(sheet: &Sheet) -> Result<Vec<Self>, InputError> {
        read_rows(
            sheet,
            "analyse",
            "value",
            &["action", "index", "round", "move", "seat", "played"],
        )
    }
}

impl LossRow {
    pub fn loss(&self) -> Interval {
        interval(self.loss, self.loss_low, self.loss_high)
    }

    /// What other bots would lose in the same positions, with their names.
    pub fn scale(&self) -> impl Iterator<Item = (&'static str, Interval)> {
        let losses = [
            self.net_loss.map(|loss| interval(loss, self.net_loss_low, self.net_loss_high)),
            self.memory_loss
                .map(|loss| interval(loss, self.memory_loss_low, self.memory_loss_high)),
            self.heuristic_loss
                .map(|loss| interval(loss, self.heuristic_loss_low, self.heuristic_loss_high)),
        ];
        REFERENCES.into_iter().zip(losses).filter_map(|(bot, loss)| Some((bot, loss?)))
    }

    /// The checked rows of a file.
    pub fn read_all(sheet: &Sheet) -> Result<Vec<Self>, InputError> {
        read_rows(sheet, "analyse --bot", "loss", &["kind", "decisions", "agreement", "games"])
    }
}

/// The rows of `study`, whose estimate is in the column `measure`, and which need their `own` columns.
fn read_rows<R: DeserializeOwned>(
    sheet: &Sheet,
    study: &str,
    measure: &str,
    own: &[&str],
) -> Result<Vec<R>, InputError> {
    let [low, high] = ["low", "high"].map(|bound| format!("{measure}_{bound}"));
    let columns =
        [&["game", "players", "bot", "seed", measure, &low, &high, "adviser"], own].concat();
    sheet.require(study, &columns)?;
    let read = |line: Line<'_>| {
        let row = line.checked(&columns)?;
        line.interval(measure).map(|_| row)
    };
    sheet.rows().map(read).collect()
}

//! The columns of the CSVs that say why a bot wins. Columns may be added, at the end.
#![allow(missing_docs)]

use cardlab_engine::Scale;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::CsvRow;
use crate::settings::{Deals, Seating};

/// A row of `--metrics`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct MetricRow {
    pub table: u64,
    pub bot: String,
    pub metric: String,
    pub value: Option<f64>,
    pub value_low: Option<f64>,
    pub value_high: Option<f64>,
    pub count: u64,
    #[serde(skip_deserializing)]
    pub scale: Scale,
    pub game: String,
    pub players: u64,
    pub games: u64,
    pub seed: u64,
    pub deals: Deals,
    pub seating: Seating,
    pub game_spec: String,
    pub bot_spec: String,
    pub bot_version: String,
    pub lineup: String,
    pub programs: String,
    pub title: String,
    pub format: u64,
    pub rounds_at_limit: u64,
    pub caveat: String,
    /// The columns of a sweep.
    #[serde(flatten, skip_deserializing)]
    pub others: IndexMap<String, String>,
}

impl CsvRow for MetricRow {}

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
    pub format: u64,
    pub read_as: String,
    pub rounds_at_limit: u64,
    pub caveat: String,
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
    pub format: u64,
    pub read_as: String,
    pub rounds_at_limit: u64,
    pub caveat: String,
}

impl CsvRow for LossRow {}

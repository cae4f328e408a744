//! The columns of the CSVs of `run` and of `--metrics`. Columns may be added, at the end.

use cardlab_engine::Scale;
use cardlab_tournament::formats::CsvRow;
use cardlab_tournament::settings::{By, Deals, Seating};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

/// A row of `run`, `league` and `merge`. What no reader needs is not read, so it may be damaged.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ResultRow {
    pub game: String,
    pub players: u64,
    pub bot: String,
    pub seats: u64,
    pub games: u64,
    pub seed: u64,
    pub win_rate: f64,
    pub win_rate_low: Option<f64>,
    pub win_rate_high: Option<f64>,
    pub mean_score: f64,
    pub mean_score_low: Option<f64>,
    pub mean_score_high: Option<f64>,
    #[serde(skip_deserializing)]
    pub par: f64,
    pub goal: String,
    pub by: Option<By>,
    pub seat: Option<u64>,
    pub position: Option<u64>,
    pub phase: String,
    #[serde(skip_deserializing)]
    pub blocks: u64,
    pub table_games: Option<u64>,
    pub deals: Option<Deals>,
    pub seating: Option<Seating>,
    #[serde(skip_deserializing)]
    pub turns_per_round: f64,
    pub rounds_at_limit: Option<u64>,
    pub game_spec: String,
    /// Only a file with a game of a rules file has this column.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules_checksum: Option<String>,
    pub bot_spec: String,
    pub bot_version: String,
    pub lineup: String,
    pub lineup_versions: String,
    pub programs: String,
    pub title: String,
    pub table: Option<u64>,
    pub group: Option<u64>,
    pub group_name: String,
    pub kind: String,
    pub series: String,
    pub format: Option<u64>,
    /// A file has this column only if some table has a caveat.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caveat: Option<String>,
    /// The sweeps' columns, and any that a user has added.
    #[serde(flatten)]
    pub others: IndexMap<String, String>,
}

impl ResultRow {
    /// A file can do without the other columns.
    pub const REQUIRED: &[&str] = &[
        "game",
        "players",
        "bot",
        "seats",
        "games",
        "seed",
        "win_rate",
        "win_rate_low",
        "win_rate_high",
        "mean_score",
        "mean_score_low",
        "mean_score_high",
    ];
}

impl CsvRow for ResultRow {}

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
    /// Only a file with a game of a rules file has this column.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules_checksum: Option<String>,
    pub bot_spec: String,
    pub bot_version: String,
    pub lineup: String,
    pub programs: String,
    pub title: String,
    pub format: u64,
    pub rounds_at_limit: u64,
    pub caveat: String,
    pub definition: String,
    /// The columns of a sweep.
    #[serde(flatten, skip_deserializing)]
    pub others: IndexMap<String, String>,
}

impl CsvRow for MetricRow {}

//! The columns of each study's CSV, which `docs/formats.md` explains. Columns may be added, at the end.
#![allow(missing_docs)]

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::CsvRow;
use super::csv::DECIMALS;
use crate::settings::{By, Deals, Measure, Method, Seating};

/// The number in the `format` column of each of these files.
pub const RESULTS_FORMAT: u64 = 1;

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
    pub warnings: Option<Warnings>,
}

/// The columns that say why a comparison may mislead.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Warnings {
    pub rounds_at_limit: Option<u64>,
    pub caveat: String,
}

impl CsvRow for CompareRow {
    fn decimals(column: &str) -> Option<usize> {
        (!matches!(column, "alpha" | "margin" | "above")).then_some(DECIMALS)
    }
}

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
    pub warnings: Warnings,
}

impl CsvRow for TuneRow {
    fn decimals(column: &str) -> Option<usize> {
        CompareRow::decimals(column).filter(|_| !column.starts_with(TUNED_PREFIX))
    }
}

/// A row of `rate`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RateRow {
    pub game: String,
    pub players: usize,
    pub bot: String,
    pub games: u64,
    pub seed: u64,
    pub win_rate: f64,
    pub win_rate_low: Option<f64>,
    pub win_rate_high: Option<f64>,
    pub elo: f64,
    pub elo_low: Option<f64>,
    pub elo_high: Option<f64>,
    pub rank: usize,
    pub rank_low: usize,
    pub rank_high: usize,
    pub misfit: Option<f64>,
    pub misfit_beside: String,
    #[serde(skip_deserializing)]
    pub seats: f64,
    pub anchor: String,
    pub total_games: u64,
    pub lineups: usize,
    pub deals: Deals,
    pub game_spec: String,
    pub bot_spec: String,
    pub bot_version: String,
    pub bots: String,
    pub programs: String,
    pub title: String,
    pub format: u64,
    pub rounds_at_limit: Option<u64>,
    pub caveat: String,
}

impl CsvRow for RateRow {}

/// The row of `exploit`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ExploitRow {
    pub game: String,
    pub players: usize,
    pub bot: String,
    pub hands: Option<u64>,
    pub seed: u64,
    pub gain: f64,
    pub gain_low: Option<f64>,
    pub gain_high: Option<f64>,
    pub deals_per_hand: Option<u64>,
    pub game_spec: String,
    pub bot_spec: String,
    pub bot_version: String,
    pub format: u64,
    pub method: Method,
    pub win_rate: Option<f64>,
    pub win_rate_low: Option<f64>,
    pub win_rate_high: Option<f64>,
    pub games: Option<u64>,
    pub deals: Option<Deals>,
    pub steps: Option<u64>,
    pub aim: String,
    pub start: String,
    pub programs: String,
    pub steps_played: Option<u64>,
    pub reply: String,
    pub rounds_at_limit: Option<u64>,
    pub caveat: String,
}

impl CsvRow for ExploitRow {}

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
    pub field_versions: String,
    pub recipe: String,
    pub format: Option<u64>,
    pub rounds_at_limit: Option<u64>,
    pub caveat: String,
}

impl CurveRow {
    /// A column that no other file is written with.
    pub const OWN_COLUMN: &str = "recipe";
    /// Those that `report` needs.
    pub const REQUIRED: [&str; 5] = ["game", "players", "field", "steps", "win_rate"];
}

impl CsvRow for CurveRow {}

/// A row of `bench`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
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

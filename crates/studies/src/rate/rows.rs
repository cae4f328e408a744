//! The columns of the CSV of `rate`. Columns may be added, at the end.

use cardlab_engine::{InputError, excerpt};
use cardlab_report::document::interval;
use cardlab_report::sheet::{Sheet, plain_spaces};
use cardlab_tournament::formats::CsvRow;
use cardlab_tournament::settings::Deals;
use cardlab_tournament::stats::Interval;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

const COLUMNS: [&str; 14] = [
    "game",
    "players",
    "bot",
    "games",
    "seed",
    "win_rate",
    "elo",
    "elo_low",
    "elo_high",
    "rank",
    "rank_low",
    "rank_high",
    "anchor",
    "total_games",
];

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
    /// Only a file with a game of a rules file has this column.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules_checksum: Option<String>,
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

impl RateRow {
    pub fn elo(&self) -> Interval {
        interval(self.elo, self.elo_low, self.elo_high)
    }

    pub fn win_rate(&self) -> Interval {
        interval(self.win_rate, self.win_rate_low, self.win_rate_high)
    }
}

/// The checked rows of each rating in a file, best first.
pub fn read_rows(sheet: &Sheet) -> Result<Vec<Vec<RateRow>>, InputError> {
    sheet.require("rate", &COLUMNS)?;
    let mut studies: IndexMap<_, Vec<RateRow>> = IndexMap::new();
    for line in sheet.rows() {
        let row: RateRow = line.checked(&COLUMNS)?;
        let texts = [&row.title, &row.game, &row.game_spec, &row.bots, &row.anchor, &row.programs];
        let terms = (
            texts.map(|text| plain_spaces(text)),
            row.rules_checksum.clone(),
            row.players,
            row.total_games,
            row.seed,
            row.deals,
        );
        let rows = studies.entry(terms).or_default();
        if row.bot.is_empty() {
            return Err(line.fault("bot is empty"));
        } else if rows.iter().any(|other| other.bot == row.bot) {
            return Err(line.fault(&format!("`{}` has a second row", excerpt(&row.bot))));
        }
        line.interval("elo")?;
        line.win_rate("win_rate")?;
        rows.push(row);
    }
    studies
        .values_mut()
        .for_each(|rows| rows.sort_by_cached_key(|row| (row.rank, row.bot.clone())));
    Ok(studies.into_values().collect())
}

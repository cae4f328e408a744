//! The rows of `rate`, gathered into the studies that they are of.

use cardlab_engine::{InputError, excerpt};
use cardlab_tournament::formats::RateRow;
use cardlab_tournament::stats::Interval;
use indexmap::IndexMap;

use super::checks::plain_spaces;
use super::sheet::Sheet;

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

pub(crate) struct Rating {
    pub row: RateRow,
    pub elo: Interval,
    pub win_rate: Interval,
}

/// One study's ratings, best first; never none.
pub(crate) struct Ratings {
    pub ratings: Vec<Rating>,
    pub is_seed_rounded: bool,
    /// Whether the file would tell of a bad fit.
    pub has_fit: bool,
}

pub(super) fn ratings(sheet: &Sheet) -> Result<Vec<Ratings>, InputError> {
    sheet.require("rate", &COLUMNS)?;
    let mut studies: IndexMap<_, Ratings> = IndexMap::new();
    for line in sheet.rows() {
        let row: RateRow = line.checked(&COLUMNS)?;
        let texts = [&row.title, &row.game, &row.game_spec, &row.bots, &row.anchor, &row.programs];
        let texts = texts.map(|text| plain_spaces(text));
        let terms = (texts, row.players, row.total_games, row.seed, row.deals);
        let study = studies.entry(terms).or_insert_with(|| Ratings {
            ratings: Vec::new(),
            is_seed_rounded: line.is_seed_rounded(row.seed),
            has_fit: sheet.has("misfit"),
        });
        if row.bot.is_empty() {
            return Err(line.fault("bot is empty"));
        } else if study.ratings.iter().any(|other| other.row.bot == row.bot) {
            return Err(line.fault(&format!("`{}` has a second row", excerpt(&row.bot))));
        }
        let elo = line.interval("elo")?;
        study.ratings.push(Rating { row, elo, win_rate: line.win_rate("win_rate")? });
    }
    for study in studies.values_mut() {
        study.ratings.sort_by_cached_key(|rating| (rating.row.rank, rating.row.bot.clone()));
    }
    Ok(studies.into_values().collect())
}

//! The rows of `compare` and of `tune`.

use cardlab_engine::{InputError, excerpt};
use cardlab_tournament::formats::{CompareRow, TuneRow};
use cardlab_tournament::settings::Measure;
use cardlab_tournament::stats::Interval;
use cardlab_tournament::studies::Verdict;

use super::sheet::{Line, Sheet};

const COMPARE_COLUMNS: [&str; 18] = [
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
const TUNE_COLUMNS: [&str; 5] = ["start", "tuned", "vary", "budget", "search_games"];

/// A minus B.
pub(crate) struct Comparison {
    pub row: CompareRow,
    pub verdict: Verdict,
    pub win_rate: Interval,
    pub score: Interval,
    /// Older files have none.
    pub lead: Option<Interval>,
    pub is_seed_rounded: bool,
}

impl Comparison {
    pub fn is_sequential(&self) -> bool {
        self.row.method != "student-t"
    }
}

pub(crate) struct Tuning {
    pub row: TuneRow,
    /// `None` if the search was stopped.
    pub comparison: Option<Comparison>,
}

pub(super) fn comparisons(sheet: &Sheet) -> Result<Vec<Comparison>, InputError> {
    sheet.rows().map(comparison).collect()
}

pub(super) fn tunings(sheet: &Sheet) -> Result<Vec<Tuning>, InputError> {
    sheet.require("tune", &TUNE_COLUMNS)?;
    let tuning = |line: Line<'_>| {
        if TUNE_COLUMNS.iter().any(|column| line.lacks(column)) {
            return Err(line.fault("the row is cut off"));
        }
        let is_confirmed = !line.is_empty("win_rate_a") || !line.is_empty("verdict");
        let comparison = is_confirmed.then(|| comparison(line)).transpose()?;
        Ok(Tuning { row: line.parse()?, comparison })
    };
    sheet.rows().map(tuning).collect()
}

fn comparison(line: Line<'_>) -> Result<Comparison, InputError> {
    line.sheet.require("compare", &COMPARE_COLUMNS)?;
    // The question stands after `format`, and a verdict means nothing without it.
    let mut row: CompareRow = line.checked(&[&COMPARE_COLUMNS[..], &["on", "above"]].concat())?;
    row.warnings = Some(line.parse()?);
    line.win_rate("win_rate_a")?;
    line.win_rate("win_rate_b")?;
    if row.alpha <= 0.0 || row.alpha >= 1.0 {
        return Err(line.fault("alpha is not between 0 and 1"));
    }
    let unknown = |_| line.fault(&format!("`{}` is no verdict", excerpt(&row.verdict)));
    let has_lead = row.on == Some(Measure::Lead) || !line.is_empty("lead_difference");
    Ok(Comparison {
        verdict: row.verdict.parse().map_err(unknown)?,
        win_rate: line.interval("win_rate_difference")?,
        score: line.interval("score_difference")?,
        lead: has_lead.then(|| line.interval("lead_difference")).transpose()?,
        is_seed_rounded: line.is_seed_rounded(row.seed),
        row,
    })
}

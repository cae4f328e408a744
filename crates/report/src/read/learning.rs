//! The learning curves in a CSV of `train --log`.

use cardlab_engine::InputError;
use cardlab_tournament::formats::CurveRow;
use cardlab_tournament::stats::Interval;
use indexmap::IndexMap;

use super::Sheet;
use super::scoreboard::{check, plain_spaces, win_rate};

/// What the rows of one training share.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Lesson {
    pub game: String,
    pub players: u64,
    pub field: String,
    pub recipe: String,
}

/// The steps and the win rate at each stage of each training.
pub(crate) type LearningCurves = IndexMap<Lesson, Vec<(u64, Interval)>>;

pub(crate) fn learning_curves(sheet: &Sheet) -> Result<LearningCurves, InputError> {
    sheet.require(&CurveRow::REQUIRED)?;
    let mut curves = LearningCurves::new();
    for line in sheet.rows() {
        check(line, &CurveRow::REQUIRED)?;
        let row: CurveRow = line.parse()?;
        let rate = win_rate(row.win_rate, row.win_rate_low, row.win_rate_high);
        let [game, field, recipe] =
            [&row.game, &row.field, &row.recipe].map(|text| plain_spaces(text));
        let curve = curves.entry(Lesson { game, players: row.players, field, recipe }).or_default();
        curve.push((row.steps, rate.map_err(|cause| line.fault(&cause))?));
    }
    Ok(curves)
}

//! The learning curves in a CSV of `train --log`.

use cardlab_engine::InputError;
use cardlab_tournament::formats::CurveRow;
use cardlab_tournament::stats::Interval;
use indexmap::IndexMap;

use super::Sheet;
use super::checks::plain_spaces;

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
    sheet.require("train", &CurveRow::REQUIRED)?;
    let mut curves = LearningCurves::new();
    for line in sheet.rows() {
        let row: CurveRow = line.checked(&CurveRow::REQUIRED)?;
        let [game, field, recipe] =
            [&row.game, &row.field, &row.recipe].map(|text| plain_spaces(text));
        let curve = curves.entry(Lesson { game, players: row.players, field, recipe }).or_default();
        curve.push((row.steps, line.win_rate("win_rate")?));
    }
    Ok(curves)
}

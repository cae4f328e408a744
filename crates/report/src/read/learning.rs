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
    pub caveat: String,
}

#[derive(Default)]
pub(crate) struct LearningCurve {
    /// The steps and the win rate at each stage.
    pub stages: Vec<(u64, Interval)>,
    pub rounds_at_limit: u64,
}

pub(crate) type LearningCurves = IndexMap<Lesson, LearningCurve>;

pub(crate) fn learning_curves(sheet: &Sheet) -> Result<LearningCurves, InputError> {
    sheet.require("train", &CurveRow::REQUIRED)?;
    let mut curves = LearningCurves::new();
    for line in sheet.rows() {
        let row: CurveRow = line.checked(&CurveRow::REQUIRED)?;
        let [game, field, recipe] =
            [&row.game, &row.field, &row.recipe].map(|text| plain_spaces(text));
        let curve = curves
            .entry(Lesson { game, players: row.players, field, recipe, caveat: row.caveat })
            .or_default();
        curve.stages.push((row.steps, line.win_rate("win_rate")?));
        curve.rounds_at_limit =
            curve.rounds_at_limit.saturating_add(row.rounds_at_limit.unwrap_or(0));
    }
    Ok(curves)
}

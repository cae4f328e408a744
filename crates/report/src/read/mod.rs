//! From a CSV to what its study found.

mod cells;
mod checks;
mod comparisons;
mod explanations;
mod family;
mod learning;
mod ratings;
mod replies;
mod scoreboard;
mod sheet;
mod timing;

use cardlab_engine::InputError;
use cardlab_tournament::formats::{BenchRow, CurveRow, LossRow, MetricRow, ValueRow};

pub(crate) use comparisons::{Comparison, Tuning};
pub(crate) use explanations::Estimated;
pub(crate) use family::{Family, fill};
pub(crate) use learning::{LearningCurve, LearningCurves, Lesson};
pub(crate) use ratings::{Rating, Ratings};
pub(crate) use replies::Reply;
pub(crate) use scoreboard::{Scoreboard, Standing};
pub(crate) use sheet::Sheet;
pub(crate) use timing::Timing;

pub(crate) enum Contents {
    Study(Study),
    Timings(Vec<Timing>),
}

pub(crate) enum Study {
    Run(Vec<Family>),
    Compare(Vec<Comparison>),
    Tune(Vec<Tuning>),
    Rate(Vec<Ratings>),
    Exploit(Vec<Reply>),
    Train(LearningCurves),
    Metrics(Vec<Estimated<MetricRow>>),
    Losses(Vec<Estimated<LossRow>>),
    Values(Vec<Estimated<ValueRow>>),
}

/// Columns tell the kind. A user may have added any to a run's, so those of a run count first.
pub(crate) fn contents(sheet: &Sheet) -> Result<Contents, InputError> {
    if sheet.has(BenchRow::OWN_COLUMN) {
        return Ok(Contents::Timings(timing::timings(sheet)?));
    }
    let has = |column| !sheet.has("mean_score") && sheet.has(column);
    let study = if has(CurveRow::OWN_COLUMN) && !sheet.has("bot") {
        Study::Train(learning::learning_curves(sheet)?)
    } else if has("tuned") {
        Study::Tune(comparisons::tunings(sheet)?)
    } else if has("win_rate_a") || has("verdict") {
        Study::Compare(comparisons::comparisons(sheet)?)
    } else if has("elo") || has("elo_low") {
        Study::Rate(ratings::ratings(sheet)?)
    } else if has("gain") || has("gain_low") {
        Study::Exploit(replies::replies(sheet)?)
    } else if has("metric") {
        Study::Metrics(explanations::metrics(sheet)?)
    } else if has("agreement") {
        Study::Losses(explanations::losses(sheet)?)
    } else if has("action") && has("value") {
        Study::Values(explanations::values(sheet)?)
    } else {
        Study::Run(family::families(scoreboard::scoreboards(sheet)?))
    };
    Ok(Contents::Study(study))
}

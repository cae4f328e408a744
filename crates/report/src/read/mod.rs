//! From a CSV to tables, and to the families of tables that are drawn together.

mod cells;
mod family;
mod learning;
mod scoreboard;
mod sheet;
mod timing;

pub(crate) use family::{Family, families};
pub(crate) use learning::{LearningCurves, Lesson, learning_curves};
pub(crate) use scoreboard::{Scoreboard, Standing, scoreboards};
pub(crate) use sheet::Sheet;
pub(crate) use timing::{Timing, timings};

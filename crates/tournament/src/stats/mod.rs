//! Estimates and intervals over blocks.

mod interval;
mod luce;
mod moments;
mod sequence;

pub(crate) use interval::{ALPHA, bounded_student, student, student_forecast, wilson};
pub use interval::{BlockMean, Interval};
pub(crate) use luce::{Lineup, Misfit, Standing, standings};
pub(crate) use moments::Moments;
pub(crate) use sequence::{BoundedSequence, asymptotic_forecast, asymptotic_sequence};

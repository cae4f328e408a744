//! Estimates and intervals over blocks.

mod interval;
mod luce;
mod moments;
mod ratio;
mod sequence;
mod weighted;

pub(crate) use interval::{ALPHA, bounded_student, student, student_forecast, wilson};
pub use interval::{BlockMean, Interval};
pub(crate) use luce::{Lineup, Misfit, Standing, standings};
pub(crate) use moments::Moments;
pub(crate) use ratio::Ratio;
pub(crate) use sequence::{BoundedSequence, asymptotic_forecast, asymptotic_sequence};
pub(crate) use weighted::weighted_mean;

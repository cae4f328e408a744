//! Estimates and intervals over blocks.

mod interval;
mod luce;
mod moments;
mod ratio;
mod sequence;
mod weighted;

pub use interval::{
    ALPHA, BlockMean, Interval, bounded_student, student, student_forecast, wilson,
};
pub use luce::{Lineup, Misfit, Standing, standings};
pub use moments::Moments;
pub use ratio::Ratio;
pub use sequence::{BoundedSequence, asymptotic_forecast, asymptotic_sequence};
pub use weighted::weighted_mean;

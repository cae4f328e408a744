//! Estimates and intervals over blocks.

mod first_sequences;
mod histogram;
mod interval;
mod keyed;
mod luce;
mod moments;
mod ratio;
mod replications;
mod sequence;
mod weighted;

pub use first_sequences::{BoundedSequence, asymptotic_forecast, asymptotic_sequence};
pub use histogram::Histogram;
pub use interval::{
    ALPHA, BlockMean, Interval, blocks_for_power, bounded_student, student, student_forecast,
    wilson,
};
pub use keyed::KeyedRatios;
pub use luce::{Lineup, Misfit, Standing, standings};
pub use moments::Moments;
pub use ratio::Ratio;
pub use replications::Replications;
pub use sequence::BettingSequence;
pub use weighted::weighted_mean;

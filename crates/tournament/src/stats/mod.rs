//! Estimates and intervals over blocks.

mod interval;
mod moments;
mod sequence;

pub(crate) use interval::{ALPHA, bounded_student, student, wilson};
pub use interval::{BlockMean, Interval};
pub(crate) use moments::Moments;
pub(crate) use sequence::{BoundedSequence, asymptotic_sequence};

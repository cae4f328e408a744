//! Estimates and intervals over blocks.

mod interval;
mod moments;
mod sequence;

pub use interval::Interval;
pub(crate) use interval::{student, wilson};
pub use moments::Moments;
pub(crate) use sequence::{BoundedSequence, asymptotic_sequence};

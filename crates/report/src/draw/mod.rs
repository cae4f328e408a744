//! Plots.

mod figures;
mod plot;

pub use figures::difference_plot;
pub(crate) use figures::{Figure, against_time, figures, learning_curves};

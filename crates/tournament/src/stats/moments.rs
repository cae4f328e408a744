//! A sum and a sum of squares, kept exactly.

use serde::{Deserialize, Serialize};

/// The first two moments of some whole numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Moments {
    sum: i128,
    squares: i128,
}

impl Moments {
    /// Adds an observation.
    #[inline]
    pub fn add(&mut self, value: i64) {
        self.sum += i128::from(value);
        self.squares += i128::from(value) * i128::from(value);
    }

    /// Adds the observations of `other`.
    pub fn merge(&mut self, other: &Self) {
        self.sum += other.sum;
        self.squares += other.squares;
    }

    pub(crate) fn sum(&self) -> i128 {
        self.sum
    }

    pub(crate) fn mean(&self, count: u64) -> f64 {
        self.sum as f64 / count as f64
    }

    /// The sum of squared distances from a whole number.
    pub(crate) fn squares_about(&self, centre: i128, count: u64) -> i128 {
        self.squares - 2 * centre * self.sum + centre * centre * i128::from(count)
    }

    /// The sample variance of `count` observations, at least two. It is centred in integers, so
    /// that nothing cancels and equal observations give exactly zero.
    pub(crate) fn variance(&self, count: u64) -> f64 {
        let (centre, rest) = (self.sum / i128::from(count), (self.sum % i128::from(count)) as f64);
        (self.squares_about(centre, count) as f64 - rest * rest / count as f64) / (count - 1) as f64
    }
}

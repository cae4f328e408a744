//! A sum and a sum of squares, kept exactly.

use serde::{Deserialize, Serialize};

/// So many unusual observations show how such ones vary. Stored tallies count no further.
pub(super) const ENOUGH: u8 = 20;

/// The first two moments of some whole numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub struct Moments {
    sum: i128,
    squares: i128,
    /// How many were not the usual value, up to [`ENOUGH`].
    unusual: u8,
}

/// A file has the count only where it is not the one to expect.
#[derive(Serialize, Deserialize)]
struct Stored {
    sum: i128,
    squares: i128,
    #[serde(skip_serializing_if = "Option::is_none")]
    unusual: Option<u8>,
}

fn expected(squares: i128) -> u8 {
    if squares == 0 { 0 } else { ENOUGH }
}

impl From<Stored> for Moments {
    fn from(Stored { sum, squares, unusual }: Stored) -> Self {
        Self { sum, squares, unusual: unusual.unwrap_or(expected(squares)) }
    }
}

impl From<Moments> for Stored {
    fn from(Moments { sum, squares, unusual }: Moments) -> Self {
        Self { sum, squares, unusual: Some(unusual).filter(|&count| count != expected(squares)) }
    }
}

impl Moments {
    /// Adds an observation. `usual` is what it is whenever the bots play alike.
    #[inline]
    pub fn add(&mut self, value: i64, usual: i64) {
        let value = i128::from(value);
        let unusual = u8::from(value != usual.into());
        self.merge(&Self { sum: value, squares: value * value, unusual });
    }

    /// Adds the observations of `other`.
    #[inline]
    pub fn merge(&mut self, other: &Self) {
        self.sum += other.sum;
        self.squares += other.squares;
        self.unusual = self.unusual.saturating_add(other.unusual).min(ENOUGH);
    }

    /// Whether the sample variance of `count` observations can stand for the true one. It cannot if
    /// all are alike, or all but a few: it would be far too small just when the mean is far off.
    pub fn shows_spread(&self, count: u64) -> bool {
        self.has_enough_unusual(count) && self.variance(count) > 0.0
    }

    pub fn has_enough_unusual(&self, count: u64) -> bool {
        count >= 2 && (self.unusual >= ENOUGH || 4 * u64::from(self.unusual) >= count)
    }

    pub fn is_all_zero(&self) -> bool {
        self.squares == 0
    }

    pub fn sum(&self) -> i128 {
        self.sum
    }

    pub fn mean(&self, count: u64) -> f64 {
        self.sum as f64 / count as f64
    }

    /// The sum of squared distances from a whole number.
    pub fn squares_about(&self, centre: i128, count: u64) -> i128 {
        self.squares - 2 * centre * self.sum + centre * centre * i128::from(count)
    }

    /// The sample variance of `count` observations, at least two. It is centred in integers, so
    /// that nothing cancels and equal observations give exactly zero.
    pub fn variance(&self, count: u64) -> f64 {
        let centre = self.sum / i128::from(count);
        let rest = (self.sum % i128::from(count)) as f64;
        (self.squares_about(centre, count) as f64 - rest * rest / count as f64) / (count - 1) as f64
    }
}

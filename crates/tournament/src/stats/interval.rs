//! Intervals for a fixed number of blocks.

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use super::Moments;

/// An estimate, with its bounds if there are enough blocks for any.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Interval {
    /// The mean.
    pub estimate: f64,
    /// The lower and the upper bound.
    pub bounds: Option<(f64, f64)>,
}

impl Interval {
    #[doc(hidden)]
    pub fn new(estimate: f64, bounds: Option<(f64, f64)>) -> Self {
        Self { estimate, bounds }
    }

    /// Student's 95% interval for the mean of `count` observations, in units of `unit`.
    #[doc(hidden)]
    pub fn of_mean(moments: &Moments, count: u64, unit: f64) -> Self {
        student(moments, count, unit, 0.05)
    }

    pub(crate) fn around(estimate: f64, radius: f64) -> Self {
        Self { estimate, bounds: Some((estimate - radius, estimate + radius)) }
    }

    pub(crate) fn map(self, change: impl Fn(f64) -> f64) -> Self {
        Self {
            estimate: change(self.estimate),
            bounds: self.bounds.map(|(low, high)| (change(low), change(high))),
        }
    }

    /// The estimate and the bounds as CSV cells, with six decimals.
    #[doc(hidden)]
    pub fn cells(&self) -> [String; 3] {
        let cell = |value: f64| format!("{value:.6}").replace("-0.000000", "0.000000");
        let (low, high) =
            self.bounds.map(|(low, high)| (cell(low), cell(high))).unwrap_or_default();
        [cell(self.estimate), low, high]
    }
}

fn normal_quantile(alpha: f64) -> f64 {
    -Normal::standard().inverse_cdf(alpha / 2.0)
}

/// The two-sided critical value of Student's t.
fn t_quantile(alpha: f64, freedom: u64) -> f64 {
    let freedom = freedom as f64;
    if freedom <= 2000.0 {
        let t = StudentsT::new(0.0, 1.0, freedom).expect("there are two blocks");
        return -t.inverse_cdf(alpha / 2.0);
    }
    // Inverting the beta function loses its digits out here, where the Cornish-Fisher series in
    // 1 / freedom has converged.
    let z = normal_quantile(alpha);
    let square = z * z;
    let terms = [
        (square + 1.0) / 4.0,
        ((5.0 * square + 16.0) * square + 3.0) / 96.0,
        (((3.0 * square + 19.0) * square + 17.0) * square - 15.0) / 384.0,
    ];
    z * (1.0 + terms.iter().rev().fold(0.0, |sum, term| (sum + term) / freedom))
}

/// Student's interval for the mean of a block's sum, divided by `unit`.
pub(crate) fn student(moments: &Moments, blocks: u64, unit: f64, alpha: f64) -> Interval {
    let estimate = moments.mean(blocks) / unit;
    if blocks < 2 {
        return Interval::new(estimate, None);
    }
    Interval::around(
        estimate,
        t_quantile(alpha, blocks - 1) * (moments.variance(blocks) / blocks as f64).sqrt() / unit,
    )
}

/// Wilson's interval (1927) for a share of `unit`, the most that a block can sum to.
///
/// The sample size is the one at which independent games would have the blocks' variance:
/// `p (1 - p) / Var(mean)`.
pub(crate) fn wilson(moments: &Moments, blocks: u64, unit: f64, alpha: f64) -> Interval {
    let share = moments.mean(blocks) / unit;
    if blocks < 2 {
        return Interval::new(share, None);
    }
    let variance = moments.variance(blocks) / (unit * unit) / blocks as f64;
    let size = if variance > 0.0 { share * (1.0 - share) / variance } else { blocks as f64 };
    let z = normal_quantile(alpha);
    let pull = z * z / size;
    let centre = (share + pull / 2.0) / (1.0 + pull);
    let radius = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt() / (1.0 + pull);
    Interval::new(
        share,
        Some(((centre - radius).clamp(0.0, share), (centre + radius).clamp(share, 1.0))),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn moments(values: impl IntoIterator<Item = i64>) -> Moments {
        let mut moments = Moments::default();
        values.into_iter().for_each(|value| moments.add(value));
        moments
    }

    #[test]
    fn t_quantiles_match_scipy() {
        for (freedom, expected) in [
            (1, 12.7062047362),
            (2, 4.3026527297),
            (9, 2.2621571628),
            (99, 1.9842169516),
            (2000, 1.9611508261),
            (2001, 1.9611502326),
            (249999, 1.9599734737),
            (100000000, 1.9599640083),
        ] {
            assert!((t_quantile(0.05, freedom) - expected).abs() < 1e-8, "{freedom}");
        }
    }

    #[test]
    fn student_by_hand() {
        // Mean 3, variance 2.5, and t is 2.776445 for four degrees of freedom.
        assert_eq!(
            student(&moments(1..=5), 5, 1.0, 0.05).cells(),
            ["3.000000", "1.036757", "4.963243"]
        );
        assert_eq!(student(&moments([7]), 1, 1.0, 0.05).cells(), ["7.000000", "", ""]);
    }

    #[test]
    fn wilson_without_variance_counts_blocks() {
        // With no win in n, the upper bound is z² / (n + z²).
        assert_eq!(
            wilson(&moments([0; 100]), 100, 4.0, 0.05).cells(),
            ["0.000000", "0.000000", "0.036993"]
        );
    }

    #[test]
    fn the_variance_survives_a_huge_mean() {
        assert_eq!(moments([1 << 40, (1 << 40) + 1, (1 << 40) + 2]).variance(3), 1.0);
        assert_eq!(moments([-(1 << 40); 3]).variance(3), 0.0);
    }
}

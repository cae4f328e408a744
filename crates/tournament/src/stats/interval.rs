//! Intervals for a fixed number of blocks.

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use super::Moments;

/// The chance that a 95% interval misses.
pub const ALPHA: f64 = 0.05;

/// An estimate, with its bounds if the blocks can support any.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Interval {
    /// The mean.
    pub estimate: f64,
    /// The lower and the upper bound.
    pub bounds: Option<(f64, f64)>,
}

impl Interval {
    /// An estimate with these bounds.
    pub fn new(estimate: f64, bounds: Option<(f64, f64)>) -> Self {
        Self { estimate, bounds }
    }

    /// The estimate and both bounds after a `change` that keeps their order, such as of the unit.
    #[must_use]
    pub fn map(self, change: impl Fn(f64) -> f64) -> Self {
        Self {
            estimate: change(self.estimate),
            bounds: self.bounds.map(|(low, high)| (change(low), change(high))),
        }
    }

    #[doc(hidden)]
    pub fn around(estimate: f64, radius: f64) -> Self {
        Self { estimate, bounds: Some((estimate - radius, estimate + radius)) }
    }

    /// Its lower bound, if it has bounds.
    pub fn low(&self) -> Option<f64> {
        self.bounds.map(|(low, _)| low)
    }

    /// Its upper bound, if it has bounds.
    pub fn high(&self) -> Option<f64> {
        self.bounds.map(|(_, high)| high)
    }
}

/// The mean of a whole number that is counted once for each block, with the interval that scores get.
#[derive(Clone, Copy, Debug, Default)]
pub struct BlockMean {
    moments: Moments,
    blocks: u64,
}

impl BlockMean {
    /// Adds one block's sum.
    pub fn add(&mut self, sum: i32) {
        self.moments.add(sum.into(), 0);
        self.blocks += 1;
    }

    /// The mean of the sums, with Student's 95% interval. It is NaN without any block.
    pub fn interval(&self) -> Interval {
        student(&self.moments, self.blocks, 1.0, ALPHA)
    }
}

pub(super) fn normal_quantile(alpha: f64) -> f64 {
    -Normal::standard().inverse_cdf(alpha / 2.0)
}

/// The two-sided critical value of Student's t.
pub(super) fn t_quantile(alpha: f64, freedom: u64) -> f64 {
    let freedom = freedom as f64;
    if freedom <= 2000.0 {
        let t = StudentsT::new(0.0, 1.0, freedom).expect("there are two blocks");
        // The library's own inverse stalls far out in the tails, where its tail area is still right.
        let mut low = 0.0;
        let mut high = 1.0 / alpha;
        for _ in 0..100 {
            let middle = (low + high) / 2.0;
            *if t.sf(middle) > alpha / 2.0 { &mut low } else { &mut high } = middle;
        }
        return high;
    }
    // The beta function loses its digits out here, where the Cornish-Fisher series in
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

/// Half the width of Student's interval, for two blocks or more.
fn student_radius(moments: &Moments, blocks: u64, alpha: f64) -> f64 {
    t_quantile(alpha, blocks - 1) * (moments.variance(blocks) / blocks as f64).sqrt()
}

/// Student's interval for the mean of a block's sum, divided by `unit`. It has no bounds unless
/// the blocks show their spread.
pub fn student(moments: &Moments, blocks: u64, unit: f64, alpha: f64) -> Interval {
    let estimate = moments.mean(blocks) / unit;
    if !moments.shows_spread(blocks) {
        return Interval::new(estimate, None);
    }
    Interval::around(estimate, student_radius(moments, blocks, alpha) / unit)
}

/// Student's interval for sums within `-unit..=unit`. If the blocks show no spread, the bounds also
/// allow for as many other blocks as could have been missed, each as different as can be.
pub fn bounded_student(moments: &Moments, blocks: u64, unit: f64, alpha: f64) -> Interval {
    let mean = moments.mean(blocks) / unit;
    if blocks < 2 {
        return Interval::new(mean, None);
    }
    let radius = student_radius(moments, blocks, alpha) / unit;
    let missed = match moments.shows_spread(blocks) {
        true => 0.0,
        false => missed_share(blocks, alpha),
    };
    let low = mean - radius - missed * (1.0 + mean);
    let high = mean + radius + missed * (1.0 - mean);
    Interval::new(mean, Some((low, high))).map(|value| value.clamp(-1.0, 1.0))
}

/// How common a kind of block can be if none is among so many.
pub(super) fn missed_share(blocks: u64, alpha: f64) -> f64 {
    1.0 - libm::pow(alpha / 2.0, 1.0 / blocks as f64)
}

/// Half the width that Student's interval would have after `later` blocks like these. Blocks that
/// are all alike are taken to be bounded by `unit`.
pub fn student_forecast(moments: &Moments, blocks: u64, unit: f64, alpha: f64, later: u64) -> f64 {
    match moments.variance(blocks) {
        0.0 => missed_share(later, alpha),
        variance => t_quantile(alpha, later - 1) * (variance / later as f64).sqrt() / unit,
    }
}

/// The blocks with which Student's interval excludes 0 with a chance of `power`, if their mean is so many
/// standard deviations from it. The last term is Guenther's (1981), for an unknown variance.
pub fn blocks_for_power(effect: f64, alpha: f64, power: f64) -> u64 {
    let critical = normal_quantile(alpha);
    let root = (critical + Normal::standard().inverse_cdf(power)) / effect;
    (root * root + critical * critical / 2.0).ceil() as u64
}

/// Wilson's interval (1927) for a share of `unit`, the most that a block can sum to.
///
/// The sample size is the one at which independent games would have the blocks' variance:
/// `p (1 - p) / Var(mean)`. If the blocks show no spread, it is their number.
pub fn wilson(moments: &Moments, blocks: u64, unit: f64, alpha: f64) -> Interval {
    let share = moments.mean(blocks) / unit;
    if blocks < 2 {
        return Interval::new(share, None);
    }
    let variance = moments.variance(blocks) / (unit * unit) / blocks as f64;
    wilson_around(share, moments.shows_spread(blocks).then_some(variance), blocks, alpha)
}

/// Wilson's interval for a `share` whose `variance` is known, if the blocks show any.
pub(super) fn wilson_around(
    share: f64,
    variance: Option<f64>,
    blocks: u64,
    alpha: f64,
) -> Interval {
    let size = variance.map_or(blocks as f64, |variance| share * (1.0 - share) / variance);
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
    use cardlab_engine::Rng;

    use super::*;

    fn moments(values: impl IntoIterator<Item = i64>) -> Moments {
        let mut moments = Moments::default();
        values.into_iter().for_each(|value| moments.add(value, 0));
        moments
    }

    fn cells(interval: Interval) -> [String; 3] {
        let values = [Some(interval.estimate), interval.low(), interval.high()];
        values.map(|value| value.map_or(String::new(), |value| format!("{value:.6}")))
    }

    #[test]
    fn sample_sizes_match_the_tables_of_the_one_sample_t_test() {
        assert_eq!(
            [0.2, 0.5, 0.8].map(|effect| blocks_for_power(effect, 0.05, 0.8)),
            [199, 34, 15]
        );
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
    fn t_quantiles_hold_far_out_in_the_tails() {
        for (alpha, freedom, expected) in [
            (1e-09, 1, 636619772.4),
            (1e-09, 2, 31622.77658),
            (1e-09, 7, 42.75080248),
            (1e-06, 1, 636619.7724),
            (1e-09, 100, 6.745962975),
            (1e-09, 2000, 6.138798755),
            (1e-09, 2001, 6.138784007),
            (0.5, 1, 1.000000000),
        ] {
            assert!(
                (t_quantile(alpha, freedom) / expected - 1.0).abs() < 1e-7,
                "{alpha}, {freedom}"
            );
        }
    }

    #[test]
    fn bounds_seldom_miss_however_few_blocks_differ() {
        const TRIALS: u32 = 2000;
        let mut rng = Rng::new(1);
        for blocks in [50, 1000] {
            for expected in [0.2, 1.0, 3.0, 6.0, 12.0, 25.0, 45.0] {
                let chance = expected / blocks as f64;
                let mut misses = [0; 3];
                for _ in 0..TRIALS {
                    // A block that differs is 1 to 4 above its usual sum.
                    let mut draw = || if rng.fraction() < chance { 1 + rng.below(4) } else { 0 };
                    let differences: Vec<i64> = (0..blocks).map(|_| draw() as i64).collect();
                    let mut wins = Moments::default();
                    differences.iter().for_each(|difference| wins.add(4 + difference, 4));
                    let differences = moments(differences);
                    let intervals = [
                        student(&differences, blocks, 1.0, ALPHA),
                        bounded_student(&differences, blocks, 4.0, ALPHA).map(|mean| 4.0 * mean),
                        wilson(&wins, blocks, 16.0, ALPHA).map(|share| 16.0 * share - 4.0),
                    ];
                    let misses_truth = |(low, high)| !(low..=high).contains(&(2.5 * chance));
                    for (count, interval) in misses.iter_mut().zip(intervals) {
                        *count += u32::from(interval.bounds.is_some_and(misses_truth));
                    }
                }
                assert!(
                    misses.iter().all(|&count| count < TRIALS * 7 / 100),
                    "{blocks}, {expected}: {misses:?}"
                );
            }
        }
    }

    #[test]
    fn student_by_hand() {
        // Mean 3, variance 2.5, and t is 2.776445 for four degrees of freedom.
        assert_eq!(
            cells(student(&moments(1..=5), 5, 1.0, 0.05)),
            ["3.000000", "1.036757", "4.963243"]
        );
        assert_eq!(cells(student(&moments([7]), 1, 1.0, 0.05)), ["7.000000", "", ""]);
    }

    #[test]
    fn wilson_without_variance_counts_blocks() {
        // With no win in n, the upper bound is z² / (n + z²).
        assert_eq!(
            cells(wilson(&moments([0; 100]), 100, 4.0, 0.05)),
            ["0.000000", "0.000000", "0.036993"]
        );
    }

    #[test]
    fn the_variance_survives_a_huge_mean() {
        assert_eq!(moments([1 << 40, (1 << 40) + 1, (1 << 40) + 2]).variance(3), 1.0);
        assert_eq!(moments([-(1 << 40); 3]).variance(3), 0.0);
    }
}

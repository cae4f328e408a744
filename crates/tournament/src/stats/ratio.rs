//! The mean of cases whose number varies from block to block: a ratio of two sums.
//!
//! Its variance is that of the residuals `sum - ratio * count` (Cochran 1977, section 6.3).

use serde::{Deserialize, Serialize};

use super::interval::{t_quantile, wilson_around};
use super::{ALPHA, Interval, Moments};

/// Residuals so much smaller than the sums are only the rounding of floats.
const ROUNDING: f64 = 1e-13;

/// Exact sums over the blocks that have a case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ratio {
    sums: Moments,
    counts: Moments,
    products: i128,
    blocks: u64,
}

impl Ratio {
    /// The largest sum or count of one block, if so many `blocks` must fit the tallies.
    pub fn room(blocks: u64) -> u64 {
        ((1u128 << 124) / u128::from(blocks.max(1))).isqrt() as u64
    }

    /// Adds a block of `count` cases, which come to `sum`.
    #[inline]
    pub fn add(&mut self, sum: i64, count: i64) {
        if count > 0 {
            self.sums.add(sum, 0);
            self.counts.add(count, 0);
            self.products += i128::from(sum) * i128::from(count);
            self.blocks += 1;
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.sums.merge(&other.sums);
        self.counts.merge(&other.counts);
        self.products += other.products;
        self.blocks += other.blocks;
    }

    /// The number of cases.
    pub fn count(&self) -> u64 {
        self.counts.sum() as u64
    }

    /// The ratio and the sum of the squared residuals, in `unit`s.
    fn fit(&self, unit: f64) -> (f64, f64) {
        let ratio = self.sums.sum() as f64 / self.counts.sum() as f64;
        let [sums, counts] = [self.sums, self.counts].map(|each| each.squares_about(0, 0) as f64);
        let residuals = sums - 2.0 * ratio * self.products as f64 + ratio * ratio * counts;
        let residuals = if residuals > ROUNDING * sums { residuals } else { 0.0 };
        (ratio / unit, residuals / (unit * unit))
    }

    fn variance(&self, residuals: f64) -> f64 {
        let blocks = self.blocks as f64;
        residuals * blocks / (blocks - 1.0) / (self.count() as f64).powi(2)
    }

    /// The mean in `unit`s with Student's interval, if there is a case.
    pub fn mean(&self, unit: f64) -> Option<Interval> {
        let (mean, residuals) = (self.blocks > 0).then(|| self.fit(unit))?;
        if residuals == 0.0 || !self.sums.has_enough_unusual(self.blocks) {
            return Some(Interval::new(mean, None));
        }
        let radius = t_quantile(ALPHA, self.blocks - 1) * self.variance(residuals).sqrt();
        Some(Interval::around(mean, radius))
    }

    /// The mean of cases from 0 to one `unit` with Wilson's interval, if there is a case.
    pub fn share(&self, unit: f64) -> Option<Interval> {
        let (share, residuals) = (self.blocks > 0).then(|| self.fit(unit))?;
        if self.blocks < 2 {
            return Some(Interval::new(share, None));
        }
        // One more case that is as far off as can be, so that blocks which are nearly all alike do
        // not pass for certain.
        let variance = (residuals > 0.0).then(|| self.variance(residuals + 1.0));
        Some(wilson_around(share, variance, self.blocks, ALPHA))
    }
}

#[cfg(test)]
mod tests {
    use cardlab_engine::Rng;

    use super::*;

    /// Blocks have 0 to 8 cases. Those with many have a higher chance, which their cases share.
    fn coverage(blocks: usize, chance: f64, interval: fn(&Ratio) -> Option<Interval>) -> usize {
        let truth = chance * (0..9).map(|n| f64::from(n * n)).sum::<f64>() / 36.0 / 8.0;
        let mut rng = Rng::new(1);
        let mut covers = |_: &i32| {
            let mut ratio = Ratio::default();
            for _ in 0..blocks {
                let count = rng.below(9);
                let own = chance * count as f64 / 8.0 * 2.0 * rng.fraction();
                ratio.add((0..count).filter(|_| rng.fraction() < own).count() as i64, count as i64);
            }
            let bounds = interval(&ratio).and_then(|interval| interval.bounds);
            bounds.is_none_or(|(low, high)| (low..=high).contains(&truth))
        };
        (0..2000).filter(&mut covers).count()
    }

    #[test]
    fn intervals_cover_a_ratio_of_correlated_cases() {
        for blocks in [60, 1000] {
            let covered = coverage(blocks, 0.5, |ratio| ratio.mean(1.0));
            assert!((1860..=1935).contains(&covered), "{covered}");
            let covered = coverage(blocks, 0.5, |ratio| ratio.share(1.0));
            assert!((1860..=1935).contains(&covered), "{covered}");
        }
        assert!(coverage(100, 0.005, |ratio| ratio.share(1.0)) >= 1880);
        assert!(coverage(100, 0.005, |ratio| ratio.mean(1.0)) >= 1880);
    }

    #[test]
    fn a_hand_worked_ratio_and_those_without_spread() {
        let of = |blocks: &[(i64, i64)]| {
            let mut ratio = Ratio::default();
            blocks.iter().for_each(|&(sum, count)| ratio.add(sum, count));
            ratio
        };
        // The residuals are -1, 2 and -1, so the error is sqrt(6 * 3 / 2) / 6; t(2) is 4.3027.
        let mean = of(&[(1, 1), (0, 0), (6, 2), (5, 3)]).mean(1.0).unwrap();
        assert_eq!(mean.estimate, 2.0);
        assert!((mean.high().unwrap() - 2.0 - 4.3027 / 2.0).abs() < 1e-4);
        assert_eq!(of(&[(0, 0)]).share(1.0), None);
        assert_eq!(of(&[(7, 3), (14, 6), (21, 9)]).mean(1.0).unwrap().bounds, None);
        let never = of(&[(0, 4); 100]).share(1.0).unwrap();
        assert!((never.high().unwrap() - 0.037).abs() < 1e-3);
    }
}

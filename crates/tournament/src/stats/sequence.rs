//! A confidence sequence: intervals that hold at all looks at once, so that one may stop at any.
//!
//! Waudby-Smith and Ramdas, "Estimating means of bounded random variables by betting" (arXiv:2010.09686).

use super::{Histogram, Interval};

/// The mixture has this many bets, each with half the stake of the one before.
const BETS: i32 = 14;
const BOLDEST_STAKE: f64 = 0.95;
/// A bet's share of the capital falls with this power of its rank. Large differences are then shown
/// soon, and small ones lose little.
const DECAY: f64 = 1.5;
const HALVINGS: usize = 36;

/// The sequence for the mean of observations within `-reach..=reach`.
///
/// To test a mean `m`, a bet stakes a share `s` of its capital on each observation `x`, which multiplies
/// the capital by `1 - s + s (x + reach) / (m + reach)`. If `m` is the true mean, that is a martingale,
/// and so is a mixture of such bets. By Ville's inequality it ever reaches `2 / alpha` with a chance of at
/// most `alpha / 2`. The lower bound is the least `m` for which it has not, and the upper one is alike.
#[derive(Clone, Debug)]
pub struct BettingSequence {
    /// Values, each with its share of the observations.
    points: Vec<(f64, f64)>,
    count: u64,
    mean: f64,
    reach: f64,
    /// What that was before any observation.
    first_reach: f64,
}

impl BettingSequence {
    /// The observations are the numbers of `histogram`, divided by `unit`. If any lies beyond
    /// `reach`, that grows to hold it.
    pub fn new(histogram: &Histogram, unit: f64, reach: f64) -> Self {
        let count = histogram.count();
        let scaled = |(value, times): (f64, f64)| (value / unit, times / count as f64);
        let points = Vec::from_iter(histogram.points().into_iter().map(scaled));
        Self {
            reach: points.iter().map(|(value, _)| value.abs()).fold(reach, f64::max),
            first_reach: reach,
            mean: histogram.sum() as f64 / count as f64 / unit,
            count,
            points,
        }
    }

    pub fn interval(&self, alpha: f64) -> Interval {
        self.forecast(self.count, alpha)
    }

    /// Its interval after `count` observations like those so far.
    pub fn forecast(&self, count: u64, alpha: f64) -> Interval {
        let shorter = (count < self.count).then(|| self.as_seen_in(count));
        let seen = shorter.as_ref().unwrap_or(self);
        let bounds =
            || (seen.lower_bound(1.0, count, alpha), -seen.lower_bound(-1.0, count, alpha));
        Interval::new(self.mean, (self.count > 0 && self.reach > 0.0).then(bounds))
    }

    /// Fewer observations seldom have the largest ones. This has the median reach of so many.
    fn as_seen_in(&self, count: u64) -> Self {
        let mut points = self.points.clone();
        points.sort_by(|a, b| b.0.abs().total_cmp(&a.0.abs()));
        let mut missed = 1.0 - libm::pow(0.5, 1.0 / count as f64);
        let largest = points.iter().find(|(_, share)| {
            missed -= share;
            missed < 0.0
        });
        let reach = largest.map_or(self.reach, |(value, _)| value.abs().max(self.first_reach));
        points.iter_mut().for_each(|(value, _)| *value = value.clamp(-reach, reach));
        Self { points, reach, ..*self }
    }

    /// Whether all observations are the same, and not 0.
    pub fn is_constant(&self) -> bool {
        self.points.len() == 1 && self.mean != 0.0
    }

    /// That of the observations times `sign`.
    fn lower_bound(&self, sign: f64, count: u64, alpha: f64) -> f64 {
        let shares = (1..=BETS).map(|rank| libm::pow(rank.into(), -DECAY));
        let shares = Vec::from_iter(shares);
        let threshold = 2.0 / alpha * shares.iter().sum::<f64>();
        let capital = |mean: f64, stake: f64| {
            let odds = stake / (mean + self.reach);
            let growth =
                |(value, share): &(f64, f64)| share * libm::log1p(odds * (sign * value - mean));
            libm::exp(count as f64 * self.points.iter().map(growth).sum::<f64>())
        };
        let is_rejected = |mean: f64| {
            let stakes = std::iter::successors(Some(BOLDEST_STAKE), |stake| Some(stake / 2.0));
            let mut total = 0.0;
            shares.iter().zip(stakes).any(|(share, stake)| {
                total += share * capital(mean, stake);
                total >= threshold
            })
        };
        let mut rejected = -self.reach;
        let mut kept = sign * self.mean;
        for _ in 0..HALVINGS {
            let middle = (rejected + kept) / 2.0;
            *if is_rejected(middle) { &mut rejected } else { &mut kept } = middle;
        }
        rejected
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(values: &[(i64, usize)], reach: f64) -> BettingSequence {
        let mut histogram = Histogram::default();
        values
            .iter()
            .flat_map(|&(value, count)| std::iter::repeat_n(value, count))
            .for_each(|value| histogram.add(value));
        BettingSequence::new(&histogram, 4.0, reach)
    }

    #[test]
    fn its_bounds_match_the_products_of_the_raw_observations() {
        let (low, high) =
            of(&[(-1, 6), (0, 20), (1, 18), (2, 6)], 1.0).interval(0.05).bounds.unwrap();
        // From SciPy's brentq.
        assert!((low - 0.0038676).abs() < 1e-6 && (high - 0.2209003).abs() < 1e-6, "{low} {high}");
    }

    #[test]
    fn it_is_under_twice_as_wide_as_a_fixed_interval_from_100_blocks_to_a_million_games() {
        let sequence = of(&[(-1, 30), (0, 40), (1, 30)], 1.0);
        for blocks in [100, 1000, 250_000] {
            let fixed = 1.96 * (0.6 / 16.0 / blocks as f64).sqrt();
            let ratio = sequence.forecast(blocks, 0.05).high().unwrap() / fixed;
            assert!((1.3..2.0).contains(&ratio), "{blocks}: {ratio}");
        }
    }
}

//! The confidence sequences of comparisons whose checkpoints hold no histograms. Those go on under
//! the rule with which they began.
//!
//! Howard, Ramdas, McAuliffe and Sekhon, "Time-uniform, nonparametric, nonasymptotic confidence
//! sequences" (arXiv:1810.08240).

use super::{Interval, Moments};

/// The mixture has this many bets, each smaller than the last by the root of two.
const BETS: i32 = 28;
const BOLDEST_BET: f64 = 0.45;

/// Their empirical-Bernstein sequence, for the mean of observations within `-unit..=unit`.
///
/// In units, let `S` be the sum of the observations' distances from the true mean, and `V` the sum
/// of their squared distances from a forecast made before them. For a bet `0 < b < 1/2`,
/// `exp(b S - psi(b) V)` with `psi(b) = (-ln(1 - 2b) - 2b) / 4` is a supermartingale. So is a mean
/// over bets, and by Ville's inequality it ever reaches `2 / alpha` with a chance of at most `alpha / 2`.
#[derive(Clone, Debug)]
pub struct BoundedSequence {
    unit: f64,
    count: u64,
    sum: i128,
    /// `V`, before it is scaled to units.
    surprise: i128,
}

impl BoundedSequence {
    pub fn new(unit: f64) -> Self {
        Self { unit, count: 0, sum: 0, surprise: 0 }
    }

    /// Adds the `count` observations since the last look. Their forecast is the mean at that look.
    pub fn add(&mut self, batch: &Moments, count: u64) {
        self.surprise += batch.squares_about(self.sum / i128::from(self.count.max(1)), count);
        self.sum += batch.sum();
        self.count += count;
    }

    pub fn interval(&self, alpha: f64) -> Interval {
        let mean = self.sum as f64 / self.count as f64 / self.unit;
        Interval::around(mean, self.radius(self.count, alpha)).map(|value| value.clamp(-1.0, 1.0))
    }

    /// Half its width after `count` observations like those so far.
    pub fn radius(&self, count: u64, alpha: f64) -> f64 {
        let count = count as f64;
        let growth = count / self.count as f64;
        let surprise = self.surprise as f64 / (self.unit * self.unit) * growth;
        let wealth = |gap: f64| {
            let bets = (0..BETS).map(|step| BOLDEST_BET * libm::exp2(-f64::from(step) / 2.0));
            let psi = |bet: f64| (-libm::log1p(-2.0 * bet) - 2.0 * bet) / 4.0;
            bets.map(|bet| libm::exp(bet * gap * count - psi(bet) * surprise)).sum::<f64>()
                / f64::from(BETS)
        };
        let mut inside = 0.0;
        let mut outside = 2.0;
        for _ in 0..50 {
            let gap = (inside + outside) / 2.0;
            *if wealth(gap) < 2.0 / alpha { &mut inside } else { &mut outside } = gap;
        }
        outside
    }
}

/// Their two-sided normal mixture, with the sample variance in place of the true one. Scores have
/// no useful bound, so this one holds only as the blocks grow many. It is tightest near 10,000 blocks.
pub fn asymptotic_sequence(moments: &Moments, blocks: u64, unit: f64, alpha: f64) -> Interval {
    let estimate = moments.mean(blocks) / unit;
    if !moments.shows_spread(blocks) {
        return Interval::new(estimate, None);
    }
    Interval::around(estimate, asymptotic_forecast(moments, blocks, unit, alpha, blocks))
}

/// Half the width of that sequence after `later` blocks like these.
pub fn asymptotic_forecast(
    moments: &Moments,
    blocks: u64,
    unit: f64,
    alpha: f64,
    later: u64,
) -> f64 {
    const PRIOR_BLOCKS: f64 = 1200.0;
    let count = later as f64;
    let total = count + PRIOR_BLOCKS;
    let boundary = (total * libm::log(total / (PRIOR_BLOCKS * alpha * alpha))).sqrt();
    boundary * moments.variance(blocks).sqrt() / count / unit
}

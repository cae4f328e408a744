//! Intervals for a study that is repeated whole a few times, such as with a new training each time.
//!
//! Student's interval over the replications' estimates allows for all that differs between them. With so
//! few it can come out narrow by luck, so it is widened to at least the interval of the games alone.

use super::interval::t_quantile;
use super::{ALPHA, Interval};

/// A measure in several replications.
#[derive(Clone, Debug)]
pub struct Replications {
    /// That of each.
    pub estimates: Vec<f64>,
    /// The interval of all their games together, as if the replications could not differ.
    pub pooled: Interval,
}

/// Half the width of Student's interval for the mean of two or more `values`.
fn radius(values: &[f64]) -> Option<f64> {
    let count = values.len() as f64;
    let freedom = (values.len() as u64).checked_sub(1).filter(|&freedom| freedom > 0)?;
    let mean = values.iter().sum::<f64>() / count;
    let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / freedom as f64;
    Some(t_quantile(ALPHA, freedom) * (variance / count).sqrt())
}

/// How far the bounds lie below and above the estimate.
fn margins(interval: Interval) -> Option<(f64, f64)> {
    interval.bounds.map(|(low, high)| (interval.estimate - low, high - interval.estimate))
}

fn widened(estimate: f64, radius: Option<f64>, least: Option<(f64, f64)>) -> Interval {
    let bounds = |(radius, (below, above)): (f64, _)| {
        (estimate - radius.max(below), estimate + radius.max(above))
    };
    Interval::new(estimate, radius.zip(least).map(bounds))
}

impl Replications {
    /// The measure after a `change` that keeps the order, such as of the unit.
    #[must_use]
    pub fn map(&self, change: impl Fn(f64) -> f64) -> Self {
        Self {
            estimates: self.estimates.iter().copied().map(&change).collect(),
            pooled: self.pooled.map(&change),
        }
    }

    /// The mean over all possible replications.
    pub fn interval(&self) -> Interval {
        widened(self.pooled.estimate, radius(&self.estimates), margins(self.pooled))
    }

    /// Its difference from `base`, whose replication of each number may share anything with its own. The
    /// games' margins are combined as by Newcombe (1998).
    pub fn minus(&self, base: &Self) -> Interval {
        let pairs = self.estimates.iter().zip(&base.estimates);
        let differences = Vec::from_iter(pairs.map(|(own, base)| own - base));
        let both = margins(self.pooled).zip(margins(base.pooled));
        let least =
            both.map(|(own, base)| (libm::hypot(own.0, base.1), libm::hypot(own.1, base.0)));
        widened(self.pooled.estimate - base.pooled.estimate, radius(&differences), least)
    }
}

#[test]
fn intervals_cover_whether_the_trainings_or_the_games_vary_most() {
    const TRIALS: usize = 4000;
    let mut rng = cardlab_engine::Rng::new(1);
    let mut normal = || (0..12).map(|_| rng.fraction()).sum::<f64>() - 6.0;
    for of_a_training in [0.0, 1.0, 10.0] {
        let mut misses = [0; 3];
        for _ in 0..TRIALS {
            let [base, variant] = [(); 2].map(|()| {
                let estimates = Vec::from_iter((0..4).map(|_| of_a_training * normal() + normal()));
                let pooled = Interval::around(estimates.iter().sum::<f64>() / 4.0, 1.96 / 2.0);
                Replications { estimates, pooled }
            });
            for (count, interval) in
                misses.iter_mut().zip([base.interval(), variant.minus(&base), base.pooled])
            {
                *count +=
                    usize::from(interval.bounds.is_some_and(|(low, high)| low > 0.0 || high < 0.0));
            }
        }
        assert!(misses[0].max(misses[1]) < TRIALS * 6 / 100, "{of_a_training}: {misses:?}");
        assert!(of_a_training == 0.0 || misses[2] > TRIALS / 10, "the games alone would mislead");
    }
}

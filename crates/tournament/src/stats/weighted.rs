//! The mean over sampled worlds that have weights.

use super::interval::{missed_share, t_quantile};
use super::moments::ENOUGH;
use super::{ALPHA, Interval};

/// The weighted mean of `values`, with the interval of self-normalised importance sampling (Owen
/// 2013, section 9.2), on the worlds' effective number.
///
/// If few values differ from the usual one, their variance says little. The bounds then also allow
/// for as many other worlds as could have been missed, each off by `reach`.
pub(crate) fn weighted_mean(values: &[f64], weights: &[f64], reach: f64) -> Interval {
    let total: f64 = weights.iter().sum();
    let pairs = || values.iter().zip(weights).map(|(value, weight)| (value, weight / total));
    let mean: f64 = pairs().map(|(value, share)| share * value).sum();
    let worlds = 1.0 / pairs().map(|(_, share)| share * share).sum::<f64>();
    let whole_worlds = worlds.round() as u64;
    if whole_worlds < 2 {
        return Interval::new(mean, None);
    }
    let squares: f64 = pairs().map(|(value, share)| (share * (value - mean)).powi(2)).sum();
    let error = (squares * worlds / (worlds - 1.0)).sqrt();

    let mut sorted = values.to_vec();
    let usual = *sorted.select_nth_unstable_by(values.len() / 2, f64::total_cmp).1;
    let unusual = values.iter().filter(|&&value| value != usual).count();
    let missed = if unusual < ENOUGH.into() { missed_share(whole_worlds, ALPHA) } else { 0.0 };
    Interval::around(mean, t_quantile(ALPHA, whole_worlds - 1) * error + missed * reach)
}

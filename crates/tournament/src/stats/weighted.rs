//! The mean over sampled worlds that have weights.

use super::interval::{missed_share, t_quantile};
use super::moments::ENOUGH;
use super::{ALPHA, Interval};

/// The weighted mean of `values`, with the interval of self-normalised importance sampling (Owen
/// 2013, section 9.2), on the worlds' effective number.
///
/// If few worlds that count differ from the commonest value, their variance says little. The bounds then also allow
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

    let mut sorted: Vec<_> = pairs().collect();
    sorted.sort_by(|a, b| a.0.total_cmp(b.0));
    let alike = sorted.chunk_by(|a, b| a.0 == b.0);
    let usual = alike.map(|run| run.iter().map(|(_, share)| share).sum()).fold(0.0, f64::max);
    let are_few = (1.0 - usual) * worlds < ENOUGH.into();
    let missed = if are_few { missed_share(whole_worlds, ALPHA) } else { 0.0 };
    Interval::around(mean, t_quantile(ALPHA, whole_worlds - 1) * error + missed * reach)
}

#[test]
fn light_worlds_do_not_vouch_for_heavy_ones() {
    let values: Vec<f64> = (0..100).map(|world| f64::from(world.max(1))).collect();
    let weights: Vec<f64> = (0..100).map(|world| if world < 2 { 1.0 } else { 1e-9 }).collect();
    let (low, high) = weighted_mean(&values, &weights, 10.0).bounds.unwrap();
    assert!(low < -7.0 && high > 9.0);
    // With equal weights it is Student's: the error is 28.98 / 10, and t(99) is 1.984.
    let (low, high) = weighted_mean(&values, &[1.0; 100], 10.0).bounds.unwrap();
    assert!((high - low - 2.0 * 1.984 * 2.898).abs() < 0.02);
}

//! The mean over sampled worlds that have weights.

use super::interval::{missed_share, t_quantile};
use super::moments::ENOUGH;
use super::{ALPHA, Interval};

/// The weighted mean of `values`, with the interval of self-normalised importance sampling (Owen
/// 2013, section 9.2), on the worlds' effective number.
///
/// If few worlds that count differ from the commonest value, their variance says little. The bounds then also allow
/// for as many other worlds as could have been missed, each off by `reach`.
///
/// Worlds that `are_correlated` count for fewer, by the autocorrelation time of the values.
pub fn weighted_mean(
    values: &[f64],
    weights: &[f64],
    are_correlated: bool,
    reach: f64,
) -> Interval {
    let total: f64 = weights.iter().sum();
    let pairs = || values.iter().zip(weights).map(|(value, weight)| (value, weight / total));
    let mean: f64 = pairs().map(|(value, share)| share * value).sum();
    let time = if are_correlated { autocorrelation_time(values, mean) } else { 1.0 };
    let worlds = 1.0 / (time * pairs().map(|(_, share)| share * share).sum::<f64>());
    let whole_worlds = worlds.round() as u64;
    if whole_worlds < 2 {
        return Interval::new(mean, None);
    }
    let squares: f64 = pairs().map(|(value, share)| (share * (value - mean)).powi(2)).sum();
    let error = (time * squares * worlds / (worlds - 1.0)).sqrt();

    let mut sorted: Vec<_> = pairs().collect();
    sorted.sort_by(|a, b| a.0.total_cmp(b.0));
    let alike = sorted.chunk_by(|a, b| are_alike(*a.0, *b.0));
    let usual = alike.map(|run| run.iter().map(|(_, share)| share).sum()).fold(0.0, f64::max);
    let are_few = (1.0 - usual) * worlds < ENOUGH.into();
    let missed = if are_few { missed_share(whole_worlds, ALPHA) } else { 0.0 };
    Interval::around(mean, t_quantile(ALPHA, whole_worlds - 1) * error + missed * reach)
}

/// Leads have thirds and fifths in them, so equal ones can differ by rounding.
fn are_alike(one: f64, other: f64) -> bool {
    (one - other).abs() < 1e-9
}

/// How many values of a Markov chain are worth one independent value: the initial positive sequence
/// estimator of Geyer (1992), and at least 1.
fn autocorrelation_time(values: &[f64], mean: f64) -> f64 {
    if values.iter().all(|&value| are_alike(value, values[0])) {
        return 1.0;
    }
    let covariance = |lag: usize| -> f64 {
        values.iter().zip(&values[lag..]).map(|(early, late)| (early - mean) * (late - mean)).sum()
    };
    let pairs = (0..values.len() / 2).map(|pair| covariance(2 * pair) + covariance(2 * pair + 1));
    let sum: f64 = pairs.take_while(|&pair| pair > 0.0).sum();
    (2.0 * sum / covariance(0) - 1.0).max(1.0)
}

#[test]
fn values_that_repeat_count_once() {
    let mut rng = cardlab_engine::Rng::new(1);
    let independent: Vec<f64> = (0..2000).map(|_| rng.fraction()).collect();
    let repeated: Vec<f64> = independent.iter().flat_map(|&value| [value; 5]).collect();
    let width = |values: &[f64], are_correlated| {
        let weights = vec![1.0; values.len()];
        let (low, high) = weighted_mean(values, &weights, are_correlated, 1.0).bounds.unwrap();
        high - low
    };
    assert!((width(&repeated, true) / width(&independent, false) - 1.0).abs() < 0.1);
}

#[test]
fn light_worlds_do_not_vouch_for_heavy_ones() {
    let values: Vec<f64> = (0..100).map(|world| f64::from(world.max(1))).collect();
    let weights: Vec<f64> = (0..100).map(|world| if world < 2 { 1.0 } else { 1e-9 }).collect();
    let (low, high) = weighted_mean(&values, &weights, false, 10.0).bounds.unwrap();
    assert!(low < -7.0 && high > 9.0);
    // With equal weights it is Student's: the error is 28.98 / 10, and t(99) is 1.984.
    let (low, high) = weighted_mean(&values, &[1.0; 100], false, 10.0).bounds.unwrap();
    assert!((high - low - 2.0 * 1.984 * 2.898).abs() < 0.02);
}

#[test]
fn rounding_is_no_spread() {
    let gain = |world: u32| (f64::from(world) / 3.0 + 20.0 / 3.0) - f64::from(world) / 3.0;
    let gains = Vec::from_iter((0..64).map(gain));
    assert!(gains.iter().any(|&other| other != gains[0]));
    for are_correlated in [false, true] {
        let low =
            |values: &[f64]| weighted_mean(values, &[1.0; 64], are_correlated, 20.0).low().unwrap();
        assert!((low(&gains) - low(&[gains[0]; 64])).abs() < 1e-6 && low(&gains) < 6.0);
    }
}

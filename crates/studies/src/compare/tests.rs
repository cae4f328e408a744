use cardlab_engine::Rng;
use cardlab_tournament::settings::Measure;
use cardlab_tournament::stats::{BettingSequence, Histogram, Moments, bounded_student};

use super::estimator::Estimator;
use super::{Looks, Verdict};

/// The verdict on blocks that `draw` gives, in thousandths.
fn simulate(margin: f64, reach: f64, is_bounded: bool, mut draw: impl FnMut() -> i64) -> Verdict {
    let looks = Looks {
        alpha: 0.05,
        margin,
        is_sequential: true,
        above: None,
        on: Measure::Wins,
        reach: Some(1),
        playouts: None,
    };
    let mut histogram = Histogram::default();
    let look = |pair: &[u64]| {
        (pair[0]..pair[1]).for_each(|_| histogram.add(draw()));
        let sequence = BettingSequence::new(&histogram, 1000.0, reach);
        looks.verdict(&Estimator::Betting { sequence, is_bounded }.interval(0.05))
    };
    let edges = looks.edges(20_000);
    edges
        .windows(2)
        .map(look)
        .find(|&verdict| verdict != Verdict::Undecided)
        .unwrap_or(Verdict::Undecided)
}

/// How often such a verdict comes on blocks whose difference is 1 or -1 with these chances, and else 0.
fn share(up: f64, down: f64, margin: f64, counts: impl Fn(Verdict) -> bool) -> f64 {
    let mut rng = Rng::new(1);
    let mut draw = || {
        let draw = rng.fraction();
        1000 * (i64::from(draw < up) - i64::from(draw >= 1.0 - down))
    };
    (0..300).filter(|_| counts(simulate(margin, 1.0, true, &mut draw))).count() as f64 / 300.0
}

#[test]
fn false_verdicts_stay_under_alpha() {
    for chance in [0.5, 0.05, 0.001] {
        assert!(share(chance, chance, 0.0, |verdict| verdict != Verdict::Undecided) < 0.05);
    }
    // A true difference just past the margin, where `equivalent` is the likeliest mistake.
    let is_false = |verdict| matches!(verdict, Verdict::Equivalent | Verdict::Worse);
    assert!(share(0.0051, 0.0, 0.005, is_false) < 0.05);
    assert!(share(0.0551, 0.05, 0.005, is_false) < 0.05);
}

#[test]
fn true_verdicts_are_reached() {
    assert!(share(0.06, 0.04, 0.005, |verdict| verdict == Verdict::Better) > 0.95);
    assert_eq!(simulate(0.005, 1.0, true, || 0), Verdict::Equivalent);
    assert_eq!(simulate(0.005, 1.0, false, || 0), Verdict::Equivalent);
    assert_eq!(simulate(0.005, 1.0, true, || -1000), Verdict::Worse);
}

#[test]
fn false_verdicts_on_a_skewed_lead_stay_under_alpha() {
    let mut rng = Rng::new(1);
    // One block in fifty gains 49, and the others lose 1. Without any noise, the reach may be far too small.
    for (noise, reach) in [(1, 49.0), (0, 2.0)] {
        let mut draw = || {
            let usual = if rng.below(50) == 0 { 49 } else { -1 };
            1000 * (usual + noise * (rng.below(3) as i64 - 1))
        };
        let is_false = |_: &u32| simulate(0.0, reach, false, &mut draw) != Verdict::Undecided;
        assert!((0..200).filter(is_false).count() < 10);
    }
}

#[test]
fn a_few_equal_blocks_prove_nothing() {
    let interval = bounded_student(&Moments::default(), 5, 1.0, 0.05);
    assert_eq!(Verdict::of(&interval, 0.005, None), Verdict::Undecided);
}

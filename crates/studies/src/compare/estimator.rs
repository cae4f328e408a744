//! The interval of one of a comparison's differences, now and after more blocks.

use cardlab_tournament::stats::{
    BettingSequence, BoundedSequence, Interval, Moments, asymptotic_forecast, asymptotic_sequence,
    bounded_student, student, student_forecast,
};

/// The differences of so many `blocks`, each of which counts in this `unit`.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub moments: Moments,
    pub blocks: u64,
    pub unit: f64,
}

pub(super) enum Estimator {
    /// Student's, for one look. A difference in wins is at most 1.
    Fixed {
        sample: Sample,
        is_of_wins: bool,
    },
    /// Its reach is either a sure bound or an estimate.
    Betting {
        sequence: BettingSequence,
        is_bounded: bool,
    },
    /// The two of a comparison that was stored without histograms.
    Bernstein(BoundedSequence),
    NormalMixture(Sample),
}

impl Estimator {
    /// Its name in the CSV.
    pub fn method(&self) -> &'static str {
        match self {
            Self::Fixed { .. } => "student-t",
            Self::Betting { .. } => "betting-sequence",
            Self::Bernstein(_) => "empirical-bernstein-sequence",
            Self::NormalMixture(_) => "normal-mixture-sequence",
        }
    }

    pub fn interval(&self, alpha: f64) -> Interval {
        match *self {
            Self::Fixed { sample: Sample { moments, blocks, unit }, is_of_wins } => {
                let interval = if is_of_wins { bounded_student } else { student };
                interval(&moments, blocks, unit, alpha)
            }
            Self::Betting { ref sequence, is_bounded } => {
                let interval = sequence.interval(alpha);
                // Blocks that are all alike look just like those between two rare and large ones.
                let is_sound = is_bounded || !sequence.is_constant();
                Interval::new(interval.estimate, interval.bounds.filter(|_| is_sound))
            }
            Self::Bernstein(ref sequence) => sequence.interval(alpha),
            Self::NormalMixture(Sample { moments, blocks, unit }) => {
                asymptotic_sequence(&moments, blocks, unit, alpha)
            }
        }
    }

    /// The interval after `later` blocks like those so far, whose mean is `estimate`.
    pub fn forecast(&self, estimate: f64, later: u64, alpha: f64) -> Interval {
        let radius = match *self {
            Self::Betting { ref sequence, .. } => return sequence.forecast(later, alpha),
            Self::Fixed { sample: Sample { moments, blocks, unit }, .. } => {
                student_forecast(&moments, blocks, unit, alpha, later)
            }
            Self::Bernstein(ref sequence) => sequence.radius(later, alpha),
            Self::NormalMixture(Sample { moments, blocks, unit }) => {
                asymptotic_forecast(&moments, blocks, unit, alpha, later)
            }
        };
        Interval::around(estimate, radius)
    }
}

/// About the fewest blocks that are enough, past `too_few` and up to `most`. Any more must be enough too.
pub(super) fn fewest_blocks(
    too_few: u64,
    most: u64,
    is_enough: impl Fn(u64) -> bool,
) -> Option<u64> {
    let sizes = std::iter::successors(Some(too_few), |&size| Some(size + size / 20 + 1));
    let sizes = Vec::from_iter(sizes.skip(1).take_while(|&size| size <= most));
    sizes.get(sizes.partition_point(|&size| !is_enough(size))).copied()
}

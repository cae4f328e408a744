//! The answers that a comparison can give.

use cardlab_tournament::stats::Interval;

/// What a comparison found about A beside B, in the measure that decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[non_exhaustive]
pub enum Verdict {
    /// It is higher; with `above`, by more than that.
    Better,
    /// It is lower.
    Worse,
    /// It is within the margin.
    Equivalent,
    /// The games were too few to tell.
    Undecided,
    /// The difference is less than `above`.
    NotBetter,
}

impl Verdict {
    pub(super) fn of(difference: &Interval, margin: f64, above: Option<f64>) -> Self {
        let Some((low, high)) = difference.bounds else { return Self::Undecided };
        match above {
            _ if low > above.unwrap_or(0.0) => Self::Better,
            Some(above) if high < above => Self::NotBetter,
            None if high < 0.0 => Self::Worse,
            None if -margin <= low && high <= margin => Self::Equivalent,
            _ => Self::Undecided,
        }
    }
}

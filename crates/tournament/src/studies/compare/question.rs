//! What a comparison asks, and the verdicts that answer it.

use std::ops::RangeInclusive;

use cardlab_engine::{InputError, excerpt, real_number};

use super::Looks;
use crate::formats::CompareRow;
use crate::settings::count::grouped;
use crate::settings::{Key, Measure, Written};
use crate::stats::Interval;
use crate::studies::text::{percent, points, signed_percent, signed_points};

const ALPHAS: RangeInclusive<f64> = 1e-9..=0.5;
const DEFAULT_ALPHA: f64 = 0.05;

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

/// The verdict of `row` and its meaning, for bots with these `names`.
pub fn verdict_text(row: &CompareRow, names: &[String; 2]) -> String {
    let [a, b] = names;
    let (measure, [more, less], margin, above) = match row.on.unwrap_or_default() {
        Measure::Wins => (
            "win rate",
            ["wins more", "wins less"],
            percent(row.margin),
            row.above.map(signed_percent),
        ),
        Measure::Lead => {
            let margin = format!("{} points", points(row.margin));
            let above = row.above.map(|above| format!("{} points", signed_points(above)));
            ("lead", ["leads by more", "leads by less"], margin, above)
        }
    };
    let meaning = match (row.verdict.parse().unwrap_or(Verdict::Undecided), above) {
        (Verdict::Better, Some(above)) => {
            format!("The {measure} of {a} minus that of {b} is above {above}.")
        }
        (Verdict::NotBetter, Some(above)) => {
            format!("The {measure} of {a} minus that of {b} is below {above}.")
        }
        (Verdict::Better, None) => format!("{a} {more} than {b}."),
        (Verdict::Worse, _) => format!("{a} {less} than {b}."),
        (Verdict::Equivalent, _) => format!("The {measure}s are within {margin} of each other."),
        _ => match row.games_needed {
            Some(games) => format!(
                "If the estimate holds, about {} more games for each bot would decide it.",
                grouped(games)
            ),
            None => "More games would narrow the interval.".to_owned(),
        },
    };
    format!("Verdict: {}. {meaning}", row.verdict)
}

/// The settings that decide a verdict. The numbers' limits depend on `on`, so they stay text.
#[derive(Clone, Debug, Default)]
pub(in crate::studies) struct Question {
    pub alpha: Option<Written>,
    pub margin: Option<Written>,
    pub above: Option<Written>,
    pub on: Measure,
}

impl Question {
    /// Returns whether `key` is one of these.
    pub fn set(&mut self, key: Key, written: &Written) -> Result<bool, InputError> {
        match key {
            Key::Alpha => self.alpha = Some(written.clone()),
            Key::Margin => self.margin = Some(written.clone()),
            Key::Above => self.above = Some(written.clone()),
            Key::On => self.on = written.read(key, str::parse)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub fn looks(&self, is_sequential: bool) -> Result<Looks, InputError> {
        let (default_margin, most) = match self.on {
            Measure::Wins => (0.005, 1.0),
            Measure::Lead => (0.1, 1e9),
        };
        if let (Some(_), Some(above)) = (&self.margin, &self.above) {
            return Err(
                above.fault("--above has no verdict `equivalent`, so --margin cannot go with it")
            );
        }
        Ok(Looks {
            alpha: within(Key::Alpha, &self.alpha, ALPHAS)?.unwrap_or(DEFAULT_ALPHA),
            margin: within(Key::Margin, &self.margin, 0.0..=most)?.unwrap_or(default_margin),
            above: within(Key::Above, &self.above, -most..=most)?,
            on: self.on,
            is_sequential,
        })
    }
}

/// The number that was given for `key`, if any was. It must be in `range`.
fn within(
    key: Key,
    given: &Option<Written>,
    range: RangeInclusive<f64>,
) -> Result<Option<f64>, InputError> {
    let parse = |text: &str| {
        let limits = format!("from {} to {}", range.start(), range.end());
        let fault = || InputError::new(format!("`{}` is no number {limits}", excerpt(text)));
        real_number(text).filter(|number| range.contains(number)).ok_or_else(fault)
    };
    given.as_ref().map(|written| written.read(key, parse)).transpose()
}

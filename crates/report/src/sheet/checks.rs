//! What the rows of all studies must satisfy.

use cardlab_engine::{InputError, MAX_PLAYERS};
use cardlab_tournament::formats::RESULTS_FORMAT;
use cardlab_tournament::stats::Interval;
use serde::de::DeserializeOwned;

use super::parse::Line;

impl Line<'_> {
    /// The row, unless it is cut off before one of `columns`, or this release cannot read it.
    pub fn checked<R: DeserializeOwned>(self, columns: &[&str]) -> Result<R, InputError> {
        if self.lacks("format") || columns.iter().any(|column| self.lacks(column)) {
            return Err(self.fault("the row is cut off"));
        }
        let number = |column| self.number(column).map_err(|cause| self.fault(&cause));
        if let Some(format) = number("format")?.filter(|&format| format > RESULTS_FORMAT as f64) {
            return Err(self.fault(&format!(
                "its format is {format}: the row is no result, or needs a later release of cardlab"
            )));
        }
        let is_possible = |players| (1.0..=MAX_PLAYERS as f64).contains(&players);
        if !number("players")?.is_some_and(is_possible) {
            return Err(self.fault(&format!("players must be from 1 to {MAX_PLAYERS}")));
        }
        self.parse()
    }

    /// The estimate in `column`, which must lie between the bounds in the two that are named after it.
    pub fn interval(&self, column: &str) -> Result<Interval, InputError> {
        let number = |column: &str| self.number(column).map_err(|cause| self.fault(&cause));
        let estimate = number(column)?.ok_or_else(|| self.fault(&format!("{column} is empty")))?;
        match (number(&format!("{column}_low"))?, number(&format!("{column}_high"))?) {
            (None, None) => Ok(Interval::new(estimate, None)),
            (Some(low), Some(high)) if (low..=high).contains(&estimate) => {
                Ok(Interval::new(estimate, Some((low, high))))
            }
            _ => Err(self.fault(&format!("{column} does not lie between its two bounds"))),
        }
    }

    pub fn win_rate(&self, column: &str) -> Result<Interval, InputError> {
        let rate = self.interval(column)?;
        let (low, high) = rate.bounds.unwrap_or((rate.estimate, rate.estimate));
        if low < 0.0 || high > 1.0 {
            let noun = if column.starts_with("win_rate") { "win rate" } else { "share" };
            return Err(self.fault(&format!(
                "a {noun} is not between 0 and 1; has a spreadsheet lost the decimal mark?"
            )));
        }
        Ok(rate)
    }

    /// Its seed, if a spreadsheet has lost digits of it. That keeps 15, and fewer once it writes an
    /// exponent. It also drops the zeros at the end of fractions, which gives it away.
    pub fn rounded_seed(&self) -> Option<u64> {
        let seed = self.number("seed").ok()?? as u64;
        let has_exponent = self.text("seed").contains(['e', 'E']);
        let is_resaved = self.text("par").len() < "0.250000".len();
        let is_rounded = (has_exponent && seed >= 100_000_000_000)
            || (is_resaved && seed >= 1_000_000_000_000_000 && seed.is_multiple_of(10));
        is_rounded.then_some(seed)
    }
}

/// Editors swap one kind of space for another.
pub fn plain_spaces(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

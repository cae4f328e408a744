//! What a tuning found, as numbers, as a CSV and as text.

use std::fmt;

use cardlab_engine::printable;
use serde::{Deserialize, Serialize};
use serde_json::{Number, Value};

use crate::execute::Tallies;
use crate::formats::{Csv, Manifest, TUNED_PREFIX, TuneRow};
use crate::settings::count::grouped;
use crate::studies::Comparison;
use crate::studies::compare::Looks;

/// Where a search ended.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::studies) struct Outcome {
    pub start: String,
    pub tuned: String,
    pub values: Vec<(String, String)>,
    /// A value for `--vary`, with all ranges spelled out.
    pub vary: String,
    pub budget: u64,
    pub games: u64,
}

impl Outcome {
    pub fn tuning(&self, comparison: Option<Comparison>) -> Tuning {
        let Self { start, tuned, values, vary, budget, games } = self.clone();
        Tuning { start, tuned, values, games, comparison, vary, budget }
    }
}

/// The comparison that follows a search.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::studies) struct Confirmation {
    pub looks: Looks,
    pub(super) outcome: Outcome,
}

impl Confirmation {
    pub fn tuning(&self, manifest: &Manifest, tallies: &Tallies) -> Tuning {
        self.outcome.tuning(Some(self.looks.comparison(manifest, tallies)))
    }
}

/// What a tuning found. It displays as the command prints it.
#[derive(Clone, Debug)]
pub struct Tuning {
    /// The short spec of the bot that it started from.
    pub start: String,
    /// That of the bot that it found.
    pub tuned: String,
    /// The name and the value of each parameter that was varied.
    pub values: Vec<(String, String)>,
    /// The games of the search.
    pub games: u64,
    /// The tuned bot against the start, on fresh deals. It is `None` after a stop before those.
    pub comparison: Option<Comparison>,
    vary: String,
    budget: u64,
}

impl Tuning {
    /// The CSV of `cardlab tune --out`.
    pub fn to_csv(&self) -> String {
        self.csv().text
    }

    pub(in crate::studies) fn csv(&self) -> Csv {
        let column = |(name, text): &(String, String)| {
            let value =
                text.parse::<Number>().map_or_else(|_| Value::from(text.clone()), Value::from);
            (format!("{TUNED_PREFIX}{}", name.replace('-', "_")), value)
        };
        let mut comparison = self.comparison.as_ref().map(Comparison::row);
        Csv::of(&[TuneRow {
            warnings: comparison.as_mut().and_then(|row| row.warnings.take()).unwrap_or_default(),
            start: self.start.clone(),
            tuned: self.tuned.clone(),
            values: self.values.iter().map(column).collect(),
            comparison,
            vary: self.vary.clone(),
            budget: self.budget,
            search_games: self.games,
        }])
    }
}

impl fmt::Display for Tuning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { start, tuned, vary, .. } = self;
        let games = grouped(self.games);
        let search =
            format!("A search of {vary} in {games} games\n\n  start  {start}\n  tuned  {tuned}\n");
        writeln!(f, "{}", printable(&search))?;
        match &self.comparison {
            Some(comparison) => write!(f, "On fresh deals: {comparison}"),
            None => writeln!(f, "PARTIAL: this is the best guess so far, and is not confirmed."),
        }
    }
}

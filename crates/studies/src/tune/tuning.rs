//! What a tuning found, as numbers, as a CSV and as text.

use std::fmt;

use cardlab_engine::printable;
use cardlab_tournament::error::Error;
use cardlab_tournament::execute::{Segment, Summary, Tallies, Task, TaskOutput, Work};
use cardlab_tournament::formats::{Csv, Manifest};
use cardlab_tournament::settings::count::grouped;
use serde::Serialize;
use serde_json::{Number, Value};

use super::rows::{TUNED_PREFIX, TuneRow};
use crate::compare::{Comparison, Looks};

/// Where a search ended.
#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct Outcome {
    pub start: String,
    pub tuned: String,
    pub values: Vec<(String, String)>,
    /// A value for `--vary`, with all ranges spelled out.
    pub vary: String,
    pub budget: u64,
    pub games: u64,
}

impl Outcome {
    pub fn unconfirmed(&self) -> Box<dyn Summary> {
        self.tuning(None)
    }

    fn tuning(&self, comparison: Option<Comparison>) -> Box<dyn Summary> {
        let Self { start, tuned, values, vary, budget, games } = self.clone();
        Box::new(Tuning { start, tuned, values, games, comparison, vary, budget })
    }
}

/// The comparison that follows a search.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Confirmation {
    pub looks: Looks,
    pub(super) outcome: Outcome,
}

impl Work for Confirmation {
    fn name(&self) -> &'static str {
        "tune"
    }

    fn segments(&self, manifest: &Manifest) -> Vec<Segment> {
        self.looks.segments(manifest)
    }

    fn play(&self, task: Task<'_>) -> Result<TaskOutput, Error> {
        self.looks.play(task)
    }

    fn findings(&self, manifest: &Manifest, tallies: &Tallies) -> Box<dyn Summary> {
        self.outcome.tuning(Some(self.looks.comparison(manifest, &tallies.segments)))
    }

    fn tables_a_unit(&self) -> u64 {
        self.looks.tables_a_unit()
    }
}

/// What a tuning found. It displays as the command prints it.
#[derive(Clone, Debug)]
pub struct Tuning {
    /// The short spec of the bot that it started from.
    pub start: String,
    /// The short spec of the bot that it found.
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

    pub(super) fn row(&self) -> TuneRow {
        let column = |(name, text): &(String, String)| {
            let value =
                text.parse::<Number>().map_or_else(|_| Value::from(text.clone()), Value::from);
            (format!("{TUNED_PREFIX}{}", name.replace('-', "_")), value)
        };
        let mut comparison = self.comparison.as_ref().map(Comparison::row);
        TuneRow {
            closing: comparison.as_mut().and_then(|row| row.closing.take()).unwrap_or_default(),
            start: self.start.clone(),
            tuned: self.tuned.clone(),
            values: self.values.iter().map(column).collect(),
            comparison,
            vary: self.vary.clone(),
            budget: self.budget,
            search_games: self.games,
        }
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

impl Summary for Tuning {
    fn csv(&self) -> Csv {
        Csv::of(&[self.row()])
    }

    fn notes(&self) -> Vec<String> {
        self.comparison.iter().flat_map(Comparison::notes).collect()
    }

    fn games_needed(&self) -> Option<u64> {
        self.comparison.as_ref()?.games_needed
    }
}

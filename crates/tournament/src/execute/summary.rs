//! What the runner needs of a study's findings.

use std::any::Any;
use std::fmt;
use std::path::Path;

use crate::formats::Csv;

/// What a study found. It displays as the study's command prints it.
pub trait Summary: Any + fmt::Display + Send + Sync {
    /// Its CSV.
    fn csv(&self) -> Csv;

    /// The text of the file `out`, which is the CSV unless its name asks for something else.
    fn file(&self, _out: &Path) -> String {
        self.csv().text
    }

    /// The CSV of `--metrics`, if they were counted.
    fn metrics_csv(&self) -> Option<Csv> {
        None
    }

    /// What a reader should know, such as why some bounds are empty.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }

    /// About how many more games would give a verdict, if there is none yet.
    fn games_needed(&self) -> Option<u64> {
        None
    }
}

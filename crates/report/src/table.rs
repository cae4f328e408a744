//! A table, for the page and for LaTeX alike.

use cardlab_tournament::stats::Interval;

use crate::command::Command;

const NO_INTERVAL: &str = "A figure has no interval if all or nearly all of its games gave the same \
    result. Then either it never varies, or more games are needed to show by how much.";

#[derive(Default)]
pub struct Table {
    pub title: String,
    pub header: Vec<String>,
    /// How many columns at the left are names. The others are numbers.
    pub names: usize,
    pub rows: Vec<Vec<Cell>>,
    /// Sentences.
    pub notes: Vec<String>,
    /// The commands that reproduce it.
    pub commands: Vec<Command>,
}

impl Table {
    /// Its notes, and why an interval is missing, if one is.
    pub fn all_notes(&self) -> Vec<String> {
        let is_open = self.rows.iter().flatten().any(|cell| cell.lacks_bounds);
        self.notes.iter().cloned().chain(is_open.then(|| NO_INTERVAL.to_owned())).collect()
    }

    /// A table whose first column names its rows.
    pub fn new(title: String, header: &[&str]) -> Self {
        let header = header.iter().map(|&name| name.to_owned()).collect();
        Self { title, header, names: 1, ..Self::default() }
    }
}

#[derive(Clone, Default)]
pub struct Cell {
    pub text: String,
    /// Set small, under the text.
    pub bounds: Option<[String; 2]>,
    /// Whether it is an estimate that should have them.
    pub lacks_bounds: bool,
}

impl Cell {
    pub fn text(text: impl ToString) -> Self {
        Self { text: text.to_string(), ..Self::default() }
    }

    pub fn interval(interval: Interval, write: fn(f64) -> String) -> Self {
        let bounds = interval.bounds.map(|(low, high)| [low, high].map(write));
        Self { text: write(interval.estimate), lacks_bounds: bounds.is_none(), bounds }
    }
}

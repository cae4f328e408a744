//! A table, for the page and for LaTeX alike.

use cardlab_tournament::stats::Interval;

use crate::command::Command;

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
}

impl Cell {
    pub fn text(text: impl ToString) -> Self {
        Self { text: text.to_string(), bounds: None }
    }

    pub fn interval(interval: Interval, write: fn(f64) -> String) -> Self {
        let bounds = interval.bounds.map(|(low, high)| [low, high].map(write));
        Self { text: write(interval.estimate), bounds }
    }
}

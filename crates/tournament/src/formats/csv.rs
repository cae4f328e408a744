//! From typed rows to a CSV in which text stays text.

use std::borrow::Cow;

use serde::Serialize;
use serde_json::{Map, Value};

/// The start of the name of a swept key's column, which holds numbers or text.
pub const SWEEP_PREFIX: &str = "sweep_";

/// The number in the `format` column of each study's CSV.
pub const RESULTS_FORMAT: u64 = 1;
/// The decimals of most real numbers.
pub const DECIMALS: usize = 6;

/// `number` as it is read back from a file. All that is shown is rounded from this, so that a
/// terminal and a report never disagree.
pub fn as_written(number: f64) -> f64 {
    format!("{number:.DECIMALS$}").parse().unwrap_or(number) + 0.0
}

/// A spreadsheet takes a cell that starts with one of these for a formula, or drops the letter.
const GUARDED: [char; 5] = ['=', '+', '-', '@', '\''];

/// A spreadsheet that is set to semicolons or tabs ignores our quotes, and starts a cell after these.
const SEPARATORS: [char; 4] = [';', '\t', '\n', '\r'];

/// A row whose fields are a file's columns, in order. `None` is an empty cell.
pub trait CsvRow: Serialize + Default {
    /// The decimals of a column of real numbers; `None` is as many as it takes.
    fn decimals(_column: &str) -> Option<usize> {
        Some(DECIMALS)
    }
}

/// A whole file.
#[derive(Clone, Debug)]
pub struct Csv {
    /// The header and the rows.
    pub text: String,
    /// The columns that hold text, even where that looks like a number.
    pub text_columns: Vec<String>,
}

impl Csv {
    /// The file of these rows.
    pub fn of<R: CsvRow>(rows: &[R]) -> Self {
        let rows = Vec::from_iter(rows.iter().map(fields));
        // Tables of Rust games and of rules files may share a file, and only the latter have a checksum.
        let header = rows.iter().rev().max_by_key(|row| row.len()).cloned();
        let header = header.unwrap_or_else(|| fields(&R::default()));
        let cells = |row: &Map<String, Value>| {
            header
                .keys()
                .map(|name| cell::<R>(name, row.get(name).unwrap_or(&Value::Null)))
                .collect()
        };
        let names = header.keys().cloned().collect();
        let texts = header.iter().filter(|(name, value)| is_text(name, value));
        Self {
            text: lines([names].into_iter().chain(rows.iter().map(cells))),
            text_columns: texts.map(|(name, _)| name.clone()).collect(),
        }
    }
}

fn fields(row: &impl Serialize) -> Map<String, Value> {
    match serde_json::to_value(row) {
        Ok(Value::Object(fields)) => fields,
        _ => unreachable!("a row is a struct of plain data"),
    }
}

fn is_text(column: &str, value: &Value) -> bool {
    value.is_string() && !column.starts_with(SWEEP_PREFIX)
}

fn cell<R: CsvRow>(column: &str, value: &Value) -> String {
    let is_number = |text: &str| text.parse::<f64>().is_ok_and(f64::is_finite);
    match value {
        Value::Null => String::new(),
        Value::String(text) if !is_text(column, value) && is_number(text) => text.clone(),
        Value::String(text) => guard_cell(text),
        _ => match (value.as_f64().filter(|_| value.is_f64()), R::decimals(column)) {
            (Some(real), Some(places)) => {
                format!("{real:.places$}").replace("-0.000000", "0.000000")
            }
            (Some(real), None) => real.to_string(),
            (None, _) => value.to_string(),
        },
    }
}

fn lines(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let line = |row: Vec<String>| Vec::from_iter(row.into_iter().map(quote)).join(",") + "\n";
    rows.into_iter().map(line).collect()
}

/// The `csv` crate quotes only for its one delimiter, and a spreadsheet may split at several.
fn quote(cell: String) -> String {
    if cell.contains([',', '"']) || cell.contains(SEPARATORS) {
        format!("\"{}\"", cell.replace('"', "\"\""))
    } else {
        cell
    }
}

/// `text` as one cell, for rows that are too many to go through [`Csv`].
pub(super) fn text_cell(text: &str) -> String {
    quote(guard_cell(text))
}

fn guard_cell(text: &str) -> String {
    let guard =
        |part: &str| if part.starts_with(GUARDED) { format!("'{part}") } else { part.to_owned() };
    text.split_inclusive(SEPARATORS).map(guard).collect()
}

/// Removes the apostrophes that keep a spreadsheet from taking text for a formula.
pub fn unguard_cell(cell: &str) -> Cow<'_, str> {
    fn unguard(part: &str) -> &str {
        part.strip_prefix('\'').filter(|text| text.starts_with(GUARDED)).unwrap_or(part)
    }
    if cell.contains('\'') {
        cell.split_inclusive(SEPARATORS).map(unguard).collect()
    } else {
        cell.into()
    }
}

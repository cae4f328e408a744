//! Finds the header, the rows and the way that numbers are written.

use std::collections::HashMap;

use cardlab_engine::{InputError, excerpt};
use cardlab_tournament::formats::{SWEEP_PREFIX, unguard_cell};

/// How many lines may stand above the header.
const MAX_TITLE_LINES: usize = 100;
/// The header of any study's file has two of these.
const HEADER_COLUMNS: [&str; 6] = ["game", "players", "bot", "win_rate", "tuned", "vary"];
/// Columns with numbers so small that a mark can only be the decimal one.
const FRACTION_COLUMNS: [&str; 9] = [
    "win_rate",
    "win_rate_low",
    "win_rate_a",
    "alpha",
    "gain",
    "gain_low",
    "value_low",
    "agreement_low",
    "microseconds_per_move",
];

pub struct Sheet {
    name: String,
    /// In lower case.
    pub columns: Vec<String>,
    /// Each column's place.
    places: HashMap<String, usize>,
    rows: Vec<(usize, csv::StringRecord)>,
    /// Whether numbers are written `0,25` and `1.000`.
    has_decimal_comma: bool,
}

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

fn column_names(record: &csv::StringRecord) -> Vec<String> {
    let written: Vec<String> = record.iter().map(|cell| cell.trim().to_lowercase()).collect();
    let normal: Vec<String> = written.iter().map(|name| name.replace([' ', '-'], "_")).collect();
    // The swept keys `a b` and `a_b` are two, so a sweep's column keeps its spaces if it must.
    let mut counts = HashMap::new();
    normal.iter().for_each(|name| *counts.entry(name).or_insert(0) += 1);
    let clashes = |name: &String| counts[name] > 1;
    let pick = |(written, normal): (String, &String)| {
        if written.starts_with(SWEEP_PREFIX) && clashes(normal) { written } else { normal.clone() }
    };
    written.into_iter().zip(&normal).map(pick).collect()
}

/// Where the header is.
struct Start {
    /// The lines above it.
    skipped: usize,
    offset: usize,
    delimiter: u8,
}

fn find_header(text: &str) -> Option<Start> {
    let mut offset = 0;
    text.split_inclusive('\n').take(MAX_TITLE_LINES).enumerate().find_map(|(number, line)| {
        offset += line.len();
        let delimiter = [b',', b';', b'\t', b'|'].into_iter().find(|&delimiter| {
            let names = reader(line, delimiter)
                .records()
                .next()
                .and_then(Result::ok)
                .map(|record| column_names(&record));
            names.is_some_and(|names| {
                HEADER_COLUMNS.iter().filter(|name| names.iter().any(|n| n == *name)).count() >= 2
            })
        });
        Some(Start { skipped: number, offset: offset - line.len(), delimiter: delimiter? })
    })
}

impl Sheet {
    pub fn parse(name: &str, text: &str) -> Result<Self, InputError> {
        let fault = |cause: String| InputError::new(cause).within(name);
        let no_header = || {
            fault("there is no header with the columns of a results file, such as game, bot and win_rate".to_owned())
        };
        let Start { skipped, offset, delimiter } = find_header(text).ok_or_else(no_header)?;
        let body = &text[offset..];
        let mut rows = Vec::new();
        let mut columns = Vec::new();
        let mut line = skipped + 1;
        let mut counted = 0;
        let mut header = csv::StringRecord::new();
        for record in reader(body, delimiter).into_records() {
            let record = record.map_err(|error| fault(error.to_string()))?;
            // The reader's position is that before any blank lines.
            let at = record.position().map_or(counted, |position| position.byte() as usize);
            let at = at + body[at..].bytes().take_while(|&byte| byte == b'\n').count();
            line += body[counted..at].matches('\n').count();
            counted = at;
            let is_blank = |cell: &str| cell.trim().is_empty();
            if columns.is_empty() {
                columns = column_names(&record);
                header = record;
            } else if record == header {
                return Err(fault(format!(
                    "line {line} repeats the header: give the files that were joined one by one"
                )));
            } else if !record.iter().skip(columns.len()).all(is_blank) {
                let hint = if delimiter == b',' {
                    "; are there decimal commas without quotes?"
                } else {
                    ""
                };
                return Err(fault(format!(
                    "line {line} has {} cells, but the header has {}{hint}",
                    record.len(),
                    columns.len()
                )));
            } else if !record.iter().all(is_blank) {
                rows.push((line, record.iter().map(|cell| unguard_cell(cell.trim())).collect()));
            }
        }
        let mut places = HashMap::new();
        let mut is_repeated = |(place, name): &(usize, &String)| {
            places.insert((*name).clone(), *place).is_some() && !name.is_empty()
        };
        if let Some((_, name)) = columns.iter().enumerate().find(|column| is_repeated(column)) {
            return Err(fault(format!("two columns are called `{}`", excerpt(name))));
        } else if rows.is_empty() {
            return Err(fault("there are no rows under the header".to_owned()));
        }
        let mut sheet =
            Self { name: name.to_owned(), places, columns, rows, has_decimal_comma: false };
        let has_mark = |mark: char| {
            sheet
                .rows()
                .any(|row| FRACTION_COLUMNS.iter().any(|column| row.text(column).contains(mark)))
        };
        sheet.has_decimal_comma = match (has_mark(','), has_mark('.')) {
            (true, true) => return Err(fault(
                "some rates have a decimal comma and some a point, so the numbers are ambiguous"
                    .to_owned(),
            )),
            (has_comma, _) => has_comma,
        };
        Ok(sheet)
    }

    pub fn has(&self, column: &str) -> bool {
        self.places.contains_key(column)
    }

    /// Whether `column` shows it to be of another study than a run, to whose file a user may have
    /// added any column.
    pub fn is_marked_by(&self, column: &str) -> bool {
        !self.has("mean_score") && self.has(column)
    }

    /// Refuses it as a file of `study` if it lacks one of `columns`.
    pub fn require(&self, study: &str, columns: &[&str]) -> Result<(), InputError> {
        let missing: Vec<&str> =
            columns.iter().copied().filter(|column| !self.has(column)).collect();
        if missing.is_empty() {
            return Ok(());
        }
        Err(InputError::new(format!(
            "{}: it is no results file of {study}: it lacks {}",
            self.name,
            missing.join(", ")
        )))
    }

    pub fn rows(&self) -> impl Iterator<Item = Line<'_>> {
        self.rows.iter().map(|(line, cells)| Line { sheet: self, line: *line, cells })
    }
}

/// One row of a sheet.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub sheet: &'a Sheet,
    line: usize,
    cells: &'a csv::StringRecord,
}

impl<'a> Line<'a> {
    pub fn fault(&self, cause: &str) -> InputError {
        InputError::new(format!("{}, line {}: {cause}", self.sheet.name, self.line))
    }

    /// Whether the row ends before `column`, as a file that was cut off does.
    pub fn lacks(&self, column: &str) -> bool {
        self.sheet.places.get(column).is_some_and(|&index| index >= self.cells.len())
    }

    /// The text of a cell; empty if there is no such column.
    pub fn text(&self, column: &str) -> &'a str {
        self.sheet.places.get(column).and_then(|&index| self.cells.get(index)).unwrap_or_default()
    }

    /// R writes `NA` for an empty cell.
    pub fn is_empty(&self, column: &str) -> bool {
        ["", "NA"].contains(&self.text(column))
    }

    /// A number, or `None` for an empty cell.
    pub fn number(&self, column: &str) -> Result<Option<f64>, String> {
        let text = self.text(column);
        if self.is_empty(column) {
            return Ok(None);
        }
        // Most numbers are as cardlab wrote them.
        let plain = text.parse::<f64>().ok().filter(|number| number.abs() < 1e18);
        if plain.is_some() && !self.sheet.has_decimal_comma {
            return Ok(plain);
        }
        let (decimal, grouping) =
            if self.sheet.has_decimal_comma { (',', '.') } else { ('.', ',') };
        let (digits, scale) =
            text.strip_suffix('%').map_or((text, 1.0), |digits| (digits.trim(), 100.0));
        let (whole, fraction) = digits.split_once(decimal).unwrap_or((digits, ""));
        let groups: Vec<&str> =
            whole.split([grouping, ' ', '\'', '’', '\u{a0}', '\u{202f}']).collect();
        let is_grouped = groups[1..].iter().all(|group| group.len() == 3)
            && (groups.len() == 1 || !groups[0].trim_start_matches('-').starts_with('0'));
        let plain = format!(
            "{}{}{fraction}",
            groups.concat().replace('−', "-"),
            if fraction.is_empty() { "" } else { "." }
        );
        match plain.parse::<f64>() {
            Ok(number) if is_grouped && number.abs() < 1e18 => Ok(Some(number / scale)),
            _ => Err(format!(
                "`{}` in {column} is no number with a decimal `{decimal}`",
                excerpt(text)
            )),
        }
    }
}

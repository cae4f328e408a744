//! Findings as text for a terminal.

use comfy_table::{CellAlignment, Table, presets};

use crate::formats::Header;
use crate::settings::count::grouped;
use crate::stats::Interval;

/// Aligned columns, of which the first `texts` are text and the others numbers.
pub fn columns(
    header: &[&str],
    texts: usize,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).add_rows(rows);
    if !header.is_empty() {
        table.set_header(header);
    }
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((2, 0)).set_cell_alignment(if index < texts {
            CellAlignment::Left
        } else {
            CellAlignment::Right
        });
    }
    table.trim_fmt() + "\n"
}

/// A rate in percent.
pub fn percent(rate: f64) -> String {
    format!("{:.2}%", 100.0 * rate)
}

/// A mean score.
pub fn points(score: f64) -> String {
    format!("{score:.3}")
}

/// The estimate and its bounds, as two cells.
pub(super) fn cells(interval: &Interval, text: impl Fn(f64) -> String) -> [String; 2] {
    [
        text(interval.estimate),
        interval.bounds.map_or("too few blocks".to_owned(), |(low, high)| {
            format!("{} to {}", text(low), text(high))
        }),
    ]
}

pub(super) fn setting(header: &Header, games: u64) -> String {
    let Header { game, seed, deals, .. } = header;
    format!(
        "{game}, {} players, {} games, seed {seed}, {deals} deals",
        header.players(),
        grouped(games)
    )
}

pub(super) fn goal(header: &Header) -> &'static str {
    if header.most_wins { "most" } else { "fewest" }
}

/// Why the bounds of an interval over at least two `units` are empty.
pub(super) fn no_spread(what: &str, units: &str) -> String {
    format!(
        "the bounds of {what} are empty: too few {units} differ to show how much they vary. \
         More {units} may cure that"
    )
}

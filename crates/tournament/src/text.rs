//! Findings as text for a terminal.

use cardlab_engine::one_line;
use comfy_table::{CellAlignment, ContentArrangement, Table, presets};

use crate::formats::{Header, as_written};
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

/// `text` in lines that fit a terminal.
pub fn paragraph(text: &str) -> String {
    const WIDTH: u16 = 100;
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).set_content_arrangement(ContentArrangement::Dynamic);
    table.set_width(WIDTH).add_row([text]);
    table.column_iter_mut().for_each(|column| _ = column.set_padding((0, 0)));
    table.trim_fmt() + "\n"
}

/// A rate in percent.
pub fn percent(rate: f64) -> String {
    format!("{:.2}%", 100.0 * as_written(rate))
}

/// A mean score.
pub fn points(score: f64) -> String {
    format!("{:.3}", as_written(score)).replace("-0.000", "0.000")
}

/// A difference of rates, in percentage points.
pub fn percentage_points(rate: f64) -> String {
    format!("{:+.2}", 100.0 * as_written(rate)).replace("-0.00", "+0.00")
}

/// A difference of mean scores.
pub fn signed_points(score: f64) -> String {
    format!("{:+.3}", as_written(score)).replace("-0.000", "+0.000")
}

/// A rate in a league's matrix, in percent.
pub fn league_rate(rate: f64) -> String {
    format!("{:.1}", 100.0 * as_written(rate))
}

/// A rating.
pub fn elo(rating: f64) -> String {
    format!("{:.1}", as_written(rating)).replace("-0.0", "0.0")
}

/// Such as `95% interval`.
pub fn level(alpha: f64) -> String {
    format!("{}% interval", (1e9 * (1.0 - alpha)).round() / 1e7)
}

/// Such as `3 minutes`.
pub fn rough_time(seconds: f64) -> String {
    let units = [
        ("years", 31_557_600.0),
        ("days", 86_400.0),
        ("hours", 3600.0),
        ("minutes", 60.0),
        ("seconds", 1.0),
    ];
    match units.into_iter().find(|(_, length)| seconds >= 2.0 * length) {
        Some((unit, length)) => format!("{} {unit}", grouped((seconds / length).round() as u64)),
        None => "a second".to_owned(),
    }
}

/// The estimate and its bounds, as two cells.
pub fn cells(interval: &Interval, text: impl Fn(f64) -> String) -> [String; 2] {
    [
        text(interval.estimate),
        interval.bounds.map_or("too few blocks".to_owned(), |(low, high)| {
            format!("{} to {}", text(low), text(high))
        }),
    ]
}

pub fn setting(header: &Header, games: u64) -> String {
    let Header { game, seed, deals, .. } = header;
    format!(
        "{game}, {} players, {} games, seed {seed}, {deals} deals",
        header.players(),
        grouped(games)
    )
}

pub fn goal(header: &Header) -> &'static str {
    if header.most_wins { "most" } else { "fewest" }
}

/// Sentences on why results may mislead: the rounds that a limit ended, and the bots' `caveats`.
pub fn warnings(rounds_at_limit: Option<u64>, caveats: &[impl AsRef<str>]) -> Vec<String> {
    let limit = rounds_at_limit.filter(|&rounds| rounds > 0).map(|rounds| {
        format!(
            "The turn limit ended {} round{}.",
            grouped(rounds),
            if rounds == 1 { "" } else { "s" }
        )
    });
    let caveats = caveats.iter().map(AsRef::as_ref).filter(|caveat| !caveat.is_empty());
    limit.into_iter().chain(caveats.map(one_line)).collect()
}

/// The [`warnings`] as lines.
pub fn warning_lines(rounds_at_limit: Option<u64>, caveats: &[String]) -> String {
    warnings(rounds_at_limit, caveats).into_iter().map(|line| line + "\n").collect()
}

/// Why the bounds of an interval over at least two `units` are empty.
pub fn no_spread(what: &str, units: &str) -> String {
    format!(
        "the bounds of {what} are empty: too few {units} differ to show how much they vary. \
         More {units} may cure that"
    )
}

#[test]
fn a_figure_that_rounds_to_zero_has_no_minus() {
    let texts = [points, signed_points, percentage_points, elo].map(|text| text(-0.00001));
    assert_eq!(texts, ["0.000", "+0.000", "+0.00", "0.0"]);
    assert_eq!([points(-10.0), elo(-10.0)], ["-10.000", "-10.0"]);
}

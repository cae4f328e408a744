//! The chapter of `compare`: one forest plot and one table, however many comparisons it has.

use cardlab_engine::{InputError, one_line, split_list};
use cardlab_report::command::Command;
use cardlab_report::document::{
    Chapter, Figure, MAX_PLOTS, MAX_ROWS, Section, gather, in_percent, setting,
};
use cardlab_report::draw::{Chart, Whisker, Whiskers};
use cardlab_report::sheet::Sheet;
use cardlab_report::table::{Cell, Table};
use cardlab_tournament::settings::Measure;
use cardlab_tournament::settings::count::grouped;
use cardlab_tournament::text::{level, percent, percentage_points, signed_points, warnings};

use super::comparison::Comparison;
use super::costs;
use super::rows::{CompareRow, read_row};
use super::text::{PARTIAL, STOPPED_EARLY, playouts_text, verdict_text};
use super::verdict::Verdict;
use crate::chapter::{Reported, Timing};

const UNITS: &str = "A difference is A's figure minus B's, and one in win rate is in percentage points (pp). \
    A lead is the points ahead of the other seats' mean.";

impl Reported for Comparison {
    fn chapter(&self) -> Chapter {
        if self.costs.is_empty() {
            chapter(&[self.row()])
        } else {
            costs::chapter(&self.cost_rows())
        }
    }

    fn read(sheet: &Sheet, _: &[Timing]) -> Option<Result<Chapter, InputError>> {
        costs::read(sheet).or_else(|| holds_comparisons(sheet).then(|| read_together(&[sheet])))
    }
}

pub fn holds_comparisons(sheet: &Sheet) -> bool {
    !sheet.has("tuned") && (sheet.is_marked_by("win_rate_a") || sheet.is_marked_by("verdict"))
}

/// The one chapter of all comparisons in these files.
pub fn read_together(sheets: &[&Sheet]) -> Result<Chapter, InputError> {
    let rows = sheets.iter().flat_map(|sheet| sheet.rows()).map(read_row);
    Ok(chapter(&rows.collect::<Result<Vec<_>, _>>()?))
}

fn chapter(rows: &[CompareRow]) -> Chapter {
    let title = match shared(rows, TITLE) {
        Some(title) if !title.is_empty() => title,
        _ if rows.len() == 1 => {
            format!("{} compared with {}", rows[0].names()[0], rows[0].names()[1])
        }
        _ => "Comparisons".to_owned(),
    };
    let section = |rows| Section {
        figures: figures(rows),
        tables: vec![table(rows)],
        paper: Some(without_scores(table(rows))),
        ..Section::default()
    };
    Chapter {
        title,
        sections: Vec::from_iter((!rows.is_empty()).then(|| section(rows))),
        ..Chapter::default()
    }
}

/// A text that each comparison has, such as its field.
type Aspect = fn(&CompareRow) -> String;

const TITLE: Aspect = |row| one_line(&row.title);
const SETTING: Aspect = |row| setting(&row.game, row.players);
/// The last bot fills the table, as it does in `--field`.
const FIELD: Aspect = |row| {
    let mut bots = split_list(&row.field).unwrap_or(vec![&row.field]);
    while matches!(bots[..], [.., before, last] if before == last) {
        bots.pop();
    }
    bots.join(",")
};
const LEVEL: Aspect = |row| level(row.alpha);

/// The `aspect` of `rows`, if it is the same in all.
fn shared(rows: &[CompareRow], aspect: Aspect) -> Option<String> {
    let first = aspect(rows.first()?);
    rows.iter().all(|row| aspect(row) == first).then_some(first)
}

/// The aspects in which `rows` differ, each with its heading.
fn varying(rows: &[CompareRow]) -> Vec<(&'static str, Aspect)> {
    let aspects = [("title", TITLE), ("game", SETTING), ("field", FIELD), ("level", LEVEL)];
    aspects.into_iter().filter(|&(_, aspect)| shared(rows, aspect).is_none()).collect()
}

/// The differences that the verdicts are on. Those in win rate and those in lead cannot share an axis.
pub fn figures(rows: &[CompareRow]) -> Vec<Figure> {
    let varying = varying(rows);
    let lead = |row: &CompareRow| row.lead().filter(|_| row.on == Some(Measure::Lead));
    let whisker = |row: &CompareRow| {
        let [a, b] = row.names();
        let detail = |&(heading, aspect): &(&str, Aspect)| match heading {
            "field" => format!("against {}", aspect(row)),
            _ => aspect(row),
        };
        let name = [format!("{a} minus {b}")].into_iter().chain(varying.iter().map(detail));
        let name = Vec::from_iter(name.filter(|part| !part.is_empty())).join("; ");
        let bar = row.above.unwrap_or(0.0);
        let (interval, bar) =
            lead(row).map_or((in_percent(row.win_rate()), 100.0 * bar), |lead| (lead, bar));
        Whisker { name, bot: a, interval, par: Some(bar) }
    };
    let reading = format!(
        "The difference{}, with its {}. The grey line is what it must exceed.",
        shared(rows, FIELD).map(|field| format!(" against {field}")).unwrap_or_default(),
        shared(rows, LEVEL).unwrap_or("interval".to_owned())
    );
    let figure = |rows_of_one_measure: &[&CompareRow]| {
        let measure = match lead(rows_of_one_measure[0]) {
            Some(_) => "difference in lead (points)",
            None => "difference in win rate (percentage points)",
        };
        let whiskers = rows_of_one_measure.iter().copied().map(whisker).collect();
        let chart = Chart::Whiskers(Whiskers { measure: measure.to_owned(), rows: whiskers });
        Figure::new(&shared(rows, SETTING).unwrap_or_default(), &reading, chart)
    };
    let groups = gather(rows, |row| lead(row).is_some());
    groups.values().flat_map(|rows| rows.chunks(MAX_ROWS)).take(MAX_PLOTS).map(figure).collect()
}

fn was_stopped(row: &CompareRow) -> bool {
    row.verdict.parse() == Ok(Verdict::Undecided) && row.games < row.max_games
}

/// A row for each comparison. There must be one.
pub fn table(rows: &[CompareRow]) -> Table {
    let varying = varying(rows);
    let line = |row: &CompareRow| {
        let names = varying.iter().map(|(_, aspect)| aspect(row)).chain(row.names());
        let numbers = [
            Cell::text(grouped(row.games)),
            Cell::text(percent(row.win_rate_a)),
            Cell::text(percent(row.win_rate_b)),
            Cell::interval(row.win_rate(), percentage_points),
            row.lead().map(|lead| Cell::interval(lead, signed_points)).unwrap_or_default(),
            Cell::interval(row.score(), signed_points),
            Cell::text(if was_stopped(row) { "PARTIAL" } else { &row.verdict }),
        ];
        names.map(Cell::text).chain(numbers).collect()
    };
    let names = varying.iter().map(|&(heading, _)| heading).chain(["A", "B"]);
    let numbers =
        ["games", "A wins", "B wins", "difference (pp)", "in lead", "in score", "verdict"];
    let header = Vec::from_iter(names.chain(numbers));
    Table {
        names: header.len() - numbers.len(),
        rows: rows.iter().map(line).collect(),
        notes: notes(rows),
        commands: rows.iter().map(command).collect(),
        ..Table::new(shared(rows, SETTING).unwrap_or("All comparisons".to_owned()), &header)
    }
}

/// With the difference in score, which comes before the verdict, a table is too wide for a paper.
fn without_scores(mut table: Table) -> Table {
    let column = table.header.len() - 2;
    table.header.remove(column);
    table.rows.iter_mut().for_each(|row| _ = row.remove(column));
    table
}

fn notes(rows: &[CompareRow]) -> Vec<String> {
    let mut notes = Vec::new();
    notes.extend(shared(rows, FIELD).map(|field| format!("Field: {field}.")));
    notes.push(UNITS.to_owned());
    notes.push(format!(
        "Small figures are {}s.",
        shared(rows, LEVEL).unwrap_or("interval".to_owned())
    ));
    for (number, row) in (1..).zip(rows) {
        // Among several, a verdict is spelled out only if its question is not the usual one.
        let is_plain = rows.len() > 1 && row.above.is_none() && row.on != Some(Measure::Lead);
        let verdict = if was_stopped(row) {
            Some(PARTIAL.to_owned())
        } else {
            (!is_plain).then(|| verdict_text(row))
        };
        let playouts = playouts_text(row.playouts())
            .map(|text| text + " B's win rate is A's less the difference.");
        let warnings =
            row.closing.iter().flat_map(|all| warnings(all.rounds_at_limit, &[&all.caveat]));
        let sentences = Vec::from_iter(verdict.into_iter().chain(playouts).chain(warnings));
        let prefix = if rows.len() > 1 { format!("Row {number}: ") } else { String::new() };
        notes.extend((!sentences.is_empty()).then(|| prefix + &sentences.join(" ")));
    }
    notes.extend(rows.iter().any(CompareRow::is_sequential).then(|| STOPPED_EARLY.to_owned()));
    notes
}

fn command(row: &CompareRow) -> Command {
    with_question(Command::new("compare").bot(&row.a_spec).bot(&row.b_spec), row)
        .flag(if row.is_sequential() { "max-games" } else { "games" }, row.max_games)
        .seed(row.seed)
}

/// Adds the flags that `compare` and `tune` share, except for the seed.
pub fn with_question(command: Command, row: &CompareRow) -> Command {
    command
        .flag("game", &row.game_spec)
        .flag("players", row.players)
        .flag("field", &row.field_specs)
        .unless_default("deals", row.deals)
        .flag("alpha", row.alpha)
        .unless_default::<Measure>("on", row.on.unwrap_or_default())
        .option("above", row.above)
        .option("margin", row.above.is_none().then_some(row.margin))
        .unless_default("playouts", row.playouts())
        .programs(&row.programs)
}

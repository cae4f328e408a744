//! The chapter of `compare`.

use cardlab_engine::{InputError, one_line};
use cardlab_report::command::Command;
use cardlab_report::document::{Chapter, Figure, MAX_PLOTS, Section, in_percent, setting};
use cardlab_report::draw::{Chart, Whisker, Whiskers};
use cardlab_report::sheet::Sheet;
use cardlab_report::table::{Cell, Table};
use cardlab_tournament::settings::Measure;
use cardlab_tournament::settings::count::grouped;
use cardlab_tournament::text::{level, percent, signed_percent, signed_points, warnings};

use super::comparison::{Comparison, verdict_text};
use super::rows::{CompareRow, read_row};
use super::verdict::Verdict;
use crate::chapter::{Reported, Timing};

impl Reported for Comparison {
    fn chapter(&self) -> Chapter {
        chapter(&[self.row()])
    }

    fn read(sheet: &Sheet, _: &[Timing]) -> Option<Result<Chapter, InputError>> {
        let is_own = !sheet.has("tuned")
            && (sheet.is_marked_by("win_rate_a") || sheet.is_marked_by("verdict"));
        is_own.then(|| Ok(chapter(&sheet.rows().map(read_row).collect::<Result<Vec<_>, _>>()?)))
    }
}

fn chapter(comparisons: &[CompareRow]) -> Chapter {
    let section =
        |(index, each)| Section::of((index < MAX_PLOTS).then(|| figure(each)), table(each));
    Chapter {
        title: comparisons.first().map(|first| one_line(&first.title)).unwrap_or_default(),
        sections: comparisons.iter().enumerate().map(section).collect(),
        ..Chapter::default()
    }
}

/// Namesakes are shown by their specs.
fn names(row: &CompareRow) -> [String; 2] {
    let are_namesakes = row.a == row.b && row.a_spec != row.b_spec;
    if are_namesakes { [&row.a_spec, &row.b_spec] } else { [&row.a, &row.b] }.map(String::clone)
}

/// The difference that the verdict is on.
pub fn figure(row: &CompareRow) -> Figure {
    let [a, b] = names(row);
    let bar = row.above.unwrap_or(0.0);
    let (measure, interval, bar) = match (row.on, row.lead()) {
        (Some(Measure::Lead), Some(lead)) => ("difference in lead (points)", lead, bar),
        _ => ("difference in win rate (% points)", in_percent(row.win_rate()), 100.0 * bar),
    };
    let whisker = Whisker { name: format!("{a} minus {b}"), bot: a, interval, par: Some(bar) };
    let reading = format!(
        "The difference against {}, with its {}. The grey line is what it must exceed.",
        row.field,
        level(row.alpha)
    );
    let chart = Whiskers { measure: measure.to_owned(), rows: vec![whisker] };
    Figure::new(&setting(&row.game, row.players), &reading, Chart::Whiskers(chart))
}

pub fn table(row: &CompareRow) -> Table {
    let names = names(row);
    let [a, b] = &names;
    let [rate_a, rate_b] = [row.win_rate_a, row.win_rate_b].map(percent);
    let differences = [
        ("win rate", Some(Cell::interval(row.win_rate(), signed_percent))),
        (
            "lead (points ahead of the others)",
            row.lead().map(|lead| Cell::interval(lead, signed_points)),
        ),
        ("mean score", Some(Cell::interval(row.score(), signed_points))),
    ];
    let line = |(name, cell): (&str, Option<Cell>)| Some(vec![Cell::text(name), cell?]);
    let was_stopped = row.verdict.parse() == Ok(Verdict::Undecided) && row.games < row.max_games;
    let mut notes = vec![
        format!("A: {a} wins {rate_a}. B: {b} wins {rate_b}. Field: {}.", row.field),
        format!("{} games each. Small figures are {}s.", grouped(row.games), level(row.alpha)),
        match was_stopped {
            true => "PARTIAL: it was stopped before a verdict.".to_owned(),
            false => verdict_text(row, &names),
        },
    ];
    notes.extend(row.warnings.iter().flat_map(|all| warnings(all.rounds_at_limit, &[&all.caveat])));
    if row.is_sequential() {
        notes.push("Stopping early flatters the estimate; --games N gives one to publish.".into());
    }
    Table {
        rows: differences.into_iter().filter_map(line).collect(),
        notes,
        commands: vec![command(row)],
        ..Table::new(setting(&row.game, row.players), &["", "A minus B"])
    }
}

fn command(row: &CompareRow) -> Command {
    with_question(Command::new("compare").argument(&row.a_spec).argument(&row.b_spec), row)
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
        .programs(&row.programs)
}

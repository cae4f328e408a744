//! The chapters of `compare` and of `tune`.

use cardlab_engine::{LabelledSpec, split_list};
use cardlab_tournament::settings::Measure;
use cardlab_tournament::settings::count::grouped;
use cardlab_tournament::studies::text::{level, percent, signed_percent, signed_points, warnings};
use cardlab_tournament::studies::{Verdict, verdict_text};

use super::{MAX_PLOTS, in_percent, setting};
use crate::command;
use crate::document::{Chapter, Figure, Section};
use crate::draw::{Chart, Whisker, Whiskers};
use crate::read::{Comparison, Tuning};
use crate::table::{Cell, Table};

pub fn of_comparisons(comparisons: &[Comparison]) -> Chapter {
    let section =
        |(index, each)| Section::of((index < MAX_PLOTS).then(|| figure(each)), table(each));
    Chapter {
        title: comparisons.first().map(|first| first.row.title.clone()).unwrap_or_default(),
        sections: comparisons.iter().enumerate().map(section).collect(),
        ..Chapter::default()
    }
}

pub fn of_tunings(tunings: &[Tuning]) -> Chapter {
    let section = |(index, tuning): (usize, &Tuning)| {
        let mut section = Section::of(None, search(tuning));
        if let Some(comparison) = &tuning.comparison {
            section.figures.extend((index < MAX_PLOTS).then(|| figure(comparison)));
            let mut confirmation = table(comparison);
            confirmation.title += ", on fresh deals";
            confirmation.commands = vec![command::of_tuning(&tuning.row, comparison)];
            section.tables.push(confirmation);
        }
        section
    };
    let first = tunings.first().and_then(|first| first.comparison.as_ref());
    Chapter {
        title: first.map(|first| first.row.title.clone()).unwrap_or_default(),
        sections: tunings.iter().enumerate().map(section).collect(),
        ..Chapter::default()
    }
}

/// Namesakes are shown by their specs.
fn names(Comparison { row, .. }: &Comparison) -> [String; 2] {
    let are_namesakes = row.a == row.b && row.a_spec != row.b_spec;
    if are_namesakes { [&row.a_spec, &row.b_spec] } else { [&row.a, &row.b] }.map(String::clone)
}

/// The difference that the verdict is on.
fn figure(comparison: &Comparison) -> Figure {
    let row = &comparison.row;
    let [a, b] = names(comparison);
    let bar = row.above.unwrap_or(0.0);
    let (measure, interval, bar) = match (row.on, comparison.lead) {
        (Some(Measure::Lead), Some(lead)) => ("difference in lead (points)", lead, bar),
        _ => ("difference in win rate (% points)", in_percent(comparison.win_rate), 100.0 * bar),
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

fn table(comparison: &Comparison) -> Table {
    let Comparison { row, verdict, win_rate, score, lead, .. } = comparison;
    let names = names(comparison);
    let [a, b] = &names;
    let [rate_a, rate_b] = [row.win_rate_a, row.win_rate_b].map(percent);
    let differences = [
        ("win rate", Some(Cell::interval(*win_rate, signed_percent))),
        ("lead (points ahead of the others)", lead.map(|lead| Cell::interval(lead, signed_points))),
        ("mean score", Some(Cell::interval(*score, signed_points))),
    ];
    let line = |(name, cell): (&str, Option<Cell>)| Some(vec![Cell::text(name), cell?]);
    let was_stopped = *verdict == Verdict::Undecided && row.games < row.max_games;
    let mut notes = vec![
        format!("A: {a} wins {rate_a}. B: {b} wins {rate_b}. Field: {}.", row.field),
        format!("{} games each. Small figures are {}s.", grouped(row.games), level(row.alpha)),
        match was_stopped {
            true => "PARTIAL: it was stopped before a verdict.".to_owned(),
            false => verdict_text(row, &names),
        },
    ];
    notes.extend(row.warnings.iter().flat_map(|all| warnings(all.rounds_at_limit, &[&all.caveat])));
    if comparison.is_sequential() {
        notes.push("Stopping early flatters the estimate; --games N gives one to publish.".into());
    }
    Table {
        rows: differences.into_iter().filter_map(line).collect(),
        notes,
        commands: vec![command::of_comparison(comparison)],
        ..Table::new(setting(&row.game, row.players), &["", "A minus B"])
    }
}

/// A row for each parameter that was varied.
fn search(tuning: &Tuning) -> Table {
    let row = &tuning.row;
    let value = |spec: &str, name: &str| {
        let spec = spec.parse::<LabelledSpec>().ok()?.spec;
        spec.get(name).map(Cell::text)
    };
    let line = |entry: &str| {
        let (name, range) = entry.split_once('=').unwrap_or((entry, ""));
        let values =
            [&row.start, &row.tuned].map(|spec| value(spec, name).unwrap_or(Cell::text("default")));
        [[Cell::text(name), Cell::text(range.replace("..", " to "))], values].concat()
    };
    let mut notes = vec![format!("The tuned bot is {}.", row.tuned)];
    if tuning.comparison.is_none() {
        notes.push("PARTIAL: this is the best guess so far, and is not confirmed.".to_owned());
    }
    let title = format!("A search in {} games", grouped(row.search_games));
    Table {
        names: 2,
        rows: split_list(&row.vary).unwrap_or_default().into_iter().map(line).collect(),
        notes,
        ..Table::new(title, &["parameter", "range", "start", "tuned"])
    }
}

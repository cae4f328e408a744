//! The chapters of `analyse`: a bot's losses, and the values of moves.

use cardlab_tournament::formats::{LossRow, ValueRow};
use cardlab_tournament::settings::count::grouped;
use cardlab_tournament::studies::text::{percent, points, signed_points, warnings};

use super::{MAX_PLOTS, MAX_ROWS, SMALL_FIGURES, gather, setting};
use crate::command;
use crate::document::{Chapter, Figure, Section};
use crate::draw::{Chart, Whisker, Whiskers};
use crate::read::Estimated;
use crate::table::{Cell, Table};

type Lost = Estimated<LossRow>;
type Valued = Estimated<ValueRow>;

fn assumption(adviser: &str) -> String {
    format!("All seats are taken to play on as {adviser}.")
}

fn cell<R>(each: &Estimated<R>, write: fn(f64) -> String) -> Cell {
    each.estimate.map(|value| Cell::interval(value, write)).unwrap_or_default()
}

pub fn of_losses(rows: &[Lost]) -> Chapter {
    let studies = gather(rows, |Lost { row, .. }| {
        (
            &row.game,
            row.players,
            &row.bot,
            &row.records,
            row.table,
            row.index,
            &row.adviser,
            row.samples,
            row.seed,
        )
    });
    let section = |(index, rows): (usize, &Vec<&Lost>)| {
        let first = &rows[0].row;
        let title = format!("{} in {}", first.bot, setting(&first.game, first.players));
        Section::of((index < MAX_PLOTS).then(|| loss_figure(&title, rows)), loss_table(title, rows))
    };
    Chapter { sections: studies.values().enumerate().map(section).collect(), ..Chapter::default() }
}

fn loss_figure(title: &str, rows: &[&Lost]) -> Figure {
    let whisker = |Lost { row, estimate, .. }: &Lost| {
        Some(Whisker {
            name: row.kind.clone(),
            bot: row.bot.clone(),
            interval: (*estimate)?,
            par: Some(0.0),
        })
    };
    let chart = Whiskers {
        measure: "loss (points of lead a game)".to_owned(),
        rows: rows.iter().copied().filter_map(whisker).take(MAX_ROWS).collect(),
    };
    let reading = "What it loses in each kind of decision, with 95% intervals.";
    Figure::new(title, reading, Chart::Whiskers(chart))
}

fn loss_table(title: String, rows: &[&Lost]) -> Table {
    let line = |each: &&Lost| {
        let LossRow { kind, decisions, agreement, .. } = &each.row;
        let agreement = agreement.map(percent).unwrap_or_default();
        vec![
            Cell::text(kind),
            Cell::text(grouped(*decisions)),
            Cell::text(agreement),
            cell(each, points),
        ]
    };
    let first = &rows[0].row;
    let games = format!("{} games. Losses are in points of lead a game.", grouped(first.games));
    Table {
        rows: rows.iter().map(line).collect(),
        notes: [
            vec![games, assumption(&first.adviser), SMALL_FIGURES.to_owned()],
            warnings(Some(first.rounds_at_limit), &[&first.caveat]),
        ]
        .concat(),
        commands: vec![command::of_losses(rows[0])],
        ..Table::new(title, &["kind", "decisions", "agreement", "loss"])
    }
}

/// A decision on its own gets a plot. A whole game has its own page.
pub fn of_values(rows: &[Valued]) -> Chapter {
    let decisions = gather(rows, |Valued { row, .. }| {
        (
            &row.game,
            row.table,
            row.index,
            row.round,
            row.number,
            &row.adviser,
            row.samples,
            row.seed,
        )
    });
    let section = Section {
        figures: Vec::from_iter((decisions.len() == 1).then(|| value_figure(&decisions[0]))),
        tables: decisions.values().map(|rows| value_table(rows)).collect(),
        ..Section::default()
    };
    Chapter { sections: vec![section], ..Chapter::default() }
}

fn place(ValueRow { game, index, round, number, seat, .. }: &ValueRow) -> String {
    format!("{game}, game {index}, round {round}, move {number}, seat {seat}")
}

fn action(row: &ValueRow) -> String {
    if row.played > 0 { format!("{} (played)", row.action) } else { row.action.clone() }
}

fn value_figure(rows: &[&Valued]) -> Figure {
    let whisker = |Valued { row, estimate, .. }: &Valued| {
        Some(Whisker { name: action(row), bot: row.bot.clone(), interval: (*estimate)?, par: None })
    };
    let chart = Whiskers {
        measure: "expected lead in the round (points)".to_owned(),
        rows: rows.iter().copied().filter_map(whisker).take(MAX_ROWS).collect(),
    };
    let reading = "The value of each action, with 95% intervals.";
    Figure::new(&place(&rows[0].row), reading, Chart::Whiskers(chart))
}

fn value_table(rows: &[&Valued]) -> Table {
    let line = |each: &&Valued| vec![Cell::text(action(&each.row)), cell(each, signed_points)];
    let first = &rows[0].row;
    Table {
        rows: rows.iter().map(line).collect(),
        notes: [
            vec![assumption(&first.adviser), SMALL_FIGURES.to_owned()],
            warnings(Some(first.rounds_at_limit), &[&first.caveat]),
        ]
        .concat(),
        ..Table::new(place(first), &["action", "value"])
    }
}

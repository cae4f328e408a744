//! The chapters of `analyse`: a bot's losses, and the values of moves.

use cardlab_engine::InputError;
use cardlab_report::command::Command;
use cardlab_report::document::{
    Chapter, Figure, MAX_PLOTS, MAX_ROWS, SMALL_FIGURES, Section, gather, setting,
};
use cardlab_report::draw::{Chart, Whisker, Whiskers};
use cardlab_report::sheet::Sheet;
use cardlab_report::table::{Cell, Table};
use cardlab_tournament::settings::count::grouped;
use cardlab_tournament::text::{percent, points, signed_points, warnings};

use super::analysis::Analysis;
use super::rows::{LossRow, ValueRow};
use crate::chapter::{Reported, Timing};

impl Reported for Analysis {
    fn chapter(&self) -> Chapter {
        self.loss_rows().map_or_else(|| of_values(&self.value_rows()), |rows| of_losses(&rows))
    }

    fn read(sheet: &Sheet, _: &[Timing]) -> Option<Result<Chapter, InputError>> {
        if sheet.is_marked_by("agreement") {
            return Some(LossRow::read_all(sheet).map(|rows| of_losses(&rows)));
        }
        let has_values = sheet.is_marked_by("action") && sheet.has("value");
        has_values.then(|| ValueRow::read_all(sheet).map(|rows| of_values(&rows)))
    }
}

fn assumption(adviser: &str) -> String {
    format!("All seats are taken to play on as {adviser}.")
}

fn of_losses(rows: &[LossRow]) -> Chapter {
    let studies = gather(rows, |row| {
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
    let section = |(index, rows): (usize, &Vec<&LossRow>)| {
        let first = rows[0];
        let title = format!("{} in {}", first.bot, setting(&first.game, first.players));
        Section::of((index < MAX_PLOTS).then(|| loss_figure(&title, rows)), loss_table(title, rows))
    };
    Chapter { sections: studies.values().enumerate().map(section).collect(), ..Chapter::default() }
}

fn loss_figure(title: &str, rows: &[&LossRow]) -> Figure {
    let whisker = |row: &LossRow| Whisker {
        name: row.kind.clone(),
        bot: row.bot.clone(),
        interval: row.loss(),
        par: Some(0.0),
    };
    let chart = Whiskers {
        measure: "loss (points of lead a game)".to_owned(),
        rows: rows.iter().copied().map(whisker).take(MAX_ROWS).collect(),
    };
    let reading = "What it loses in each kind of decision, with 95% intervals.";
    Figure::new(title, reading, Chart::Whiskers(chart))
}

fn loss_table(title: String, rows: &[&LossRow]) -> Table {
    let line = |each: &&LossRow| {
        let LossRow { kind, decisions, agreement, .. } = each;
        let agreement = agreement.map(percent).unwrap_or_default();
        vec![
            Cell::text(kind),
            Cell::text(grouped(*decisions)),
            Cell::text(agreement),
            Cell::interval(each.loss(), points),
        ]
    };
    let first = rows[0];
    let games = format!("{} games. Losses are in points of lead a game.", grouped(first.games));
    Table {
        rows: rows.iter().map(line).collect(),
        notes: [
            vec![games, assumption(&first.adviser), SMALL_FIGURES.to_owned()],
            warnings(Some(first.rounds_at_limit), &[&first.caveat]),
        ]
        .concat(),
        commands: vec![command(rows[0])],
        ..Table::new(title, &["kind", "decisions", "agreement", "loss"])
    }
}

/// A decision on its own gets a plot. A whole game has its own page.
fn of_values(rows: &[ValueRow]) -> Chapter {
    let decisions = gather(rows, |row| {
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

fn value_figure(rows: &[&ValueRow]) -> Figure {
    let whisker = |row: &ValueRow| Whisker {
        name: action(row),
        bot: row.bot.clone(),
        interval: row.value(),
        par: None,
    };
    let chart = Whiskers {
        measure: "expected lead in the round (points)".to_owned(),
        rows: rows.iter().copied().map(whisker).take(MAX_ROWS).collect(),
    };
    let reading = "The value of each action, with 95% intervals.";
    Figure::new(&place(rows[0]), reading, Chart::Whiskers(chart))
}

fn value_table(rows: &[&ValueRow]) -> Table {
    let line = |each: &&ValueRow| {
        vec![Cell::text(action(each)), Cell::interval(each.value(), signed_points)]
    };
    let first = rows[0];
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

fn command(row: &LossRow) -> Command {
    Command::new("analyse")
        .argument(&row.records)
        .flag("bot", &row.bot)
        .option("table", row.table)
        .option("index", row.index)
        .flag("games", row.games)
        .flag("adviser", &row.adviser)
        .flag("samples", row.samples)
        .seed(row.seed)
}

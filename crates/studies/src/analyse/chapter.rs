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
use super::text::{LOSSES, SCALE};
use super::verdict::NEGATIVE_LOSS;
use crate::chapter::{Reported, Timing};

const VALUE: &str =
    "A value is the seat's expected lead over the others' mean in this round, in points.";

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
            (row.table, row.index, row.seat),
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
    Chapter {
        title: "Where does a bot lose points?".to_owned(),
        sections: studies.values().enumerate().map(section).collect(),
        ..Chapter::default()
    }
}

fn played(row: &LossRow) -> String {
    let games = grouped(row.games);
    match row.opponents.as_str() {
        "" => format!("It is from {games} of its games in {}.", row.records),
        opponents => format!("It is from {games} of its games, against {opponents}."),
    }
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
    let reading =
        format!("What it loses in each kind of decision, with 95% intervals. {}", played(rows[0]));
    Figure::new(title, &reading, Chart::Whiskers(chart))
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
    let scale = Vec::from_iter(rows.iter().flat_map(|row| row.scale()));
    let is_negative = rows
        .iter()
        .map(|row| row.loss)
        .chain(scale.iter().map(|each| each.1.estimate))
        .any(|loss| loss < 0.0);
    let scale =
        Vec::from_iter(scale.iter().map(|(bot, loss)| format!("{bot} {}", points(loss.estimate))));
    let mut notes = vec![played(first), LOSSES.to_owned()];
    notes.extend(is_negative.then(|| NEGATIVE_LOSS.to_owned()));
    notes.extend((!scale.is_empty()).then(|| format!("{SCALE}: {}.", scale.join(", "))));
    notes.extend([assumption(&first.adviser), SMALL_FIGURES.to_owned()]);
    notes.extend(warnings(Some(first.rounds_at_limit), &[&first.caveat]));
    Table {
        rows: rows.iter().map(line).collect(),
        notes,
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
    Chapter {
        title: "What is each move worth?".to_owned(),
        sections: vec![section],
        ..Chapter::default()
    }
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
    let reading =
        format!("The value of each action, with 95% intervals. {}", assumption(&rows[0].adviser));
    Figure::new(&place(rows[0]), &reading, Chart::Whiskers(chart))
}

fn value_table(rows: &[&ValueRow]) -> Table {
    let line = |each: &&ValueRow| {
        vec![
            Cell::text(action(each)),
            Cell::text(&each.words),
            Cell::interval(each.value(), signed_points),
        ]
    };
    let first = rows[0];
    Table {
        rows: rows.iter().map(line).collect(),
        notes: [
            vec![VALUE.to_owned(), assumption(&first.adviser), SMALL_FIGURES.to_owned()],
            warnings(Some(first.rounds_at_limit), &[&first.caveat]),
        ]
        .concat(),
        names: 2,
        ..Table::new(place(first), &["action", "in words", "value"])
    }
}

fn command(row: &LossRow) -> Command {
    Command::new("analyse")
        .records(&row.records, &row.game_spec, &row.bot)
        .option("table", row.table)
        .option("index", row.index)
        .option("seat", row.seat)
        .flag("games", row.games)
        .flag("adviser", &row.adviser)
        .flag("samples", row.samples)
        .seed(row.seed)
}

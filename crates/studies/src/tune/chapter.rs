//! The chapter of `tune`.

use cardlab_engine::{InputError, LabelledSpec, one_line, split_list};
use cardlab_report::command::Command;
use cardlab_report::document::{Chapter, MAX_PLOTS, Section, titled};
use cardlab_report::sheet::Sheet;
use cardlab_report::table::{Cell, Table};
use cardlab_tournament::settings::count::grouped;

use super::rows::{TuneRow, read_rows};
use super::tuning::Tuning;
use crate::chapter::{Reported, Timing};
use crate::compare::CompareRow;
use crate::compare::chapter::{figures, table, with_question};

impl Reported for Tuning {
    fn chapter(&self) -> Chapter {
        chapter(&[self.row()])
    }

    fn read(sheet: &Sheet, _: &[Timing]) -> Option<Result<Chapter, InputError>> {
        let is_own = sheet.is_marked_by("tuned");
        is_own.then(|| Ok(chapter(&read_rows(sheet)?)))
    }
}

fn chapter(tunings: &[TuneRow]) -> Chapter {
    let section = |(index, tuning): (usize, &TuneRow)| {
        let mut section = Section::of(None, search(tuning));
        if let Some(row) = tuning.comparison.clone() {
            let row = CompareRow { closing: Some(tuning.closing.clone()), ..row };
            let rows = std::slice::from_ref(&row);
            section.figures.extend(figures(rows).into_iter().filter(|_| index < MAX_PLOTS));
            let mut confirmation = table(rows);
            confirmation.title += ", on fresh deals";
            confirmation.commands = vec![command(tuning, &row)];
            section.tables.push(confirmation);
        }
        section
    };
    let first = tunings.first().and_then(|first| first.comparison.as_ref());
    Chapter {
        title: titled(first.map(|first| one_line(&first.title)), "Which parameters play best?"),
        sections: tunings.iter().enumerate().map(section).collect(),
        ..Chapter::default()
    }
}

/// A row for each parameter that was varied.
fn search(row: &TuneRow) -> Table {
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
    if row.comparison.is_none() {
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

fn command(tuning: &TuneRow, row: &CompareRow) -> Command {
    with_question(Command::new("tune").bot(&row.b_spec).flag("vary", &tuning.vary), row)
        .flag("games", tuning.budget)
        .flag("confirm", row.max_games)
        .seed(row.seed)
}

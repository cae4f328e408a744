//! The chapter of `run`, `league` and their merged shards.

use cardlab_engine::InputError;
use cardlab_report::command::Command;
use cardlab_report::document::{Chapter, SMALL_FIGURES, Section, setting, titled};
use cardlab_report::sheet::Sheet;
use cardlab_report::table::{Cell, Table};
use cardlab_tournament::settings::count::grouped;
use cardlab_tournament::text::{percent, points, warnings};
use indexmap::IndexSet;

use super::family::{Family, families};
use super::metrics_chapter::Metrics;
use super::results::Results;
use super::scoreboard::{Scoreboard, Standing, read_rows, scoreboards};
use super::{league_chapter, sweep_plots};
use crate::chapter::{Reported, Timing};

const MEASURES: [&str; 3] = ["seats", "win rate", "mean score"];

impl Reported for Results {
    fn chapter(&self) -> Chapter {
        chapter(&families(scoreboards(self.csv_rows()).expect("each row fits its table")), &[])
    }

    fn read(sheet: &Sheet, timings: &[Timing]) -> Option<Result<Chapter, InputError>> {
        sheet
            .has("mean_score")
            .then(|| read_results(sheet, timings))
            .or_else(|| Metrics::read(sheet, timings))
    }
}

/// The chapter of a run's CSV. A file that no study knows gets its errors from here.
pub(crate) fn read_results(sheet: &Sheet, timings: &[Timing]) -> Result<Chapter, InputError> {
    let fault = |(place, cause): (usize, String)| {
        sheet.rows().nth(place).expect("it was read").fault(&cause)
    };
    Ok(chapter(&families(scoreboards(read_rows(sheet)?).map_err(fault)?), timings))
}

fn chapter(families: &[Family], timings: &[Timing]) -> Chapter {
    let mut chapter = Chapter::default();
    for family in families {
        if chapter.sections.is_empty() {
            chapter.title =
                titled(Some(family.fill(&family.tables[0].title)), "Who wins how often?");
        }
        let mut section = Section {
            name: family.fill(&family.name),
            figures: Vec::from_iter(sweep_plots::against_time(family, timings)),
            tables: family.tables.iter().map(table).collect(),
            ..Section::default()
        };
        chapter.uses_timings |= !section.figures.is_empty();
        chapter.gaps.extend(family.tables.iter().filter_map(Scoreboard::why_incomplete));
        if !family.is_league() {
            section.figures.extend(sweep_plots::figures(family));
            section.paper = (family.tables.len() > 1).then(|| whole_sweep(family));
        } else if let Some(ranking) = league_chapter::ranking(family) {
            let subject = sweep_plots::subject(family, &Vec::from_iter(&family.tables), &[]);
            section.figures.push(league_chapter::figure(&subject, &ranking));
            section.summary = Some(league_chapter::matrix(&ranking));
            section.paper = Some(league_chapter::narrow_matrix(subject, &ranking));
            chapter.gaps.extend(ranking.why_unrated());
        }
        if family.is_league() {
            let tables = section.summary.iter_mut().chain(&mut section.paper);
            tables.for_each(|table| table.notes.extend(family_warnings(family)));
        } else if family.tables.len() > 1 {
            section.warnings = family_warnings(family);
        }
        chapter.sections.push(section);
    }
    chapter
}

fn family_warnings(family: &Family) -> Vec<String> {
    let at_limit =
        family.tables.iter().filter_map(|table| table.rounds_at_limit).fold(0, u64::saturating_add);
    let caveats: IndexSet<_> = family.tables.iter().map(|table| &table.caveat).collect();
    warnings(Some(at_limit), &Vec::from_iter(caveats))
}

fn cells(row: &Standing) -> Vec<Cell> {
    vec![
        Cell::text(&row.name),
        Cell::text(row.seats),
        Cell::interval(row.win_rate, percent),
        Cell::interval(row.mean_score, points),
    ]
}

fn terms(board: &Scoreboard) -> String {
    let games = grouped(board.terms.games);
    let par = percent(board.par());
    match board.goal.as_str() {
        "" => format!("{games} games. Par is {par}."),
        goal => format!("{games} games. Par is {par}; {goal} points wins."),
    }
}

fn table(board: &Scoreboard) -> Table {
    let setting = setting(&board.game, board.terms.players);
    let title = match board.point(&board.keys()) {
        point if point.is_empty() => setting,
        point => format!("{setting} ({point})"),
    };
    let mut notes = vec![terms(board), SMALL_FIGURES.to_owned()];
    notes.extend(board.why_incomplete());
    notes.extend(warnings(board.rounds_at_limit, &[&board.caveat]));
    let by = board.terms.by.to_string();
    Table {
        rows: board.rows.iter().map(cells).collect(),
        notes,
        commands: vec![command(board)],
        ..Table::new(title, &[&[by.as_str()], &MEASURES[..]].concat())
    }
}

/// All its tables in one, with a column for each swept key.
fn whole_sweep(family: &Family) -> Table {
    let first = &family.tables[0];
    let keys = family.varied_keys();
    let mut rows = Vec::new();
    for board in &family.tables {
        let point: Vec<Cell> = keys.iter().map(|key| Cell::text(board.value(key))).collect();
        rows.extend(board.rows.iter().map(|row| [point.clone(), cells(row)].concat()));
    }
    let has_one_size = family.tables.iter().all(|board| terms(board) == terms(first));
    let mut notes = Vec::from_iter(has_one_size.then(|| terms(first)));
    notes.push(SMALL_FIGURES.to_owned());
    notes.extend(family.tables.iter().filter_map(Scoreboard::why_incomplete));
    notes.extend(family_warnings(family));
    let title = sweep_plots::subject(family, &Vec::from_iter(&family.tables), &keys);
    let by = first.terms.by.to_string();
    let header = [&keys[..], &[by.as_str()], &MEASURES].concat();
    Table { names: keys.len() + 1, rows, notes, ..Table::new(title, &header) }
}

fn command(table: &Scoreboard) -> Command {
    let terms = &table.terms;
    Command::new("run")
        .flag("game", &terms.game_spec)
        .flag("bots", &table.lineup)
        .flag("games", terms.games)
        .seed(terms.seed)
        .unless_default("deals", terms.deals)
        .unless_default("seating", terms.seating)
        .unless_default("by", terms.by)
        .programs(&terms.programs)
}

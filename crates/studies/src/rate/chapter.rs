//! The chapter of `rate`.

use cardlab_engine::{InputError, one_line, split_list};
use cardlab_report::command::Command;
use cardlab_report::document::{
    Chapter, Figure, MAX_PLOTS, MAX_ROWS, SMALL_FIGURES, Section, setting, titled,
};
use cardlab_report::draw::{Chart, Whisker, Whiskers};
use cardlab_report::sheet::Sheet;
use cardlab_report::table::{Cell, Table};
use cardlab_tournament::settings::count::grouped;
use cardlab_tournament::text::{elo, percent, warnings};

use super::ratings::{Ratings, misfit_text};
use super::rows::{RateRow, read_rows};
use crate::chapter::{Reported, Timing};

impl Reported for Ratings {
    fn chapter(&self) -> Chapter {
        chapter(&[self.columns()], true)
    }

    fn read(sheet: &Sheet, _: &[Timing]) -> Option<Result<Chapter, InputError>> {
        let is_own = sheet.is_marked_by("elo") || sheet.is_marked_by("elo_low");
        is_own.then(|| Ok(chapter(&read_rows(sheet)?, sheet.has("misfit"))))
    }
}

/// `tells_fit` is whether the rows would show a bad fit of the model.
fn chapter(studies: &[Vec<RateRow>], tells_fit: bool) -> Chapter {
    let studies: Vec<&[RateRow]> =
        studies.iter().map(Vec::as_slice).filter(|rows| !rows.is_empty()).collect();
    let section = |(index, &study)| {
        Section::of((index < MAX_PLOTS).then(|| figure(study)), table(study, tells_fit))
    };
    Chapter {
        title: titled(
            studies.first().map(|study| one_line(&study[0].title)),
            "How strong is each bot?",
        ),
        sections: studies.iter().enumerate().map(section).collect(),
        gaps: studies.iter().copied().filter_map(why_incomplete).collect(),
        ..Chapter::default()
    }
}

fn zero(study: &[RateRow]) -> &str {
    match study[0].anchor.as_str() {
        "" => "the mean",
        anchor => anchor,
    }
}

fn why_incomplete(study: &[RateRow]) -> Option<String> {
    let rated = split_list(&study[0].bots).ok()?.len();
    let lacking = rated.saturating_sub(study.len());
    (lacking > 0).then(|| format!("There is no row for {lacking} of the {rated} rated bots."))
}

fn figure(study: &[RateRow]) -> Figure {
    let whisker = |row: &RateRow| Whisker {
        name: row.bot.clone(),
        bot: row.bot.clone(),
        interval: row.elo(),
        par: Some(0.0),
    };
    let chart = Whiskers {
        measure: "rating (Elo)".to_owned(),
        rows: study.iter().take(MAX_ROWS).map(whisker).collect(),
    };
    let mut reading = format!(
        "Ratings with 95% intervals, where {} is at 0. These bots played each other at mixed tables.",
        zero(study)
    );
    if study.iter().any(|rating| rating.elo().bounds.is_none()) {
        reading += " One without is only a guess.";
    }
    let first = &study[0];
    Figure::new(&setting(&first.game, first.players), &reading, Chart::Whiskers(chart))
}

fn cells(row: &RateRow) -> Vec<Cell> {
    let ranks = [row.rank_low, row.rank_high].map(|rank| rank.to_string());
    vec![
        Cell::text(&row.bot),
        Cell::interval(row.elo(), elo),
        Cell { bounds: Some(ranks), ..Cell::text(row.rank) },
        Cell::interval(row.win_rate(), percent),
        Cell::text(grouped(row.games)),
    ]
}

fn table(study: &[RateRow], tells_fit: bool) -> Table {
    let first = &study[0];
    let mut notes = vec![
        format!(
            "{} games. Par is {}.",
            grouped(first.total_games),
            percent(1.0 / first.players as f64)
        ),
        format!("A seat's chance to win goes with 10^(elo / 400), and {} is at 0.", zero(study)),
        SMALL_FIGURES.to_owned(),
    ];
    if study.iter().any(|rating| rating.elo().bounds.is_none()) {
        notes.push("The games do not bound a rating that has none, so it is only a guess.".into());
    }

    let gap = why_incomplete(study);
    let fits = (tells_fit && gap.is_none()).then_some("These games show no bad fit of the model.");
    notes.extend(misfit_text(study).or(fits.map(str::to_owned)));
    notes.extend(gap);
    notes.extend(warnings(first.rounds_at_limit, &[&first.caveat]));
    Table {
        rows: study.iter().map(cells).collect(),
        notes,
        commands: vec![command(first)],
        ..Table::new(
            setting(&first.game, first.players),
            &["bot", "elo", "rank", "win rate", "games"],
        )
    }
}

fn command(row: &RateRow) -> Command {
    Command::new("rate")
        .flag("game", &row.game_spec)
        .flag("players", row.players)
        .flag("bots", &row.bots)
        .unless_default("anchor", row.anchor.clone())
        .flag("games", row.total_games)
        .seed(row.seed)
        .unless_default("deals", row.deals)
        .programs(&row.programs)
}

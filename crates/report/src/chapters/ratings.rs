//! The chapter of `rate`.

use cardlab_engine::split_list;
use cardlab_tournament::settings::count::grouped;
use cardlab_tournament::studies::misfit_text;
use cardlab_tournament::studies::text::{elo, percent, warnings};

use super::{MAX_PLOTS, MAX_ROWS, SMALL_FIGURES, setting};
use crate::command;
use crate::document::{Chapter, Figure, Section};
use crate::draw::{Chart, Whisker, Whiskers};
use crate::read::{Rating, Ratings};
use crate::table::{Cell, Table};

pub fn chapter(studies: &[Ratings]) -> Chapter {
    let section =
        |(index, study)| Section::of((index < MAX_PLOTS).then(|| figure(study)), table(study));
    Chapter {
        title: studies.first().map(|study| study.ratings[0].row.title.clone()).unwrap_or_default(),
        sections: studies.iter().enumerate().map(section).collect(),
        gaps: studies.iter().filter_map(why_incomplete).collect(),
        ..Chapter::default()
    }
}

fn zero(study: &Ratings) -> &str {
    match study.ratings[0].row.anchor.as_str() {
        "" => "the mean",
        anchor => anchor,
    }
}

fn why_incomplete(study: &Ratings) -> Option<String> {
    let rated = split_list(&study.ratings[0].row.bots).ok()?.len();
    let lacking = rated.saturating_sub(study.ratings.len());
    (lacking > 0).then(|| format!("There is no row for {lacking} of the {rated} rated bots."))
}

fn figure(study: &Ratings) -> Figure {
    let whisker = |Rating { row, elo, .. }: &Rating| Whisker {
        name: row.bot.clone(),
        bot: row.bot.clone(),
        interval: *elo,
        par: Some(0.0),
    };
    let chart = Whiskers {
        measure: "rating (Elo)".to_owned(),
        rows: study.ratings.iter().take(MAX_ROWS).map(whisker).collect(),
    };
    let mut reading = format!("Ratings with 95% intervals, where {} is at 0.", zero(study));
    if study.ratings.iter().any(|rating| rating.elo.bounds.is_none()) {
        reading += " One without is only a guess.";
    }
    let first = &study.ratings[0].row;
    Figure::new(&setting(&first.game, first.players), &reading, Chart::Whiskers(chart))
}

fn cells(rating: &Rating) -> Vec<Cell> {
    let row = &rating.row;
    let ranks = [row.rank_low, row.rank_high].map(|rank| rank.to_string());
    vec![
        Cell::text(&row.bot),
        Cell::interval(rating.elo, elo),
        Cell { text: row.rank.to_string(), bounds: Some(ranks) },
        Cell::interval(rating.win_rate, percent),
        Cell::text(grouped(row.games)),
    ]
}

fn table(study: &Ratings) -> Table {
    let first = &study.ratings[0].row;
    let mut notes = vec![
        format!(
            "{} games. Par is {}.",
            grouped(first.total_games),
            percent(1.0 / first.players as f64)
        ),
        format!("A seat's chance to win goes with 10^(elo / 400), and {} is at 0.", zero(study)),
        SMALL_FIGURES.to_owned(),
    ];
    if study.ratings.iter().any(|rating| rating.elo.bounds.is_none()) {
        notes.push("The games do not bound a rating that has none, so it is only a guess.".into());
    }
    let rows: Vec<_> = study.ratings.iter().map(|rating| rating.row.clone()).collect();
    let gap = why_incomplete(study);
    let fits =
        (study.has_fit && gap.is_none()).then_some("These games show no bad fit of the model.");
    notes.extend(misfit_text(&rows).or(fits.map(str::to_owned)));
    notes.extend(gap);
    notes.extend(warnings(first.rounds_at_limit, &[&first.caveat]));
    Table {
        rows: study.ratings.iter().map(cells).collect(),
        notes,
        commands: vec![command::of_ratings(study)],
        ..Table::new(
            setting(&first.game, first.players),
            &["bot", "elo", "rank", "win rate", "games"],
        )
    }
}

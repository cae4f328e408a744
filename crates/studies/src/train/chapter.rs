//! The chapter of `train --log`.

use cardlab_engine::InputError;
use cardlab_report::document::{
    Chapter, Figure, MAX_PLOTS, SMALL_FIGURES, Section, gather, in_percent, setting,
};
use cardlab_report::draw::{Chart, Curve, Curves};
use cardlab_report::sheet::{Sheet, plain_spaces};
use cardlab_report::table::{Cell, Table};
use cardlab_tournament::settings::count::grouped;
use cardlab_tournament::text::{percent, warnings};

use super::rows::{CurveRow, read_rows};
use super::training::Training;
use crate::chapter::{Reported, Timing};

impl Reported for Training {
    fn chapter(&self) -> Chapter {
        chapter(&self.rows())
    }

    fn read(sheet: &Sheet, _: &[Timing]) -> Option<Result<Chapter, InputError>> {
        let is_own = sheet.is_marked_by("recipe") && !sheet.has("bot");
        is_own.then(|| Ok(chapter(&read_rows(sheet)?)))
    }
}

fn chapter(rows: &[CurveRow]) -> Chapter {
    let curves = gather(rows, |row| {
        (
            [&row.game, &row.field, &row.recipe].map(|text| plain_spaces(text)),
            row.players,
            &row.caveat,
        )
    });
    let last_stage = |stages: &Vec<&CurveRow>| {
        let last = stages.iter().max_by_key(|row| row.steps)?;
        Some(vec![
            Cell::text(setting(&last.game, last.players)),
            Cell::text(&last.field),
            Cell::text(grouped(last.steps)),
            Cell::interval(last.win_rate(), percent),
        ])
    };
    let notes = |stages: &Vec<&CurveRow>| {
        let at_limit =
            stages.iter().filter_map(|row| row.rounds_at_limit).fold(0, u64::saturating_add);
        warnings(Some(at_limit), &[&stages[0].caveat])
    };
    let table = Table {
        names: 2,
        rows: curves.values().filter_map(last_stage).collect(),
        notes: curves.values().flat_map(notes).chain([SMALL_FIGURES.to_owned()]).collect(),
        ..Table::new("The last stage".to_owned(), &["game", "field", "steps", "win rate"])
    };
    let figures = curves.values().take(MAX_PLOTS).map(|stages| figure(stages));
    let section = Section { figures: figures.collect(), ..Section::of(None, table) };
    Chapter {
        title: "How did the training go?".to_owned(),
        sections: vec![section],
        ..Chapter::default()
    }
}

fn figure(stages: &[&CurveRow]) -> Figure {
    let CurveRow { game, players, field, recipe, .. } = stages[0];
    let point = |row: &&CurveRow| (row.steps as f64 / 1e6, in_percent(row.win_rate()));
    let points: Vec<_> = stages.iter().map(point).collect();
    let chart = Curves {
        setting: "steps (millions)".to_owned(),
        measure: "win rate (%)".to_owned(),
        par: points.iter().map(|&(steps, _)| (steps, 100.0 / *players as f64)).collect(),
        curves: vec![Curve { name: "the learner".to_owned(), points }],
    };
    let reading = format!(
        "The win rate of the learner in one seat against {field}, with a 95% band. The grey line is par. Training: {recipe}."
    );
    Figure::new(&setting(game, players), &reading, Chart::Curves(chart))
}

//! The chapter of `train --log`.

use cardlab_tournament::settings::count::grouped;
use cardlab_tournament::stats::Interval;
use cardlab_tournament::studies::text::{percent, warnings};

use super::{MAX_PLOTS, SMALL_FIGURES, in_percent, setting};
use crate::document::{Chapter, Figure, Section};
use crate::draw::{Chart, Curve, Curves};
use crate::read::{LearningCurve, LearningCurves, Lesson};
use crate::table::{Cell, Table};

pub fn chapter(curves: &LearningCurves) -> Chapter {
    let last_stage = |(lesson, curve): (&Lesson, &LearningCurve)| {
        let (steps, win_rate) = *curve.stages.iter().max_by_key(|(steps, _)| steps)?;
        Some(vec![
            Cell::text(setting(&lesson.game, lesson.players)),
            Cell::text(&lesson.field),
            Cell::text(grouped(steps)),
            Cell::interval(win_rate, percent),
        ])
    };
    let table = Table {
        names: 2,
        rows: curves.iter().filter_map(last_stage).collect(),
        notes: curves
            .iter()
            .flat_map(|(lesson, curve)| warnings(Some(curve.rounds_at_limit), &[&lesson.caveat]))
            .chain([SMALL_FIGURES.to_owned()])
            .collect(),
        ..Table::new("The last stage".to_owned(), &["game", "field", "steps", "win rate"])
    };
    let figures =
        curves.iter().take(MAX_PLOTS).map(|(lesson, curve)| figure(lesson, &curve.stages));
    let section = Section { figures: figures.collect(), ..Section::of(None, table) };
    Chapter { sections: vec![section], ..Chapter::default() }
}

fn figure(lesson: &Lesson, stages: &[(u64, Interval)]) -> Figure {
    let Lesson { game, players, field, recipe, .. } = lesson;
    let point = |&(steps, rate): &(u64, Interval)| (steps as f64 / 1e6, in_percent(rate));
    let points: Vec<_> = stages.iter().map(point).collect();
    let chart = Curves {
        setting: "steps (millions)".to_owned(),
        measure: "win rate (%)".to_owned(),
        par: points.iter().map(|&(steps, _)| (steps, 100.0 / *players as f64)).collect(),
        curves: vec![Curve { name: "the learner".to_owned(), points }],
    };
    let reading = format!(
        "Win rate against {field}, with a 95% band. The grey line is par. Training: {recipe}."
    );
    Figure::new(&setting(game, players), &reading, Chart::Curves(chart))
}

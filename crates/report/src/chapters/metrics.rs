//! The chapter of `--metrics`: a plot for each metric, and the figures of each table.

use cardlab_tournament::formats::MetricRow;
use cardlab_tournament::settings::count::grouped;
use cardlab_tournament::studies::text::{percent, points, warnings};

use super::{MAX_PLOTS, MAX_ROWS, SMALL_FIGURES, gather, in_percent, setting};
use crate::command;
use crate::document::{Chapter, Figure, Section};
use crate::draw::{Chart, Whisker, Whiskers};
use crate::read::Estimated;
use crate::table::{Cell, Table};

type Measured = Estimated<MetricRow>;

/// So many games and player counts get plots.
const MAX_SETTINGS: usize = 6;

pub fn chapter(rows: &[Measured]) -> Chapter {
    let settings = gather(rows, |Measured { row, .. }| (&row.game, &row.game_spec, row.players));
    let sections = settings.iter().enumerate().map(|(index, ((game, _, players), rows))| {
        let name = setting(game, players);
        let tables =
            gather(rows.iter().copied(), |each| (each.row.table, &each.row.lineup, each.row.seed));
        let metrics = gather(rows.iter().copied(), |each| &each.row.metric);
        let figures = metrics.values().filter_map(|rows| figure(&name, rows, tables.len() > 1));
        Section {
            figures: figures.take(if index < MAX_SETTINGS { MAX_PLOTS } else { 0 }).collect(),
            tables: tables.values().map(|rows| table(&name, rows)).collect(),
            name,
            ..Section::default()
        }
    });
    let title = rows.first().map(|first| first.row.title.clone()).unwrap_or_default();
    Chapter { title, sections: sections.collect(), ..Chapter::default() }
}

fn figure(setting: &str, rows: &[&Measured], has_tables: bool) -> Option<Figure> {
    let whisker = |Measured { row, estimate, is_share, .. }: &Measured| {
        Some(Whisker {
            name: if has_tables {
                format!("{}, table {}", row.bot, row.table)
            } else {
                row.bot.clone()
            },
            bot: row.bot.clone(),
            interval: estimate.map(|value| if *is_share { in_percent(value) } else { value })?,
            par: None,
        })
    };
    let whiskers: Vec<_> = rows.iter().copied().filter_map(whisker).take(MAX_ROWS).collect();
    let metric = &rows[0].row.metric;
    let measure = if rows[0].is_share { format!("{metric} (%)") } else { metric.clone() };
    let reading = format!("The metric {metric}, with 95% intervals.");
    let chart =
        Some(Whiskers { measure, rows: whiskers }).filter(|chart| !chart.rows.is_empty())?;
    Some(Figure::new(setting, &reading, Chart::Whiskers(chart)))
}

fn table(setting: &str, rows: &[&Measured]) -> Table {
    let bots = gather(rows.iter().copied(), |each| each.row.bot.as_str());
    let line = |(metric, rows): (&String, Vec<&Measured>)| {
        let cell = |bot: &&str| match rows.iter().find(|each| each.row.bot == *bot) {
            Some(Measured { estimate: Some(value), is_share, .. }) => {
                Cell::interval(*value, if *is_share { percent } else { points })
            }
            Some(_) => Cell::text("no case"),
            None => Cell::text("no row"),
        };
        [Cell::text(metric)].into_iter().chain(bots.keys().map(cell)).collect()
    };
    let first = &rows[0].row;
    let header: Vec<&str> = ["metric"].into_iter().chain(bots.keys().copied()).collect();
    Table {
        rows: gather(rows.iter().copied(), |each| &each.row.metric).into_iter().map(line).collect(),
        notes: [
            vec![format!("{} games.", grouped(first.games)), SMALL_FIGURES.to_owned()],
            warnings(Some(first.rounds_at_limit), &[&first.caveat]),
        ]
        .concat(),
        commands: vec![command::of_metrics(rows[0])],
        ..Table::new(format!("{setting}, table {}", first.table), &header)
    }
}

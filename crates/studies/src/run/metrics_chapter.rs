//! The chapter of `--metrics`: a plot for each metric, and the figures of each table.

use std::collections::HashSet;

use cardlab_engine::{InputError, Scale};
use cardlab_report::command::Command;
use cardlab_report::document::{
    Chapter, Figure, MAX_PLOTS, MAX_ROWS, SMALL_FIGURES, Section, gather, in_percent, interval,
    setting,
};
use cardlab_report::draw::{Chart, Whisker, Whiskers};
use cardlab_report::sheet::{Line, Sheet};
use cardlab_report::table::{Cell, Table};
use cardlab_tournament::settings::count::grouped;
use cardlab_tournament::stats::Interval;
use cardlab_tournament::text::{percent, points, warnings};

use super::metrics::metric_rows;
use super::results::Results;
use super::rows::MetricRow;
use crate::chapter::{Reported, Timing};

/// So many games and player counts get plots.
const MAX_SETTINGS: usize = 6;

const COLUMNS: [&str; 11] = [
    "game",
    "players",
    "bot",
    "seed",
    "value",
    "value_low",
    "value_high",
    "table",
    "metric",
    "count",
    "scale",
];

fn read(sheet: &Sheet) -> Result<Chapter, InputError> {
    sheet.require("--metrics", &COLUMNS)?;
    let mut seen = HashSet::new();
    let read = |line: Line<'_>| {
        let mut row: MetricRow = line.checked(&COLUMNS)?;
        row.scale = if line.text("scale") == "share" { Scale::Share } else { Scale::Mean };
        if row.value.is_some() || row.count > 0 {
            if row.scale == Scale::Share {
                line.win_rate("value")?
            } else {
                line.interval("value")?
            };
        }
        let checksum = row.rules_checksum.clone().unwrap_or_default();
        let texts =
            [&checksum, &row.game_spec, &row.lineup, &row.bot, &row.metric].map(String::clone);
        if !seen.insert((row.table, row.seed, texts)) {
            return Err(line.fault("its bot has a second row for this metric"));
        }
        Ok(row)
    };
    Ok(chapter(&sheet.rows().map(read).collect::<Result<Vec<_>, _>>()?))
}

/// The metrics of a run, as findings that a report can show.
pub struct Metrics<'a>(pub &'a Results);

impl Reported for Metrics<'_> {
    fn chapter(&self) -> Chapter {
        chapter(&metric_rows(self.0))
    }

    fn read(sheet: &Sheet, _: &[Timing]) -> Option<Result<Chapter, InputError>> {
        sheet.is_marked_by("metric").then(|| read(sheet))
    }
}

/// A metric without a case has none.
fn estimate(row: &MetricRow) -> Option<Interval> {
    row.value.map(|value| interval(value, row.value_low, row.value_high))
}

fn chapter(rows: &[MetricRow]) -> Chapter {
    let settings =
        gather(rows, |row| (&row.game, (&row.game_spec, &row.rules_checksum), row.players));
    let sections = settings.iter().enumerate().map(|(index, ((game, _, players), rows))| {
        let name = setting(game, players);
        let tables = gather(rows.iter().copied(), |each| (each.table, &each.lineup, each.seed));
        let metrics = gather(rows.iter().copied(), |each| &each.metric);
        let figures = metrics.values().filter_map(|rows| figure(&name, rows, tables.len() > 1));
        Section {
            figures: figures.take(if index < MAX_SETTINGS { MAX_PLOTS } else { 0 }).collect(),
            tables: tables.values().map(|rows| table(&name, rows)).collect(),
            name,
            ..Section::default()
        }
    });
    let title = rows.first().map(|first| first.title.clone()).unwrap_or_default();
    Chapter { title, sections: sections.collect(), ..Chapter::default() }
}

fn figure(setting: &str, rows: &[&MetricRow], has_tables: bool) -> Option<Figure> {
    let whisker = |row: &MetricRow| {
        Some(Whisker {
            name: if has_tables {
                format!("{}, table {}", row.bot, row.table)
            } else {
                row.bot.clone()
            },
            bot: row.bot.clone(),
            interval: estimate(row)
                .map(|value| if row.scale == Scale::Share { in_percent(value) } else { value })?,
            par: None,
        })
    };
    let whiskers: Vec<_> = rows.iter().copied().filter_map(whisker).take(MAX_ROWS).collect();
    let metric = &rows[0].metric;
    let measure =
        if rows[0].scale == Scale::Share { format!("{metric} (%)") } else { metric.clone() };
    let reading = format!("The metric {metric}, with 95% intervals.");
    let chart =
        Some(Whiskers { measure, rows: whiskers }).filter(|chart| !chart.rows.is_empty())?;
    Some(Figure::new(setting, &reading, Chart::Whiskers(chart)))
}

fn table(setting: &str, rows: &[&MetricRow]) -> Table {
    let bots = gather(rows.iter().copied(), |each| each.bot.as_str());
    let line = |(metric, rows): (&String, Vec<&MetricRow>)| {
        let cell = |bot: &&str| match rows.iter().find(|each| each.bot == *bot) {
            Some(row) => {
                let write = if row.scale == Scale::Share { percent } else { points };
                estimate(row).map_or(Cell::text("no case"), |value| Cell::interval(value, write))
            }
            None => Cell::text("no row"),
        };
        [Cell::text(metric)].into_iter().chain(bots.keys().map(cell)).collect()
    };
    let first = rows[0];
    let header: Vec<&str> = ["metric"].into_iter().chain(bots.keys().copied()).collect();
    Table {
        rows: gather(rows.iter().copied(), |each| &each.metric).into_iter().map(line).collect(),
        notes: [
            vec![format!("{} games.", grouped(first.games)), SMALL_FIGURES.to_owned()],
            warnings(Some(first.rounds_at_limit), &[&first.caveat]),
        ]
        .concat(),
        commands: vec![command(rows[0])],
        ..Table::new(format!("{setting}, table {}", first.table), &header)
    }
}

fn command(row: &MetricRow) -> Command {
    Command::new("run")
        .flag("game", &row.game_spec)
        .flag("bots", &row.lineup)
        .flag("games", row.games)
        .seed(row.seed)
        .unless_default("deals", row.deals)
        .unless_default("seating", row.seating)
        .programs(&row.programs)
        .flag("metrics", "metrics.csv")
}

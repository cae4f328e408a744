//! The chapter of `--metrics`: a plot for each metric, and the figures of each table.

use std::collections::{HashMap, HashSet};

use cardlab_engine::{InputError, Scale, Spec, is_rules_file, one_line};
use cardlab_report::command::Command;
use cardlab_report::document::{
    Chapter, Figure, MAX_PLOTS, MAX_ROWS, SMALL_FIGURES, Section, gather, in_percent, interval,
    setting, titled,
};
use cardlab_report::draw::{Chart, Whisker, Whiskers};
use cardlab_report::sheet::{Line, Sheet};
use cardlab_report::table::{Cell, Table};
use cardlab_tournament::catalogue::{Catalogue, Registry};
use cardlab_tournament::settings::count::grouped;
use cardlab_tournament::stats::Interval;
use cardlab_tournament::text::{percent, points, warnings};
use indexmap::IndexMap;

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
        let tables: Tables<'_> = gather(rows.iter().copied(), place);
        let metrics = gather(rows.iter().copied(), |each| &each.metric);
        let definitions = definitions(rows);
        let figures = metrics
            .iter()
            .filter_map(|(metric, rows)| figure(&name, rows, &definitions[metric], &tables));
        Section {
            figures: figures.take(if index < MAX_SETTINGS { MAX_PLOTS } else { 0 }).collect(),
            tables: tables.values().map(|rows| table(&name, rows, &definitions)).collect(),
            name,
            ..Section::default()
        }
    });
    let title = titled(rows.first().map(|first| first.title.clone()), "How does each bot play?");
    Chapter { title, sections: sections.collect(), ..Chapter::default() }
}

/// What tells the tables of one game apart.
type Place<'a> = (u64, &'a String, u64);
type Tables<'a> = IndexMap<Place<'a>, Vec<&'a MetricRow>>;

fn place(row: &MetricRow) -> Place<'_> {
    (row.table, &row.lineup, row.seed)
}

/// The definition of each metric in the `rows` of one game. A file without them gets the built-in ones.
fn definitions<'a>(rows: &[&'a MetricRow]) -> HashMap<&'a String, String> {
    let first = rows[0];
    let game = first.game_spec.parse::<Spec>().ok().filter(|game| !is_rules_file(game.name()));
    let rules = game.filter(|_| first.definition.is_empty()).and_then(|game| {
        Catalogue(&Registry::new()).rules(game.name(), first.players as usize).ok()
    });
    let built_in: HashMap<_, _> = rules
        .iter()
        .flat_map(|rules| {
            rules.metrics().into_iter().map(|(name, _)| name).zip(rules.metric_definitions())
        })
        .collect();
    let define = |row: &&'a MetricRow| {
        let own = Some(&row.definition).filter(|own| !own.is_empty());
        let sort = if row.scale == Scale::Share { "A share" } else { "A mean" };
        let usual = || format!("{sort} of cases that its author has not described.");
        (&row.metric, own.or(built_in.get(&row.metric)).map_or_else(usual, |text| one_line(text)))
    };
    rows.iter().map(define).collect()
}

/// The bots at `table`, but for `own`.
fn others(table: &[&MetricRow], own: &str) -> String {
    let bots = gather(table.iter().filter(|row| row.bot != own), |row| row.bot.as_str());
    if bots.is_empty() { "itself".to_owned() } else { Vec::from_iter(bots.into_keys()).join(", ") }
}

fn figure(
    setting: &str,
    rows: &[&MetricRow],
    definition: &str,
    tables: &Tables<'_>,
) -> Option<Figure> {
    let whisker = |row: &MetricRow| {
        Some(Whisker {
            name: match tables.len() {
                1 => row.bot.clone(),
                _ => format!(
                    "{} against {} (table {})",
                    row.bot,
                    others(&tables[&place(row)], &row.bot),
                    row.table
                ),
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
    let lineup = match tables.len() {
        1 => format!(" Who played: {}, at one table.", others(&tables[0], "")),
        _ => String::new(),
    };
    let reading = format!("{metric}: {definition} The bars are 95% intervals.{lineup}");
    let chart =
        Some(Whiskers { measure, rows: whiskers }).filter(|chart| !chart.rows.is_empty())?;
    Some(Figure::new(setting, &reading, Chart::Whiskers(chart)))
}

fn table(setting: &str, rows: &[&MetricRow], definitions: &HashMap<&String, String>) -> Table {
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
    let metrics = gather(rows.iter().copied(), |each| &each.metric);
    let defined =
        metrics.keys().map(|metric| format!("{metric}: {}", definitions[metric])).collect();
    let has_no_case = rows.iter().any(|row| row.value.is_none());
    let header: Vec<&str> = ["metric"].into_iter().chain(bots.keys().copied()).collect();
    Table {
        rows: metrics.into_iter().map(line).collect(),
        notes: [
            vec![format!("{} games.", grouped(first.games)), SMALL_FIGURES.to_owned()],
            has_no_case
                .then(|| "A metric has no case if what it counts never happened.".to_owned())
                .into_iter()
                .collect(),
            defined,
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

//! Which plots the tables of a run or a sweep get.

use cardlab_report::document::{Figure, MAX_PLOTS, MAX_ROWS, gather, in_percent};
use cardlab_report::draw::{Chart, Curve, Curves, HeatMap, Scale, Shade, Whisker, Whiskers};
use cardlab_tournament::settings::By;
use cardlab_tournament::stats::Interval;
use cardlab_tournament::text::percent;
use indexmap::IndexMap;

use super::family::{Family, fill};
use super::lineups::{against, bot_name, who_played};
use super::scoreboard::{Scoreboard, Standing};
use crate::chapter::Timing;

/// More curves in one plot cannot be followed.
const MAX_CURVES: usize = 8;
/// The most values along a side of a heat map.
const MAX_SIDE: usize = 120;

const WIN_RATE: &str = "win rate (%)";

fn values<'a>(tables: &[&'a Scoreboard], key: &str) -> Vec<&'a str> {
    gather(tables, |table| table.value(key)).into_keys().collect()
}

fn fixed_keys<'a>(family: &'a Family, free: &[&str]) -> Vec<&'a str> {
    family.tables[0].keys().into_iter().filter(|key| !free.contains(key)).collect()
}

/// What `tables` have in common, which is all keys but `free`.
pub fn subject(family: &Family, tables: &[&Scoreboard], free: &[&str]) -> String {
    let facet_keys = fixed_keys(family, free);
    let name = fill(&family.name, tables);
    let first = tables[0];
    let game = tables.iter().all(|table| table.game == first.game).then(|| first.game.clone());
    let players = format!("{} players", first.terms.players);
    let has_one_size = tables.iter().all(|table| table.terms.players == first.terms.players);
    let keys: Vec<&str> =
        facet_keys.iter().copied().filter(|key| !["game", "players"].contains(key)).collect();
    let is_named = !name.is_empty() && !facet_keys.contains(&"game");
    let is_in_name = is_named && name.contains(&players);
    let players = (has_one_size && !is_in_name).then_some(players);
    let parts = [if is_named { Some(name) } else { game }, players, Some(first.point(&keys))];
    parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
}

/// The tables that agree on all keys but `free`, with the subject of each such set.
fn facets<'a>(family: &'a Family, free: &[&str]) -> Vec<(String, Vec<&'a Scoreboard>)> {
    let keys = fixed_keys(family, free);
    let sets = gather(&family.tables, |table| table.point(&keys)).into_iter().take(MAX_PLOTS);
    sets.map(|(_, tables)| (subject(family, &tables, free), tables)).collect()
}

/// The one series whose bot the sweep changes, or whose seat stands alone against a field.
fn hero(family: &Family) -> Option<&str> {
    let rows = family.tables.iter().flat_map(|table| &table.rows);
    let series = Vec::from_iter(gather(rows, |row| row.series.as_str()));
    let everywhere = || series.iter().filter(|(_, rows)| rows.len() == family.tables.len());
    let varies = everywhere()
        .find(|(name, rows)| name.contains('{') || rows.iter().any(|row| row.name != rows[0].name));
    let alone = everywhere()
        .filter(|_| series.len() == 2)
        .min_by_key(|(_, rows)| rows.iter().map(|row| row.seats).sum::<u64>());
    varies.or(alone).map(|(name, _)| *name)
}

pub fn figures(family: &Family) -> Vec<Figure> {
    let all: Vec<&Scoreboard> = family.tables.iter().collect();
    let mut keys = family.varied_keys();
    let is_by_bot = all.iter().all(|table| table.terms.by == By::Bot);
    // Plots of different games stay apart where they can.
    keys.sort_by_key(|&key| (key != "game", values(&all, key).len()));
    let is_numeric = |key: &str| {
        key != "seed"
            && all.iter().all(|table| table.value(key).parse::<f64>().is_ok_and(f64::is_finite))
    };
    let x = keys.iter().copied().rfind(|key| is_numeric(key) && is_by_bot);
    let other = keys.iter().copied().rfind(|&key| Some(key) != x);
    let hero = hero(family).filter(|_| is_by_bot);

    let mut figures = match x {
        Some(x) => curves(
            family,
            x,
            hero,
            other.filter(|&key| hero.is_some() && values(&all, key).len() <= MAX_CURVES),
        ),
        None => intervals(family, keys.last().copied().filter(|_| is_by_bot)),
    };
    if let (Some(hero), [.., a, b]) = (hero, &keys[..]) {
        figures.extend(grids(family, hero, [b, a]));
    }
    figures
}

/// A sentence, if a plot has no room for all `count` of its `parts`.
fn cut_short(count: usize, limit: usize, parts: &str) -> String {
    match count > limit {
        true => format!(" It shows the first {limit} of {count} {parts}."),
        false => String::new(),
    }
}

fn intervals(family: &Family, key: Option<&str>) -> Vec<Figure> {
    let mut figures = Vec::new();
    for (subject, tables) in facets(family, key.as_slice()) {
        let rows = || tables.iter().flat_map(|&table| table.rows.iter().map(move |r| (table, r)));
        let rest = cut_short(rows().count(), MAX_ROWS, "rows");
        let whisker = |table: &Scoreboard, row: &Standing, interval, par| {
            let name = match key.map(|key| table.value(key)) {
                Some(value) if value != row.name => format!("{value}: {}", row.name),
                _ => row.name.clone(),
            };
            let name = name + &fill(&against(row, table, &tables), &[table]);
            Whisker { name, bot: row.name.clone(), interval, par }
        };
        let mut add = |reading: &str, measure: &str, rows: Vec<Whisker>| {
            let chart = Chart::Whiskers(Whiskers { measure: measure.to_owned(), rows });
            figures.push(Figure::new(
                &subject,
                &format!("{reading} {}{rest}", who_played(&tables)),
                chart,
            ));
        };
        let rates = rows().take(MAX_ROWS).map(|(table, row)| {
            whisker(table, row, in_percent(row.win_rate), Some(100.0 * table.par()))
        });
        add("Win rates with 95% intervals. The grey line is par.", WIN_RATE, rates.collect());
        if tables[0].terms.by == By::Position {
            let scores =
                rows().take(MAX_ROWS).map(|(table, row)| whisker(table, row, row.mean_score, None));
            let reading = "Mean scores of a round, with 95% intervals.";
            add(reading, "points in a round", scores.collect());
        }
    }
    figures
}

/// A curve for each value of `lines`, or else for the hero, or else for each series.
fn curves(family: &Family, x: &str, hero: Option<&str>, lines: Option<&str>) -> Vec<Figure> {
    // With a curve for each player count, pars differ, so the curves show the distance from theirs.
    let has_one_par = lines != Some("players");
    let zero = |table: &Scoreboard| if has_one_par { 0.0 } else { table.par() };
    let at = |table: &Scoreboard| table.value(x).parse().unwrap_or(0.0);
    let draw = |(subject, tables): (String, Vec<&Scoreboard>)| {
        let rows = tables.iter().flat_map(|&table| table.rows.iter().map(move |row| (table, row)));
        let rows = rows.filter(|(_, row)| hero.is_none_or(|hero| row.series == hero));
        let name = |(table, row): &(&Scoreboard, &Standing)| {
            let own = match lines {
                Some(key) if table.value(key).parse::<f64>().is_ok() => table.point(&[key]),
                Some(key) => table.value(key).to_owned(),
                None => row.series.clone(),
            };
            own + &against(row, table, &tables)
        };
        let point = |(table, row): &(&Scoreboard, &Standing)| -> (f64, Interval) {
            (at(table), in_percent(row.win_rate.map(|rate| rate - zero(table))))
        };
        let curve = |(name, points): &(String, Vec<(&Scoreboard, &Standing)>)| Curve {
            name: fill(name, &Vec::from_iter(points.iter().map(|&(table, _)| table))),
            points: points.iter().map(point).collect(),
        };
        let all = Vec::from_iter(gather(rows, |each| name(&each)));
        let par = |table: &&Scoreboard| (at(table), 100.0 * (table.par() - zero(table)));
        let chart = Curves {
            setting: x.to_owned(),
            measure: if has_one_par { WIN_RATE } else { "win rate minus par (% points)" }.into(),
            curves: all.iter().take(MAX_CURVES).map(curve).collect(),
            par: tables.iter().map(par).collect(),
        };
        let whose = lines.and(hero).map(|hero| format!(" of {}", bot_name(hero, &tables)));
        let reading = format!(
            "Win rates{} by {x}, with 95% bands. The grey line is par. {}{}",
            whose.unwrap_or_default(),
            who_played(&tables),
            cut_short(all.len(), MAX_CURVES, "curves")
        );
        Figure::new(&subject, &reading, Chart::Curves(chart))
    };
    facets(family, &[&[x], lines.as_slice()].concat()).into_iter().map(draw).collect()
}

/// The values of `key` in all of `family`. Numbers rise.
fn side(family: &Family, key: &str) -> Vec<String> {
    let mut values = values(&Vec::from_iter(&family.tables), key);
    let number = |value: &str| value.parse().unwrap_or(f64::INFINITY);
    values.sort_by(|a, b| number(a).total_cmp(&number(b)));
    values.into_iter().map(str::to_owned).collect()
}

/// Heat maps of the hero's win rate, all with the same sides and scale.
fn grids(family: &Family, hero: &str, [down, across]: [&str; 2]) -> Vec<Figure> {
    let [rows, columns] = [down, across].map(|key| side(family, key));
    if rows.len().max(columns.len()) > MAX_SIDE {
        return Vec::new();
    }
    let shade = |table: &Scoreboard| {
        let rate = table.row_of(hero)?.win_rate.estimate;
        Some(Shade { over_par: 100.0 * (rate - table.par()), text: percent(rate).replace('%', "") })
    };
    let scale = Scale::of(family.tables.iter().filter_map(shade).map(|shade| shade.over_par));
    let draw = |(subject, tables): (String, Vec<&Scoreboard>)| {
        let place = |table: &Scoreboard| [down, across].map(|key| table.value(key).to_owned());
        let shades: IndexMap<_, _> = tables.iter().map(|t| (place(t), shade(t))).collect();
        let cell =
            |row: &String, column: &String| shades.get(&[row.clone(), column.clone()])?.clone();
        let line = |row| columns.iter().map(|column| cell(row, column)).collect();
        let map = HeatMap {
            down: down.to_owned(),
            across: across.to_owned(),
            cells: rows.iter().map(line).collect(),
            rows: rows.clone(),
            columns: columns.clone(),
            scale,
        };
        let hero = bot_name(hero, &tables);
        let reading = format!(
            "The win rate of {hero}, in %. Blue is above par, and orange below. {}",
            who_played(&tables)
        );
        Figure::new(&subject, &reading, Chart::HeatMap(map))
    };
    facets(family, &[down, across]).into_iter().map(draw).collect()
}

/// Win rate against time a move, if bots that have a time face one field in one game.
pub fn against_time(family: &Family, timings: &[Timing]) -> Option<Figure> {
    let hero = hero(family)?;
    let first = &family.tables[0];
    let tables: Vec<&Scoreboard> = family.tables.iter().collect();
    let field = |table: &Scoreboard| {
        (
            table.game.clone(),
            table.terms.players,
            table
                .rows
                .iter()
                .filter(|row| row.series != hero)
                .map(|row| row.name.clone())
                .collect::<Vec<_>>(),
        )
    };
    let points = tables.iter().filter_map(|table| {
        let row = table.row_of(hero)?;
        let timing = timings.iter().find(|timing| {
            (&timing.game, timing.players, &timing.bot)
                == (&table.game, table.terms.players, &row.name)
        })?;
        Some((field(table), row, timing.microseconds))
    });
    let points: Vec<_> = points.collect();
    if points.len() < 2 || points.iter().any(|point| point.0 != points[0].0) {
        return None;
    }
    let par = points.iter().map(|point| (point.2, 100.0 * first.par())).collect();
    let kinds =
        gather(&points, |point| point.1.name.split(':').next().unwrap_or_default().to_owned());
    let curves = kinds.into_iter().take(MAX_CURVES).map(|(name, points)| Curve {
        name,
        points: points.iter().map(|point| (point.2, in_percent(point.1.win_rate))).collect(),
    });
    let chart = Curves {
        setting: "time a move (µs)".to_owned(),
        measure: WIN_RATE.to_owned(),
        curves: curves.collect(),
        par,
    };
    let reading = format!(
        "Win rates by the time a move on one thread, with 95% bands. The grey line is par. {}",
        who_played(&tables)
    );
    Some(Figure::new(&subject(family, &tables, &first.keys()), &reading, Chart::Curves(chart)))
}

//! Which plots a group of tables gets.

use cardlab_tournament::{Interval, League};

use crate::plot::{self, Curve};
use crate::study::{Group, Row, Table, Timing};

/// More plots of one kind, or more rows or curves in one, help nobody. The tables hold everything.
const MAX_PLOTS: usize = 24;
const MAX_ROWS: usize = 60;
const MAX_CURVES: usize = 8;

pub(crate) struct Figure {
    pub caption: String,
    pub svg: String,
    pub file: String,
    /// The league that it shows.
    pub league: Option<League>,
}

fn figure(caption: &str, svg: String) -> Figure {
    Figure { caption: caption.to_owned(), svg, file: String::new(), league: None }
}

/// Items by their key, in order of first appearance.
fn gather<T, K: Eq + std::hash::Hash + Clone>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<(K, Vec<T>)> {
    let (mut groups, mut places) = (Vec::<(K, Vec<T>)>::new(), std::collections::HashMap::new());
    for item in items {
        let place = *places.entry(key(&item)).or_insert(groups.len());
        if place == groups.len() {
            groups.push((key(&item), Vec::new()));
        }
        groups[place].1.push(item);
    }
    groups
}

fn values<'a>(tables: &[&'a Table], key: &str) -> Vec<&'a str> {
    gather(tables, |table| table.value(key)).into_iter().map(|(value, _)| value).collect()
}

/// What all of `tables` have in common.
fn heading(group: &Group, tables: &[&Table], facet_keys: &[&str]) -> String {
    let first = tables[0];
    let game = tables.iter().all(|table| table.game == first.game).then(|| first.game.clone());
    let players = tables
        .iter()
        .all(|table| table.players == first.players)
        .then(|| format!("{} players", first.players));
    let keys: Vec<&str> =
        facet_keys.iter().copied().filter(|key| !["game", "players"].contains(key)).collect();
    let is_named = !group.name.is_empty() && !facet_keys.contains(&"game");
    let parts =
        [if is_named { Some(group.name.clone()) } else { game }, players, Some(first.point(&keys))];
    parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
}

/// The tables that agree on all keys but `free`, with a heading for each such set.
fn facets<'a>(group: &'a Group, free: &[&str]) -> Vec<(String, Vec<&'a Table>)> {
    let keys: Vec<&str> =
        group.tables[0].keys().into_iter().filter(|key| !free.contains(key)).collect();
    let sets = gather(&group.tables, |table| table.point(&keys)).into_iter().take(MAX_PLOTS);
    sets.map(|(_, tables)| (heading(group, &tables, &keys), tables)).collect()
}

/// The one series whose bot the sweep changes, or whose seat stands alone against a field.
fn hero(group: &Group) -> Option<&str> {
    let rows = group.tables.iter().flat_map(|table| &table.rows);
    let series = gather(rows, |row| row.series.as_str());
    let everywhere = || series.iter().filter(|(_, rows)| rows.len() == group.tables.len());
    let varies = everywhere()
        .find(|(name, rows)| name.contains('{') || rows.iter().any(|row| row.name != rows[0].name));
    let alone = everywhere()
        .filter(|_| series.len() == 2)
        .min_by_key(|(_, rows)| rows.iter().map(|row| row.seats).sum::<u64>());
    varies.or(alone).map(|(name, _)| *name)
}

fn row_of<'a>(table: &'a Table, series: &str) -> Option<&'a Row> {
    table.rows.iter().find(|row| row.series == series)
}

pub(crate) fn of(group: &Group) -> Vec<Figure> {
    if group.is_league {
        return facets(group, &[])
            .into_iter()
            .filter_map(|(title, tables)| league(&title, &tables))
            .collect();
    }
    let all: Vec<&Table> = group.tables.iter().collect();
    let (mut keys, is_by_bot) = (all[0].keys(), ["", "bot"].contains(&all[0].by.as_str()));
    keys.retain(|key| values(&all, key).len() > 1);
    // Plots of different games stay apart where they can.
    keys.sort_by_key(|&key| (key != "game", values(&all, key).len()));
    let is_numeric = |key: &str| {
        key != "seed"
            && all.iter().all(|table| table.value(key).parse::<f64>().is_ok_and(f64::is_finite))
    };
    let x = keys.iter().copied().rfind(|key| is_numeric(key) && is_by_bot);
    let other = keys.iter().copied().rfind(|&key| Some(key) != x);
    let hero = hero(group).filter(|_| is_by_bot);

    let mut figures = match x {
        Some(x) => curves(
            group,
            x,
            hero,
            other.filter(|&key| hero.is_some() && values(&all, key).len() <= MAX_CURVES),
        ),
        None => intervals(group, keys.last().copied().filter(|_| is_by_bot)),
    };
    if let (Some(hero), [.., a, b]) = (hero, &keys[..]) {
        figures.extend(
            facets(group, &[a, b])
                .into_iter()
                .filter_map(|(title, tables)| grid(&title, &tables, hero, [a, b])),
        );
    }
    figures
}

fn intervals(group: &Group, key: Option<&str>) -> Vec<Figure> {
    let mut figures = Vec::new();
    for (title, tables) in facets(group, key.as_slice()) {
        let name = |table: &Table, row: &Row| match key {
            Some(key) if table.value(key) != row.name => {
                format!("{}: {}", table.value(key), row.name)
            }
            _ => row.name.clone(),
        };
        let rows = || {
            tables
                .iter()
                .flat_map(|table| table.rows.iter().map(move |row| (table, row)))
                .take(MAX_ROWS)
        };
        let rates: Vec<_> = rows()
            .map(|(table, row)| {
                (name(table, row), percent(row.win_rate), Some(100.0 * table.par()))
            })
            .collect();
        figures.push(figure(
            "Win rates with 95% intervals. The dashed line is par.",
            plot::intervals(&title, "win rate (%)", &rates),
        ));
        if tables[0].by == "position" {
            let scores: Vec<_> =
                rows().map(|(table, row)| (name(table, row), row.mean_score, None)).collect();
            figures.push(figure(
                "Mean scores of a round, with 95% intervals.",
                plot::intervals(&title, "points in a round", &scores),
            ));
        }
    }
    figures
}

/// A difference in win rate with its interval, as SVG.
pub fn difference_plot(name: &str, difference: Interval) -> String {
    plot::intervals(
        "",
        "difference in win rate (% points)",
        &[(name.to_owned(), percent(difference), Some(0.0))],
    )
}

fn percent(rate: Interval) -> Interval {
    Interval::new(100.0 * rate.estimate, rate.bounds.map(|(low, high)| (100.0 * low, 100.0 * high)))
}

/// A curve for each value of `lines`, or else for the hero, or else for each series.
fn curves(group: &Group, x: &str, hero: Option<&str>, lines: Option<&str>) -> Vec<Figure> {
    let draw = |(title, tables): (String, Vec<&Table>)| {
        let at = |table: &Table| table.value(x).parse().unwrap_or(0.0);
        let rows = tables.iter().flat_map(|&table| table.rows.iter().map(move |row| (table, row)));
        let rows = rows.filter(|(_, row)| hero.is_none_or(|hero| row.series == hero));
        let name = |(table, row): &(&Table, &Row)| match lines {
            Some(key) if table.value(key).parse::<f64>().is_ok() => table.point(&[key]),
            Some(key) => table.value(key).to_owned(),
            None => row.series.clone(),
        };
        let curve = |(name, points): (String, Vec<(&Table, &Row)>)| Curve {
            name,
            points: points.iter().map(|(table, row)| (at(table), percent(row.win_rate))).collect(),
        };
        let mut curves: Vec<Curve> =
            gather(rows, name).into_iter().take(MAX_CURVES).map(curve).collect();
        // With a curve for each player count, pars differ, so the curves show the distance from theirs.
        let has_one_par = lines != Some("players");
        if !has_one_par {
            for (curve, (_, tables)) in
                curves.iter_mut().zip(gather(&tables, |table| table.players))
            {
                let par = 100.0 * tables[0].par();
                curve.points.iter_mut().for_each(|(_, rate)| {
                    *rate = Interval::new(
                        rate.estimate - par,
                        rate.bounds.map(|(low, high)| (low - par, high - par)),
                    )
                });
            }
        }
        let par = tables
            .iter()
            .map(|table| (at(table), if has_one_par { 100.0 * table.par() } else { 0.0 }))
            .collect();
        let y = if has_one_par { "win rate (%)" } else { "win rate minus par (% points)" };
        figure(
            &format!("Win rates against {x}, with 95% bands. The dashed line is par."),
            plot::curves(&title, [x, y], curves, par),
        )
    };
    facets(group, &[&[x], lines.as_slice()].concat()).into_iter().map(draw).collect()
}

fn grid(title: &str, tables: &[&Table], hero: &str, [down, across]: [&str; 2]) -> Option<Figure> {
    let names = [down, across]
        .map(|key| values(tables, key).into_iter().map(str::to_owned).collect::<Vec<_>>());
    if names.iter().any(|names| names.len() > 2 * MAX_ROWS) {
        return None;
    }
    let mut cells = vec![vec![None; names[1].len()]; names[0].len()];
    for table in tables {
        let [row, column] = [(0, down), (1, across)]
            .map(|(side, key)| names[side].iter().position(|name| name == table.value(key)));
        cells[row?][column?] =
            row_of(table, hero).map(|row| (100.0 * row.win_rate.estimate, 100.0 * table.par()));
    }
    let caption = format!("The win rate of {hero}, in %. Blue is above par, and orange below.");
    Some(figure(&caption, plot::heat_map(title, [down, across], &names, &cells)))
}

fn league(title: &str, tables: &[&Table]) -> Option<Figure> {
    let pairing = |table: &&Table| {
        let (hero, field) = (row_of(table, "hero")?, row_of(table, "field")?);
        Some((hero.name.clone(), field.name.clone(), hero.win_rate))
    };
    let league =
        League::new(&tables.iter().filter_map(pairing).collect::<Vec<_>>(), tables[0].players);
    let cell =
        |rate: &Option<Interval>| rate.map(|rate| (100.0 * rate.estimate, 100.0 * league.par));
    let cells: Vec<Vec<_>> =
        league.matrix.iter().map(|row| row.iter().map(cell).collect()).collect();
    let svg = (!cells.is_empty()).then(|| {
        plot::heat_map(
            title,
            ["one seat of", "against a table of"],
            &[league.bots.clone(), league.bots.clone()],
            &cells,
        )
    })?;
    Some(Figure {
        league: Some(league),
        ..figure("Win rates in %, best bot first. Blue is above par, and orange below.", svg)
    })
}

/// Win rate against time a move, if bots that have a time face one field in one game.
pub(crate) fn against_time(group: &Group, timings: &[Timing]) -> Option<Figure> {
    let (hero, first) = (hero(group)?, &group.tables[0]);
    let tables: Vec<&Table> = group.tables.iter().collect();
    let field = |table: &Table| {
        (
            table.game.clone(),
            table.players,
            table
                .rows
                .iter()
                .filter(|row| row.series != hero)
                .map(|row| row.name.clone())
                .collect::<Vec<_>>(),
        )
    };
    let points = tables.iter().filter_map(|table| {
        let row = row_of(table, hero)?;
        let timing = timings.iter().find(|timing| {
            (&timing.game, timing.players, &timing.bot) == (&table.game, table.players, &row.name)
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
        points: points.iter().map(|point| (point.2, percent(point.1.win_rate))).collect(),
    });
    let svg = plot::curves(
        &heading(group, &tables, &[]),
        ["time a move (µs)", "win rate (%)"],
        curves.collect(),
        par,
    );
    Some(figure(
        "Win rates against the time a move on one thread, with 95% bands. The dashed line is par.",
        svg,
    ))
}

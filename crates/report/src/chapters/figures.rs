//! Which plots a family of tables gets.

use cardlab_tournament::settings::By;
use cardlab_tournament::stats::Interval;
use cardlab_tournament::studies::{Pairing, Ranking};
use indexmap::IndexMap;

use super::plot::{self, Curve, Shade, Whisker};
use crate::read::{Family, LearningCurves, Lesson, Scoreboard, Standing, Timing};

/// More plots of one kind, or more rows or curves in one, help nobody. The tables hold everything.
const MAX_PLOTS: usize = 24;
const MAX_ROWS: usize = 60;
const MAX_CURVES: usize = 8;

pub(crate) struct Figure {
    pub caption: String,
    pub svg: String,
    pub file: String,
    /// The league that it shows.
    pub league: Option<Ranking>,
}

fn figure(caption: &str, svg: String) -> Figure {
    Figure { caption: caption.to_owned(), svg, file: String::new(), league: None }
}

/// Items by their key, in order of first appearance.
fn gather<T, K: Eq + std::hash::Hash>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<(K, Vec<T>)> {
    let mut groups: IndexMap<K, Vec<T>> = IndexMap::new();
    items.into_iter().for_each(|item| groups.entry(key(&item)).or_default().push(item));
    groups.into_iter().collect()
}

fn values<'a>(tables: &[&'a Scoreboard], key: &str) -> Vec<&'a str> {
    gather(tables, |table| table.value(key)).into_iter().map(|(value, _)| value).collect()
}

/// What all of `tables` have in common.
fn heading(family: &Family, tables: &[&Scoreboard], facet_keys: &[&str]) -> String {
    let first = tables[0];
    let game = tables.iter().all(|table| table.game == first.game).then(|| first.game.clone());
    let players = format!("{} players", first.terms.players);
    let has_one_size = tables.iter().all(|table| table.terms.players == first.terms.players);
    let keys: Vec<&str> =
        facet_keys.iter().copied().filter(|key| !["game", "players"].contains(key)).collect();
    let is_named = !family.name.is_empty() && !facet_keys.contains(&"game");
    let is_in_name = is_named && family.name.contains(&players);
    let players = (has_one_size && !is_in_name).then_some(players);
    let parts = [
        if is_named { Some(family.name.clone()) } else { game },
        players,
        Some(first.point(&keys)),
    ];
    parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
}

/// The tables that agree on all keys but `free`, with a heading for each such set.
fn facets<'a>(family: &'a Family, free: &[&str]) -> Vec<(String, Vec<&'a Scoreboard>)> {
    let keys: Vec<&str> =
        family.tables[0].keys().into_iter().filter(|key| !free.contains(key)).collect();
    let sets = gather(&family.tables, |table| table.point(&keys)).into_iter().take(MAX_PLOTS);
    sets.map(|(_, tables)| (heading(family, &tables, &keys), tables)).collect()
}

/// The one series whose bot the sweep changes, or whose seat stands alone against a field.
fn hero(family: &Family) -> Option<&str> {
    let rows = family.tables.iter().flat_map(|table| &table.rows);
    let series = gather(rows, |row| row.series.as_str());
    let everywhere = || series.iter().filter(|(_, rows)| rows.len() == family.tables.len());
    let varies = everywhere()
        .find(|(name, rows)| name.contains('{') || rows.iter().any(|row| row.name != rows[0].name));
    let alone = everywhere()
        .filter(|_| series.len() == 2)
        .min_by_key(|(_, rows)| rows.iter().map(|row| row.seats).sum::<u64>());
    varies.or(alone).map(|(name, _)| *name)
}

pub(crate) fn figures(family: &Family) -> Vec<Figure> {
    let all: Vec<&Scoreboard> = family.tables.iter().collect();
    if family.is_league() {
        return league(&heading(family, &all, &all[0].keys()), &all).into_iter().collect();
    }
    let mut keys = all[0].keys();
    let is_by_bot = all.iter().all(|table| table.terms.by == By::Bot);
    keys.retain(|key| values(&all, key).len() > 1);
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
        figures.extend(
            facets(family, &[a, b])
                .into_iter()
                .filter_map(|(title, tables)| grid(&title, &tables, hero, [a, b])),
        );
    }
    figures
}

fn intervals(family: &Family, key: Option<&str>) -> Vec<Figure> {
    let mut figures = Vec::new();
    for (title, tables) in facets(family, key.as_slice()) {
        let name = |table: &Scoreboard, row: &Standing| match key {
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
            .map(|(table, row)| Whisker {
                name: name(table, row),
                interval: percent(row.win_rate),
                par: Some(100.0 * table.par()),
            })
            .collect();
        figures.push(figure(
            "Win rates with 95% intervals. The dashed line is par.",
            plot::intervals(&title, "win rate (%)", &rates),
        ));
        if tables[0].terms.by == By::Position {
            let scores: Vec<_> = rows()
                .map(|(table, row)| Whisker {
                    name: name(table, row),
                    interval: row.mean_score,
                    par: None,
                })
                .collect();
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
        &[Whisker { name: name.to_owned(), interval: percent(difference), par: Some(0.0) }],
    )
}

fn percent(rate: Interval) -> Interval {
    rate.map(|rate| 100.0 * rate)
}

/// A curve for each value of `lines`, or else for the hero, or else for each series.
fn curves(family: &Family, x: &str, hero: Option<&str>, lines: Option<&str>) -> Vec<Figure> {
    let draw = |(title, tables): (String, Vec<&Scoreboard>)| {
        let at = |table: &Scoreboard| table.value(x).parse().unwrap_or(0.0);
        let rows = tables.iter().flat_map(|&table| table.rows.iter().map(move |row| (table, row)));
        let rows = rows.filter(|(_, row)| hero.is_none_or(|hero| row.series == hero));
        let name = |(table, row): &(&Scoreboard, &Standing)| match lines {
            Some(key) if table.value(key).parse::<f64>().is_ok() => table.point(&[key]),
            Some(key) => table.value(key).to_owned(),
            None => row.series.clone(),
        };
        let curve = |(name, points): (String, Vec<(&Scoreboard, &Standing)>)| Curve {
            name,
            points: points.iter().map(|(table, row)| (at(table), percent(row.win_rate))).collect(),
        };
        let mut curves: Vec<Curve> =
            gather(rows, name).into_iter().take(MAX_CURVES).map(curve).collect();
        // With a curve for each player count, pars differ, so the curves show the distance from theirs.
        let has_one_par = lines != Some("players");
        if !has_one_par {
            for (curve, (_, tables)) in
                curves.iter_mut().zip(gather(&tables, |table| table.terms.players))
            {
                let par = 100.0 * tables[0].par();
                curve.points.iter_mut().for_each(|(_, rate)| *rate = rate.map(|rate| rate - par));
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
    facets(family, &[&[x], lines.as_slice()].concat()).into_iter().map(draw).collect()
}

pub(crate) fn learning_curves(curves: LearningCurves) -> Vec<Figure> {
    let draw = |(lesson, stages): (Lesson, Vec<(u64, Interval)>)| {
        let Lesson { game, players, field, recipe } = lesson;
        let points: Vec<_> =
            stages.iter().map(|&(steps, rate)| (steps as f64 / 1e6, percent(rate))).collect();
        let par = points.iter().map(|&(steps, _)| (steps, 100.0 / players as f64)).collect();
        let curve = Curve { name: "the learner".to_owned(), points };
        figure(
            &format!(
                "Win rate against {field}, with a 95% band. The dashed line is par. Training: {recipe}."
            ),
            plot::curves(
                &format!("{game}, {players} players"),
                ["steps (millions)", "win rate (%)"],
                vec![curve],
                par,
            ),
        )
    };
    curves.into_iter().take(MAX_PLOTS).map(draw).collect()
}

fn grid(
    title: &str,
    tables: &[&Scoreboard],
    hero: &str,
    [down, across]: [&str; 2],
) -> Option<Figure> {
    let names = [down, across]
        .map(|key| values(tables, key).into_iter().map(str::to_owned).collect::<Vec<_>>());
    if names.iter().any(|names| names.len() > 2 * MAX_ROWS) {
        return None;
    }
    let mut cells = vec![vec![None; names[1].len()]; names[0].len()];
    for table in tables {
        let [row, column] = [(0, down), (1, across)]
            .map(|(side, key)| names[side].iter().position(|name| name == table.value(key)));
        cells[row?][column?] = table
            .row_of(hero)
            .map(|row| Shade { rate: 100.0 * row.win_rate.estimate, par: 100.0 * table.par() });
    }
    let caption = format!("The win rate of {hero}, in %. Blue is above par, and orange below.");
    Some(figure(&caption, plot::heat_map(title, [down, across], &names, &cells)))
}

fn league(title: &str, tables: &[&Scoreboard]) -> Option<Figure> {
    let pairing = |table: &&Scoreboard| {
        let [hero, field] = Pairing::ROLES.map(|role| table.row_of(role));
        Some(Pairing {
            hero: hero?.name.clone(),
            field: field?.name.clone(),
            players: table.terms.players as usize,
            win_rate: Some(hero?.win_rate),
        })
    };
    let pairings: Vec<Pairing> = tables.iter().filter_map(pairing).collect();
    let league = (!pairings.is_empty()).then(|| Pairing::rank(&pairings))?;
    let par = 100.0 * league.par;
    let cell =
        |rate: &Option<Interval>| rate.map(|rate| Shade { rate: 100.0 * rate.estimate, par });
    let cells: Vec<Vec<_>> =
        league.matrix.iter().map(|row| row.iter().map(cell).collect()).collect();
    let names = [league.bots.clone(), league.bots.clone()];
    let svg = plot::heat_map(title, ["one seat of", "against a table of"], &names, &cells);
    let order = if league.why_unrated().is_none() { ", best bot first" } else { "" };
    let caption = format!("Win rates in %{order}. Blue is above par, and orange below.");
    Some(Figure { league: Some(league), ..figure(&caption, svg) })
}

/// Win rate against time a move, if bots that have a time face one field in one game.
pub(crate) fn against_time(family: &Family, timings: &[Timing]) -> Option<Figure> {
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
        points: points.iter().map(|point| (point.2, percent(point.1.win_rate))).collect(),
    });
    let svg = plot::curves(
        &heading(family, &tables, &[]),
        ["time a move (µs)", "win rate (%)"],
        curves.collect(),
        par,
    );
    Some(figure(
        "Win rates against the time a move on one thread, with 95% bands. The dashed line is par.",
        svg,
    ))
}

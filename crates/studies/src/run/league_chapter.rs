//! A league's matrix, as a heat map and as tables.

use cardlab_report::document::{Figure, SMALL_FIGURES};
use cardlab_report::draw::{Chart, HeatMap, Scale, Shade};
use cardlab_report::table::{Cell, Table};
use cardlab_tournament::stats::Interval;
use cardlab_tournament::text::{league_rate, percent};

use super::family::Family;
use super::ranking::{Pairing, Ranking};
use super::scoreboard::Scoreboard;

const HERO: &str = "one seat of";

pub fn ranking(family: &Family) -> Option<Ranking> {
    let pairing = |table: &Scoreboard| {
        let [hero, field] = Pairing::ROLES.map(|role| table.row_of(role));
        Some(Pairing {
            hero: hero?.name.clone(),
            field: field?.name.clone(),
            players: table.terms.players as usize,
            win_rate: Some(hero?.win_rate),
        })
    };
    let pairings: Vec<Pairing> = family.tables.iter().filter_map(pairing).collect();
    (!pairings.is_empty()).then(|| Pairing::rank(&pairings))
}

pub fn figure(subject: &str, league: &Ranking) -> Figure {
    let shade = |rate: &Option<Interval>| {
        let rate = rate.as_ref()?.estimate;
        Some(Shade { over_par: 100.0 * (rate - league.par), text: league_rate(rate) })
    };
    let cells: Vec<Vec<_>> =
        league.matrix.iter().map(|row| row.iter().map(shade).collect()).collect();
    let map = HeatMap {
        down: HERO.to_owned(),
        across: "against a table of".to_owned(),
        rows: league.bots.clone(),
        columns: league.bots.clone(),
        scale: Scale::of(cells.iter().flatten().flatten().map(|shade| shade.over_par)),
        cells,
    };
    let order = if league.why_unrated().is_none() { ", best bot first" } else { "" };
    let reading = format!(
        "Win rates in % of one seat of each row's bot, against the column's in all others{order}. Blue is above par, and orange below."
    );
    Figure::new(subject, &reading, Chart::HeatMap(map))
}

fn notes(league: &Ranking, errors: &str) -> Vec<String> {
    let order = "Ranked by the mean over all fields, where a bot's own counts as par.";
    let mut notes = vec![
        format!(
            "Win rates in % against a table of the column's bot. Par is {}.",
            percent(league.par)
        ),
        league.why_unrated().unwrap_or_else(|| order.to_owned()),
        errors.to_owned(),
    ];
    let cycles = league.cycles().into_iter();
    notes.extend(cycles.map(|cycle| format!("A cycle, so no ranking tells it all: {cycle}.")));
    notes
}

fn mean(league: &Ranking, bot: usize) -> Cell {
    league.rating(bot).map(league_rate).map(Cell::text).unwrap_or_default()
}

pub fn matrix(league: &Ranking) -> Table {
    let row = |(index, bot): (usize, &String)| {
        let name = match league.rating(index) {
            Some(_) => format!("{}. {bot}", index + 1),
            None => bot.clone(),
        };
        let cell = |rate: &Option<Interval>| rate.map(|rate| Cell::interval(rate, league_rate));
        let rates = league.matrix[index].iter().map(|rate| cell(rate).unwrap_or_default());
        [Cell::text(name), mean(league, index)].into_iter().chain(rates).collect()
    };
    let mut table = Table::new(String::new(), &[HERO, "mean"]);
    table.header.extend(league.bots.iter().cloned());
    table.rows = league.bots.iter().enumerate().map(row).collect();
    Table { notes: notes(league, SMALL_FIGURES), ..table }
}

/// For a printed page: columns have numbers, and a row has one margin of error.
pub fn narrow_matrix(title: String, league: &Ranking) -> Table {
    let number = |index: usize| format!("({})", index + 1);
    let row = |(index, bot): (usize, &String)| {
        let rates = &league.matrix[index];
        let mut cells = vec![Cell::text(format!("{} {bot}", number(index))), mean(league, index)];
        let cell = |rate: &Option<Interval>| rate.map(|rate| league_rate(rate.estimate));
        cells.extend(rates.iter().map(|rate| Cell::text(cell(rate).unwrap_or_default())));
        cells.push(
            margin(rates).map(|margin| Cell::text(format!("{margin:.1}"))).unwrap_or_default(),
        );
        cells
    };
    let mut table = Table::new(title, &[HERO, "mean"]);
    table.header.extend((0..league.bots.len()).map(number).chain(["±".to_owned()]));
    table.rows = league.bots.iter().enumerate().map(row).collect();
    let errors = "No 95% interval of a pairing reaches further than its row's ±.";
    Table { notes: notes(league, errors), ..table }
}

/// How far any bound is from its estimate, in points and rounded up; `None` if one is open.
fn margin(rates: &[Option<Interval>]) -> Option<f64> {
    let reach = |rate: &Interval| {
        rate.bounds.map(|(low, high)| (rate.estimate - low).max(high - rate.estimate))
    };
    let reaches: Vec<f64> = rates.iter().flatten().map(reach).collect::<Option<_>>()?;
    Some((1000.0 * reaches.into_iter().reduce(f64::max)?).ceil() / 10.0)
}

//! Who played whom, in words for plots.

use cardlab_engine::split_list;
use cardlab_report::document::gather;
use cardlab_tournament::settings::By;

use super::family::fill;
use super::scoreboard::{Scoreboard, Standing};

/// A caption names so many lineups.
const NAMED: usize = 8;

/// What a caption calls the bot of a sweep, which may sweep the whole bot.
pub fn bot_name(series: &str, tables: &[&Scoreboard]) -> String {
    Some(fill(series, tables)).filter(|name| name != "…").unwrap_or_else(|| "each bot".to_owned())
}

/// The series of `table`'s bots, each with its seats.
fn bots(table: &Scoreboard) -> Vec<(&str, u64)> {
    if table.terms.by == By::Bot {
        return table.rows.iter().map(|row| (row.series.as_str(), row.seats)).collect();
    }
    let seats = gather(split_list(&table.lineup).unwrap_or_default(), |bot| bot);
    seats.into_iter().map(|(bot, seats)| (bot, seats.len() as u64)).collect()
}

fn sorted_series(table: &Scoreboard) -> Vec<&str> {
    let mut series = Vec::from_iter(bots(table).into_iter().map(|(series, _)| series));
    series.sort_unstable();
    series
}

/// The bots of `tables`, which all have the same series.
fn lineup(tables: &[&Scoreboard]) -> String {
    let bots_of_first = bots(tables[0]);
    let is_fixed = |bot: &(&str, u64)| tables.iter().all(|table| bots(table).contains(bot));
    let (mut fixed, varying): (Vec<_>, Vec<_>) = bots_of_first.into_iter().partition(is_fixed);
    fixed.sort_by_key(|&(series, seats)| (seats, series));
    let rest = if fixed.is_empty() || varying.len() > 1 { "" } else { " in all other seats" };
    let fixed =
        fixed.iter().map(|(series, seats)| format!("{seats} × {}", bot_name(series, tables)));
    let varying = varying.iter().map(|(series, _)| format!("{}{rest}", bot_name(series, tables)));
    Vec::from_iter(fixed.chain(varying)).join(" against ")
}

/// A sentence on who sat at `tables`.
pub fn who_played(tables: &[&Scoreboard]) -> String {
    let groups = gather(tables.iter().copied(), sorted_series);
    let mut lineups = Vec::from_iter(groups.values().take(NAMED).map(|tables| lineup(tables)));
    lineups.extend((groups.len() > NAMED).then(|| format!("and {} more", groups.len() - NAMED)));
    format!("Who played: {}.", lineups.join("; "))
}

/// The words that add its opponents to the name of a `row`, if `tables` do not all have the same.
pub fn against(row: &Standing, table: &Scoreboard, tables: &[&Scoreboard]) -> String {
    let others = table.rows.iter().filter(|other| other.series != row.series);
    let others = Vec::from_iter(others.map(|other| other.series.as_str()));
    let are_alike = tables.iter().all(|other| sorted_series(other) == sorted_series(table));
    if are_alike || others.is_empty() || table.terms.by != By::Bot {
        return String::new();
    }
    format!(" against {}", others.join(", "))
}

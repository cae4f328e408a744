//! A run's tables and leagues, as text.

use std::fmt;
use std::ops::Range;

use cardlab_engine::{one_line, printable};
use cardlab_tournament::formats::{as_written, distinct_caveats};
use cardlab_tournament::settings::By;
use cardlab_tournament::settings::count::grouped;
use cardlab_tournament::stats::Interval;
use cardlab_tournament::text::{
    cells, columns, goal, league_rate, percent, points, setting, warning_lines,
};

use super::ranking::Ranking;
use super::results::Results;

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let title = &self.manifest.title;
        let title = (!title.is_empty()).then(|| format!("{title}\n"));
        let parts = self.spans().filter_map(|tables| self.span_text(tables));
        f.write_str(&printable(&title.into_iter().chain(parts).collect::<Vec<_>>().join("\n")))
    }
}

impl Results {
    /// `None` if it has no game yet.
    fn span_text(&self, tables: Range<usize>) -> Option<String> {
        let header = &self.manifest.tables[tables.start];
        let games =
            tables.clone().map(|table| self.games(table)).max().filter(|&games| games > 0)?;
        let is_one_of_many = tables.len() < self.manifest.tables.len();
        let number = is_one_of_many.then(|| format!("Table {}", tables.start + 1));
        let name = Some(header.name.clone()).filter(|name| !name.is_empty());
        let swept = header.swept.iter().map(|(key, value)| format!("{key} = {value}"));
        let labels: Vec<String> = number.into_iter().chain(name).chain(swept).collect();
        let heading =
            if labels.is_empty() { String::new() } else { one_line(&labels.join(", ")) + "\n" };
        let setting = setting(header, games);
        if !header.is_league {
            return Some(format!("{heading}{setting}\n\n{}", self.table_text(tables.start)));
        }
        let is_even = tables.clone().all(|table| self.games(table) == games);
        let scope = if is_even { "at each table" } else { "at its fullest table" };
        let at_limit = tables.clone().map(|table| self.rounds_at_limit(table)).sum();
        let warnings =
            warning_lines(Some(at_limit), &distinct_caveats(&self.manifest.tables[tables.clone()]));
        let matrix = league_text(&self.ranking(tables, as_written), goal(header));
        Some(format!("{heading}{setting}, {scope}\n\n{matrix}{warnings}"))
    }

    fn table_text(&self, table: usize) -> String {
        let header = &self.manifest.tables[table];
        let rows = self.rows_of(table).into_iter().map(|row| {
            let place = row.seat.or(row.position).unwrap_or(0).to_string();
            let names = match header.by {
                By::Seat => [place, row.bot],
                By::Position => [row.phase, place],
                By::Bot => [row.bot, row.seats.to_string()],
            };
            [names, cells(&row.win_rate, percent), cells(&row.mean_score, points)].concat()
        });
        let names = match header.by {
            By::Seat => ["seat", "bot"],
            By::Position => [if header.phases.len() > 1 { "rounds" } else { "" }, "position"],
            By::Bot => ["bot", "seats"],
        };
        let names = [names, ["win rate", "95% interval"], ["mean score", "95% interval"]].concat();
        let body = columns(&names, if header.by == By::Seat { 2 } else { 1 }, rows);
        let par = percent(1.0 / header.players() as f64);
        let turns = self.turns_per_round(table);
        let mut footer =
            format!("Par is {par}; {} points wins. {turns:.1} turns a round", goal(header));
        if let rounds @ 1.. = self.tallies[table].rounds_at_limit {
            footer += &format!("; the turn limit ended {} rounds", grouped(rounds));
        }
        if header.by == By::Position {
            footer += ".\nRates and scores are of single rounds. Position 0 deals or starts, and 1 is \
                       to its left";
        }
        format!("{body}\n{footer}.\n{}", warning_lines(None, &header.caveats))
    }
}

fn league_text(ranking: &Ranking, goal: &str) -> String {
    let rate = league_rate;
    let cell = |cell: &Option<Interval>| match *cell {
        Some(Interval { estimate, bounds: Some((low, high)), .. }) => {
            format!("{} ({} to {})", rate(estimate), rate(low), rate(high))
        }
        Some(interval) => rate(interval.estimate),
        None => "-".to_owned(),
    };
    let rows = ranking.bots.iter().enumerate().map(|(rank, bot)| {
        let names = match ranking.rating(rank) {
            Some(rating) => [format!("{}. {bot}", rank + 1), rate(rating)],
            None => [bot.clone(), "-".to_owned()],
        };
        names.into_iter().chain(ranking.matrix[rank].iter().map(cell)).collect()
    });
    let bots = ranking.bots.iter().map(String::as_str);
    let names: Vec<&str> = ["one seat of", "mean"].into_iter().chain(bots).collect();
    let cycle = |cycle| format!("A cycle, so no ranking tells it all: {cycle}.\n");
    let cycles: String = ranking.cycles().into_iter().map(cycle).collect();
    let method = "The ranking is by the mean over all fields, where a bot's own counts as par.";
    let verdict = match ranking.why_unrated() {
        Some(reason) => format!("{reason}\n{cycles}"),
        None if cycles.is_empty() => format!("{method}\nThere is no cycle.\n"),
        None => format!("{method}\n{cycles}"),
    };
    format!(
        "{}\nWin rates in % against a table of the column's bot, with 95% intervals. \
         Par is {}; {goal} points wins.\n{verdict}",
        columns(&names, 1, rows),
        percent(ranking.par),
    )
}

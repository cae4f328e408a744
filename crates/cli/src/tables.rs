//! Results as text for a terminal.

use cardlab_tournament::{By, Comparison, Header, Interval, League, Results, Verdict, grouped};
use comfy_table::{CellAlignment, Table, presets};

use crate::console::printable;

/// Aligned columns, of which the first `texts` are text and the others numbers.
pub(crate) fn columns(
    header: &[&str],
    texts: usize,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).add_rows(rows);
    if !header.is_empty() {
        table.set_header(header);
    }
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((2, 0)).set_cell_alignment(if index < texts {
            CellAlignment::Left
        } else {
            CellAlignment::Right
        });
    }
    table.trim_fmt() + "\n"
}

fn percent(rate: f64) -> String {
    format!("{:.2}%", 100.0 * rate)
}

pub(crate) fn points(score: f64) -> String {
    format!("{score:.3}")
}

/// The estimate and its bounds, as two cells.
pub(crate) fn cells(interval: &Interval, text: impl Fn(f64) -> String) -> [String; 2] {
    [
        text(interval.estimate),
        interval.bounds.map_or("too few blocks".to_owned(), |(low, high)| {
            format!("{} to {}", text(low), text(high))
        }),
    ]
}

fn setting(header: &Header, games: u64) -> String {
    let Header { game, seed, deals, .. } = header;
    format!(
        "{game}, {} players, {} games, seed {seed}, {deals} deals",
        header.players(),
        grouped(games)
    )
}

fn goal(header: &Header) -> &'static str {
    if header.most_wins { "most points wins" } else { "fewest points wins" }
}

/// Every table that has a game, and the matrix of each league.
pub fn results_text(results: &Results) -> String {
    let tables = &results.manifest().tables;
    let mut parts: Vec<String> = Some(&results.manifest().title)
        .filter(|title| !title.is_empty())
        .map(|title| format!("{title}\n"))
        .into_iter()
        .collect();
    let mut start = 0;
    for alike in tables.chunk_by(|a, b| a.is_league && (a.group, &a.swept) == (b.group, &b.swept)) {
        let (header, games) = (&alike[0], results.summary(start).0);
        let mut labels: Vec<String> =
            header.swept.iter().map(|(key, value)| format!("{key} = {value}")).collect();
        labels.splice(..0, Some(header.name.clone()).filter(|name| !name.is_empty()));
        labels.splice(..0, (tables.len() > alike.len()).then(|| format!("Table {}", start + 1)));
        let heading = if labels.is_empty() { String::new() } else { labels.join(", ") + "\n" };
        if games > 0 {
            let body = if header.is_league {
                league_text(&League::of(results, start..start + alike.len()), header)
            } else {
                table_text(results, start)
            };
            parts.push(format!(
                "{heading}{}{}\n\n{body}",
                setting(header, games),
                if header.is_league { ", at each table" } else { "" }
            ));
        }
        start += alike.len();
    }
    printable(&parts.join("\n"))
}

fn table_text(results: &Results, table: usize) -> String {
    let header = &results.manifest().tables[table];
    let rows = results.rows_of(table).into_iter().map(|row| {
        let place = row.seat.or(row.position).unwrap_or(0).to_string();
        let names = match header.by {
            By::Seat => [place, row.bot],
            By::Position => [row.phase, place],
            _ => [row.bot, row.seats.to_string()],
        };
        [names, cells(&row.win_rate, percent), cells(&row.mean_score, points)].concat()
    });
    let (names, texts) = match header.by {
        By::Seat => (["seat", "bot"], 2),
        By::Position => ([if header.phases.len() > 1 { "rounds" } else { "" }, "position"], 1),
        _ => (["bot", "seats"], 1),
    };
    let table_text = columns(
        &[names, ["win rate", "95% interval"], ["mean score", "95% interval"]].concat(),
        texts,
        rows,
    );
    let (_, turns, at_limit) = results.summary(table);
    let mut footer = format!(
        "Par is {}; {}. {turns:.1} turns a round",
        percent(1.0 / header.players() as f64),
        goal(header)
    );
    if at_limit > 0 {
        footer += &format!("; the turn limit ended {} rounds", grouped(at_limit));
    }
    if header.by == By::Position {
        footer += ".\nRates and scores are of single rounds. Position 0 deals or starts, and 1 is to its left";
    }
    format!("{table_text}\n{footer}.\n")
}

fn league_text(league: &League, header: &Header) -> String {
    let cell = |rate: &Option<Interval>| match rate {
        Some(Interval { estimate, bounds: Some((low, high)), .. }) => {
            format!("{:.1} ({:.1} to {:.1})", 100.0 * estimate, 100.0 * low, 100.0 * high)
        }
        Some(rate) => format!("{:.1}", 100.0 * rate.estimate),
        None => "-".to_owned(),
    };
    let rows = league.bots.iter().enumerate().map(|(rank, bot)| {
        let names = [format!("{}. {bot}", rank + 1), format!("{:.1}", 100.0 * league.rating(rank))];
        names.into_iter().chain(league.matrix[rank].iter().map(cell)).collect()
    });
    let names: Vec<&str> =
        ["one seat of", "mean"].into_iter().chain(league.bots.iter().map(String::as_str)).collect();
    let cycles: String = league
        .cycles()
        .iter()
        .map(|cycle| format!("A cycle, so no ranking tells it all: {cycle}.\n"))
        .collect();
    format!(
        "{}\nWin rates in % against a table of the column's bot, with 95% intervals. Par is {}; {}.\n\
         The ranking is by the mean over all fields, where a bot's own counts as par.\n{}",
        columns(&names, 1, rows),
        percent(league.par),
        goal(header),
        if cycles.is_empty() { "There is no cycle.\n" } else { &cycles },
    )
}

/// The differences and the verdict.
pub fn comparison_text(comparison: &Comparison) -> String {
    let ([a, b], table) = (comparison.names(), &comparison.tables[0]);
    let signed = |rate: f64| format!("{:+.2}%", 100.0 * rate);
    let rows = [
        [vec!["win rate".to_owned()], cells(&comparison.win_rate, signed).to_vec()].concat(),
        [
            vec![format!("mean score ({})", goal(table))],
            cells(&comparison.score, |score| format!("{score:+.3}")).to_vec(),
        ]
        .concat(),
    ];
    let level = format!("{}% interval", (1e9 * (1.0 - comparison.alpha)).round() / 1e7);
    let verdict = match comparison.verdict {
        _ if comparison.is_partial => "PARTIAL: it was stopped before a verdict.".to_owned(),
        Verdict::Better => format!("Verdict: better. {a} wins more than {b}."),
        Verdict::Worse => format!("Verdict: worse. {a} wins less than {b}."),
        Verdict::Equivalent => format!(
            "Verdict: equivalent. The win rates are within {} of each other.",
            percent(comparison.margin)
        ),
        Verdict::Undecided => {
            "Verdict: undecided. More games would narrow the interval.".to_owned()
        }
    };
    let caution = if comparison.is_sequential {
        "Stopping early flatters the estimate; --games N gives one to publish.\n"
    } else {
        ""
    };
    printable(&format!(
        "{}\nA: {a} wins {}. B: {b} wins {}. Field: {}.\n\n{}\n{verdict}\n{caution}",
        setting(table, comparison.games()),
        percent(comparison.win_rates[0]),
        percent(comparison.win_rates[1]),
        comparison.field(),
        columns(&["", "A minus B", &level], 1, rows),
    ))
}

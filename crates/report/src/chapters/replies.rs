//! The chapter of `exploit`.

use cardlab_tournament::settings::Method;
use cardlab_tournament::studies::text::{percent, points, warnings};

use super::{MAX_PLOTS, MAX_ROWS, SMALL_FIGURES, gather, setting};
use crate::command;
use crate::document::{Chapter, Figure, Section};
use crate::draw::{Chart, Whisker, Whiskers};
use crate::read::Reply;
use crate::table::{Cell, Table};

const LOWER_BOUND: &str = "A learned reply is a lower bound: a better one may exist.";

/// Gains stand together only if their game and method are the same.
pub fn chapter(replies: &[Reply]) -> Chapter {
    let groups = gather(replies, |Reply { row, .. }| {
        (&row.game, &row.game_spec, row.players, row.method == Method::Exact)
    });
    let sections = groups.iter().enumerate().map(|(index, (terms, replies))| {
        let (game, _, players, is_exact) = *terms;
        let setting = setting(game, players);
        let figure = (index < MAX_PLOTS).then(|| figure(&setting, replies, is_exact));
        Section::of(figure, table(setting, replies, is_exact))
    });
    Chapter { sections: sections.collect(), ..Chapter::default() }
}

fn figure(setting: &str, replies: &[&Reply], is_exact: bool) -> Figure {
    let whisker = |reply: &&Reply| Whisker {
        name: reply.row.bot.clone(),
        bot: reply.row.bot.clone(),
        interval: reply.gain,
        par: Some(0.0),
    };
    let chart = Whiskers {
        measure: "the reply's gain (points a game)".to_owned(),
        rows: replies.iter().take(MAX_ROWS).map(whisker).collect(),
    };
    let reading = match is_exact {
        true => "What the best reply to each bot gains, with 95% intervals.".to_owned(),
        false => format!("What a reply to each bot gains, with 95% intervals. {LOWER_BOUND}"),
    };
    Figure::new(setting, &reading, Chart::Whiskers(chart))
}

fn table(title: String, replies: &[&Reply], is_exact: bool) -> Table {
    let line = |reply: &&Reply| {
        let win_rate = reply.win_rate.map(|rate| Cell::interval(rate, percent));
        let mut cells = vec![Cell::text(&reply.row.bot), Cell::interval(reply.gain, points)];
        cells.extend((!is_exact).then(|| win_rate.unwrap_or_default()));
        cells
    };
    let (header, kind): (&[&str], _) = match is_exact {
        true => (&["reply to", "gain"], "The reply is the best there is for each hand."),
        false => (&["reply to", "gain", "win rate"], LOWER_BOUND),
    };
    let mut notes =
        ["Gains are in points a game.", kind, SMALL_FIGURES].map(str::to_owned).to_vec();
    notes.extend(
        replies.iter().flat_map(|Reply { row, .. }| warnings(row.rounds_at_limit, &[&row.caveat])),
    );
    Table {
        rows: replies.iter().map(line).collect(),
        notes,
        commands: replies.iter().map(|reply| command::of_reply(reply)).collect(),
        ..Table::new(title, header)
    }
}

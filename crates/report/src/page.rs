//! The HTML. `maud` escapes all text, and plots are images, so nothing in a label can run.

use base64::prelude::{BASE64_STANDARD, Engine};
use cardlab_tournament::settings::count::grouped;
use cardlab_tournament::stats::Interval;
use cardlab_tournament::studies::Ranking;
use cardlab_tournament::studies::text::{percent, points};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::command;
use crate::draw::Figure;
use crate::read::{Family, Scoreboard};

/// A family with more tables than this has them folded away.
const UNFOLDED: usize = 3;

/// One results file.
pub(crate) struct Chapter {
    pub title: String,
    /// Those of no table.
    pub figures: Vec<Figure>,
    pub sections: Vec<Section>,
}

impl Chapter {
    pub fn all_figures(&self) -> impl Iterator<Item = &Figure> {
        self.figures.iter().chain(self.sections.iter().flat_map(|section| &section.figures))
    }
}

pub(crate) struct Section {
    pub family: Family,
    pub figures: Vec<Figure>,
}

pub(crate) fn page(all: &[Chapter]) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (if let [only] = all { &only.title } else { "cardlab results" }) }
            }
            body {
                @if all.len() > 1 {
                    nav.cardlab { ol { @for (index, chapter) in all.iter().enumerate() { li { a href={ "#part-" (index + 1) } { (chapter.title) } } } } }
                }
                (chapters(all))
            }
        }
    }
}

pub(crate) fn chapters(all: &[Chapter]) -> Markup {
    html! {
        style { (PreEscaped(include_str!("page.css"))) }
        div.cardlab {
            @for (index, chapter) in all.iter().enumerate() {
                h1 id={ "part-" (index + 1) } { (chapter.title) }
                @for each in &chapter.figures { (figure(each)) }
                @for Section { family, figures } in &chapter.sections {
                    @if !family.name.is_empty() { h2 { (family.name) } }
                    @for each in figures { (figure(each)) }
                    @if family.tables.len() > UNFOLDED {
                        details { summary { "All " (family.tables.len()) " tables, with their commands" } @for each in &family.tables { (table(each)) } }
                    } @else {
                        @for each in &family.tables { (table(each)) }
                    }
                }
            }
        }
    }
}

fn figure(figure: &Figure) -> Markup {
    let source = format!("data:image/svg+xml;base64,{}", BASE64_STANDARD.encode(&figure.svg));
    html! {
        figure {
            div.scroll { img src=(source) alt=(figure.caption); }
            figcaption { (figure.caption) " " a href=(source) download=(figure.file) { "Save as SVG" } }
        }
        @if let Some(league) = &figure.league { (matrix(league)) }
    }
}

/// The estimate, and under it its bounds.
fn cell(interval: &Interval, text: impl Fn(f64) -> String) -> Markup {
    html! { td { (text(interval.estimate)) @if let Some((low, high)) = interval.bounds { small { (text(low)) " to " (text(high)) } } } }
}

fn matrix(league: &Ranking) -> Markup {
    html! {
        div.scroll { table {
            tr { th { "one seat of" } th { "mean" } @for bot in &league.bots { th { (bot) } } }
            @for (rank, bot) in league.bots.iter().enumerate() {
                tr {
                    @if let Some(rating) = league.rating(rank) {
                        th { (rank + 1) ". " (bot) } td { (percent(rating)) }
                    } @else {
                        th { (bot) } td {}
                    }
                    @for rate in &league.matrix[rank] { @if let Some(rate) = rate { (cell(rate, percent)) } @else { td {} } }
                }
            }
        } }
        p.note {
            @if let Some(reason) = league.why_unrated() { (reason) }
            @else { "Ranked by the mean over all fields, where a bot's own counts as par." }
            " Small figures are 95% intervals."
        }
        @for cycle in league.cycles() { p { "A cycle, so no ranking tells it all: " (cycle) "." } }
    }
}

fn table(table: &Scoreboard) -> Markup {
    let point = table.point(&table.keys());
    html! {
        h3 { (table.game) ", " (table.terms.players) " players" @if !point.is_empty() { " (" (point) ")" } }
        div.scroll { table {
            tr { th { (table.terms.by) } th { "seats" } th { "win rate" } th { "mean score" } }
            @for row in &table.rows {
                tr { th { (row.name) } td { (row.seats) } (cell(&row.win_rate, percent)) (cell(&row.mean_score, points)) }
            }
        } }
        p.note {
            (grouped(table.terms.games)) " games. Par is " (percent(table.par()))
            @if !table.goal.is_empty() { "; " (table.goal) " points wins" }
            ". Small figures are 95% intervals."
            @if table.rows.iter().any(|row| row.mean_score.bounds.is_none()) {
                " Where there is none, too few blocks differed."
            }
            @if let Some(reason) = table.why_incomplete() { " " (reason) }
        }
        @match command::reproduce(table) {
            Ok(command) => pre { code { (command) } },
            Err(reason) => p.note { (reason) },
        }
    }
}

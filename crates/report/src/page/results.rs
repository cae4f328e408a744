//! The HTML. `maud` escapes all text, and plots are images, so nothing in a label can run.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::document::{Chapter, Figure, Section};
use crate::draw::Palette;
use crate::table::{Cell, Table};

/// A section with more tables than this has them folded away.
const UNFOLDED: usize = 3;
/// A small screen gets plots that are laid out for so many pixels, where text stays legible.
const PHONE_WIDTH: f64 = 340.0;

pub(crate) fn page(all: &[Chapter], palette: &Palette) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (if let [only] = all { &only.title } else { "cardlab results" }) }
            }
            body {
                @if all.len() > 1 { (contents(all)) }
                (chapters(all, palette))
            }
        }
    }
}

/// Chapters that share a title are told apart by their files.
fn heading(chapter: &Chapter, all: &[Chapter]) -> String {
    let is_shared = all.iter().filter(|other| other.title == chapter.title).count() > 1;
    if is_shared {
        format!("{} (from {})", chapter.title, chapter.stem)
    } else {
        chapter.title.clone()
    }
}

fn contents(all: &[Chapter]) -> Markup {
    html! {
        nav.cardlab { ol {
            @for (index, chapter) in all.iter().enumerate() {
                li { a href={ "#part-" (index + 1) } { (heading(chapter, all)) } }
            }
        } }
    }
}

pub(crate) fn chapters(all: &[Chapter], palette: &Palette) -> Markup {
    html! {
        style { (PreEscaped(include_str!("results.css"))) }
        div.cardlab {
            @for (index, chapter) in all.iter().enumerate() {
                h1 id={ "part-" (index + 1) } { (heading(chapter, all)) }
                @for each in &chapter.sections { (section(each, palette)) }
            }
        }
    }
}

fn section(section: &Section, palette: &Palette) -> Markup {
    let tables = html! { @for each in &section.tables { h3 { (each.title) } (table(each)) } };
    html! {
        @if !section.name.is_empty() { h2 { (section.name) } }
        @for paragraph in &section.introduction { p { (with_code(paragraph)) } }
        @for each in &section.figures { (figure(each, palette)) }
        @if !section.warnings.is_empty() { p.note { (section.warnings.join(" ")) } }
        @if let Some(summary) = &section.summary { (table(summary)) }
        @if section.tables.len() > UNFOLDED {
            details {
                summary { "All " (section.tables.len()) " tables, with their commands" }
                (tables)
            }
        } @else {
            (tables)
        }
    }
}

fn figure(figure: &Figure, palette: &Palette) -> Markup {
    let address = |svg: &str| format!("data:image/svg+xml;base64,{}", BASE64_STANDARD.encode(svg));
    let source = address(&figure.svg);
    let narrow = address(&figure.chart.svg(Some(PHONE_WIDTH), palette));
    html! {
        figure {
            picture {
                source media="(max-width: 32rem)" srcset=(narrow);
                img src=(source) alt=(figure.caption);
            }
            figcaption {
                (figure.caption) " " a href=(source) download=(figure.file) { "Save as SVG" }
            }
        }
    }
}

fn table(table: &Table) -> Markup {
    html! {
        div.scroll { div { div.more aria-hidden="true" { "This table scrolls sideways →" } table {
            tr {
                @for (column, name) in table.header.iter().enumerate() {
                    th.number[column >= table.names] { (breakable(name, &[':', '='])) }
                }
            }
            @for row in &table.rows {
                tr {
                    @for cell in &row[..table.names] { th { (breakable(&cell.text, &[':'])) } }
                    @for cell in &row[table.names..] { (number(cell)) }
                }
            }
        } } }
        p.note { (table.all_notes().join(" ")) }
        @for command in &table.commands {
            @match command.text() {
                Ok(text) => {
                    pre { code { (text) } }
                    @if let Some(needs) = command.needs() { p.note.needs { (with_code(&needs)) } }
                },
                Err(reason) => p.note { (reason) },
            }
        }
    }
}

/// Text in which names stand between backticks.
fn with_code(text: &str) -> Markup {
    html! {
        @for (index, part) in text.split('`').enumerate() {
            @if index % 2 == 1 { code { (part) } } @else { (part) }
        }
    }
}

/// A long spec must not widen its column.
fn breakable(name: &str, after: &[char]) -> Markup {
    html! {
        @for (index, part) in name.split_inclusive(after).enumerate() {
            @if index > 0 { wbr; }
            (part)
        }
    }
}

fn number(cell: &Cell) -> Markup {
    html! {
        td { (cell.text) @if let Some([low, high]) = &cell.bounds { small { (low) " to " (high) } } }
    }
}

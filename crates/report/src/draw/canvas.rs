//! SVG. `maud` escapes all text.

use maud::{Markup, html};

use super::lettering::{
    FAMILY, LINE, SIZE, {self},
};
use super::palette::Look;

pub const INK: &str = "#222222";
pub const PAR: &str = "#777777";
pub const GRID: &str = "#e4e4e4";
pub const PAPER: &str = "#ffffff";

/// Around a picture, and between a label and what it names.
pub const GAP: f64 = 6.0;

/// Pixels from the left and from the top.
pub type Point = (f64, f64);

#[derive(Clone, Copy)]
pub enum Align {
    Start,
    Middle,
    End,
}

pub struct Canvas {
    pub width: f64,
    marks: Vec<Markup>,
}

fn px(length: f64) -> String {
    format!("{length:.1}")
}

fn path(points: &[Point]) -> String {
    points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect::<Vec<_>>().join(" ")
}

/// XML forbids these two, which are no characters.
fn legal(text: &str) -> String {
    text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

impl Canvas {
    pub fn new(width: f64) -> Self {
        Self { width, marks: Vec::new() }
    }

    pub fn line(&mut self, from: Point, to: Point, colour: &str, thickness: f64) {
        self.marks.push(html! {
            polyline points=(path(&[from, to])) stroke=(colour) stroke-width=(thickness) {}
        });
    }

    pub fn curve(&mut self, points: &[Point], look: Look) {
        self.marks.push(html! {
            polyline points=(path(points)) fill="none" stroke=(look.colour) stroke-width="1.6"
                stroke-dasharray=(look.dashes) {}
        });
    }

    pub fn band(&mut self, outline: &[Point], colour: &str) {
        self.marks.push(html! { polygon points=(path(outline)) fill=(colour) opacity="0.16" {} });
    }

    pub fn tile(&mut self, (x, y): Point, (width, height): Point, colour: &str) {
        self.marks.push(html! {
            rect x=(px(x)) y=(px(y)) width=(px(width)) height=(px(height)) fill=(colour) {}
        });
    }

    pub fn marker(&mut self, (x, y): Point, look: Look) {
        self.marks.push(html! {
            path d=(look.marker) transform={ "translate(" (px(x)) " " (px(y)) ")" }
                fill=(if look.is_filled { look.colour } else { PAPER }) stroke=(look.colour) {}
        });
    }

    /// What a viewer shows when the pointer rests on a point.
    pub fn tip(&mut self, (x, y): Point, text: &str) {
        self.marks.push(html! {
            circle cx=(px(x)) cy=(px(y)) r="6" fill-opacity="0" { title { (legal(text)) } }
        });
    }

    /// One line whose middle is at the height of the point.
    pub fn text(&mut self, (x, y): Point, align: Align, colour: &str, text: &str) {
        self.write((x, y), align, colour, 0, text);
    }

    /// Lines whose middle is at the height of the point.
    pub fn label(&mut self, (x, y): Point, align: Align, lines: &[String]) {
        for (offset, line) in spread(lines) {
            self.write((x, y + offset), align, INK, 0, line);
        }
    }

    /// A label that is centred on `x` as far as the edges allow, and hangs from `top`.
    pub fn heading(&mut self, (x, top): Point, lines: &[String]) {
        let half = lettering::widest(lines) / 2.0 + 1.0;
        let x = x.min(self.width - half).max(half);
        self.label((x, top + lettering::height(lines) / 2.0), Align::Middle, lines);
    }

    /// A label that reads upwards.
    pub fn upright(&mut self, (x, y): Point, align: Align, lines: &[String]) {
        for (offset, line) in spread(lines) {
            self.write((x + offset, y), align, INK, -90, line);
        }
    }

    fn write(&mut self, (x, y): Point, align: Align, colour: &str, angle: i32, text: &str) {
        let anchor = match align {
            Align::Start => "start",
            Align::Middle => "middle",
            Align::End => "end",
        };
        let turn = (angle != 0).then(|| format!("rotate({angle} {x:.1} {y:.1})"));
        let baseline = y + 0.35 * SIZE;
        self.marks.push(html! {
            text x=(px(x)) y=(px(baseline)) text-anchor=(anchor) fill=(colour) transform=[turn] {
                (legal(text))
            }
        });
    }

    pub fn finish(self, height: f64) -> String {
        let [width, height] = [self.width, height.ceil()].map(px);
        let svg = html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
                viewBox={ "0 0 " (width) " " (height) }
                font-family={ (FAMILY) ", Verdana, sans-serif" } font-size=(SIZE) {
                "\n" rect width=(width) height=(height) fill=(PAPER) {} "\n"
                @for mark in &self.marks { (mark) "\n" }
            }
            "\n"
        };
        svg.into_string()
    }
}

/// Each line with its distance from the middle of them all.
fn spread(lines: &[String]) -> impl Iterator<Item = (f64, &String)> {
    let middle = (lines.len() as f64 - 1.0) / 2.0;
    lines.iter().enumerate().map(move |(index, line)| ((index as f64 - middle) * LINE, line))
}

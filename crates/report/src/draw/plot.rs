//! The three kinds of plot, as SVG.

use std::ops::Range;

use cardlab_engine::one_line;
use cardlab_tournament::stats::Interval;
use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

const WIDTH: u32 = 640;
/// About how wide a letter of a label is, in pixels.
const LETTER: u32 = 7;
const LONGEST_LABEL: usize = 42;
const INK: RGBColor = RGBColor(40, 40, 40);
const GRID: RGBColor = RGBColor(228, 228, 228);

/// Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
const COLOURS: [RGBColor; 8] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
    RGBColor(140, 140, 140),
];

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

pub(crate) struct Curve {
    pub name: String,
    pub points: Vec<(f64, Interval)>,
}

/// A point with its interval.
pub(crate) struct Whisker {
    pub name: String,
    pub interval: Interval,
    pub par: Option<f64>,
}

/// A cell of a heat map.
#[derive(Clone, Copy)]
pub(crate) struct Shade {
    pub rate: f64,
    pub par: f64,
}

fn font(horizontal: HPos) -> TextStyle<'static> {
    ("sans-serif", 16).into_font().color(&INK).pos(Pos::new(horizontal, VPos::Center))
}

/// `text` within `longest` letters. XML has no way to write a control character.
fn shorten(text: &str, longest: usize) -> String {
    let letters: Vec<char> = one_line(text).chars().collect();
    if letters.len() <= longest {
        return letters.into_iter().collect();
    }
    let start = longest / 2;
    let end = letters.len() - (longest - 1) / 2;
    letters[..start].iter().chain(&['…']).chain(&letters[end..]).collect()
}

fn label_width<'a>(names: impl Iterator<Item = &'a String>) -> u32 {
    LETTER * names.map(|name| name.chars().count().min(LONGEST_LABEL)).max().unwrap_or(0) as u32
        + 14
}

fn canvas(title: &str, size: (u32, u32), draw: impl FnOnce(&Area<'_>) -> Drawn) -> String {
    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
    let heading = ("sans-serif", 18)
        .into_font()
        .style(FontStyle::Bold)
        .color(&INK)
        .pos(Pos::new(HPos::Left, VPos::Center));
    let drawn =
        area.fill(&WHITE).and_then(|()| area.draw_text(&shorten(title, 72), &heading, (10, 18)));
    drawn
        .and_then(|()| draw(&area.margin(36, 4, 4, 18)))
        .and_then(|()| area.present())
        .expect("memory takes the plot");
    drop(area);
    svg
}

/// The range of `values`, with some room.
fn span(values: impl Iterator<Item = f64>) -> Range<f64> {
    let (low, high) =
        values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
    let (low, high) = if low <= high { (low, high) } else { (0.0, 1.0) };
    let room = ((high - low) * 0.05).max(if high > low {
        1e-9 * high.abs().max(1.0)
    } else {
        0.5 + 0.1 * high.abs()
    });
    low - room..high + room
}

fn ends(interval: &Interval) -> [f64; 2] {
    interval.bounds.map_or([interval.estimate; 2], <[f64; 2]>::from)
}

fn tick(value: &f64) -> String {
    ((value * 1e6).round() / 1e6 + 0.0).to_string()
}

/// A point with whiskers for each name.
pub(crate) fn intervals(title: &str, axis: &str, rows: &[Whisker]) -> String {
    let count = rows.len() as f64;
    let labels = label_width(rows.iter().map(|row| &row.name));
    canvas(title, (WIDTH, 90 + 26 * rows.len() as u32), |area| {
        let xs = span(rows.iter().flat_map(|row| ends(&row.interval).into_iter().chain(row.par)));
        let mut chart = ChartBuilder::on(area)
            .x_label_area_size(44)
            .y_label_area_size(labels)
            .build_cartesian_2d(xs.clone(), 0.0..count)?;
        let mut mesh = chart.configure_mesh();
        mesh.disable_y_mesh()
            .disable_y_axis()
            .max_light_lines(0)
            .bold_line_style(GRID)
            .label_style(font(HPos::Center));
        mesh.x_labels(7).x_label_formatter(&tick).x_desc(axis).draw()?;
        for (index, Whisker { name, interval, par }) in rows.iter().enumerate() {
            let y = count - index as f64 - 0.5;
            let plot = chart.plotting_area();
            if let Some(par) = *par {
                plot.draw(&DashedPathElement::new([(par, y - 0.5), (par, y + 0.5)], 5, 4, INK))?;
            }
            plot.draw(&PathElement::new(
                ends(interval).map(|x| (x, y)),
                COLOURS[0].stroke_width(2),
            ))?;
            for x in ends(interval) {
                plot.draw(&PathElement::new([(x, y - 0.22), (x, y + 0.22)], COLOURS[0]))?;
            }
            plot.draw(&Circle::new((interval.estimate, y), 4, COLOURS[0].filled()))?;
            plot.draw(
                &(EmptyElement::at((xs.start, y))
                    + Text::new(shorten(name, LONGEST_LABEL), (-8, 0), font(HPos::Right))),
            )?;
        }
        Ok(())
    })
}

/// Curves with bands, each named at its end so that colour is not the only key. The x axis is
/// logarithmic if its values span a factor of 30 and crowd at the low end.
pub(crate) fn curves(
    title: &str,
    [x_axis, y_axis]: [&str; 2],
    mut curves: Vec<Curve>,
    mut par: Vec<(f64, f64)>,
) -> String {
    par.sort_by(|a, b| a.0.total_cmp(&b.0));
    par.dedup();
    curves.iter_mut().for_each(|curve| curve.points.sort_by(|a, b| a.0.total_cmp(&b.0)));
    let least = par[0].0;
    let middle = par[(par.len() - 1) / 2].0;
    let most = par[par.len() - 1].0;
    let is_log = least > 0.0 && most >= 30.0 * least && middle < most / 4.0;
    let place = |x: f64| if is_log { x.log10() } else { x };
    let is_whole = is_log || par.iter().all(|point| point.0.fract() == 0.0);
    let x_tick = |x: &f64| match tick(x) {
        text if is_whole && text.contains('.') => String::new(),
        text => {
            if is_log {
                tick(&10f64.powf(*x))
            } else {
                text
            }
        }
    };
    let names = label_width(curves.iter().map(|curve| &curve.name)).min(200);

    canvas(title, (WIDTH, 380), |area| {
        let rates = curves.iter().flat_map(|curve| &curve.points).flat_map(|point| ends(&point.1));
        let xs = span([least, most].into_iter().map(place));
        let ys = span(rates.chain(par.iter().map(|point| point.1)));
        let mut builder = ChartBuilder::on(area);
        let mut chart = builder
            .margin_right(names)
            .x_label_area_size(44)
            .y_label_area_size(56)
            .build_cartesian_2d(xs.clone(), ys.clone())?;
        let mut mesh = chart.configure_mesh();
        mesh.max_light_lines(0)
            .bold_line_style(GRID)
            .label_style(font(HPos::Center))
            .x_labels(9)
            .y_labels(8);
        mesh.x_label_formatter(&x_tick)
            .y_label_formatter(&tick)
            .x_desc(shorten(x_axis, LONGEST_LABEL))
            .y_desc(y_axis)
            .draw()?;
        let plot = chart.plotting_area();
        plot.draw(&DashedPathElement::new(
            par.iter().map(|&(x, y)| (place(x), y)).collect::<Vec<_>>(),
            5,
            4,
            INK,
        ))?;

        let mut labels = Vec::new();
        for (curve, colour) in curves.iter().zip(COLOURS) {
            let edge = |side: usize| {
                curve.points.iter().map(move |(x, rate)| (place(*x), ends(rate)[side]))
            };
            let line: Vec<_> =
                curve.points.iter().map(|(x, rate)| (place(*x), rate.estimate)).collect();
            plot.draw(&Polygon::new(
                edge(0).chain(edge(1).rev()).collect::<Vec<_>>(),
                colour.mix(0.25),
            ))?;
            edge(0)
                .zip(edge(1))
                .try_for_each(|(low, high)| plot.draw(&PathElement::new([low, high], colour)))?;
            line.iter()
                .try_for_each(|&point| plot.draw(&Circle::new(point, 3, colour.filled())))?;
            labels.extend(line.last().map(|&(_, y)| (y, &curve.name, colour)));
            plot.draw(&PathElement::new(line, colour.stroke_width(2)))?;
        }
        labels.sort_by(|a, b| b.0.total_cmp(&a.0));
        let gap = (ys.end - ys.start) / 18.0;
        let mut ceiling = ys.end;
        for (index, &(y, name, colour)) in labels.iter().enumerate() {
            let y = y.min(ceiling).max(ys.start + gap * (labels.len() - 1 - index) as f64);
            let text = Text::new(shorten(name, 27), (20, 0), font(HPos::Left));
            plot.draw(
                &(EmptyElement::at((xs.end, y))
                    + PathElement::new([(3, 0), (15, 0)], colour.stroke_width(4))
                    + text),
            )?;
            ceiling = y - gap;
        }
        Ok(())
    })
}

/// `axes` and `names` are for the rows and then the columns.
pub(crate) fn heat_map(
    title: &str,
    axes: [&str; 2],
    names: &[Vec<String>; 2],
    cells: &[Vec<Option<Shade>>],
) -> String {
    const ROW: i32 = 30;
    let left = label_width(names[0].iter()).max(90) as i32;
    let columns = names[1].len() as i32;
    let column = ((WIDTH as i32 - 22 - left) / columns)
        .clamp(38, 130)
        .max(label_width(names[1].iter()).min(150) as i32 - 8);
    let widest = cells
        .iter()
        .flatten()
        .flatten()
        .map(|Shade { rate, par }| (rate - par).abs())
        .fold(1e-9, f64::max);
    let size = (
        WIDTH.max((left + column * columns + 22) as u32),
        (50 + ROW * (cells.len() as i32 + 2)) as u32,
    );
    canvas(title, size, |area| {
        area.draw_text(&shorten(axes[0], 12), &font(HPos::Right), (left - 8, ROW * 3 / 2))?;
        area.draw_text(
            &shorten(axes[1], LONGEST_LABEL),
            &font(HPos::Center),
            (left + column * columns / 2, ROW / 2),
        )?;
        for (x, name) in (0..).zip(&names[1]) {
            area.draw_text(
                &shorten(name, (column / LETTER as i32) as usize),
                &font(HPos::Center),
                (left + column * x + column / 2, ROW * 3 / 2),
            )?;
        }
        for (top, (name, row)) in (2..).map(|y| y * ROW).zip(names[0].iter().zip(cells)) {
            area.draw_text(
                &shorten(name, LONGEST_LABEL),
                &font(HPos::Right),
                (left - 8, top + ROW / 2),
            )?;
            for (x, &cell) in (0..).map(|x| left + column * x).zip(row) {
                let Some(Shade { rate, par }) = cell else { continue };
                let shade = COLOURS[usize::from(rate < par)]
                    .mix(0.04 + 0.6 * ((rate - par).abs() / widest).sqrt());
                area.draw(&Rectangle::new(
                    [(x + 1, top + 1), (x + column - 1, top + ROW - 1)],
                    shade.filled(),
                ))?;
                area.draw_text(
                    &format!("{rate:.1}"),
                    &font(HPos::Center),
                    (x + column / 2, top + ROW / 2),
                )?;
            }
        }
        Ok(())
    })
}

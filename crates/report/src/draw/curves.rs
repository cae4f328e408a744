//! Estimates with their bands, against a number.

use cardlab_tournament::stats::Interval;

use super::axis::{Axis, Tick};
use super::canvas::{Align, Canvas, GAP, GRID, INK, PAR, Point};
use super::lettering;
use super::palette::{Look, Palette};

/// The length of a curve's sample in the legend, in pixels.
const SAMPLE: f64 = 36.0;
/// A curve with more points marks only some.
const MAX_MARKERS: usize = 30;

pub struct Curve {
    pub name: String,
    pub points: Vec<(f64, Interval)>,
}

pub struct Curves {
    pub setting: String,
    pub measure: String,
    pub curves: Vec<Curve>,
    /// Par at each setting.
    pub par: Vec<(f64, f64)>,
}

fn sorted<T: Copy>(points: &[(f64, T)]) -> Vec<(f64, T)> {
    let mut points = points.to_vec();
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    points
}

impl Curves {
    pub(super) fn svg(&self, width: f64, palette: &Palette) -> String {
        let mut canvas = Canvas::new(width);
        let top = self.draw_legend(&mut canvas, palette) + 2.0 * GAP;
        let bottom = top + (0.45 * width).clamp(160.0, 480.0);

        let points = || self.curves.iter().flat_map(|curve| &curve.points);
        let estimates = points().flat_map(|(_, interval)| {
            let (low, high) = interval.bounds.unzip();
            [Some(interval.estimate), low, high]
        });
        let heights = estimates.flatten().chain(self.par.iter().map(|(_, par)| *par));
        let y = Axis::of_estimates(&Vec::from_iter(heights), (bottom, top));
        let measure = lettering::wrap(&self.measure, bottom - top);
        let ticks_width = lettering::widest(y.ticks.iter().map(|tick| &tick.label));
        let left = lettering::height(&measure) + ticks_width + 3.0 * GAP;
        let right = width - GAP;
        let x = Axis::of_settings(&Vec::from_iter(points().map(|point| point.0)), (left, right));

        let middle = (GAP + lettering::height(&measure) / 2.0, (top + bottom) / 2.0);
        canvas.upright(middle, Align::Middle, &measure);
        for Tick { at, label } in &y.ticks {
            canvas.line((left, *at), (right, *at), GRID, 1.0);
            canvas.text((left - GAP, *at), Align::End, INK, label);
        }
        let end = x.draw_below(&mut canvas, &self.setting, top, bottom);
        canvas.line((left, top), (left, bottom), INK, 1.0);

        let place = |setting: f64, value: f64| (x.at(setting), y.at(value));
        let par = sorted(&self.par).into_iter().map(|(setting, par)| place(setting, par));
        let par: Vec<Point> = par.filter(|(x, _)| (left..=right).contains(x)).collect();
        if let (Some(first), Some(last)) = (par.first(), par.last()) {
            let line = [&[(left, first.1)], &par[..], &[(right, last.1)]].concat();
            line.windows(2).for_each(|pair| canvas.line(pair[0], pair[1], PAR, 1.0));
        }
        for curve in &self.curves {
            curve.draw(&mut canvas, palette.look(&curve.name), place);
        }
        canvas.finish(end + GAP)
    }

    /// Fills lines from the top, and tells where they end.
    fn draw_legend(&self, canvas: &mut Canvas, palette: &Palette) -> f64 {
        let mut left = GAP;
        let mut top = GAP;
        let mut bottom = GAP;
        for curve in &self.curves {
            let name = lettering::wrap(&curve.name, canvas.width - SAMPLE - 3.0 * GAP);
            let width = SAMPLE + GAP + lettering::widest(&name);
            if left > GAP && left + width > canvas.width - GAP {
                left = GAP;
                top = bottom + GAP / 2.0;
            }
            let y = top + lettering::height(&name) / 2.0;
            let look = palette.look(&curve.name);
            canvas.curve(&[(left, y), (left + SAMPLE, y)], look);
            canvas.marker((left + SAMPLE / 2.0, y), look);
            canvas.label((left + SAMPLE + GAP, y), Align::Start, &name);
            left += width + 3.0 * GAP;
            bottom = bottom.max(top + lettering::height(&name));
        }
        bottom
    }
}

impl Curve {
    fn draw(&self, canvas: &mut Canvas, look: Look, place: impl Fn(f64, f64) -> Point) {
        let points = sorted(&self.points);
        // A band breaks off where a point has no bounds.
        for stretch in points.split(|(_, interval)| interval.bounds.is_none()) {
            let bounds = || stretch.iter().filter_map(|(x, interval)| Some((*x, interval.bounds?)));
            let lower = bounds().map(|(x, (low, _))| place(x, low));
            let upper = bounds().rev().map(|(x, (_, high))| place(x, high));
            match lower.chain(upper).collect::<Vec<_>>()[..] {
                [] => {}
                [low, high] => canvas.line(low, high, look.colour, 1.2),
                ref outline => canvas.band(outline, look.colour),
            }
        }
        let line: Vec<Point> = points.iter().map(|(x, rate)| place(*x, rate.estimate)).collect();
        canvas.curve(&line, look);
        let stride = line.len().div_ceil(MAX_MARKERS).max(1);
        for (&point, (setting, _)) in line.iter().zip(&points).step_by(stride) {
            canvas.marker(point, look);
            canvas.tip(point, &format!("{} at {setting}", self.name));
        }
    }
}

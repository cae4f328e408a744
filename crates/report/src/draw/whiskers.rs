//! Named estimates with their intervals, one under the other.

use cardlab_tournament::stats::Interval;

use super::axis::Axis;
use super::canvas::{Align, Canvas, GAP, PAR};
use super::lettering;
use super::palette::Palette;

/// The most of the width that names may take.
const NAMES_SHARE: f64 = 0.42;
/// Between two names, in pixels.
const SPACING: f64 = 10.0;
/// Half the height of the stroke at a bound.
const CAP: f64 = 4.0;

pub struct Whisker {
    pub name: String,
    /// Whose look it has.
    pub bot: String,
    pub interval: Interval,
    pub par: Option<f64>,
}

pub struct Whiskers {
    pub measure: String,
    pub rows: Vec<Whisker>,
}

impl Whiskers {
    pub(super) fn svg(&self, width: f64, palette: &Palette) -> String {
        let wrap = |row: &Whisker| lettering::wrap(&row.name, NAMES_SHARE * width);
        let names: Vec<Vec<String>> = self.rows.iter().map(wrap).collect();
        let left = lettering::widest(names.iter().flatten()) + 2.0 * GAP;
        let row_height = |name: &Vec<String>| lettering::height(name) + SPACING;
        let bottom = GAP + names.iter().map(row_height).sum::<f64>();

        let values = self.rows.iter().flat_map(|Whisker { interval, par, .. }| {
            let (low, high) = interval.bounds.unzip();
            [Some(interval.estimate), low, high, *par]
        });
        let axis = Axis::of_estimates(&Vec::from_iter(values.flatten()), (left, width - GAP));
        let mut canvas = Canvas::new(width);
        let end = axis.draw_below(&mut canvas, &self.measure, GAP, bottom);

        let mut top = GAP;
        for (row, name) in self.rows.iter().zip(&names) {
            let y = top + row_height(name) / 2.0;
            let next = top + row_height(name);
            let look = palette.look(&row.bot);
            canvas.label((left - GAP, y), Align::End, name);
            if let Some(par) = row.par {
                canvas.line((axis.at(par), top), (axis.at(par), next), PAR, 1.0);
            }
            let point = (axis.at(row.interval.estimate), y);
            canvas.marker(point, look);
            if let Some((low, high)) = row.interval.bounds {
                let [low, high] = [low, high].map(|bound| axis.at(bound));
                canvas.line((low, y), (high, y), look.colour, 1.6);
                canvas.line((low, y - CAP), (low, y + CAP), look.colour, 1.2);
                canvas.line((high, y - CAP), (high, y + CAP), look.colour, 1.2);
            }
            canvas.tip(point, &row.name);
            top = next;
        }
        canvas.finish(end + GAP)
    }
}

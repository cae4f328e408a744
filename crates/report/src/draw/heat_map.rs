//! Win rates in a grid, coloured by their distance from par.

use super::axis::Axis;
use super::canvas::{Align, Canvas, GAP, INK, PAPER};
use super::lettering::{
    LINE, {self},
};

const ABOVE_PAR: [f64; 3] = [0.0, 90.0, 160.0];
const BELOW_PAR: [f64; 3] = [190.0, 75.0, 0.0];
/// Not white, which is for a cell without games.
const AT_PAR: [f64; 3] = [242.0, 242.0, 242.0];
/// From this strength of colour on, figures are white.
const DARK: f64 = 0.7;

/// The most of the width that the rows' names may take.
const NAMES_SHARE: f64 = 0.36;
/// Lengths in pixels.
const MAX_NAMES_WIDTH: f64 = 230.0;
const MAX_WIDTH: f64 = 1400.0;
const MAX_CELL_WIDTH: f64 = 120.0;
const MIN_CELL_HEIGHT: f64 = 28.0;
const SCALE_WIDTH: f64 = 280.0;
const SCALE_HEIGHT: f64 = 10.0;
const SCALE_STEPS: usize = 40;

#[derive(Clone)]
pub struct Shade {
    /// In percentage points.
    pub over_par: f64,
    pub text: String,
}

/// How far from par the strongest colour is. Maps that are read together share one.
#[derive(Clone, Copy)]
pub struct Scale(f64);

impl Scale {
    pub fn of(over_par: impl Iterator<Item = f64>) -> Self {
        Self(over_par.map(f64::abs).fold(0.1, f64::max))
    }

    fn strength(self, over_par: f64) -> f64 {
        (over_par.abs() / self.0).min(1.0)
    }

    fn colour(self, over_par: f64) -> String {
        let full = if over_par > 0.0 { ABOVE_PAR } else { BELOW_PAR };
        let mix = |at: usize| AT_PAR[at] + self.strength(over_par) * (full[at] - AT_PAR[at]);
        let [red, green, blue] = [0, 1, 2].map(|channel| mix(channel).round() as u8);
        format!("#{red:02x}{green:02x}{blue:02x}")
    }

    /// Draws it from `top` down, and tells where it ends.
    fn draw(self, canvas: &mut Canvas, middle: f64, top: f64) -> f64 {
        let width = SCALE_WIDTH.min(canvas.width - 4.0 * GAP);
        let left = (middle - width / 2.0).min(canvas.width - width - 2.0 * GAP).max(2.0 * GAP);
        let axis = Axis::linear((-self.0, self.0), (left, left + width), false);
        let bottom = top + SCALE_HEIGHT;
        let end = axis.draw_below(canvas, "win rate minus par (% points)", bottom, bottom);
        let step = 2.0 * self.0 / SCALE_STEPS as f64;
        for from in (0..SCALE_STEPS).map(|index| index as f64 * step - self.0) {
            // Each covers the rest, so that no seam shows.
            let size = (left + width - axis.at(from), SCALE_HEIGHT);
            canvas.tile((axis.at(from), top), size, &self.colour(from + step / 2.0));
        }
        end
    }
}

pub struct HeatMap {
    /// What the rows and the columns stand for.
    pub down: String,
    pub across: String,
    pub rows: Vec<String>,
    pub columns: Vec<String>,
    pub cells: Vec<Vec<Option<Shade>>>,
    pub scale: Scale,
}

impl HeatMap {
    fn figures_width(&self) -> f64 {
        lettering::widest(self.cells.iter().flatten().flatten().map(|shade| &shade.text))
    }

    /// The width at which its cells have room for their figures.
    pub(super) fn full_width(&self) -> f64 {
        let names = lettering::widest(&self.rows).min(MAX_NAMES_WIDTH);
        let cells = self.columns.len() as f64 * (self.figures_width() + 2.0 * GAP);
        (names + cells + LINE + 4.0 * GAP).ceil().min(MAX_WIDTH)
    }

    pub(super) fn svg(&self, width: f64) -> String {
        let names_room = (NAMES_SHARE * width).min(MAX_NAMES_WIDTH);
        let rows: Vec<_> = self.rows.iter().map(|name| lettering::wrap(name, names_room)).collect();
        let tallest = rows.iter().map(|name| lettering::height(name)).fold(0.0, f64::max);
        let cell_height = MIN_CELL_HEIGHT.max(tallest + GAP / 2.0);
        let grid_height = cell_height * rows.len() as f64;
        let down = lettering::wrap(&self.down, grid_height.max(width / 2.0));
        // The title of the rows may be longer than they are high.
        let top = GAP + (lettering::widest(&down) - grid_height).max(0.0) / 2.0;
        let bottom = top + grid_height;
        let names_width = lettering::widest(rows.iter().flatten());
        let left = (lettering::height(&down) + names_width + 3.0 * GAP).min(0.8 * width);
        let cell_width = ((width - left - GAP) / self.columns.len() as f64).min(MAX_CELL_WIDTH);
        let has_figures = self.figures_width() + 2.0 <= cell_width;

        let mut canvas = Canvas::new(width);
        let side = (GAP + lettering::height(&down) / 2.0, top + grid_height / 2.0);
        canvas.upright(side, Align::Middle, &down);
        for (row, (name, cells)) in rows.iter().zip(&self.cells).enumerate() {
            let y = top + row as f64 * cell_height;
            canvas.label((left - GAP, y + cell_height / 2.0), Align::End, name);
            for (column, shade) in cells.iter().enumerate() {
                let Some(Shade { over_par, text }) = shade else { continue };
                let x = left + column as f64 * cell_width;
                let size = ((cell_width - 1.0).max(0.9 * cell_width), cell_height - 1.0);
                canvas.tile((x, y), size, &self.scale.colour(*over_par));
                if has_figures {
                    let ink = if self.scale.strength(*over_par) > DARK { PAPER } else { INK };
                    let middle = (x + size.0 / 2.0, y + size.1 / 2.0);
                    canvas.text(middle, Align::Middle, ink, text);
                }
            }
        }

        let names_end = self.draw_columns(&mut canvas, left, cell_width, bottom + GAP);
        let middle = left + cell_width * self.columns.len() as f64 / 2.0;
        let across = lettering::wrap(&self.across, width - 2.0 * GAP);
        let title_top = names_end.max(bottom + top) + GAP;
        canvas.heading((middle, title_top), &across);
        let scale_top = title_top + lettering::height(&across) + 2.0 * GAP;
        let end = self.scale.draw(&mut canvas, middle, scale_top);
        canvas.finish(end + GAP)
    }

    /// Writes the columns' names, upright if they must be, and tells where they end.
    fn draw_columns(&self, canvas: &mut Canvas, left: f64, cell_width: f64, top: f64) -> f64 {
        let words = self.columns.iter().flat_map(|name| name.split_inclusive([' ', ':']));
        let is_level = lettering::widest(words) <= cell_width - GAP;
        let lines = (cell_width / LINE).floor().max(1.0) as usize;
        // Columns that are narrower than a line share a name.
        let stride = (0.8 * LINE / cell_width).ceil() as usize;
        let mut end = top;
        for (column, name) in self.columns.iter().enumerate().step_by(stride.max(1)) {
            let at = (left + (column as f64 + 0.5) * cell_width, top);
            if is_level {
                let name = lettering::wrap(name, cell_width - GAP);
                canvas.heading(at, &name);
                end = end.max(top + lettering::height(&name));
            } else {
                let rooms = [MAX_NAMES_WIDTH / 2.0, MAX_NAMES_WIDTH, f64::INFINITY];
                let mut ways = rooms.into_iter().map(|room| lettering::wrap(name, room));
                let name = ways.find(|name| name.len() <= lines).unwrap_or_default();
                canvas.upright(at, Align::End, &name);
                end = end.max(top + lettering::widest(&name));
            }
        }
        end
    }
}

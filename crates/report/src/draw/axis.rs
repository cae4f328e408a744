//! Where values lie along a side of a chart, and its ticks.

use super::canvas::{Canvas, GAP, GRID, INK};
use super::lettering::{
    LINE, {self},
};

/// The share of the values' range that is left free at each end.
const MARGIN: f64 = 0.05;
/// Values get a logarithmic axis if they span this factor, and crowd at its low end.
const LOG_FACTOR: f64 = 30.0;
/// In pixels.
const MIN_TICK_DISTANCE: f64 = 44.0;
const ROUND_DIGITS: [i64; 3] = [1, 2, 5];

pub struct Tick {
    pub at: f64,
    pub label: String,
}

pub struct Axis {
    /// The values at its ends, or their logarithms.
    range: (f64, f64),
    /// The pixels of its ends.
    ends: (f64, f64),
    is_logarithmic: bool,
    pub ticks: Vec<Tick>,
}

fn extent(values: &[f64]) -> (f64, f64) {
    let low = values.iter().copied().reduce(f64::min).unwrap_or(0.0);
    let high = values.iter().copied().reduce(f64::max).unwrap_or(0.0);
    (low, high)
}

fn padded((low, high): (f64, f64)) -> (f64, f64) {
    let is_point = high - low <= (1e-12 * high.abs()).max(1e-100);
    let margin = if is_point { (0.01 * high.abs()).max(1.0) } else { MARGIN * (high - low) };
    (low - margin, high + margin)
}

/// `digits` times ten to the `exponent`, as the float nearest to it and in writing.
fn round_number(digits: i64, exponent: i32) -> (f64, String) {
    let short = format!("{digits}e{exponent}");
    let value: f64 = short.parse().unwrap_or(0.0);
    let decimals = (-exponent).max(0) as usize;
    let label = if decimals > 8 { short } else { format!("{value:.decimals$}") };
    (value, label.replacen('-', "−", usize::from(digits < 0)))
}

impl Axis {
    /// For estimates and their bounds.
    pub fn of_estimates(values: &[f64], ends: (f64, f64)) -> Self {
        Self::linear(padded(extent(values)), ends, false)
    }

    /// For settings, which have whole ticks if they are whole numbers.
    pub fn of_settings(values: &[f64], ends: (f64, f64)) -> Self {
        let (low, high) = extent(values);
        let batched = values.iter().filter(|&&value| value < low + (high - low) / 4.0).count();
        if low > 0.0 && high >= LOG_FACTOR * low && 2 * batched > values.len() {
            return Self::logarithmic((low, high), ends);
        }
        Self::linear(padded((low, high)), ends, values.iter().all(|value| value.fract() == 0.0))
    }

    pub fn linear((low, high): (f64, f64), ends: (f64, f64), is_whole: bool) -> Self {
        let finest = ((high - low) / 20.0).log10().floor() as i32;
        let finest = if is_whole { finest.max(0) } else { finest };
        let steps = (finest..finest + 3).flat_map(|power| ROUND_DIGITS.map(|digit| (digit, power)));
        let choices = steps.map(|(digit, power)| {
            let step = round_number(digit, power).0;
            let multiples = (low / step).ceil() as i64..=(high / step).floor() as i64;
            multiples.map(|multiple| round_number(multiple * digit, power)).collect()
        });
        Self { range: (low, high), ends, is_logarithmic: false, ticks: Vec::new() }.ticked(choices)
    }

    fn logarithmic((low, high): (f64, f64), ends: (f64, f64)) -> Self {
        let range = padded((low.log10(), high.log10()));
        // No tick is a fraction if no value is.
        let first = if low >= 1.0 { range.0.max(0.0) } else { range.0 };
        let powers = first.floor() as i32..=range.1.floor() as i32;
        let numbers = |digits: &[i64], stride: i32| {
            let powers = powers.clone().filter(|power| power % stride == 0);
            let all = powers.flat_map(|power| digits.iter().map(move |&d| round_number(d, power)));
            all.filter(|(value, _)| (first..=range.1).contains(&value.log10())).collect()
        };
        let sparse = [1, 2, 3, 5, 10, 50].map(|stride| numbers(&[1], stride));
        let choices = [numbers(&ROUND_DIGITS, 1)].into_iter().chain(sparse);
        Self { range, ends, is_logarithmic: true, ticks: Vec::new() }.ticked(choices)
    }

    /// With the first choice of ticks that has room, or else the last that shows a scale.
    fn ticked(mut self, choices: impl Iterator<Item = Vec<(f64, String)>>) -> Self {
        for choice in choices {
            let tick = |(value, label)| Tick { at: self.at(value), label };
            let ticks: Vec<Tick> = choice.into_iter().map(tick).collect();
            let labels = lettering::widest(ticks.iter().map(|tick| &tick.label)) + GAP;
            let has_room = |ticks: &[Tick], room: f64| {
                ticks.windows(2).all(|pair| (pair[1].at - pair[0].at).abs() >= room)
            };
            if ticks.len() < 2 && !self.ticks.is_empty() && has_room(&self.ticks, labels) {
                break;
            }
            self.ticks = ticks;
            if has_room(&self.ticks, MIN_TICK_DISTANCE.max(labels + GAP)) {
                break;
            }
        }
        self
    }

    /// The pixel of `value`.
    pub fn at(&self, value: f64) -> f64 {
        let value = if self.is_logarithmic { value.log10() } else { value };
        let share = (value - self.range.0) / (self.range.1 - self.range.0);
        self.ends.0 + share * (self.ends.1 - self.ends.0)
    }

    /// Draws it under a chart that reaches from `top` to `bottom`, and tells where its title ends.
    pub fn draw_below(&self, canvas: &mut Canvas, title: &str, top: f64, bottom: f64) -> f64 {
        for Tick { at, label } in &self.ticks {
            canvas.line((*at, top), (*at, bottom), GRID, 1.0);
            canvas.line((*at, bottom), (*at, bottom + 4.0), INK, 1.0);
            canvas.heading((*at, bottom + GAP), std::slice::from_ref(label));
        }
        canvas.line((self.ends.0, bottom), (self.ends.1, bottom), INK, 1.0);
        let scale = if self.is_logarithmic { ", log scale" } else { "" };
        let title = lettering::wrap(&format!("{title}{scale}"), canvas.width - 2.0 * GAP);
        let title_top = bottom + LINE + 1.5 * GAP;
        canvas.heading(((self.ends.0 + self.ends.1) / 2.0, title_top), &title);
        title_top + lettering::height(&title)
    }
}

//! Charts as SVG and PDF. They are laid out here by the measures of one font, so that no label is
//! clipped at any width.

mod axis;
mod canvas;
mod curves;
mod heat_map;
mod lettering;
mod palette;
#[cfg(feature = "pdf")]
mod pdf;
mod whiskers;

pub use curves::{Curve, Curves};
pub use heat_map::{HeatMap, Scale, Shade};
pub use palette::Palette;
#[cfg(feature = "pdf")]
pub(crate) use pdf::missing_letters;
#[cfg(feature = "pdf")]
pub(crate) use pdf::pdf;
pub use whiskers::{Whisker, Whiskers};

/// In pixels, unless a width is asked for.
const USUAL_WIDTH: f64 = 640.0;

pub enum Chart {
    Whiskers(Whiskers),
    Curves(Curves),
    HeatMap(HeatMap),
}

impl Chart {
    /// The picture, `width` pixels wide, or as wide as suits it.
    pub fn svg(&self, width: Option<f64>, palette: &Palette) -> String {
        match self {
            Self::Whiskers(chart) => chart.svg(width.unwrap_or(USUAL_WIDTH), palette),
            Self::Curves(chart) => chart.svg(width.unwrap_or(USUAL_WIDTH), palette),
            Self::HeatMap(chart) => chart.svg(width.unwrap_or(chart.full_width().max(USUAL_WIDTH))),
        }
    }
}

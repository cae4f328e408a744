//! The look of each bot, which it keeps throughout a page.

use indexmap::IndexSet;

use super::Chart;

/// Okabe and Ito's, which the colour-blind can tell apart, without the yellow.
const COLOURS: [&str; 7] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];

/// Paths around the origin.
const DISC: &str = "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0z";
const SQUARE: &str = "M-3.5-3.5h7v7h-7z";
const TRIANGLE: &str = "M0-5l4.6 8h-9.2z";
const DIAMOND: &str = "M0-5l5 5l-5 5l-5-5z";
const WEDGE: &str = "M0 5l4.6-8h-9.2z";

/// Each with whether it is filled.
const MARKERS: [(&str, bool); 9] = [
    (DISC, true),
    (SQUARE, true),
    (TRIANGLE, true),
    (DIAMOND, true),
    (WEDGE, true),
    (DISC, false),
    (SQUARE, false),
    (TRIANGLE, false),
    (DIAMOND, false),
];

const DASHES: [&str; 5] = ["none", "7 3", "2 3", "8 3 2 3", "12 5"];

#[derive(Clone, Copy)]
pub struct Look {
    pub colour: &'static str,
    pub marker: &'static str,
    pub is_filled: bool,
    pub dashes: &'static str,
}

pub struct Palette {
    names: IndexSet<String>,
}

impl Palette {
    /// Curves choose first, since only their look tells them apart.
    pub fn of<'a>(charts: impl Iterator<Item = &'a Chart>) -> Self {
        let mut names = IndexSet::new();
        let mut labelled = Vec::new();
        for chart in charts {
            match chart {
                Chart::Curves(chart) => names.extend(chart.curves.iter().map(|c| c.name.clone())),
                Chart::Whiskers(chart) => labelled.extend(chart.rows.iter().map(|r| r.bot.clone())),
                Chart::HeatMap(_) => {}
            }
        }
        names.extend(labelled);
        Self { names }
    }

    /// The lists' lengths share no factor, so 45 names differ even without colour.
    pub(super) fn look(&self, name: &str) -> Look {
        let index = self.names.get_index_of(name).unwrap_or(0);
        let (marker, is_filled) = MARKERS[index % MARKERS.len()];
        Look {
            colour: COLOURS[index % COLOURS.len()],
            marker,
            is_filled,
            dashes: DASHES[index % DASHES.len()],
        }
    }
}

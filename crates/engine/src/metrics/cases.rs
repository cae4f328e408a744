//! The cases of one metric in one game.

use serde::{Deserialize, Serialize};

use crate::{MAX_PLAYERS, Seat, WIN};

/// A case is kept as a whole number of these parts of 1, so that sums are exact in any order.
pub const CASE_UNIT: f64 = WIN as f64;
/// The largest case, either way.
const LARGEST: f64 = 1e9;

/// What the cases of a metric can be, which decides its kind of interval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Scale {
    /// Any number within a billion of 0.
    #[default]
    Mean,
    /// From 0 to 1.
    Share,
}

/// Takes the cases of one metric.
#[derive(Clone, Copy, Debug)]
pub struct Cases {
    sums: [i64; MAX_PLAYERS],
    counts: [u32; MAX_PLAYERS],
    scale: Scale,
    /// A case that is off the scale.
    stray: Option<f64>,
}

impl Cases {
    fn new(scale: Scale) -> Self {
        Self { sums: [0; MAX_PLAYERS], counts: [0; MAX_PLAYERS], scale, stray: None }
    }

    /// Adds a case for the bot in `seat`: a number, or `true` for 1 and `false` for 0. It is kept
    /// to 1/720,720, so a tie's shares are exact. One that is off the [`Scale`] ends the run.
    #[inline(always)]
    pub fn add(&mut self, seat: Seat, value: impl Into<f64>) {
        let value = value.into();
        let allowed = if self.scale == Scale::Share { 0.0..=1.0 } else { -LARGEST..=LARGEST };
        if !allowed.contains(&value) {
            self.stray = Some(value);
        }
        let units = (value * CASE_UNIT + 0.5f64.copysign(value)) as i64;
        self.sums[seat.index()] = self.sums[seat.index()].saturating_add(units);
        self.counts[seat.index()] += 1;
    }

    /// Adds so many cases, whose sum is `units`: too few, in a built-in metric, to overflow.
    #[inline(always)]
    pub(crate) fn add_units(&mut self, seat: Seat, units: i64, count: u32) {
        self.sums[seat.index()] += units;
        self.counts[seat.index()] += count;
    }

    /// Adds `count` cases, which are whole numbers with this `sum`.
    #[inline(always)]
    pub(crate) fn add_all(&mut self, seat: Seat, sum: u32, count: u32) {
        self.add_units(seat, i64::from(sum) * i64::from(WIN), count);
    }
}

/// The cases of all metrics in one game.
#[derive(Clone, Debug)]
pub struct Ledger(pub(super) Vec<Cases>);

impl Ledger {
    pub(super) fn new(scales: impl Iterator<Item = Scale>) -> Self {
        Self(scales.map(Cases::new).collect())
    }

    /// Forgets all cases.
    #[inline]
    pub fn clear(&mut self) {
        self.0.iter_mut().for_each(|cases| *cases = Cases::new(cases.scale));
    }

    /// For each metric, the sum of the cases of `seat` in parts of [`CASE_UNIT`], and their number.
    #[inline]
    pub fn of(&self, seat: Seat) -> impl Iterator<Item = (i64, u32)> {
        self.0.iter().map(move |cases| (cases.sums[seat.index()], cases.counts[seat.index()]))
    }

    /// A metric's place, with a case that is off its scale.
    #[inline]
    pub fn stray(&self) -> Option<(usize, f64)> {
        self.0.iter().enumerate().find_map(|(place, cases)| Some((place, cases.stray?)))
    }
}

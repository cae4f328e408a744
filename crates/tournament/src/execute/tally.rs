//! Exact sums over units of work, which add up to the same in any order.

use serde::{Deserialize, Serialize};

use crate::stats::Moments;

/// The sums behind one estimate of wins and one of points. One observation is one unit of work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Cell {
    pub wins: Moments,
    pub score: Moments,
}

impl Cell {
    pub fn merge(&mut self, other: &Self) {
        self.wins.merge(&other.wins);
        self.score.merge(&other.score);
    }
}

/// The sums of some units of one segment. The study says what its cells stand for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Tally {
    #[serde(rename = "blocks")]
    pub units: u64,
    pub cells: Vec<Cell>,
    pub turns: u128,
    pub rounds_at_limit: u64,
    /// A comparison's differences in lead, unless some units come from a file without them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub leads: Option<Moments>,
}

impl Tally {
    pub fn new(cells: usize) -> Self {
        Self { cells: vec![Cell::default(); cells], ..Self::default() }
    }

    pub fn merge(&mut self, other: &Self) {
        match (&mut self.leads, &other.leads) {
            _ if other.units == 0 => {}
            (ours, theirs) if self.units == 0 => *ours = *theirs,
            (Some(ours), Some(theirs)) => ours.merge(theirs),
            (ours, _) => *ours = None,
        }
        self.units += other.units;
        self.turns += other.turns;
        self.rounds_at_limit += other.rounds_at_limit;
        self.cells.iter_mut().zip(&other.cells).for_each(|(cell, other)| cell.merge(other));
    }
}

//! Exact sums over units of work, which add up to the same in any order.

use cardlab_bots::Outcome;
use serde::{Deserialize, Serialize};

use crate::formats::{Breakdown, Lines, Valued};
use crate::stats::{Histogram, Moments, Ratio};

/// How many of its costliest moves an analysis lists.
const COSTLIEST: usize = 10;

/// The sums behind one estimate of wins and one of points. One observation is one unit of work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cell {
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
pub struct Tally {
    #[serde(rename = "blocks")]
    pub units: u64,
    pub cells: Vec<Cell>,
    pub turns: u128,
    pub rounds_at_limit: u64,
    /// The rounds of a run's games, if those end on their totals.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rounds: Option<u128>,
    /// In such a run by position: the wins a round, and then the points a round, of each cell.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub per_round: Vec<Ratio>,
    /// Whether some units come from a file in which the turns were not counted.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lacks_turns: bool,
    /// How many of the rounds at the limit have metrics that leave their idle turns out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rounds_trimmed: Option<u64>,
    /// A comparison's differences in lead, unless some units come from a file without them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub leads: Option<Moments>,
    /// A sequential comparison's differences. There are none before the first unit.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub histograms: Vec<Histogram>,
    /// Any ratios, such as a run's metrics or an analysis's losses. There are none before the
    /// first unit.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ratios: Vec<Ratio>,
    /// The decisions of one game, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub valued: Vec<Valued>,
    /// The decisions of many games that seem to cost most.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub costliest: Vec<Valued>,
    /// What explains the losses of those games. A shard may hold none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub breakdown: Option<Box<Breakdown>>,
}

impl Tally {
    pub fn new(cells: usize) -> Self {
        Self { cells: vec![Cell::default(); cells], ..Self::default() }
    }

    #[inline]
    pub fn count_rounds(&mut self, outcome: &Outcome) {
        for round in &outcome.rounds {
            self.turns += u128::from(round.length.turns);
            self.rounds_at_limit += u64::from(round.length.hit_limit);
        }
    }

    /// The rounds that a limit ended, if they were counted in all units.
    pub fn known_rounds_at_limit(&self) -> Option<u64> {
        let is_counted = !self.lacks_turns && (self.units == 0 || self.turns > 0);
        is_counted.then_some(self.rounds_at_limit)
    }

    pub fn merge(&mut self, other: &Self) {
        self.lacks_turns |=
            self.known_rounds_at_limit().and(other.known_rounds_at_limit()).is_none()
                && self.turns + other.turns > 0;
        if let Some(rounds) = other.rounds_trimmed {
            *self.rounds_trimmed.get_or_insert(0) += rounds;
        }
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
        if let Some(rounds) = other.rounds {
            *self.rounds.get_or_insert(0) += rounds;
        }
        for (ours, theirs) in
            [(&mut self.ratios, &other.ratios), (&mut self.per_round, &other.per_round)]
        {
            ours.resize(ours.len().max(theirs.len()), Ratio::default());
            ours.iter_mut().zip(theirs).for_each(|(ratio, other)| ratio.merge(other));
        }
        self.histograms
            .resize(self.histograms.len().max(other.histograms.len()), Histogram::default());
        self.histograms
            .iter_mut()
            .zip(&other.histograms)
            .for_each(|(ours, theirs)| ours.merge(theirs));
        if let Some(breakdown) = &other.breakdown {
            self.breakdown.get_or_insert_default().merge(breakdown);
        }
        self.valued.extend_from_slice(&other.valued);
        other.costliest.iter().for_each(|each| self.nominate(each));
    }

    /// Keeps a decision if it is among the costliest. Of equals the earlier one stays.
    pub fn nominate(&mut self, decision: &Valued) {
        let place = self.costliest.partition_point(|other| other.promise() >= decision.promise());
        if place < COSTLIEST {
            self.costliest.insert(place, decision.clone());
            self.costliest.truncate(COSTLIEST);
        }
    }
}

/// What a piece yields.
pub struct TaskOutput {
    pub tally: Tally,
    pub lines: Lines,
}

impl From<Tally> for TaskOutput {
    fn from(tally: Tally) -> Self {
        Self { tally, lines: Lines::default() }
    }
}

//! Valued decisions, as checkpoints and shards store them.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::stats::{Interval, KeyedRatios};

/// The parts of a point in which values are stored, which are those that a CSV shows.
pub const MILLIONTHS: f64 = 1e6;

/// An interval in millionths of a point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Points {
    pub estimate: i64,
    pub bounds: Option<(i64, i64)>,
}

impl From<Interval> for Points {
    fn from(Interval { estimate, bounds }: Interval) -> Self {
        let whole = |points: f64| (points * MILLIONTHS).round() as i64;
        Self {
            estimate: whole(estimate),
            bounds: bounds.map(|(low, high)| (whole(low), whole(high))),
        }
    }
}

impl From<Points> for Interval {
    fn from(Points { estimate, bounds }: Points) -> Self {
        let bounds = bounds.map(|(low, high)| (low as f64, high as f64));
        Self::new(estimate as f64, bounds).map(|millionths| millionths / MILLIONTHS)
    }
}

/// One decision with its values.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Valued {
    pub table: u64,
    pub index: u64,
    pub round: usize,
    pub number: usize,
    pub seat: usize,
    pub bot: String,
    pub kind: String,
    /// Each legal action, best first; never none.
    pub values: Vec<(String, Points)>,
    /// Each of those in words. A shard may hold none.
    #[serde(default)]
    pub words: Vec<String>,
    /// What each of those gains over the played one in the same worlds. A shard may hold none.
    #[serde(default)]
    pub gains: Vec<Points>,
    pub played: Option<String>,
    pub regret: Option<Regret>,
}

/// An action that seems better than the one played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Regret {
    pub better: String,
    /// The least that it gains in the worlds that picked it. To rank by this leaves `loss` unbiased.
    pub promise: i64,
    /// What it gains in fresh worlds.
    pub loss: Points,
}

impl Valued {
    pub fn loss(&self) -> i64 {
        self.regret.as_ref().map_or(0, |regret| regret.loss.estimate)
    }

    /// Whether the whole interval of its loss is above 0.
    pub fn is_mistake(&self) -> bool {
        self.regret.as_ref().and_then(|regret| regret.loss.bounds).is_some_and(|(low, _)| low > 0)
    }

    pub fn promise(&self) -> Option<i64> {
        self.regret.as_ref().map(|regret| regret.promise)
    }
}

/// What explains a bot's losses. Each case is one seat in one game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Breakdown {
    pub habit_losses: KeyedRatios,
    pub habit_times: KeyedRatios,
    /// What other bots would lose in its positions.
    pub references: KeyedRatios,
    /// The names of those who played against it.
    pub opponents: BTreeSet<String>,
}

impl Breakdown {
    pub fn merge(&mut self, other: &Self) {
        self.habit_losses.merge(&other.habit_losses);
        self.habit_times.merge(&other.habit_times);
        self.references.merge(&other.references);
        self.opponents.extend(other.opponents.iter().cloned());
    }
}

//! What explains a bot's loss: its habits, and what other bots would lose in its place.

use std::collections::BTreeMap;
use std::sync::Arc;

use cardlab_tournament::catalogue::{Participant, Rules};
use cardlab_tournament::formats::{Breakdown, MILLIONTHS};
use cardlab_tournament::stats::{Interval, Ratio};

/// The bots whose losses give a scale.
pub(super) const REFERENCES: [&str; 3] = ["net", "memory", "heuristic"];
/// So many habits are listed.
const LISTED: usize = 5;
/// Stands between the parts of a habit's key.
const SEPARATOR: &str = "\t";

/// A sort of move that a player makes where another sort is better.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Habit {
    /// The kind of decision.
    pub kind: String,
    /// What it does, such as "replace a known card with the drawn card".
    pub played: String,
    /// What is better.
    pub better: String,
    /// How often in a game.
    pub times: f64,
    /// In points of lead a game, with a 95% interval.
    pub loss: Interval,
}

/// The sums of one block.
#[derive(Default)]
pub(super) struct BlockSums {
    losses: BTreeMap<String, i64>,
    times: BTreeMap<String, i64>,
    references: BTreeMap<String, i64>,
}

impl BlockSums {
    pub fn add_habit(&mut self, kind: &str, played: &str, better: &str, loss: i64) {
        let key = [kind, played, better].join(SEPARATOR);
        *self.losses.entry(key.clone()).or_default() += loss;
        *self.times.entry(key).or_default() += 1;
    }

    pub fn add_reference(&mut self, bot: &str, loss: i64) {
        *self.references.entry(bot.to_owned()).or_default() += loss;
    }

    /// Adds them to `breakdown`, as those of so many `seats`.
    pub fn finish(self, seats: i64, breakdown: &mut Breakdown) {
        breakdown.habit_losses.add(self.losses, seats);
        breakdown.habit_times.add(self.times, seats);
        breakdown.references.add(self.references, seats);
    }
}

/// Those of [`REFERENCES`] that play this game as they should, with their names.
pub(super) fn references(rules: &dyn Rules) -> Vec<(&'static str, Participant)> {
    let bot = |name: &'static str| {
        let bot = rules.participant(&name.parse().ok()?, &[], &Arc::default()).ok()?;
        bot.caveat.is_none().then_some((name, bot))
    };
    REFERENCES.into_iter().filter_map(bot).collect()
}

/// The habits that are shown to cost anything, costliest first.
pub(super) fn costliest(breakdown: &Breakdown) -> Vec<Habit> {
    let habit = |(key, losses): (&String, &Ratio)| {
        let mut parts = key.splitn(3, SEPARATOR).map(str::to_owned);
        Some(Habit {
            kind: parts.next()?,
            played: parts.next()?,
            better: parts.next()?,
            times: breakdown.habit_times.get(key)?.mean(1.0)?.estimate,
            loss: losses.mean(MILLIONTHS).filter(|loss| loss.low().is_some_and(|low| low > 0.0))?,
        })
    };
    let mut habits = Vec::from_iter(breakdown.habit_losses.iter().filter_map(habit));
    habits.sort_by(|a, b| b.loss.estimate.total_cmp(&a.loss.estimate));
    habits.truncate(LISTED);
    habits
}

/// What each reference would lose a game.
pub(super) fn scale(breakdown: &Breakdown) -> Vec<(String, Interval)> {
    let loss = |bot: &str| Some((bot.to_owned(), breakdown.references.get(bot)?.mean(MILLIONTHS)?));
    REFERENCES.into_iter().filter_map(loss).collect()
}

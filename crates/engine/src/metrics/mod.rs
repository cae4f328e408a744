//! Metrics: what can be counted of each seat's play, beside its wins and points.

mod cases;
mod common;
mod round;

use std::sync::Arc;

pub use self::cases::{CASE_UNIT, Cases, Ledger, Scale};
pub use self::common::all_metrics;
pub use self::round::{Move, PlayedRound, move_of, played_round};
use crate::Game;

type Count<G> = dyn Fn(&PlayedRound<'_, G>, &mut [Cases]) + Send + Sync;

/// Something to count in each finished round. A bot's value is the mean of all its cases.
///
/// ```
/// # use cardlab_engine::{Metric, beaver_gang::{BeaverGang, Event}};
/// let taken = Metric::<BeaverGang>::mean("taken-card", |round, cases| {
///     for event in round.events {
///         if let Event::Took { seat, card, .. } = *event {
///             cases.add(seat, card.index() as f64);
///         }
///     }
/// });
/// ```
#[derive(Clone)]
pub struct Metric<G: Game> {
    names: Vec<(String, Scale)>,
    /// One for each name. It may be empty.
    definitions: Vec<String>,
    count: Arc<Count<G>>,
}

impl<G: Game> Metric<G> {
    /// A metric whose cases are any numbers, such as points.
    ///
    /// # Panics
    /// If `name` is not of letters, digits and hyphens.
    pub fn mean(
        name: &str,
        count: impl Fn(&PlayedRound<'_, G>, &mut Cases) + Send + Sync + 'static,
    ) -> Self {
        Self::several([(name, Scale::Mean)], move |round, cases| count(round, &mut cases[0]))
    }

    /// A metric whose cases are true or false, or parts of 1.
    ///
    /// # Panics
    /// If [`mean`](Self::mean) would.
    pub fn share(
        name: &str,
        count: impl Fn(&PlayedRound<'_, G>, &mut Cases) + Send + Sync + 'static,
    ) -> Self {
        Self::several([(name, Scale::Share)], move |round, cases| count(round, &mut cases[0]))
    }

    /// Some that are counted in one pass over the round, which is faster. `count` gets the cases of
    /// each, in the order of `names`.
    ///
    /// # Panics
    /// If [`mean`](Self::mean) would.
    pub fn several(
        names: impl IntoIterator<Item = (impl Into<String>, Scale)>,
        count: impl Fn(&PlayedRound<'_, G>, &mut [Cases]) + Send + Sync + 'static,
    ) -> Self {
        let names: Vec<_> = names.into_iter().map(|(name, scale)| (name.into(), scale)).collect();
        for (name, _) in &names {
            let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
            assert!(
                is_plain && !name.is_empty(),
                "`{name}` must be of letters, digits and hyphens"
            );
        }
        Self { definitions: vec![String::new(); names.len()], names, count: Arc::new(count) }
    }

    /// Says for each of its names what is counted, and in which unit. A report shows that.
    #[must_use]
    pub fn defined_as(mut self, definitions: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.definitions.iter_mut().zip(definitions).for_each(|(own, text)| *own = text.into());
        self
    }
}

/// The metrics of one game, each with its place among the cases.
#[derive(Clone)]
pub struct Metrics<G: Game>(Vec<Metric<G>>);

impl<G: Game> Metrics<G> {
    /// The name and the scale of each.
    pub fn names(&self) -> impl Iterator<Item = &(String, Scale)> {
        self.0.iter().flat_map(|metric| &metric.names)
    }

    /// The definition of each.
    pub fn definitions(&self) -> impl Iterator<Item = &String> {
        self.0.iter().flat_map(|metric| &metric.definitions)
    }

    /// An empty one, with a place for each of the [`names`](Self::names).
    pub fn ledger(&self) -> Ledger {
        Ledger::new(self.names().map(|(_, scale)| *scale))
    }

    /// Adds a round to its `ledger`.
    #[inline]
    pub fn count(&self, round: &PlayedRound<'_, G>, ledger: &mut Ledger) {
        let mut cases = &mut ledger.0[..];
        for Metric { names, count, .. } in &self.0 {
            count(round, cases.split_off_mut(..names.len()).expect("each name has its place"));
        }
    }
}

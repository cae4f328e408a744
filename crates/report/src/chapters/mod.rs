//! The figures and tables that each kind of study gets. Figures are rounded as in the terminal.

mod analyses;
mod comparisons;
mod league;
mod learning;
mod metrics;
mod ratings;
mod replies;
mod runs;
mod sweeps;

use std::hash::Hash;

use cardlab_tournament::stats::Interval;
use indexmap::IndexMap;

use crate::document::Chapter;
use crate::read::{Study, Timing};

/// More plots of one kind, or more rows in one, help nobody. The tables hold everything.
const MAX_PLOTS: usize = 24;
const MAX_ROWS: usize = 100;

const SMALL_FIGURES: &str = "Small figures are 95% intervals.";

pub(crate) fn chapter(study: &Study, timings: &[Timing]) -> Chapter {
    match study {
        Study::Run(families) => runs::chapter(families, timings),
        Study::Compare(comparisons) => comparisons::of_comparisons(comparisons),
        Study::Tune(tunings) => comparisons::of_tunings(tunings),
        Study::Rate(studies) => ratings::chapter(studies),
        Study::Exploit(replies) => replies::chapter(replies),
        Study::Train(curves) => learning::chapter(curves),
        Study::Metrics(rows) => metrics::chapter(rows),
        Study::Losses(rows) => analyses::of_losses(rows),
        Study::Values(rows) => analyses::of_values(rows),
    }
}

/// Whether any of its plots uses `timings`.
pub(crate) fn is_timed(study: &Study, timings: &[Timing]) -> bool {
    let Study::Run(families) = study else { return false };
    families.iter().any(|family| sweeps::against_time(family, timings).is_some())
}

/// The `items` that have each `key`, in the order in which the keys first come.
fn gather<'a, T, K: Hash + Eq>(
    items: impl IntoIterator<Item = &'a T>,
    key: impl Fn(&'a T) -> K,
) -> IndexMap<K, Vec<&'a T>> {
    let mut groups: IndexMap<K, Vec<&T>> = IndexMap::new();
    items.into_iter().for_each(|item| groups.entry(key(item)).or_default().push(item));
    groups
}

fn in_percent(rate: Interval) -> Interval {
    rate.map(|rate| 100.0 * rate)
}

fn setting(game: &str, players: impl std::fmt::Display) -> String {
    format!("{game}, {players} players")
}

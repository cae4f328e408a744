//! What an analysis takes from its records beside their moves.

use std::collections::BTreeSet;

use cardlab_tournament::catalogue::{Review, Rules};
use cardlab_tournament::formats::Position;
use serde::{Deserialize, Serialize};

/// The reading of a seat whose bot is not known.
const UNKNOWN: &str = "unknown";

/// It is part of the study's fingerprint, so values that rest on other readings are never added up.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Basis {
    /// The bots by which the seats' play is read; none in a game whose play tells nothing.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub read_as: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rounds_at_limit: Option<u64>,
}

impl Basis {
    pub fn add(&mut self, rules: &dyn Rules, position: &Position, review: &dyn Review) {
        if rules.reads_play() {
            self.read_as.extend(position.known_bots(rules).into_iter().map(|bot| match bot {
                Some(bot) => format!("{} {}", bot.settings.short_spec(), bot.id.version),
                None => UNKNOWN.to_owned(),
            }));
        }
        if let rounds @ 1.. = review.rounds_at_limit() {
            *self.rounds_at_limit.get_or_insert(0) += rounds;
        }
    }

    pub fn read_as_text(&self) -> String {
        Vec::from_iter(self.read_as.iter().map(String::as_str)).join(",")
    }
}

//! Keeps a learner's history up to date with the events of its table.

use crate::features::{Features, overhear};

pub(super) struct Listener<G: Features> {
    pub history: G::History,
    /// The events of the round that it has heard.
    heard: usize,
}

impl<G: Features> Default for Listener<G> {
    fn default() -> Self {
        Self { history: Default::default(), heard: 0 }
    }
}

impl<G: Features> Listener<G> {
    /// Hears the events of the round's `log` that are new, and returns them.
    pub fn catch_up<'a>(&mut self, game: &G, log: &'a [G::Event]) -> &'a [G::Event] {
        let news = &log[std::mem::replace(&mut self.heard, log.len())..];
        news.iter().for_each(|event| overhear(game, &mut self.history, event));
        news
    }

    /// Catches up, and then expects a new log.
    pub fn end_round<'a>(&mut self, game: &G, log: &'a [G::Event]) -> &'a [G::Event] {
        let news = self.catch_up(game, log);
        self.heard = 0;
        news
    }
}

//! Search for any game whose worlds can be sampled.

pub(crate) mod adviser;
pub(crate) mod expert;
pub(crate) mod game_tree;
pub(crate) mod ismcts;
pub(crate) mod monte_carlo;
pub(crate) mod vectors;

use cardlab_engine::Game;

use crate::api::Tracker;
use crate::roster::Roster;

impl<G: Game> Roster<G> {
    /// Adds `mc` and `ismcts`, for any game whose worlds a [`Tracker`] can sample. `net`
    /// searches with it too.
    #[must_use]
    pub fn with_search<T: Tracker<G>>(self, tracker: fn(&G) -> T) -> Self {
        self.with_search_by(tracker, "random")
    }

    /// Adds them like [`with_search`](Self::with_search), with the rule-based bot of the spec
    /// `rollout` in their playouts by default.
    #[must_use]
    pub fn with_search_by<T: Tracker<G>>(self, tracker: fn(&G) -> T, rollout: &str) -> Self {
        self.with_tracker(tracker)
            .with(monte_carlo::kind(tracker, rollout))
            .with(ismcts::kind(tracker, rollout))
    }
}

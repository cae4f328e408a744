//! Card tracking, from which search gets its worlds.

use std::sync::Arc;

use cardlab_engine::{Game, Rng};

/// Follows a seat's events, and samples worlds that agree with them.
pub trait Tracker<G: Game>: Clone + Send + Sync + 'static {
    /// A state that could be the true one, when the seat of `view` is to act.
    fn sample(&self, game: &G, view: &G::View, rng: &mut Rng) -> G::State;

    /// Hears each event that the seat may see.
    fn observe(&mut self, _event: &G::Event) {}

    /// As [`sample`](Self::sample), with the world's chance by the rules alone over its chance of
    /// being drawn, up to a common factor. A tracker that favours some worlds needs its own, so
    /// that a search which reads the others' play itself does not count that twice.
    fn sample_weighted(&self, game: &G, view: &G::View, rng: &mut Rng) -> (G::State, f64) {
        (self.sample(game, view, rng), 1.0)
    }
}

/// Makes a tracker that has heard nothing.
pub type Tracking<G> = Arc<dyn Fn(&G) -> AnyTracker<G> + Send + Sync>;

/// A [`Tracker`] whose type is hidden.
pub struct AnyTracker<G: Game>(Box<dyn Erased<G>>);

impl<G: Game> AnyTracker<G> {
    pub(crate) fn new(tracker: impl Tracker<G>) -> Self {
        Self(Box::new(tracker))
    }
}

impl<G: Game> Clone for AnyTracker<G> {
    fn clone(&self) -> Self {
        self.0.any_clone()
    }
}

#[deny(clippy::missing_trait_methods)]
impl<G: Game> Tracker<G> for AnyTracker<G> {
    fn sample(&self, game: &G, view: &G::View, rng: &mut Rng) -> G::State {
        self.sample_weighted(game, view, rng).0
    }

    fn observe(&mut self, event: &G::Event) {
        self.0.any_observe(event);
    }

    fn sample_weighted(&self, game: &G, view: &G::View, rng: &mut Rng) -> (G::State, f64) {
        self.0.any_sample(game, view, rng)
    }
}

trait Erased<G: Game>: Send + Sync {
    fn any_clone(&self) -> AnyTracker<G>;
    fn any_observe(&mut self, event: &G::Event);
    fn any_sample(&self, game: &G, view: &G::View, rng: &mut Rng) -> (G::State, f64);
}

impl<G: Game, T: Tracker<G>> Erased<G> for T {
    fn any_clone(&self) -> AnyTracker<G> {
        AnyTracker::new(self.clone())
    }

    fn any_observe(&mut self, event: &G::Event) {
        self.observe(event);
    }

    fn any_sample(&self, game: &G, view: &G::View, rng: &mut Rng) -> (G::State, f64) {
        self.sample_weighted(game, view, rng)
    }
}

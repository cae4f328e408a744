//! Card tracking, from which search gets its worlds.

use std::sync::Arc;

use cardlab_engine::{Game, Rng};

/// Follows a seat's events, and samples worlds that agree with them.
pub trait Tracker<G: Game>: Clone + Send + Sync + 'static {
    /// A state that could be the true one, when the seat of `view` is to act.
    fn sample(&self, game: &G, view: &G::View, rng: &mut Rng) -> G::State;

    /// Hears each event that the seat may see.
    fn observe(&mut self, _event: &G::Event) {}

    /// Draws a world like [`sample`](Self::sample), with the world's chance by the rules alone over its chance of
    /// being drawn, up to a common factor. A tracker that favours some worlds needs its own, so
    /// that a search which reads the others' play itself does not count that twice.
    fn sample_weighted(&self, game: &G, view: &G::View, rng: &mut Rng) -> (G::State, f64) {
        (self.sample(game, view, rng), 1.0)
    }

    /// A world that differs from `world` in a few cards, with the ratio that a Metropolis-Hastings
    /// step needs to keep the worlds as likely as the rules make them. The ratio is 1 for a swap of
    /// two random cards. With this, `analyse` finds the worlds that explain a long round much sooner.
    fn resample(
        &self,
        _game: &G,
        _view: &G::View,
        _world: &G::State,
        _rng: &mut Rng,
    ) -> Option<(G::State, f64)> {
        None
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

    /// A copy that has also heard these events.
    pub fn after(&self, events: &[G::Event]) -> Self {
        let mut tracker = self.clone();
        events.iter().for_each(|event| tracker.observe(event));
        tracker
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

    fn resample(
        &self,
        game: &G,
        view: &G::View,
        world: &G::State,
        rng: &mut Rng,
    ) -> Option<(G::State, f64)> {
        self.0.any_resample(game, view, world, rng)
    }
}

trait Erased<G: Game>: Send + Sync {
    fn any_clone(&self) -> AnyTracker<G>;
    fn any_observe(&mut self, event: &G::Event);
    fn any_sample(&self, game: &G, view: &G::View, rng: &mut Rng) -> (G::State, f64);
    fn any_resample(
        &self,
        game: &G,
        view: &G::View,
        world: &G::State,
        rng: &mut Rng,
    ) -> Option<(G::State, f64)>;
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

    fn any_resample(
        &self,
        game: &G,
        view: &G::View,
        world: &G::State,
        rng: &mut Rng,
    ) -> Option<(G::State, f64)> {
        self.resample(game, view, world, rng)
    }
}

//! A bot whose type is hidden.

use cardlab_engine::{Game, Rng};

use super::{Bot, BotError, Policy, Turn};

/// A [`Bot`] that is chosen at run time, such as one that was built from its spec.
///
/// A bot that wraps it must pass on each event that it [observes](Bot::observe).
pub struct AnyBot<G: Game>(Box<dyn Erased<G>>);

impl<G: Game> AnyBot<G> {
    /// Hides the type of `bot`.
    pub fn new(bot: impl Bot<G>) -> Self {
        Self(Box::new(bot))
    }

    pub(crate) fn of_policy(policy: impl Policy<G>) -> Self {
        Self::new(PolicyBot(policy))
    }
}

impl<G: Game> Clone for AnyBot<G> {
    fn clone(&self) -> Self {
        self.0.any_clone()
    }
}

#[deny(clippy::missing_trait_methods)]
impl<G: Game> Bot<G> for AnyBot<G> {
    fn choose(&mut self, turn: &Turn<'_, G>, rng: &mut Rng) -> Result<G::Action, BotError> {
        self.0.any_choose(turn, rng)
    }

    fn observe(&mut self, event: &G::Event) {
        self.0.any_observe(event);
    }

    fn values(&mut self, turn: &Turn<'_, G>, rng: &mut Rng) -> Vec<(G::Action, f64)> {
        self.0.any_values(turn, rng)
    }

    fn probabilities(&mut self, turn: &Turn<'_, G>) -> Option<Vec<f64>> {
        self.0.any_probabilities(turn)
    }
}

trait Erased<G: Game>: Send + Sync {
    fn any_clone(&self) -> AnyBot<G>;
    fn any_choose(&mut self, turn: &Turn<'_, G>, rng: &mut Rng) -> Result<G::Action, BotError>;
    fn any_observe(&mut self, event: &G::Event);
    fn any_values(&mut self, turn: &Turn<'_, G>, rng: &mut Rng) -> Vec<(G::Action, f64)>;
    fn any_probabilities(&mut self, turn: &Turn<'_, G>) -> Option<Vec<f64>>;
}

impl<G: Game, B: Bot<G>> Erased<G> for B {
    fn any_clone(&self) -> AnyBot<G> {
        AnyBot::new(self.clone())
    }

    fn any_choose(&mut self, turn: &Turn<'_, G>, rng: &mut Rng) -> Result<G::Action, BotError> {
        self.choose(turn, rng)
    }

    fn any_observe(&mut self, event: &G::Event) {
        self.observe(event);
    }

    fn any_values(&mut self, turn: &Turn<'_, G>, rng: &mut Rng) -> Vec<(G::Action, f64)> {
        self.values(turn, rng)
    }

    fn any_probabilities(&mut self, turn: &Turn<'_, G>) -> Option<Vec<f64>> {
        self.probabilities(turn)
    }
}

#[derive(Clone)]
struct PolicyBot<P>(P);

impl<G: Game, P: Policy<G>> Bot<G> for PolicyBot<P> {
    fn choose(&mut self, turn: &Turn<'_, G>, rng: &mut Rng) -> Result<G::Action, BotError> {
        Ok(self.0.act(turn.game, &turn.view, turn.legal, rng))
    }

    fn probabilities(&mut self, turn: &Turn<'_, G>) -> Option<Vec<f64>> {
        self.0.probabilities(turn.game, &turn.view, turn.legal)
    }
}

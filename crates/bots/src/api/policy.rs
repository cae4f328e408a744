//! Rule-based play, and playouts by it.

use std::sync::Arc;

use cardlab_engine::{Actions, Game, PerSeat, Rng, Seat};

/// A bot that needs no history: its choice follows from the view. Search can play out with it.
pub trait Policy<G: Game>: Clone + Send + Sync + 'static {
    /// Whether it is [`Random`], which can do without a view. A view of a rules file is costly.
    #[doc(hidden)]
    const IS_UNIFORM: bool = false;

    /// Picks one of `legal`.
    fn act(&self, game: &G, view: &G::View, legal: G::Actions, rng: &mut Rng) -> G::Action;

    /// The probability with which it would pick each of `legal`, in their order. An exact best reply
    /// needs this of a bot that uses chance.
    fn probabilities(&self, _game: &G, _view: &G::View, _legal: G::Actions) -> Option<Vec<f64>> {
        None
    }

    /// Finishes the round in `world`, each seat acting on its own view, and returns its scores.
    /// The actions are not checked.
    fn play_out(&self, game: &G, world: &mut G::State, rng: &mut Rng) -> PerSeat<i32> {
        while let Some(seat) = game.to_act(world) {
            let action = act_in(self, game, world, seat, rng);
            game.play_unchecked(world, action, |_| {});
        }
        game.scores(world)
    }
}

/// The choice of `policy` for `seat`, which is to act in `state`.
#[inline(always)]
pub(crate) fn act_in<G: Game, P: Policy<G>>(
    policy: &P,
    game: &G,
    state: &G::State,
    seat: Seat,
    rng: &mut Rng,
) -> G::Action {
    if P::IS_UNIFORM {
        let legal = game.legal(state);
        return legal.get(rng.below(legal.len()));
    }
    policy.act(game, &game.view(state, seat), game.legal(state), rng)
}

/// Picks uniformly among the legal actions.
#[derive(Clone, Copy, Debug, Default)]
pub struct Random;

impl<G: Game> Policy<G> for Random {
    const IS_UNIFORM: bool = true;

    #[inline(always)]
    fn act(&self, _game: &G, _view: &G::View, legal: G::Actions, rng: &mut Rng) -> G::Action {
        legal.get(rng.below(legal.len()))
    }

    fn probabilities(&self, _game: &G, _view: &G::View, legal: G::Actions) -> Option<Vec<f64>> {
        Some(vec![1.0 / legal.len() as f64; legal.len()])
    }
}

/// A [`Policy`] that is chosen at run time, such as the value of a `rollout` parameter.
#[derive(Clone)]
pub struct Rollout<G: Game>(Arc<dyn AnyPolicy<G>>);

impl<G: Game> Rollout<G> {
    /// Hides the type of `policy`.
    pub fn new(policy: impl Policy<G>) -> Self {
        Self(Arc::new(policy))
    }

    /// Its choice for `seat`, which is to act in `state`. It gets only that seat's view.
    #[doc(hidden)]
    #[inline]
    pub fn act_in(&self, game: &G, state: &G::State, seat: Seat, rng: &mut Rng) -> G::Action {
        self.0.any_act_in(game, state, seat, rng)
    }
}

impl<G: Game> Policy<G> for Rollout<G> {
    #[inline]
    fn act(&self, game: &G, view: &G::View, legal: G::Actions, rng: &mut Rng) -> G::Action {
        self.0.any_act(game, view, legal, rng)
    }

    #[inline]
    fn play_out(&self, game: &G, world: &mut G::State, rng: &mut Rng) -> PerSeat<i32> {
        self.0.any_play_out(game, world, rng)
    }
}

trait AnyPolicy<G: Game>: Send + Sync {
    fn any_act(&self, game: &G, view: &G::View, legal: G::Actions, rng: &mut Rng) -> G::Action;
    fn any_act_in(&self, game: &G, state: &G::State, seat: Seat, rng: &mut Rng) -> G::Action;
    fn any_play_out(&self, game: &G, world: &mut G::State, rng: &mut Rng) -> PerSeat<i32>;
}

impl<G: Game, P: Policy<G>> AnyPolicy<G> for P {
    fn any_act(&self, game: &G, view: &G::View, legal: G::Actions, rng: &mut Rng) -> G::Action {
        self.act(game, view, legal, rng)
    }

    fn any_act_in(&self, game: &G, state: &G::State, seat: Seat, rng: &mut Rng) -> G::Action {
        act_in(self, game, state, seat, rng)
    }

    fn any_play_out(&self, game: &G, world: &mut G::State, rng: &mut Rng) -> PerSeat<i32> {
        self.play_out(game, world, rng)
    }
}

//! A network at work: it rates the candidates of any seat.

use std::hint::select_unpredictable;
use std::sync::Arc;

use cardlab_bots::Turn;
use cardlab_engine::{Rng, Seat};

use crate::features::{Features, Situation};
use crate::network::Network;
use crate::playouts::Pending;
use crate::reward::softmax;

pub(crate) struct Evaluator<G: Features> {
    pub network: Arc<Network>,
    /// The last decision that it considered.
    pub situation: Situation<G::Action>,
    /// A logit for each candidate of the situation.
    pub logits: Vec<f32>,
    /// The working space of its playouts. Most bots play none, and a batch of games has thousands of bots.
    pub pending: Option<Box<Pending<G::Action>>>,
}

/// Makes `turn` the decision of `seat` in `world`, in the same round.
#[inline]
pub(crate) fn move_to<G: Features>(turn: &mut Turn<'_, G>, world: &G::State, seat: Seat) {
    turn.seat = seat;
    turn.view = turn.game.view(world, seat);
    turn.legal = turn.game.legal(world);
}

/// The index of the first of the highest `values`.
#[inline]
pub(crate) fn highest<T: PartialOrd>(values: &[T]) -> usize {
    (1..values.len())
        .fold(0, |best, next| select_unpredictable(values[next] > values[best], next, best))
}

/// Turns `logits` into the probabilities with which a network that mixes plays. Its training keeps
/// every action a little likely, so as to go on learning about it. Here those are left out.
pub(crate) fn mixed_strategy(logits: &mut [f32]) {
    /// As a share of the favourite's probability.
    const RAREST: f32 = 0.03;
    softmax(logits);
    let least = RAREST * logits[highest(logits)];
    logits.iter_mut().filter(|probability| **probability < least).for_each(|rare| *rare = 0.0);
    let total: f32 = logits.iter().sum();
    logits.iter_mut().for_each(|probability| *probability /= total);
}

/// An index, drawn with these `chances`.
pub(crate) fn draw(chances: &[f32], rng: &mut Rng) -> usize {
    let mut mark = rng.fraction() as f32;
    let is_hit = |chance: &f32| {
        mark -= chance;
        mark < 0.0
    };
    chances.iter().position(is_hit).unwrap_or_else(|| highest(chances))
}

impl<G: Features> Evaluator<G> {
    pub fn new(network: Arc<Network>) -> Self {
        Self { network, situation: Situation::default(), logits: Vec::new(), pending: None }
    }

    /// Lists and rates the candidates of `turn`, and returns the best.
    #[inline]
    pub fn consider(&mut self, turn: &Turn<'_, G>, history: &G::History) -> G::Action {
        let situation = &mut self.situation;
        situation.read(turn, history);
        self.logits.clear();
        match situation.has_choice() {
            true => self.network.evaluate(&mut [situation.query(&mut self.logits)]),
            false => self.logits.push(0.0),
        }
        situation.actions[highest(&self.logits)]
    }
}

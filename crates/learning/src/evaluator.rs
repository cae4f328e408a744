//! A network at work: it rates the candidates of any seat, and plays rounds on.

use std::sync::Arc;

use cardlab_bots::{BotError, Turn};
use cardlab_engine::{Game, PerSeat, Rng, Seat};

use crate::features::{Features, Situation, overhear};
use crate::network::Network;
use crate::reward::softmax;

pub(crate) struct Evaluator<G: Features> {
    pub network: Arc<Network>,
    /// The last decision that it considered.
    pub situation: Situation<G::Action>,
    /// A logit for each candidate of the situation.
    pub logits: Vec<f32>,
}

/// The players of a playout beside the network.
pub(crate) trait Others<G: Game> {
    /// Gets every event, hidden ones too.
    fn observe(&mut self, _event: &G::Event) {}

    /// `None` if the seat is the network's.
    fn choose(&mut self, _turn: &Turn<'_, G>) -> Result<Option<G::Action>, BotError> {
        Ok(None)
    }

    /// The candidate that the network then takes, given its `logits`.
    fn pick(&mut self, logits: &mut [f32]) -> usize;
}

/// The network has every seat. If it mixes, this holds its generator.
#[derive(Clone, Copy)]
pub(crate) struct Nobody(Option<Rng>);

impl Nobody {
    /// A network that does not mix takes nothing from `rng`.
    pub fn beside(network: &Network, rng: &mut Rng) -> Self {
        Self(network.mixes.then(|| Rng::new(rng.bits())))
    }
}

impl<G: Game> Others<G> for Nobody {
    #[inline]
    fn pick(&mut self, logits: &mut [f32]) -> usize {
        let Some(rng) = &mut self.0 else { return highest(logits) };
        mixed_strategy(logits);
        draw(logits, rng)
    }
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
    (1..values.len()).fold(0, |best, next| if values[next] > values[best] { next } else { best })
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
        Self { network, situation: Situation::default(), logits: Vec::new() }
    }

    /// Lists and rates the candidates of `turn`, and returns the best.
    #[inline]
    pub fn consider(&mut self, turn: &Turn<'_, G>, history: &G::History) -> G::Action {
        let situation = &mut self.situation;
        situation.read(turn, history);
        self.logits.clear();
        match situation.has_choice() {
            true => {
                self.network.evaluate(&situation.inputs.on, &situation.candidates, &mut self.logits)
            }
            false => self.logits.push(0.0),
        }
        situation.actions[highest(&self.logits)]
    }

    /// The round's scores if `turn` is answered with `action` in `world`. The network then plays each
    /// seat that `others` leave to it, from that seat's own view.
    pub fn play_on(
        &mut self,
        turn: &Turn<'_, G>,
        history: &G::History,
        mut world: G::State,
        mut action: G::Action,
        others: &mut impl Others<G>,
    ) -> Result<PerSeat<i32>, BotError> {
        let game = turn.game;
        let mut turn = turn.clone();
        let mut history = history.clone();
        loop {
            game.play_unchecked(&mut world, action, |event| {
                overhear(game, &mut history, &event);
                others.observe(&event);
            });
            let Some(seat) = game.to_act(&world) else { return Ok(game.scores(&world)) };
            move_to(&mut turn, &world, seat);
            action = others.choose(&turn)?.unwrap_or_else(|| {
                self.consider(&turn, &history);
                self.situation.actions[others.pick(&mut self.logits)]
            });
        }
    }
}

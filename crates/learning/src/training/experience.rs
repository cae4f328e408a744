//! The learner in its seat, and the decisions that it leaves behind.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cardlab_bots::{BotError, Listener, Player, Turn};
use cardlab_engine::{Match, PerSeat, Rng, Seat, Seed};

use super::pass::Cases;
use super::reward::softmax;
use crate::features::{Features, Inputs, Situation, overhear};
use crate::network::Network;

/// A decision with more than one candidate.
pub(super) struct Decision {
    pub seat: Seat,
    pub round: usize,
    /// An index among its candidates.
    pub chosen: usize,
    /// Each seat's reward, if no decision of the round follows.
    pub rewards: Option<PerSeat<f32>>,
}

/// The decisions of one lane's games, in order.
#[derive(Default)]
pub(super) struct Experience {
    /// The network that plays, during the games.
    pub network: Option<Arc<Network>>,
    pub decisions: Vec<Decision>,
    /// The outputs are the candidates'.
    pub actor: Cases,
    /// The outputs are the seats', from the deciding one on.
    pub critic: Cases,
}

impl Experience {
    pub fn clear(&mut self) {
        self.decisions.clear();
        self.actor.clear();
        self.critic.clear();
    }

    /// Pays the rounds of the game whose first decision has the index `first`.
    pub fn pay(&mut self, first: usize, rewards: &[PerSeat<f32>]) {
        for round in self.decisions[first..].chunk_by_mut(|a, b| a.round == b.round) {
            let last = &mut round[round.len() - 1];
            last.rewards = Some(rewards[last.round]);
        }
    }
}

/// Where the learner's seats at one lane's tables leave their decisions.
#[derive(Clone, Default)]
pub struct Recorder(Arc<Mutex<Experience>>);

impl Recorder {
    pub(super) fn lock(&self) -> MutexGuard<'_, Experience> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Draws its actions with the network's chances.
pub(crate) struct Learner<G: Features> {
    recorder: Recorder,
    listener: Listener,
    rng: Rng,
    history: G::History,
    situation: Situation<G::Action>,
    secrets: Inputs,
    chances: Vec<f32>,
}

impl<G: Features> Learner<G> {
    pub fn new(recorder: &Recorder) -> Self {
        Self {
            recorder: recorder.clone(),
            listener: Listener::default(),
            rng: Rng::new(0),
            history: Default::default(),
            situation: Situation::default(),
            secrets: Inputs::default(),
            chances: Vec::new(),
        }
    }

    fn catch_up(&mut self, game: &G, log: &[G::Event]) {
        self.listener.news::<G>(log).for_each(|event| overhear(game, &mut self.history, event));
    }
}

impl<G: Features> Player<G> for Learner<G> {
    fn start(&mut self, seat: Seat, seed: Seed) -> Result<(), BotError> {
        self.listener = Listener::new(seat);
        self.rng = seed.rng();
        self.history = Default::default();
        Ok(())
    }

    fn listens(&self) -> bool {
        true
    }

    fn act(&mut self, play: &Match<G>, log: &[G::Event]) -> Result<G::Action, BotError> {
        self.catch_up(play.game(), log);
        let turn = Turn::of(play).ok_or_else(|| BotError::new("the round is over"))?;
        self.situation.read(&turn, &self.history);
        let Situation { inputs, actions, outputs } = &self.situation;
        if !self.situation.has_choice() {
            return Ok(actions[0]);
        }
        let mut experience = self.recorder.lock();
        let network = experience.network.as_ref().expect("the lane has set it");
        network.evaluate(&inputs.on, outputs, &mut self.chances);
        softmax(&mut self.chances);
        let mut mark = self.rng.fraction() as f32;
        let is_hit = |chance: &f32| {
            mark -= chance;
            mark < 0.0
        };
        let chosen = self.chances.iter().position(is_hit).unwrap_or(0);

        self.secrets.reset(G::INPUTS + 1);
        turn.game.reveal(play.state(), turn.seat, &mut self.secrets);
        self.secrets.check(G::INPUTS + 1 + G::SECRETS);
        experience.actor.push(&[&inputs.on], outputs.iter().copied());
        experience.critic.push(&[&inputs.on, &self.secrets.on], 0..turn.game.players() as u16);
        experience.decisions.push(Decision {
            seat: turn.seat,
            round: turn.round,
            chosen,
            rewards: None,
        });
        Ok(actions[chosen])
    }

    fn end_round(&mut self, play: &Match<G>, log: &[G::Event]) -> Result<(), BotError> {
        self.catch_up(play.game(), log);
        self.listener.next_round();
        Ok(())
    }
}

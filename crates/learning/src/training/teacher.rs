//! A bot in the learner's seat, whose choices the network learns to predict.

use cardlab_bots::{BotError, Player, Turn};
use cardlab_engine::{Match, Seat, Seed};

use super::experience::{Lesson, Recorder};
use super::listener::Listener;
use crate::features::{Features, Situation};

pub(crate) struct Teacher<G: Features> {
    recorder: Recorder,
    player: Box<dyn Player<G>>,
    listener: Listener<G>,
    situation: Situation<G::Action>,
}

impl<G: Features> Teacher<G> {
    pub fn new(recorder: &Recorder, player: Box<dyn Player<G>>) -> Self {
        Self {
            recorder: recorder.clone(),
            player,
            listener: Listener::default(),
            situation: Situation::default(),
        }
    }
}

impl<G: Features> Player<G> for Teacher<G> {
    fn start(&mut self, seat: Seat, seed: Seed) -> Result<(), BotError> {
        self.listener = Listener::default();
        self.player.start(seat, seed)
    }

    fn listens(&self) -> bool {
        true
    }

    fn act(&mut self, play: &Match<G>, log: &[G::Event]) -> Result<G::Action, BotError> {
        let action = self.player.act(play, log)?;
        self.listener.catch_up(play.game(), log);
        let turn = Turn::of(play).ok_or_else(|| BotError::new("the round is over"))?;
        let situation = &mut self.situation;
        situation.read(&turn, &self.listener.history);
        // A choice that is no candidate teaches nothing.
        let choice = situation.actions.iter().position(|&candidate| candidate == action);
        if let Some(candidate) = choice.filter(|_| situation.has_choice()) {
            let mut experience = self.recorder.lock();
            experience.steps += 1;
            experience.push(situation, Lesson::Choice { candidate });
        }
        Ok(action)
    }

    fn end_round(&mut self, play: &Match<G>, log: &[G::Event]) -> Result<(), BotError> {
        self.listener.end_round(play.game(), log);
        self.player.end_round(play, log)
    }
}

//! A bot that reads what a learner reads.

use std::sync::Arc;

use cardlab_bots::{Bot, BotError, Turn};
use cardlab_engine::Rng;

use crate::encoding::{Encoding, Knowledge};

/// Picks an action's number from an observation and a mask.
pub trait Chooser: Send + Sync {
    /// The number is checked by the caller.
    fn choose(&self, observation: Vec<f32>, mask: Vec<i8>) -> Result<i64, BotError>;
}

#[derive(Clone)]
pub(crate) struct Observer<G: Encoding> {
    chooser: Arc<dyn Chooser>,
    memory: G::Memory,
    size: usize,
    actions: usize,
}

impl<G: Encoding> Observer<G> {
    pub fn new(game: &G, chooser: Arc<dyn Chooser>) -> Self {
        let shape = game.shape();
        Self { chooser, memory: game.memory(), size: shape.size(), actions: shape.actions }
    }
}

impl<G: Encoding> Bot<G> for Observer<G> {
    fn observe(&mut self, event: &G::Event) {
        G::remember(&mut self.memory, event);
    }

    fn choose(&mut self, turn: &Turn<'_, G>, _rng: &mut Rng) -> Result<G::Action, BotError> {
        let known = Knowledge {
            view: &turn.view,
            memory: &self.memory,
            round: turn.round,
            standings: &turn.standings,
        };
        let mut observation = vec![0.0; self.size];
        let mut mask = vec![0; self.actions];
        turn.game.encode(known, &mut observation);
        turn.game.mask(turn.legal, turn.seat, &mut mask);
        let number = self.chooser.choose(observation, mask)?;
        let action = turn.game.legal_action(turn.legal, turn.seat, number);
        action.map_err(|error| BotError::new(error.to_string()))
    }
}

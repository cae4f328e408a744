//! What Python's environments need of a game.

use cardlab_engine::{Game, InputError};
use cardlab_learning::{Batch, BatchError, Illegal, Poll, Reward, Sandbox, Single, Terms};

use super::game_rules::GameRules;
use super::participant::Participant;

/// Games that a learner steps.
pub trait Environments {
    /// One game for a learner that moves every seat.
    fn single(&self, reward: Reward, illegal: Illegal) -> Result<Box<dyn Single>, InputError>;

    /// Many games, each with a learner among `bots`, of which the last fills the table. Without any,
    /// the caller moves every seat.
    fn batch(
        &self,
        bots: &[Participant],
        terms: Terms,
        poll: Poll<'_>,
    ) -> Result<Box<dyn Batch>, BatchError>;

    /// A game to step and to search in.
    fn sandbox(&self, seed: u64) -> Result<Box<dyn Sandbox>, InputError>;
}

impl<G: Game> Environments for GameRules<G> {
    fn single(&self, reward: Reward, illegal: Illegal) -> Result<Box<dyn Single>, InputError> {
        Ok(self.learning()?.single(&self.game, reward, illegal))
    }

    fn batch(
        &self,
        bots: &[Participant],
        terms: Terms,
        poll: Poll<'_>,
    ) -> Result<Box<dyn Batch>, BatchError> {
        let others = self.game.players() - 1;
        if bots.len() > others {
            let given = bots.len();
            let cause = format!("{given} bots are too many for the {others} other seats");
            return Err(BatchError::Refused(InputError::new(cause)));
        }
        let filled = bots.iter().chain(bots.last().into_iter().cycle()).take(others);
        let factories: Vec<_> = filled.map(|bot| bot.factory().clone()).collect();
        self.learning().map_err(BatchError::Refused)?.batch(&self.game, &factories, terms, poll)
    }

    fn sandbox(&self, seed: u64) -> Result<Box<dyn Sandbox>, InputError> {
        Ok(self.learning()?.sandbox(&self.game, &self.roster, seed))
    }
}

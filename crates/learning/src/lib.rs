//! cardlab's games as learners meet them: observations, rewards and episodes.
//!
//! Depend on the `cardlab` crate, which re-exports the supported part of this one.

mod encoding;
mod episode;
mod observer;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use cardlab_bots::{AnyBot, Recipe};
use cardlab_engine::{Game, InputError};

pub use encoding::{Encoding, LAYOUT_VERSION, Part, Shape};
pub use episode::{Batch, BatchError, Outputs, Reward, Single};
pub use observer::Chooser;

use crate::episode::{Games, OneGame};
use crate::observer::Observer;

/// What a game with an [`Encoding`] offers to learners.
pub trait Learning<G: Game>: Send + Sync {
    /// One game, in which the caller moves for every seat.
    fn single(&self, game: &G, reward: Reward) -> Box<dyn Single>;

    /// `count` games, each with one learner and a player of each of `bots`.
    fn batch(
        &self,
        game: &G,
        bots: &[Recipe<G>],
        count: usize,
        reward: Reward,
    ) -> Result<Box<dyn Batch>, InputError>;

    /// A bot that shows `chooser` what a learner would see.
    fn observer(&self, game: &G, chooser: Arc<dyn Chooser>) -> AnyBot<G>;
}

/// The [`Learning`] of any game with an [`Encoding`].
pub struct Encoded;

impl<G: Encoding> Learning<G> for Encoded {
    fn single(&self, game: &G, reward: Reward) -> Box<dyn Single> {
        Box::new(OneGame::new(game, reward))
    }

    fn batch(
        &self,
        game: &G,
        bots: &[Recipe<G>],
        count: usize,
        reward: Reward,
    ) -> Result<Box<dyn Batch>, InputError> {
        Ok(Box::new(Games::new(game, bots, count, reward)?))
    }

    fn observer(&self, game: &G, chooser: Arc<dyn Chooser>) -> AnyBot<G> {
        AnyBot::new(Observer::new(game, chooser))
    }
}

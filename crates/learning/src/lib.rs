//! cardlab's games as learners meet them: observations and episodes, and a network that learns.
//!
//! Depend on the `cardlab` crate, which re-exports the supported part of this one.

mod encoding;
mod episode;
mod features;
mod mind;
mod net;
mod network;
mod observer;
mod reward;
pub mod shipped;
#[cfg(test)]
mod tests;
mod training;

use std::sync::Arc;

use cardlab_bots::{Adviser, AnyBot, BotKind, Player, Recipe, Tracking};
use cardlab_engine::{Game, InputError};

pub use encoding::{Encoding, LAYOUT_VERSION, Part, Shape};
pub use episode::{Batch, BatchError, Outputs, Reward, Single};
pub use features::{Features, Group, Inputs, Past, Situation};
pub use net::{NET, Pupil, Sources};
pub use network::{Dimensions, MAX_FILE_MIB, Weights};
pub use observer::Chooser;
pub use reward::{Aim, Stakes};
pub use training::{Arena, Course, Partner, Recorder, Trainer, TrainingFault};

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

/// The [`Learning`] of any game with an [`Encoding`], and the [`Networks`] of any with [`Features`].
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

/// What a game with [`Features`] offers.
pub trait Networks<G: Game>: Send + Sync {
    /// Those of its networks.
    fn dimensions(&self) -> Dimensions;

    /// The entry of `net` in its roster.
    fn kind(&self, sources: Sources, tracking: Option<Tracking<G>>) -> BotKind<G>;

    /// `net` with the network that `pupil` holds when a game starts.
    fn bot(&self, game: &G, pupil: &Pupil) -> AnyBot<G>;

    /// The bot of `recipe` as an adviser, if it is a network.
    fn adviser(&self, recipe: &Recipe<G>) -> Option<Box<dyn Adviser<G>>>;

    /// A seat of the network that is being trained, at a table of `partners`.
    fn learner(&self, recorder: &Recorder, partners: Vec<Partner<G>>) -> Box<dyn Player<G>>;

    /// What its rounds are worth to a learner.
    fn stakes(&self, game: &G, aim: Aim) -> Stakes;
}

impl<G: Features> Networks<G> for Encoded {
    fn dimensions(&self) -> Dimensions {
        Dimensions::of::<G>()
    }

    fn kind(&self, sources: Sources, tracking: Option<Tracking<G>>) -> BotKind<G> {
        net::kind(sources, tracking)
    }

    fn bot(&self, game: &G, pupil: &Pupil) -> AnyBot<G> {
        AnyBot::new(net::Examinee::new(game, pupil))
    }

    fn adviser(&self, recipe: &Recipe<G>) -> Option<Box<dyn Adviser<G>>> {
        net::adviser(recipe)
    }

    fn learner(&self, recorder: &Recorder, partners: Vec<Partner<G>>) -> Box<dyn Player<G>> {
        Box::new(training::Learner::new(recorder, partners))
    }

    fn stakes(&self, game: &G, aim: Aim) -> Stakes {
        Stakes::new(game, aim)
    }
}

//! cardlab's games as learners meet them: observations and episodes, and a network that learns.
//!
//! Depend on the `cardlab` crate, which re-exports the supported part of this one.

mod batch_player;
mod encoding;
mod episode;
mod evaluator;
mod features;
pub mod games;
mod inference;
mod net;
mod network;
mod observer;
mod playouts;
mod reward;
#[cfg(test)]
mod tests;
mod training;

use std::sync::Arc;

use cardlab_bots::{
    AnyBot, AnyTracker, BatchChooser, BotFactory, BotKind, Continuation, Player, Roster, Tracking,
    WorldSource,
};
use cardlab_engine::{Game, InputError, Spec};
pub use encoding::{Encoding, Knowledge, LAYOUT_VERSION, Part, Shape};
pub use episode::{
    Batch, BatchError, Illegal, Outputs, Poll, Reward, Sandbox, Searcher, Single, Terms,
};
pub use features::{Features, Group, Inputs, Past, Situation};
pub use net::{Handicap, LARGE, LatestNetwork, NET, SHIPPED, Sources};
pub use network::{Dimensions, MAX_FILE_MIB, Tables, Weights, Widths};
pub use observer::Chooser;
pub use reward::{Aim, RewardModel};
pub use training::{
    Hyperparameters, Opponent, Recorder, TrainingConfig, TrainingFault, TrainingLoop, TrainingTable,
};

use crate::batch_player::{BatchPlayer, OneRow};
use crate::episode::{Bench, Games, OneGame, Searching, World};
use crate::observer::Observer;

/// What a game with an [`Encoding`] offers to learners.
pub trait Learning<G: Game>: Send + Sync {
    /// One game, in which the caller moves for every seat.
    fn single(&self, game: &G, reward: Reward, illegal: Illegal) -> Box<dyn Single>;

    /// Many games, each with one learner and a player of each of `bots`; without any, in self-play.
    fn batch(
        &self,
        game: &G,
        bots: &[BotFactory<G>],
        terms: Terms,
        poll: Poll<'_>,
    ) -> Result<Box<dyn Batch>, BatchError>;

    /// The first game of `seed`, in which the bots of `roster` can play out.
    fn sandbox(&self, game: &G, roster: &Roster<G>, seed: u64) -> Box<dyn Sandbox>;

    /// A bot that shows `chooser` what a learner would see.
    fn observer(&self, game: &G, chooser: Arc<dyn Chooser>) -> AnyBot<G>;

    /// A bot that shows observations to a `chooser` that can take many games at once.
    fn batch_observer(
        &self,
        game: &G,
        spec: &Spec,
        chooser: Arc<dyn BatchChooser>,
    ) -> BotFactory<G>;

    /// A bot that gives `searcher` a sandbox for each decision.
    fn searching(&self, roster: &Roster<G>, searcher: Arc<dyn Searcher>) -> AnyBot<G>;
}

/// The [`Learning`] of any game with an [`Encoding`], and the [`Networks`] of any with [`Features`].
pub struct Encoded;

impl<G: Encoding + Features> Learning<G> for Encoded {
    fn single(&self, game: &G, reward: Reward, illegal: Illegal) -> Box<dyn Single> {
        Box::new(OneGame::new(game, reward, illegal))
    }

    fn batch(
        &self,
        game: &G,
        bots: &[BotFactory<G>],
        terms: Terms,
        poll: Poll<'_>,
    ) -> Result<Box<dyn Batch>, BatchError> {
        Ok(Box::new(Games::new(game, bots, terms, poll)?))
    }

    fn sandbox(&self, game: &G, roster: &Roster<G>, seed: u64) -> Box<dyn Sandbox> {
        Box::new(World::new(game, seed, Bench::new(roster)))
    }

    fn batch_observer(
        &self,
        game: &G,
        spec: &Spec,
        chooser: Arc<dyn BatchChooser>,
    ) -> BotFactory<G> {
        let shape = game.shape();
        // A training copies such a bot into its playouts, as it does one that takes single rows.
        let bot =
            chooser.is_plain().then(|| self.observer(game, Arc::new(OneRow(Arc::clone(&chooser)))));
        let game = game.clone();
        let player = move || Box::new(BatchPlayer::new(&game, &shape, Arc::clone(&chooser))) as _;
        BotFactory::of_player(spec, "1", player, bot)
    }

    fn searching(&self, roster: &Roster<G>, searcher: Arc<dyn Searcher>) -> AnyBot<G> {
        AnyBot::new(Searching { searcher, bench: Bench::new(roster), seen: Vec::new() })
    }

    fn observer(&self, game: &G, chooser: Arc<dyn Chooser>) -> AnyBot<G> {
        AnyBot::new(Observer::new(game, chooser))
    }
}

/// What a game with [`Features`] offers.
pub trait Networks<G: Game>: Send + Sync {
    /// The input and output sizes of this game's networks.
    fn dimensions(&self, game: &G) -> Result<Dimensions, InputError>;

    /// The entry of `net` in its roster.
    fn kind(&self, sources: Sources, tracking: Option<Tracking<G>>) -> BotKind<G>;

    /// `net` with the network that `latest_network` holds when a game starts.
    fn bot(&self, game: &G, latest_network: &LatestNetwork, handicap: &Handicap) -> AnyBot<G>;

    /// Playouts in which the bot of `factory` has all seats, if it is a network.
    fn continuation(&self, factory: &BotFactory<G>) -> Option<Arc<dyn Continuation<G>>>;

    /// Worlds that explain the others' play, unless the game's play tells nothing. `players` has each
    /// seat's bot, where that is known, and the other seats are read by `styles`.
    fn inference(
        &self,
        game: &G,
        tracker: AnyTracker<G>,
        players: &[Option<BotFactory<G>>],
        styles: &[BotFactory<G>],
    ) -> Option<Arc<dyn WorldSource<G>>>;

    /// A seat of the network that is being trained, at a table of `opponents`.
    fn learner(&self, recorder: &Recorder, opponents: Vec<Opponent<G>>) -> Box<dyn Player<G>>;

    /// A seat of `player`, whose choices the network learns.
    fn teacher(&self, recorder: &Recorder, player: Box<dyn Player<G>>) -> Box<dyn Player<G>>;

    /// What its rounds are worth to a learner.
    fn reward_model(&self, game: &G, aim: Aim) -> RewardModel;
}

impl<G: Features> Networks<G> for Encoded {
    fn dimensions(&self, game: &G) -> Result<Dimensions, InputError> {
        Dimensions::of(game)
    }

    fn kind(&self, sources: Sources, tracking: Option<Tracking<G>>) -> BotKind<G> {
        net::kind(sources, tracking)
    }

    fn bot(&self, game: &G, latest_network: &LatestNetwork, handicap: &Handicap) -> AnyBot<G> {
        AnyBot::new(net::Handicapped::new(
            game,
            net::LatestNet::new(game, latest_network),
            handicap,
        ))
    }

    fn continuation(&self, factory: &BotFactory<G>) -> Option<Arc<dyn Continuation<G>>> {
        net::continuation(factory)
    }

    fn inference(
        &self,
        game: &G,
        tracker: AnyTracker<G>,
        players: &[Option<BotFactory<G>>],
        styles: &[BotFactory<G>],
    ) -> Option<Arc<dyn WorldSource<G>>> {
        Some(Arc::new(inference::Inference::new(game, tracker, players, styles)?))
    }

    fn learner(&self, recorder: &Recorder, opponents: Vec<Opponent<G>>) -> Box<dyn Player<G>> {
        match G::NEEDS_CRITIC {
            true => Box::new(training::CriticLearner::new(recorder)),
            false => Box::new(training::PlayoutLearner::new(recorder, opponents)),
        }
    }

    fn teacher(&self, recorder: &Recorder, player: Box<dyn Player<G>>) -> Box<dyn Player<G>> {
        Box::new(training::Teacher::new(recorder, player))
    }

    fn reward_model(&self, game: &G, aim: Aim) -> RewardModel {
        RewardModel::new(game, aim)
    }
}

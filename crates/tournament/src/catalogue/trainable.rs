//! What a game offers to `train`, with its type hidden.

use std::path::Path;

use cardlab_bots::{BotFactory, Table, mixed_table};
use cardlab_engine::{Game, InputError};
use cardlab_learning::{
    Aim, Dimensions, LatestNetwork, Networks, Opponent, Recorder, RewardModel, Sources, Weights,
};

use super::participant::{BotId, Participant, Role};

/// A game that networks can learn.
pub trait Trainable: Send + Sync {
    /// The input and output sizes of this game's networks.
    fn dimensions(&self) -> Result<Dimensions, InputError>;
    /// The built-in weights with this `name`, or else those in the file at that path.
    fn weights(&self, name: &Path) -> Result<Weights, InputError>;
    /// Whether weights are shipped for it.
    fn has_shipped_weights(&self) -> bool;
    /// What its rounds are worth to a learner.
    fn reward_model(&self, aim: Aim) -> RewardModel;
    /// The bot that plays by the network which `latest_network` holds at the time.
    fn participant(&self, latest_network: &LatestNetwork) -> Participant;
    /// A table at which such bots explore, and leave their decisions with `recorder`.
    fn table(&self, lineup: &[Participant], recorder: &Recorder) -> Box<dyn Table>;
}

pub(super) struct GameTrainable<G: Game> {
    pub game: G,
    pub networks: &'static dyn Networks<G>,
    pub sources: Sources,
}

impl<G: Game> Trainable for GameTrainable<G> {
    fn dimensions(&self) -> Result<Dimensions, InputError> {
        self.networks.dimensions(&self.game)
    }

    fn weights(&self, name: &Path) -> Result<Weights, InputError> {
        let weights = Weights::parse(&self.sources.bytes(name)?, self.dimensions()?);
        weights.map_err(|error| error.within(name.display()))
    }

    fn has_shipped_weights(&self) -> bool {
        !self.sources.built_in.is_empty()
    }

    fn reward_model(&self, aim: Aim) -> RewardModel {
        self.networks.reward_model(&self.game, aim)
    }

    fn participant(&self, latest_network: &LatestNetwork) -> Participant {
        let bot = self.networks.bot(&self.game, latest_network);
        let factory = "learner".parse().map(|spec| BotFactory::of_bot(&spec, "1", bot));
        let mut learner = Participant::new(factory.expect("the name is plain"));
        learner.role = Role::Learner;
        // No spec can be mistaken for this name.
        let BotId { name, spec, series, .. } = &mut learner.id;
        [name, spec, series].into_iter().for_each(|text| *text = "the learner".to_owned());
        learner
    }

    fn table(&self, lineup: &[Participant], recorder: &Recorder) -> Box<dyn Table> {
        let opponent = |participant: &Participant| match participant.role {
            Role::Learner => Opponent::Learner,
            _ => participant.factory().bot().map_or(Opponent::Outsider, Opponent::Bot),
        };
        let player = |participant: &Participant| match participant.role {
            Role::Learner => self.networks.learner(recorder, lineup.iter().map(opponent).collect()),
            Role::Teacher => self.networks.teacher(recorder, participant.factory().player()),
            Role::Opponent => participant.factory().player(),
        };
        mixed_table(&self.game, lineup.iter().map(player).collect())
    }
}

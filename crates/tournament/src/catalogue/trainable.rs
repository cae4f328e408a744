//! What a game offers to `train`, with its type hidden.

use std::collections::HashSet;
use std::path::Path;

use cardlab_bots::{BotFactory, Table, mixed_table};
use cardlab_engine::{Actions, Game, InputError, Match, Rng, Seed};
use cardlab_learning::{
    Aim, Dimensions, Handicap, LatestNetwork, Networks, Opponent, Recorder, RewardModel, Sources,
    Weights,
};
use indexmap::IndexSet;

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
    /// Such a bot for games outside its training. Bots that share a table need different names.
    fn trained(
        &self,
        latest_network: &LatestNetwork,
        handicap: &Handicap,
        name: &str,
    ) -> Participant;
    /// The verbs that a seat can sometimes both use and avoid, as some random games show. It is `None` if
    /// no seat ever has a choice there.
    fn optional_verbs(&self) -> Option<Vec<String>>;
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
        let mut learner = self.trained(latest_network, &Handicap::None, "learner");
        learner.role = Role::Learner;
        // No spec can be mistaken for this name.
        let BotId { name, spec, series, .. } = &mut learner.id;
        [name, spec, series].into_iter().for_each(|text| *text = "the learner".to_owned());
        learner
    }

    fn trained(
        &self,
        latest_network: &LatestNetwork,
        handicap: &Handicap,
        name: &str,
    ) -> Participant {
        let bot = self.networks.bot(&self.game, latest_network, handicap);
        Participant::new(BotFactory::of_bot(&name.parse().expect("the name is plain"), "1", bot))
    }

    fn optional_verbs(&self) -> Option<Vec<String>> {
        const MOVES: usize = 20_000;
        const GAMES: u64 = 2000;
        let game = &self.game;
        let mut rng = Rng::new(0);
        let mut optional = HashSet::new();
        let mut has_choice = false;
        let mut moves = 0;
        for seed in 0..GAMES {
            let mut play = Match::new(game.clone(), Seed::new(seed), |_| {});
            while moves < MOVES && (play.to_act().is_some() || play.next_round(|_| {})) {
                let legal = play.legal();
                if legal.is_empty() {
                    continue;
                }
                let verbs: HashSet<_> = legal.iter().map(|action| game.verb(action)).collect();
                has_choice |= legal.len() > 1;
                if verbs.len() > 1 {
                    optional.extend(verbs);
                }
                play.play(legal.get(rng.below(legal.len())), |_| {});
                moves += 1;
            }
        }
        let verbs: IndexSet<_> =
            game.all_actions().into_iter().map(|action| game.verb(action)).collect();
        has_choice.then(|| verbs.into_iter().filter(|verb| optional.contains(verb)).collect())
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

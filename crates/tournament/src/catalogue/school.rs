//! What a game offers to `train`, with its type hidden.

use std::path::Path;

use cardlab_bots::{Recipe, Table, mixed_table};
use cardlab_engine::{Game, InputError};
use cardlab_learning::{
    Aim, Dimensions, Networks, Partner, Pupil, Recorder, Sources, Stakes, Weights,
};

use super::Contestant;
use super::game_rules::recipe;

/// A game that networks can learn.
pub trait School: Send + Sync {
    /// Those of its networks.
    fn dimensions(&self) -> Dimensions;
    /// The weights in the file at `path`, or else the shipped ones.
    fn weights(&self, path: Option<&Path>) -> Result<Weights, InputError>;
    /// Whether weights are shipped for it.
    fn has_shipped_weights(&self) -> bool;
    /// What its rounds are worth to a learner.
    fn stakes(&self, aim: Aim) -> Stakes;
    /// The bot that plays by the network which `pupil` holds at the time.
    fn contestant(&self, pupil: &Pupil) -> Contestant;
    /// A table at which such bots explore, and leave their decisions with `recorder`.
    fn table(&self, lineup: &[Contestant], recorder: &Recorder) -> Box<dyn Table>;
}

pub(super) struct GameSchool<G: Game> {
    pub game: G,
    pub networks: &'static dyn Networks<G>,
    pub sources: Sources,
}

impl<G: Game> School for GameSchool<G> {
    fn dimensions(&self) -> Dimensions {
        self.networks.dimensions()
    }

    fn weights(&self, path: Option<&Path>) -> Result<Weights, InputError> {
        let weights = Weights::parse(&self.sources.bytes(path)?, self.dimensions());
        weights.map_err(|error| path.map(Path::display).into_iter().fold(error, InputError::within))
    }

    fn has_shipped_weights(&self) -> bool {
        self.sources.shipped.is_some()
    }

    fn stakes(&self, aim: Aim) -> Stakes {
        self.networks.stakes(&self.game, aim)
    }

    fn contestant(&self, pupil: &Pupil) -> Contestant {
        let bot = self.networks.bot(&self.game, pupil);
        let recipe = "learner".parse().map(|spec| Recipe::of_bot(&spec, "1", bot));
        Contestant { is_pupil: true, ..Contestant::new(recipe.expect("the name is plain")) }
    }

    fn table(&self, lineup: &[Contestant], recorder: &Recorder) -> Box<dyn Table> {
        let partner = |contestant: &Contestant| match contestant.is_pupil {
            true => Partner::Learner,
            false => recipe(contestant).bot().map_or(Partner::Outsider, Partner::Bot),
        };
        let player = |contestant: &Contestant| match contestant.is_pupil {
            true => self.networks.learner(recorder, lineup.iter().map(partner).collect()),
            false => recipe(contestant).player(),
        };
        mixed_table(&self.game, lineup.iter().map(player).collect())
    }
}

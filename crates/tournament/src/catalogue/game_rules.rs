//! A game that is set up, with all that it brings. The traits of this folder hide its type.

use std::sync::OnceLock;

use cardlab_bots::{BotFactory, FastPaths, Roster};
use cardlab_engine::{Game, InputError, Metrics, Replay, Settings};
use cardlab_learning::Learning;

use super::trainable::GameTrainable;

pub(super) struct GameRules<G: Game> {
    pub game: G,
    pub options: Settings,
    pub roster: Roster<G>,
    pub fast_paths: FastPaths<G>,
    pub metrics: Metrics<G>,
    pub learning: Option<&'static dyn Learning<G>>,
    pub trainable: Option<GameTrainable<G>>,
    pub replay: OnceLock<Replay<G>>,
    /// The bots by which the play of an unknown player is read.
    pub styles: OnceLock<Vec<BotFactory<G>>>,
}

impl<G: Game> GameRules<G> {
    pub fn learning(&self) -> Result<&'static dyn Learning<G>, InputError> {
        let name = self.game.info().name;
        self.learning.ok_or_else(|| InputError::new(format!("{name} has no encoding for learners")))
    }

    pub fn replayer(&self) -> &Replay<G> {
        self.replay.get_or_init(|| Replay::new(self.game.clone()))
    }
}

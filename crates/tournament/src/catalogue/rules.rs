//! A game that is set up, with its type hidden. Past this folder the tournament is not generic.

use std::any::Any;

use cardlab_bots::Meter;
use cardlab_engine::{
    Colour, Game, GameInfo, InputError, PerSeat, Scale, Seat, Settings, catch_faults, fixed_rounds,
};
use serde_json::Value;

use super::advice::Advice;
use super::bot_source::BotSource;
use super::environments::Environments;
use super::game_rules::GameRules;
use super::review::picture;
use super::solvers::Solvers;
use super::trainable::Trainable;

/// What a replay shows after the deal, and after each action.
pub struct Narration {
    /// The new events.
    pub sentences: Vec<String>,
    /// Each seat's cards, or the one seat's view.
    pub picture: String,
}

/// A game with its options and player count.
pub trait Rules: BotSource + Advice + Solvers + Environments + Any + Send + Sync {
    /// The game's entry.
    fn info(&self) -> GameInfo;
    /// Its options.
    fn options(&self) -> &Settings;
    /// The number of seats.
    fn players(&self) -> usize;
    /// The phase of each round that a game can have.
    fn phases(&self) -> Vec<usize>;

    /// The number of rounds, unless the game ends on its totals.
    fn fixed_rounds(&self) -> Option<usize>;
    /// The first round's first seat, unless it is cut for.
    fn opening_seat(&self) -> Option<Seat>;
    /// The colour of a word in a terminal.
    fn colour(&self, word: &str) -> Option<Colour>;
    /// The name and the scale of each metric.
    fn metrics(&self) -> Vec<(String, Scale)>;
    /// What each of those means.
    fn metric_definitions(&self) -> Vec<String>;
    /// What counts the metrics at a table.
    fn meter(&self) -> Meter;

    /// What it offers to `train`.
    fn trainable(&self) -> Result<&dyn Trainable, InputError>;
    /// Checks a game's recorded rounds, and returns their scores.
    fn replay(
        &self,
        rounds: &[Value],
        is_whole: bool,
        viewer: Option<Viewer<'_>>,
    ) -> Result<Vec<PerSeat<i32>>, InputError>;
}

/// Someone who is shown a replay.
pub struct Viewer<'a> {
    /// Whose knowledge is shown; `None` is an onlooker who sees all cards.
    pub seat: Option<Seat>,
    /// Gets each step, with its round's number from 0.
    pub show: &'a mut dyn FnMut(usize, Narration),
}

impl<G: Game> Rules for GameRules<G> {
    fn info(&self) -> GameInfo {
        self.game.info().clone()
    }

    fn options(&self) -> &Settings {
        &self.options
    }

    fn players(&self) -> usize {
        self.game.players()
    }

    fn phases(&self) -> Vec<usize> {
        (0..self.game.rounds()).map(|round| self.game.phase(round)).collect()
    }

    fn fixed_rounds(&self) -> Option<usize> {
        fixed_rounds(&self.game)
    }

    fn opening_seat(&self) -> Option<Seat> {
        self.game.opening_seat()
    }

    fn colour(&self, word: &str) -> Option<Colour> {
        self.game.colour_of(word)
    }

    fn metrics(&self) -> Vec<(String, Scale)> {
        self.metrics.names().cloned().collect()
    }

    fn metric_definitions(&self) -> Vec<String> {
        self.metrics.definitions().cloned().collect()
    }

    fn meter(&self) -> Meter {
        Meter::new(self.metrics.clone())
    }

    fn trainable(&self) -> Result<&dyn Trainable, InputError> {
        let name = self.game.info().name;
        let cause = format!(
            "no network can learn {name}: implement `Features`, and add `Registry::with_learning`"
        );
        Ok(self.trainable.as_ref().ok_or_else(|| InputError::new(cause))?)
    }

    fn replay(
        &self,
        rounds: &[Value],
        is_whole: bool,
        mut viewer: Option<Viewer<'_>>,
    ) -> Result<Vec<PerSeat<i32>>, InputError> {
        let step = |round, state: &G::State, events: &[G::Event]| {
            if let Some(Viewer { seat, show }) = &mut viewer {
                show(round, self.narrate(state, events, *seat));
            }
        };
        catch_faults(|| self.replayer().game(rounds, is_whole, step))?
    }
}

impl<G: Game> GameRules<G> {
    fn narrate(&self, state: &G::State, events: &[G::Event], viewer: Option<Seat>) -> Narration {
        let seen = events
            .iter()
            .filter(|event| viewer.map_or(G::onlooker_sees(event), |seat| G::sees(seat, event)));
        let sentences = seen.map(ToString::to_string).collect();
        Narration { sentences, picture: picture(&self.game, state, viewer) }
    }
}

//! A game that is set up, with its type hidden. Past this file the tournament is not generic.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use cardlab_bots::{Gain, Guest, Person, Recipe, Roster, Table, seat_person};
use cardlab_engine::{
    Colour, Game, GameInfo, InputError, PerSeat, Replay, Rng, Seat, Settings, Spec,
};
use serde_json::Value;

/// A bot that is ready to be seated by the [`Rules`] that made it.
#[derive(Clone)]
pub struct Contestant {
    /// Its name and parameters.
    pub settings: Settings,
    /// Its version.
    pub version: String,
    /// Whether it uses no chance.
    pub is_deterministic: bool,
    recipe: Arc<dyn Any + Send + Sync>,
}

/// What a replay shows after the deal, and after each action.
pub struct Step {
    /// The new events.
    pub sentences: Vec<String>,
    /// Each seat's cards, or the one seat's view.
    pub picture: String,
}

/// A game with its options and player count.
pub trait Rules: Any + Send + Sync {
    /// The game's entry.
    fn info(&self) -> GameInfo;
    /// Its options.
    fn options(&self) -> &Settings;
    /// The number of seats.
    fn players(&self) -> usize;
    /// The phase of each round.
    fn phases(&self) -> Vec<usize>;
    /// The first round's first seat, unless it is cut for.
    fn opening_seat(&self) -> Option<Seat>;
    /// The colour of a word in a terminal.
    fn colour(&self, word: &str) -> Option<Colour>;
    /// The names of the game's own bots.
    fn bot_names(&self) -> Vec<&'static str>;
    /// Checks a bot's spec. `stop` tells a guest to give up.
    fn contestant(
        &self,
        spec: &Spec,
        guests: &[Guest],
        stop: &Arc<AtomicBool>,
    ) -> Result<Contestant, InputError>;
    /// Makes a player of each contestant.
    fn table(&self, lineup: &[Contestant]) -> Box<dyn Table>;
    /// The same, with `person` in place of the player at `seat`.
    fn table_with(
        &self,
        lineup: &[Contestant],
        seat: usize,
        person: Box<dyn Person>,
        adviser: Option<&Contestant>,
    ) -> Box<dyn Table>;
    /// The rollouts whose playouts can be timed.
    fn playout_benches(&self) -> Vec<&'static str>;
    /// Plays a batch with one of those, and returns its size.
    fn playouts(&self, bench: usize, rng: &mut Rng) -> u64;
    /// Why no exact best reply to `bot` can be found, if there is a reason.
    fn refuses_best_reply(&self, bot: &Contestant) -> Option<String>;
    /// The best reply's gain in a round and a position, with a hand from `rng`, unless stopped.
    fn best_reply(
        &self,
        bot: &Contestant,
        place: (usize, usize),
        rng: Rng,
        stop: &AtomicBool,
    ) -> Option<Gain>;
    /// Checks a game's recorded rounds, and returns their scores. A `viewer` gets the steps of
    /// each round, as one seat or (with `None`) an onlooker who sees all cards knows them.
    fn replay(
        &self,
        rounds: &[Value],
        viewer: Option<Viewer<'_>>,
    ) -> Result<Vec<PerSeat<i32>>, InputError>;
}

pub(crate) type Viewer<'a> = (Option<Seat>, &'a mut dyn FnMut(usize, Step));

pub(crate) struct GameRules<G: Game> {
    pub game: G,
    pub options: Settings,
    pub roster: Roster<G>,
    pub replay: std::sync::OnceLock<Replay<G>>,
}

fn recipe<G: Game>(contestant: &Contestant) -> &Recipe<G> {
    contestant.recipe.downcast_ref().expect("these rules made the contestant")
}

impl<G: Game> GameRules<G> {
    fn step(&self, state: &G::State, events: &[G::Event], viewer: Option<Seat>) -> Step {
        let game = &self.game;
        let seen = events.iter().filter(|event| viewer.is_none_or(|seat| G::sees(seat, event)));
        let picture = match viewer {
            Some(seat) => game.picture(&game.view(state, seat), true),
            None => {
                let cards = Seat::all(game.players())
                    .map(|seat| format!("seat {seat}: {}", game.cards_of(state, seat)));
                cards.collect::<Vec<_>>().join("\n")
            }
        };
        Step { sentences: seen.map(ToString::to_string).collect(), picture }
    }
}

impl<G: Game> Rules for GameRules<G> {
    fn info(&self) -> GameInfo {
        G::INFO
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

    fn opening_seat(&self) -> Option<Seat> {
        self.game.opening_seat()
    }

    fn colour(&self, word: &str) -> Option<Colour> {
        G::colour(word)
    }

    fn bot_names(&self) -> Vec<&'static str> {
        self.roster.kinds().iter().map(|kind| kind.name()).collect()
    }

    fn contestant(
        &self,
        spec: &Spec,
        guests: &[Guest],
        stop: &Arc<AtomicBool>,
    ) -> Result<Contestant, InputError> {
        let (name, own) = (spec.name(), self.bot_names());
        if let Some(guest) = guests.iter().find(|guest| own.contains(&guest.name.as_str())) {
            return Err(InputError::new(format!(
                "`{}` is a built-in bot; give yours another name",
                guest.name
            )));
        }
        let recipe = match guests.iter().find(|guest| guest.name == name) {
            Some(guest) => guest.recipe(spec, &self.options, stop)?,
            None if own.contains(&name) => self.roster.recipe(&self.game, spec)?,
            None => {
                let guests = guests.iter().map(|guest| guest.name.as_str());
                return Err(InputError::unknown("bot", name, own.iter().copied().chain(guests)));
            }
        };
        let (settings, version) = (recipe.settings.clone(), recipe.version.clone());
        Ok(Contestant {
            settings,
            version,
            is_deterministic: recipe.is_deterministic,
            recipe: Arc::new(recipe),
        })
    }

    fn table(&self, lineup: &[Contestant]) -> Box<dyn Table> {
        self.roster.table(&self.game, &lineup.iter().map(recipe).collect::<Vec<_>>())
    }

    fn table_with(
        &self,
        lineup: &[Contestant],
        seat: usize,
        person: Box<dyn Person>,
        adviser: Option<&Contestant>,
    ) -> Box<dyn Table> {
        let player = |contestant: &Contestant| recipe(contestant).player();
        let mut players: Vec<_> = lineup.iter().map(player).collect();
        players[seat] = seat_person(person, adviser.map(player));
        Recipe::mixed_table(&self.game, players)
    }

    fn playout_benches(&self) -> Vec<&'static str> {
        self.roster.playout_benches().iter().map(|bench| bench.rollout).collect()
    }

    fn playouts(&self, bench: usize, rng: &mut Rng) -> u64 {
        (self.roster.playout_benches()[bench].run)(&self.game, rng)
    }

    fn refuses_best_reply(&self, bot: &Contestant) -> Option<String> {
        let name = bot.settings.short_spec();
        if self.roster.best_reply().is_none() {
            Some(format!(
                "{} has no exact best reply: that needs a game whose deals can all be listed",
                G::INFO.name
            ))
        } else if !bot.is_deterministic {
            Some(format!(
                "`{name}` uses chance, so a deal does not settle its play, and listing the deals would not be exact"
            ))
        } else if recipe::<G>(bot).rollout().is_none() {
            Some(format!(
                "`{name}` is not rule-based: it may remember earlier rounds or use the standings, so a round cannot be solved on its own"
            ))
        } else {
            None
        }
    }

    fn best_reply(
        &self,
        bot: &Contestant,
        place: (usize, usize),
        rng: Rng,
        stop: &AtomicBool,
    ) -> Option<Gain> {
        self.roster.best_reply()?(&self.game, recipe(bot), place, rng, stop)
    }

    fn replay(
        &self,
        rounds: &[Value],
        mut viewer: Option<Viewer<'_>>,
    ) -> Result<Vec<PerSeat<i32>>, InputError> {
        if rounds.len() != self.game.rounds() {
            return Err(InputError::new(format!(
                "{} rounds, where the game has {}",
                rounds.len(),
                self.game.rounds()
            )));
        }
        let replay = self.replay.get_or_init(|| Replay::new(self.game.clone()));
        let mut due = self.game.opening_seat();
        let check = |(round, record)| {
            let place = format!("round {}", round + 1);
            let show = |state: &G::State, events: &[G::Event]| {
                if let Some((seat, show)) = &mut viewer {
                    show(round, self.step(state, events, *seat));
                }
            };
            let (first, scores) =
                replay.round(round, record, show).map_err(|error| error.within(&place))?;
            if let Some(due) = due.filter(|&due| due != first) {
                let noun = G::INFO.first_seat;
                return Err(InputError::new(format!(
                    "{place}: the {noun} must be seat {due}, not {first}"
                )));
            }
            due = Some(first.left(self.game.players()));
            Ok(scores)
        };
        rounds.iter().enumerate().map(check).collect()
    }
}

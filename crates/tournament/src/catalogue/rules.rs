//! A game that is set up, with its type hidden. Past this file the tournament is not generic.

use std::any::Any;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use cardlab_bots::{
    FastPaths, Hand, LaneTable, Person, Recipe, Roster, Table, mixed_table, seat_person,
};
use cardlab_engine::{
    Colour, Game, GameInfo, InputError, Param, PerSeat, Replay, Rng, Seat, Settings, Spec,
    split_list,
};
use cardlab_learning::{Batch, Learning, NET, Reward, Single};
use serde_json::Value;

use super::school::GameSchool;
use super::{Interface, School, Visitor};

/// A bot that is ready to be seated by the [`Rules`] that made it.
#[derive(Clone)]
pub struct Contestant {
    /// Its name and parameters.
    pub settings: Settings,
    /// Its version.
    pub version: String,
    /// Whether it uses no chance.
    pub is_deterministic: bool,
    pub(super) is_pupil: bool,
    pub(super) recipe: Arc<dyn Any + Send + Sync>,
}

impl Contestant {
    pub(super) fn new<G: Game>(recipe: Recipe<G>) -> Self {
        Self {
            settings: recipe.settings.clone(),
            version: recipe.version.clone(),
            is_deterministic: recipe.is_deterministic,
            is_pupil: false,
            recipe: Arc::new(recipe),
        }
    }
}

/// What a replay shows after the deal, and after each action.
pub struct Narration {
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
    /// The parameters of the game's own bot with this name.
    fn params(&self, bot: &str) -> &[Param];
    /// The bot that stands for plain play, and that no user can replace.
    fn baseline(&self) -> &'static str {
        if self.bot_names().contains(&"heuristic") { "heuristic" } else { "random" }
    }
    /// Whether `name` is a bot's that no label or visitor may have. Those that came after the first
    /// release may be taken, and are then hidden.
    fn reserves(&self, name: &str) -> bool {
        name != NET && self.bot_names().contains(&name)
    }
    /// Checks a bot's spec. `stop` tells a visitor to give up.
    fn contestant(
        &self,
        spec: &Spec,
        visitors: &[Visitor],
        stop: &Arc<AtomicBool>,
    ) -> Result<Contestant, InputError>;
    /// Makes a player of each contestant.
    fn table(&self, lineup: &[Contestant]) -> Box<dyn Table>;
    /// The same in vector lanes, if these can play there.
    fn lane_table(&self, lineup: &[Contestant]) -> Option<Box<dyn LaneTable>>;
    /// A table with `person` in place of the player at `seat`.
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
    /// The deals behind each hand of an exact best reply to `bot`, or why there is no such reply.
    fn best_reply_deals(&self, bot: &Contestant) -> Result<i64, InputError>;
    /// The best reply's gain with one hand in all those deals together, unless it is stopped.
    fn best_reply(&self, bot: &Contestant, hand: Hand, stop: &AtomicBool) -> Option<i64>;
    /// What it offers to `train`.
    fn school(&self) -> Result<&dyn School, InputError>;
    /// One game for a learner that moves every seat.
    fn single(&self, reward: Reward) -> Result<Box<dyn Single>, InputError>;
    /// `count` games, each with a learner among `bots`, of which the last fills the table.
    fn batch(&self, bots: &str, count: usize, reward: Reward)
    -> Result<Box<dyn Batch>, InputError>;
    /// Checks a game's recorded rounds, and returns their scores.
    fn replay(
        &self,
        rounds: &[Value],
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

pub(super) struct GameRules<G: Game> {
    pub game: G,
    pub options: Settings,
    pub roster: Roster<G>,
    pub fast_paths: FastPaths<G>,
    pub learning: Option<&'static dyn Learning<G>>,
    pub school: Option<GameSchool<G>>,
    pub replay: OnceLock<Replay<G>>,
}

pub(super) fn recipe<G: Game>(contestant: &Contestant) -> &Recipe<G> {
    contestant.recipe.downcast_ref().expect("these rules made the contestant")
}

impl<G: Game> GameRules<G> {
    fn learning(&self) -> Result<&'static dyn Learning<G>, InputError> {
        let name = G::INFO.name;
        self.learning.ok_or_else(|| InputError::new(format!("{name} has no encoding for learners")))
    }

    fn welcome(
        &self,
        visitor: &Visitor,
        spec: &Spec,
        stop: &Arc<AtomicBool>,
    ) -> Result<Recipe<G>, InputError> {
        let mut recipe = match visitor.interface_for(spec)? {
            Interface::Messages(guest) => guest.recipe(spec, &self.options, stop),
            Interface::Observations(chooser) => {
                let bot = self.learning()?.observer(&self.game, chooser);
                Recipe::of_bot(spec, "1", bot)
            }
        };
        if let Some(version) = &visitor.version {
            recipe.version.clone_from(version);
        }
        Ok(recipe)
    }

    fn narrate(&self, state: &G::State, events: &[G::Event], viewer: Option<Seat>) -> Narration {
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
        Narration { sentences: seen.map(ToString::to_string).collect(), picture }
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

    fn params(&self, bot: &str) -> &[Param] {
        let kind = self.roster.kinds().iter().find(|kind| kind.name() == bot);
        kind.map_or(&[], |kind| kind.params())
    }

    fn contestant(
        &self,
        spec: &Spec,
        visitors: &[Visitor],
        stop: &Arc<AtomicBool>,
    ) -> Result<Contestant, InputError> {
        let name = spec.name();
        let own = self.bot_names();
        let others = || visitors.iter().map(|visitor| visitor.name.as_str());
        if let Some(name) = others().find(|name| self.reserves(name)) {
            return Err(InputError::new(format!(
                "`{name}` is a built-in bot; give yours another name"
            )));
        }
        let recipe = match visitors.iter().find(|visitor| visitor.name == name) {
            Some(visitor) => self.welcome(visitor, spec, stop)?,
            None if own.contains(&name) => Recipe::new(&self.roster, &self.game, spec)?,
            None => {
                return Err(InputError::unknown("bot", name, own.iter().copied().chain(others())));
            }
        };
        Ok(Contestant::new(recipe))
    }

    fn table(&self, lineup: &[Contestant]) -> Box<dyn Table> {
        self.fast_paths.table(&self.game, &lineup.iter().map(recipe).collect::<Vec<_>>())
    }

    fn lane_table(&self, lineup: &[Contestant]) -> Option<Box<dyn LaneTable>> {
        self.fast_paths.lane_table(&self.game, &lineup.iter().map(recipe).collect::<Vec<_>>())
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
        mixed_table(&self.game, players)
    }

    fn playout_benches(&self) -> Vec<&'static str> {
        self.fast_paths.playouts.iter().map(|bench| bench.rollout).collect()
    }

    fn playouts(&self, bench: usize, rng: &mut Rng) -> u64 {
        (self.fast_paths.playouts[bench].run)(&self.game, rng)
    }

    fn best_reply_deals(&self, bot: &Contestant) -> Result<i64, InputError> {
        let name = bot.settings.short_spec();
        let cause = match &self.fast_paths.best_reply {
            None => format!(
                "{} has no exact best reply: that needs a game whose deals can all be listed",
                G::INFO.name
            ),
            Some(_) if !bot.is_deterministic => format!(
                "`{name}` uses chance, so a deal does not settle its play, and listing the deals \
                 would not be exact. If it is your own and uses none, add `.deterministic()` to \
                 its `BotKind`"
            ),
            Some(_) if recipe::<G>(bot).rollout().is_none() => format!(
                "`{name}` is not rule-based: it may remember earlier rounds or use the standings, \
                 so a round cannot be solved on its own"
            ),
            Some(reply) => return Ok((reply.deals)(&self.game)),
        };
        Err(InputError::new(cause))
    }

    fn best_reply(&self, bot: &Contestant, hand: Hand, stop: &AtomicBool) -> Option<i64> {
        (self.fast_paths.best_reply.as_ref()?.gain)(&self.game, recipe(bot), hand, stop)
    }

    fn school(&self) -> Result<&dyn School, InputError> {
        let name = G::INFO.name;
        let cause = format!(
            "no network can learn {name}: implement `Features`, and add `Registry::with_learning`"
        );
        Ok(self.school.as_ref().ok_or_else(|| InputError::new(cause))?)
    }

    fn single(&self, reward: Reward) -> Result<Box<dyn Single>, InputError> {
        Ok(self.learning()?.single(&self.game, reward))
    }

    fn batch(
        &self,
        bots: &str,
        count: usize,
        reward: Reward,
    ) -> Result<Box<dyn Batch>, InputError> {
        let mut specs = split_list(bots)?;
        let others = self.players() - 1;
        if specs.len() > others {
            let given = specs.len();
            return Err(InputError::new(format!(
                "{given} bots are too many for the {others} other seats"
            )));
        }
        specs.resize(others, specs[specs.len() - 1]);
        let recipe = |spec: &str| Recipe::new(&self.roster, &self.game, &spec.parse()?);
        let recipes = specs.into_iter().map(recipe).collect::<Result<Vec<_>, _>>()?;
        self.learning()?.batch(&self.game, &recipes, count, reward)
    }

    fn replay(
        &self,
        rounds: &[Value],
        mut viewer: Option<Viewer<'_>>,
    ) -> Result<Vec<PerSeat<i32>>, InputError> {
        let replay = self.replay.get_or_init(|| Replay::new(self.game.clone()));
        replay.game(rounds, |round, state, events| {
            if let Some(Viewer { seat, show }) = &mut viewer {
                show(round, self.narrate(state, events, *seat));
            }
        })
    }
}

//! A game that is set up, with its type hidden. Past this folder the tournament is not generic.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use cardlab_bots::{Hand, LaneTable, Meter, Person, Recipe, Table};
use cardlab_engine::{
    Colour, Game, GameInfo, InputError, Param, PerSeat, Rng, Scale, Seat, Settings, Spec, Start,
};
use cardlab_learning::{Batch, BatchError, Illegal, NET, Poll, Reward, Sandbox, Single, Terms};
use serde_json::Value;

use super::{Review, School, Visitor};

/// A bot that is ready to be seated by the [`Rules`] that made it.
#[derive(Clone)]
pub struct Contestant {
    /// Its name and parameters.
    pub settings: Settings,
    /// Its version.
    pub version: String,
    /// Whether it uses no chance.
    pub is_deterministic: bool,
    /// Why its results may mislead in this game, if they may.
    pub caveat: Option<String>,
    pub(super) is_pupil: bool,
    pub(super) recipe: Arc<dyn Any + Send + Sync>,
}

impl Contestant {
    pub(super) fn new<G: Game>(recipe: Recipe<G>) -> Self {
        Self {
            settings: recipe.settings.clone(),
            version: recipe.version.clone(),
            is_deterministic: recipe.is_deterministic,
            caveat: recipe.caveat.clone(),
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
    /// The name and the scale of each metric.
    fn metrics(&self) -> Vec<(String, Scale)>;
    /// What counts those at a table.
    fn meter(&self) -> Meter;
    /// A bot whose values are those of `bot` as an adviser, in so many worlds. `players` has each
    /// seat's bot, where that is known.
    fn advising(
        &self,
        bot: &Contestant,
        players: &[Option<Contestant>],
        samples: usize,
    ) -> Result<Contestant, InputError>;

    /// Whether an adviser infers hidden cards from the others' play.
    fn reads_play(&self) -> bool;

    /// The spec of the best adviser there is. `net` is one only at the tables of its training.
    fn usual_adviser(&self) -> &'static str {
        let advises = |name: &&str| {
            let bot = name.parse().and_then(|spec| self.contestant(&spec, &[], &Arc::default()));
            bot.is_ok_and(|bot| bot.caveat.is_none() && self.advising(&bot, &[], 1).is_ok())
        };
        [NET, "memory"].into_iter().find(advises).unwrap_or(self.baseline())
    }

    /// Replays a game that may start and stop anywhere, for `adviser` to value its moves. `players`
    /// has each seat's bot, where that is known.
    fn review(
        &self,
        start: &Start,
        rounds: &[Value],
        adviser: &Contestant,
        players: &[Option<Contestant>],
    ) -> Result<Box<dyn Review>, InputError>;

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
    fn single(&self, reward: Reward, illegal: Illegal) -> Result<Box<dyn Single>, InputError>;
    /// Many games, each with a learner among `bots`, of which the last fills the table. Without any,
    /// the caller moves every seat.
    fn batch(
        &self,
        bots: &[Contestant],
        terms: Terms,
        poll: Poll<'_>,
    ) -> Result<Box<dyn Batch>, BatchError>;
    /// A game to step and to search in.
    fn sandbox(&self, seed: u64) -> Result<Box<dyn Sandbox>, InputError>;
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

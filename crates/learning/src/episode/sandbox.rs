//! A game to step and to search in: it can be copied, dealt anew, and played out.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use cardlab_bots::{Bot, BotError, BotFactory, Policy, Roster, Tracker, Turn};
use cardlab_engine::{
    Actions, IllegalAction, InputError, Match, PerSeat, Rng, Seat, Seed, match_at,
};

use super::progress::game_seed;
use crate::encoding::Encoding;
use crate::features::{Features, Past};

/// A game in which the caller moves for every seat. A call that is refused changes nothing.
pub trait Sandbox: Send + Sync {
    /// Another in the same state, with the same cards to come.
    fn copy(&self) -> Box<dyn Sandbox>;
    /// The seat that must decide, unless the game is over.
    fn to_act(&self) -> Option<usize>;
    /// The round's number, from 0.
    fn round(&self) -> usize;
    /// The totals of the rounds that are over.
    fn totals(&self) -> Vec<i32>;
    /// The legal actions.
    fn legal(&self) -> Vec<String>;
    /// Plays an action. If that ends the round, it returns its scores and deals the next.
    fn play(&mut self, action: &str) -> Result<Option<Vec<i32>>, InputError>;
    /// What a seat knows, as the JSON of the protocol.
    fn view(&self, seat: usize) -> Result<String, InputError>;
    /// A world that agrees with what the seat to act has seen, with later deals of its own.
    fn sample(&self, seed: u64) -> Result<Box<dyn Sandbox>, InputError>;
    /// The round's scores in each of the `worlds` of `seed`, one after the other, if `bot` plays all
    /// seats on after any `first` action.
    fn play_out(
        &self,
        bot: &str,
        first: Option<&str>,
        seed: u64,
        worlds: Range<u64>,
    ) -> Result<Vec<i32>, InputError>;
}

/// Picks an action in a world that agrees with what its seat has seen.
pub trait Searcher: Send + Sync {
    /// `seed` is the decision's own. The action is checked by the caller.
    fn choose(&self, world: Box<dyn Sandbox>, seed: u64) -> Result<String, BotError>;
}

/// The bots that can play out, each built once.
pub(crate) struct Bench<G: Encoding> {
    roster: Roster<G>,
    factories: Mutex<HashMap<String, BotFactory<G>>>,
}

impl<G: Encoding> Bench<G> {
    pub fn new(roster: &Roster<G>) -> Arc<Self> {
        Arc::new(Self { roster: roster.clone(), factories: Mutex::default() })
    }

    fn factory(&self, game: &G, spec: &str) -> Result<BotFactory<G>, InputError> {
        let mut factories = self.factories.lock().unwrap_or_else(PoisonError::into_inner);
        if !factories.contains_key(spec) {
            factories.insert(spec.to_owned(), BotFactory::new(&self.roster, game, &spec.parse()?)?);
        }
        Ok(factories[spec].clone())
    }
}

#[derive(Clone)]
pub(crate) struct World<G: Encoding> {
    play: Match<G>,
    /// All events of the round.
    log: Vec<G::Event>,
    bench: Arc<Bench<G>>,
}

/// All that the seat to act knows, from which worlds are drawn.
struct Outlook<'a, G: Encoding> {
    turn: &'a Turn<'a, G>,
    seen: &'a [G::Event],
    worlds: G::Worlds,
    bench: &'a Arc<Bench<G>>,
}

impl<'a, G: Encoding + Features> Outlook<'a, G> {
    fn new(turn: &'a Turn<'a, G>, seen: &'a [G::Event], bench: &'a Arc<Bench<G>>) -> Self {
        let mut worlds = turn.game.worlds();
        seen.iter().for_each(|event| worlds.observe(event));
        Self { turn, seen, worlds, bench }
    }

    fn state(&self, seed: Seed) -> G::State {
        self.worlds.sample(self.turn.game, &self.turn.view, &mut seed.child(0).rng())
    }

    /// A sampled state, with the events that every seat would have seen on the way to it.
    fn world(&self, seed: Seed) -> Result<World<G>, InputError> {
        let Turn { game, round, standings, .. } = *self.turn;
        let state = self.state(seed);
        let past = game.retrace(&state, self.seen);
        let Past { first, mut deal, actions } =
            past.ok_or_else(|| InputError::new("this game cannot retrace a round"))?;
        let mut log = Vec::new();
        let mut earlier = game.restore(round, first, &mut deal, |event| log.push(event))?;
        for action in actions {
            game.play_recorded(&mut earlier, action, &mut deal, |event| log.push(event))?;
        }
        let play = match_at(game.clone(), seed.child(1), round, first, state, standings);
        Ok(World { play, log, bench: Arc::clone(self.bench) })
    }
}

fn find<G: Encoding>(legal: G::Actions, text: &str) -> Result<G::Action, InputError> {
    let found = legal.iter().find(|action| action.to_string() == text);
    found.ok_or_else(|| InputError::new(IllegalAction::new(text, legal.iter()).to_string()))
}

impl<G: Encoding + Features> World<G> {
    /// The first game of `seed` in the environments.
    pub fn new(game: &G, seed: u64, bench: Arc<Bench<G>>) -> Self {
        let mut log = Vec::new();
        let play =
            Match::new(game.clone(), game_seed(seed, 0, 0).child(0), |event| log.push(event));
        Self { play, log, bench }
    }

    fn turn(&self) -> Result<Turn<'_, G>, InputError> {
        Turn::of(&self.play).ok_or_else(|| InputError::new("the game is over"))
    }

    fn seen_by(&self, seat: Seat) -> Vec<G::Event> {
        self.log.iter().copied().filter(|event| G::sees(seat, event)).collect()
    }

    /// The round's scores, if a bot that follows the events plays every seat.
    fn finish(
        mut self,
        bot: &BotFactory<G>,
        first: Option<G::Action>,
        seed: Seed,
    ) -> Result<PerSeat<i32>, BotError> {
        let seats = Seat::all(self.play.game().players());
        let mut players: Vec<_> = seats.clone().map(|_| bot.player()).collect();
        for (seat, player) in seats.zip(&mut players) {
            player.start(seat, seed.child(seat.index() as u64))?;
        }
        let mut first = first;
        while let Some(seat) = self.play.to_act() {
            let own = || players[seat.index()].act(&self.play, &self.log);
            let action = first.take().map_or_else(own, Ok)?;
            let played = self.play.try_play(action, |event| self.log.push(event));
            played.map_err(|illegal| BotError::new(illegal.to_string()))?;
        }
        Ok(self.play.game().scores(self.play.state()))
    }
}

impl<G: Encoding + Features> Sandbox for World<G> {
    fn copy(&self) -> Box<dyn Sandbox> {
        Box::new(self.clone())
    }

    fn to_act(&self) -> Option<usize> {
        self.play.to_act().map(Seat::index)
    }

    fn round(&self) -> usize {
        self.play.round()
    }

    fn totals(&self) -> Vec<i32> {
        self.play.totals().to_vec()
    }

    fn legal(&self) -> Vec<String> {
        self.play.legal().iter().map(|action| action.to_string()).collect()
    }

    fn play(&mut self, action: &str) -> Result<Option<Vec<i32>>, InputError> {
        let action = find::<G>(self.turn()?.legal, action)?;
        self.play.play(action, |event| self.log.push(event));
        if self.play.to_act().is_some() {
            return Ok(None);
        }
        let scores = self.play.game().scores(self.play.state());
        self.log.clear();
        self.play.next_round(|event| self.log.push(event));
        Ok(Some(scores.to_vec()))
    }

    fn view(&self, seat: usize) -> Result<String, InputError> {
        if seat >= self.play.game().players() {
            return Err(InputError::new(format!("there is no seat {seat}")));
        }
        Ok(serde_json::to_string(&self.play.view(Seat::new(seat))).expect("a view is plain data"))
    }

    fn sample(&self, seed: u64) -> Result<Box<dyn Sandbox>, InputError> {
        let turn = self.turn()?;
        let seen = self.seen_by(turn.seat);
        Ok(Box::new(Outlook::new(&turn, &seen, &self.bench).world(Seed::new(seed).child(0))?))
    }

    fn play_out(
        &self,
        bot: &str,
        first: Option<&str>,
        seed: u64,
        worlds: Range<u64>,
    ) -> Result<Vec<i32>, InputError> {
        let turn = self.turn()?;
        let game = turn.game;
        let first = first.map(|text| find::<G>(turn.legal, text)).transpose()?;
        let bot = self.bench.factory(game, bot)?;
        let rollout = bot.rollout();
        let seen = self.seen_by(turn.seat);
        let outlook = Outlook::new(&turn, &seen, &self.bench);
        let mut all = Vec::new();
        for seed in worlds.map(|world| Seed::new(seed).child(world)) {
            let scores = match &rollout {
                Some(rollout) => {
                    let mut state = outlook.state(seed);
                    first
                        .into_iter()
                        .for_each(|action| game.play_unchecked(&mut state, action, |_| {}));
                    rollout.play_out(game, &mut state, &mut seed.child(2).rng())
                }
                None => {
                    let scores = outlook.world(seed)?.finish(&bot, first, seed.child(2));
                    scores.map_err(|error| InputError::new(error.to_string()))?
                }
            };
            all.extend_from_slice(&scores);
        }
        Ok(all)
    }
}

/// The bot of a [`Searcher`]. It has only the seat's events, so the true cards cannot reach that.
#[derive(Clone)]
pub(crate) struct Searching<G: Encoding> {
    pub searcher: Arc<dyn Searcher>,
    pub bench: Arc<Bench<G>>,
    pub seen: Vec<G::Event>,
}

impl<G: Encoding + Features> Bot<G> for Searching<G> {
    fn observe(&mut self, event: &G::Event) {
        self.seen.push(*event);
    }

    fn choose(&mut self, turn: &Turn<'_, G>, rng: &mut Rng) -> Result<G::Action, BotError> {
        let fault = |error: InputError| BotError::new(error.to_string());
        let world = Outlook::new(turn, &self.seen, &self.bench).world(Seed::new(rng.bits()));
        let action = self.searcher.choose(Box::new(world.map_err(fault)?), rng.bits())?;
        find::<G>(turn.legal, &action).map_err(fault)
    }
}

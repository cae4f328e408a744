//! Many games at once, each with one learner among built-in bots.

use std::sync::{Mutex, PoisonError};

use cardlab_bots::{BotError, Player};
use cardlab_engine::{InputError, PerSeat, Seat, split_list};
use cardlab_tournament::{Error, grouped};
use numpy::{PyReadonlyArray1, PyReadwriteArray1, PyReadwriteArray2};
use pyo3::prelude::*;

use crate::encoding::{Encoding, Layout, with_game};
use crate::episode::{Episode, Reward, game_seed};
use crate::raise;

const MAX_GAMES: usize = 1 << 20;

/// One game after another, in one place of the batch.
struct Place<G: Encoding> {
    episode: Episode<G>,
    bots: Vec<Box<dyn Player<G>>>,
    /// For each seat, an index into `bots`; the learner's is past them.
    order: PerSeat<u8>,
    learner: Seat,
    games: u64,
}

impl<G: Encoding> Place<G> {
    fn start(&mut self, game: &G, seed: u64, place: usize) -> Result<(), BotError> {
        let seed = game_seed(seed, place, self.games);
        self.games += 1;
        self.order = PerSeat::from_fn(game.players(), |seat| seat.index() as u8);
        seed.child(1).rng().shuffle(&mut self.order);
        for seat in Seat::all(game.players()) {
            match self.bots.get_mut(usize::from(self.order[seat])) {
                Some(bot) => bot.start(seat, seed.child(2).child(seat.index() as u64))?,
                None => self.learner = seat,
            }
        }
        self.episode = Episode::new(game, seed, [self.learner].into_iter());
        Ok(())
    }

    /// Lets the bots play until the learner is to act, and returns its reward.
    fn advance(&mut self, reward: Reward) -> Result<f32, BotError> {
        let (episode, mut rewards) = (&mut self.episode, PerSeat::new(self.order.len()));
        while !episode.is_over {
            match episode.play.to_act() {
                Some(seat) if seat == self.learner => break,
                Some(seat) => {
                    let action = self.bots[usize::from(self.order[seat])]
                        .act(&episode.play, &episode.log)?;
                    episode
                        .play
                        .try_play(action, |event| episode.log.push(event))
                        .map_err(|illegal| BotError::new(illegal.to_string()))?;
                }
                None => {
                    self.bots
                        .iter_mut()
                        .try_for_each(|bot| bot.end_round(&episode.play, &episode.log))?;
                    episode.end_round(reward, &mut rewards);
                }
            }
        }
        Ok(rewards[self.learner])
    }
}

/// Where a step's results go, with one row or entry for each game.
struct Outputs<'a> {
    observations: &'a mut [f32],
    masks: &'a mut [i8],
    rewards: &'a mut [f32],
    ended: &'a mut [bool],
}

trait AnyBatch: Send {
    fn shape(&self) -> (Layout, usize);
    fn reseed(&mut self, seed: u64);
    /// Without `actions`, every place starts a new game.
    fn step(&mut self, actions: Option<&[i64]>, outputs: Outputs<'_>) -> Result<(), Error>;
}

struct Games<G: Encoding> {
    game: G,
    places: Vec<Place<G>>,
    reward: Reward,
    seed: u64,
}

impl<G: Encoding> Games<G> {
    fn new(game: G, bots: &str, count: usize, reward: Reward) -> Result<Self, InputError> {
        let (specs, others, roster) = (split_list(bots)?, game.players() - 1, G::roster());
        if specs.len() > others {
            return Err(InputError::new(format!(
                "{} bots are too many for the {others} other seats",
                specs.len()
            )));
        } else if !(1..=MAX_GAMES).contains(&count) {
            return Err(InputError::new(format!(
                "a batch has 1 to {} games, not {count}",
                grouped(MAX_GAMES as u64)
            )));
        }
        let recipes = (0..others)
            .map(|seat| roster.recipe(&game, &specs[seat.min(specs.len() - 1)].parse()?))
            .collect::<Result<Vec<_>, _>>()?;
        let place = |_| Place {
            episode: Episode::new(&game, game_seed(0, 0, 0), std::iter::empty()),
            bots: recipes.iter().map(|recipe| recipe.player()).collect(),
            order: PerSeat::new(game.players()),
            learner: Seat::default(),
            games: 0,
        };
        Ok(Self { places: (0..count).map(place).collect(), game, reward, seed: 0 })
    }

    /// Checks all actions before any is played, so that an illegal one changes nothing.
    fn check(&self, numbers: &[i64]) -> Result<Vec<Option<G::Action>>, InputError> {
        if numbers.len() != self.places.len() {
            return Err(InputError::new(format!(
                "{} actions for {} games",
                numbers.len(),
                self.places.len()
            )));
        } else if self.places[0].games == 0 {
            return Err(InputError::new("call reset before step"));
        }
        let action = |(index, (place, &number)): (usize, (&Place<G>, &i64))| {
            (!place.episode.is_over)
                .then(|| {
                    place
                        .episode
                        .action(number)
                        .map_err(|error| error.within(format!("game {index}")))
                })
                .transpose()
        };
        self.places.iter().zip(numbers).enumerate().map(action).collect()
    }
}

impl<G: Encoding> AnyBatch for Games<G> {
    fn shape(&self) -> (Layout, usize) {
        (self.game.layout(), self.game.action_count())
    }

    fn reseed(&mut self, seed: u64) {
        self.seed = seed;
        self.places.iter_mut().for_each(|place| place.games = 0);
    }

    fn step(&mut self, actions: Option<&[i64]>, outputs: Outputs<'_>) -> Result<(), Error> {
        let (count, size, width) =
            (self.places.len(), self.game.observation_size(), self.game.action_count());
        let Outputs { observations, masks, rewards, ended } = outputs;
        if [observations.len(), masks.len(), rewards.len(), ended.len()]
            != [count * size, count * width, count, count]
        {
            return Err(Error::input("the arrays do not fit the batch"));
        }
        let actions = actions.map_or(Ok(vec![None; count]), |numbers| self.check(numbers))?;
        let rows = observations.chunks_exact_mut(size).zip(masks.chunks_exact_mut(width));
        for (index, (place, (observation, mask))) in self.places.iter_mut().zip(rows).enumerate() {
            let failed =
                |error: BotError| Error::Failed(format!("a bot failed in game {index}: {error}"));
            match actions[index] {
                Some(action) => {
                    place.episode.play.play(action, |event| place.episode.log.push(event))
                }
                None => place.start(&self.game, self.seed, index).map_err(failed)?,
            }
            rewards[index] = place.advance(self.reward).map_err(failed)?;
            ended[index] = place.episode.is_over;
            place.episode.observe(0, observation, mask);
        }
        Ok(())
    }
}

/// The games behind a vector environment.
#[pyclass(module = "cardlab._core")]
pub struct Batch(Mutex<Box<dyn AnyBatch>>);

impl Batch {
    fn games(&mut self) -> &mut dyn AnyBatch {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner).as_mut()
    }
}

type Arrays<'py> = (
    PyReadwriteArray2<'py, f32>,
    PyReadwriteArray2<'py, i8>,
    PyReadwriteArray1<'py, f32>,
    PyReadwriteArray1<'py, bool>,
);

#[pymethods]
impl Batch {
    #[new]
    fn new(game: &str, players: usize, bots: &str, count: usize, reward: &str) -> PyResult<Self> {
        let reward = Reward::named(reward).map_err(raise)?;
        let games: Box<dyn AnyBatch> = with_game!(game, G => {
            Box::new(G::from_spec(game, players).and_then(|game| Games::new(game, bots, count, reward)).map_err(raise)?)
        });
        Ok(Self(Mutex::new(games)))
    }

    /// The observation's layout, and the number of actions.
    fn shape(&mut self) -> (Layout, usize) {
        self.games().shape()
    }

    fn reseed(&mut self, seed: u64) {
        self.games().reseed(seed);
    }

    /// Fills the observations, masks, rewards and ends. Without `actions`, all games start anew.
    fn step(
        &mut self,
        py: Python<'_>,
        actions: Option<PyReadonlyArray1<'_, i64>>,
        mut arrays: Arrays<'_>,
    ) -> PyResult<()> {
        let actions = actions.as_ref().map(|actions| actions.as_slice()).transpose()?;
        let (observations, masks) = (arrays.0.as_slice_mut()?, arrays.1.as_slice_mut()?);
        let outputs = Outputs {
            observations,
            masks,
            rewards: arrays.2.as_slice_mut()?,
            ended: arrays.3.as_slice_mut()?,
        };
        let games = self.games();
        py.detach(|| games.step(actions, outputs)).map_err(raise)
    }
}

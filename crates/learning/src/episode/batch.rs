//! Many games at once, each with one learner among bots.

use cardlab_bots::{BotError, Player, Recipe};
use cardlab_engine::{InputError, PerSeat, Seat};

use super::progress::{Episode, Reward, game_seed};
use crate::encoding::{Encoding, Shape};

const MAX_GAMES: usize = 1 << 20;

/// Many games at once, each with one learner in a random seat.
pub trait Batch: Send {
    /// The sizes of one game's observations and masks.
    fn shape(&self) -> &Shape;
    /// Makes the next games the first ones of `seed`.
    fn reseed(&mut self, seed: u64);
    /// Plays an action in each game, and starts those anew that were over; without `actions`, all.
    fn step(&mut self, actions: Option<&[i64]>, outputs: Outputs<'_>) -> Result<(), BatchError>;
}

/// Where a step's results go, with one row or entry for each game.
#[allow(missing_docs)]
pub struct Outputs<'a> {
    pub observations: &'a mut [f32],
    pub masks: &'a mut [i8],
    pub rewards: &'a mut [f32],
    pub ended: &'a mut [bool],
}

/// Why a step was not made.
#[derive(Clone, Debug)]
pub enum BatchError {
    /// The call was wrong, and has changed nothing.
    Refused(InputError),
    /// A bot failed in the game with this index.
    Bot(usize, BotError),
}

/// One game after another, in one place of the batch.
struct Station<G: Encoding> {
    episode: Episode<G>,
    bots: Vec<Box<dyn Player<G>>>,
    /// For each seat, an index into `bots`; the learner's is past them.
    order: PerSeat<u8>,
    learner: Seat,
    games: u64,
}

impl<G: Encoding> Station<G> {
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
        let episode = &mut self.episode;
        let mut rewards = PerSeat::new(self.order.len());
        while !episode.is_over {
            match episode.play.to_act() {
                Some(seat) if seat == self.learner => break,
                Some(seat) => {
                    let action = self.bots[usize::from(self.order[seat])]
                        .act(&episode.play, &episode.log)?;
                    episode
                        .try_play(action)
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

pub(crate) struct Games<G: Encoding> {
    game: G,
    shape: Shape,
    stations: Vec<Station<G>>,
    reward: Reward,
    seed: u64,
}

impl<G: Encoding> Games<G> {
    pub fn new(
        game: &G,
        bots: &[Recipe<G>],
        count: usize,
        reward: Reward,
    ) -> Result<Self, InputError> {
        if !(1..=MAX_GAMES).contains(&count) {
            return Err(InputError::new(format!(
                "a batch has 1 to {MAX_GAMES} games, not {count}"
            )));
        }
        let station = |_| Station {
            episode: Episode::new(game, game_seed(0, 0, 0), std::iter::empty()),
            bots: bots.iter().map(Recipe::player).collect(),
            order: PerSeat::new(game.players()),
            learner: Seat::default(),
            games: 0,
        };
        let stations = (0..count).map(station).collect();
        Ok(Self { game: game.clone(), shape: game.shape(), stations, reward, seed: 0 })
    }

    /// Checks all actions before any is played, so that an illegal one changes nothing.
    fn check(&self, numbers: &[i64]) -> Result<Vec<Option<G::Action>>, InputError> {
        let count = self.stations.len();
        if numbers.len() != count {
            return Err(InputError::new(format!("{} actions for {count} games", numbers.len())));
        } else if self.stations[0].games == 0 {
            return Err(InputError::new("call reset before step"));
        }
        let mut actions = Vec::with_capacity(count);
        for (index, (Station { episode, .. }, &number)) in
            self.stations.iter().zip(numbers).enumerate()
        {
            let action = (!episode.is_over).then(|| episode.action(number));
            actions
                .push(action.transpose().map_err(|error| error.within(format!("game {index}")))?);
        }
        Ok(actions)
    }
}

impl<G: Encoding> Batch for Games<G> {
    fn shape(&self) -> &Shape {
        &self.shape
    }

    fn reseed(&mut self, seed: u64) {
        self.seed = seed;
        self.stations.iter_mut().for_each(|station| station.games = 0);
    }

    fn step(&mut self, actions: Option<&[i64]>, outputs: Outputs<'_>) -> Result<(), BatchError> {
        let count = self.stations.len();
        let size = self.shape.size();
        let width = self.shape.actions;
        let Outputs { observations, masks, rewards, ended } = outputs;
        if [observations.len(), masks.len(), rewards.len(), ended.len()]
            != [count * size, count * width, count, count]
        {
            return Err(BatchError::Refused(InputError::new("the arrays do not fit the batch")));
        }
        let actions = match actions {
            Some(numbers) => self.check(numbers).map_err(BatchError::Refused)?,
            None => vec![None; count],
        };
        for (index, station) in self.stations.iter_mut().enumerate() {
            let failed = |error| BatchError::Bot(index, error);
            let episode = &mut station.episode;
            match actions[index] {
                Some(action) => episode.try_play(action).expect("the action was checked"),
                None => station.start(&self.game, self.seed, index).map_err(failed)?,
            }
            rewards[index] = station.advance(self.reward).map_err(failed)?;
            ended[index] = station.episode.is_over;
            let observation = &mut observations[index * size..][..size];
            station.episode.observe(0, observation, &mut masks[index * width..][..width]);
        }
        Ok(())
    }
}

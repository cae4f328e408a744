//! Many games at once, each with one learner among bots, or with the caller in every seat.

use cardlab_bots::{BotError, Questions, Recipe};
use cardlab_engine::{Game, InputError, PerSeat};

use super::progress::Reward;
use super::station::{Address, Diary, Station};
use crate::encoding::{Encoding, Shape};

const MAX_GAMES: usize = 1 << 20;

/// Many games at once.
pub trait Batch: Send {
    /// The sizes of one game's observations and masks.
    fn shape(&self) -> &Shape;
    /// Makes the next games the first ones of `seed`.
    fn reseed(&mut self, seed: u64);
    /// Makes the next game with this index the first of a batch of one with this `seed`.
    fn reseed_one(&mut self, index: usize, seed: u64);
    /// Plays an action in each game, and starts those anew that were over; without `actions`, all.
    /// If it fails, no game has changed.
    fn step(&mut self, actions: Option<&[i64]>, outputs: Outputs<'_>) -> Result<(), BatchError>;
    /// All that [`restore`](Self::restore) needs.
    fn save(&self) -> String;
    /// Plays the saved games of a batch with the same settings again, as far as they had come.
    fn restore(&mut self, saved: &str) -> Result<(), BatchError>;
}

/// The settings of a batch, beside its game and its bots.
#[derive(Clone, Copy, Debug)]
pub struct Terms {
    /// The number of games.
    pub count: usize,
    /// What the caller is paid for.
    pub reward: Reward,
    /// Whether some bot is a policy of the host language, which may fail in the middle of a step.
    pub has_policies: bool,
}

/// Where a step's results go, with one row or entry for each game. The last four must be all zeros.
pub struct Outputs<'a> {
    /// What the caller's seat sees.
    pub observations: &'a mut [f32],
    /// What it may do.
    pub masks: &'a mut [i8],
    /// Its number.
    pub seats: &'a mut [i64],
    /// With this, a game that ends leaves its last observation here, and the next starts at once.
    pub finals: Option<&'a mut [f32]>,
    /// These three have a column for each of the caller's seats.
    pub rewards: &'a mut [f32],
    /// The totals of a game that has ended.
    pub scores: &'a mut [i32],
    /// Its shares of the win.
    pub wins: &'a mut [f32],
    /// Whether it has ended.
    pub ended: &'a mut [bool],
}

/// Why a step was not made.
#[derive(Clone, Debug)]
pub enum BatchError {
    /// The call was wrong.
    Refused(InputError),
    /// A bot failed in the game with this index.
    Bot(usize, BotError),
    /// A policy's call failed.
    Policy(BotError),
}

/// The caller's action with its number; a game that is over has none.
type Choice<G> = Option<(<G as Game>::Action, i64)>;

pub(crate) struct Games<G: Encoding> {
    shape: Shape,
    size: usize,
    /// The caller's seats in each game.
    columns: usize,
    players: usize,
    terms: Terms,
    stations: Vec<Station<G>>,
    questions: Questions,
}

impl<G: Encoding> Games<G> {
    /// Without `bots` the caller has every seat.
    pub fn new(game: &G, bots: &[Recipe<G>], terms: Terms) -> Result<Self, InputError> {
        let count = terms.count;
        if !(1..=MAX_GAMES).contains(&count) {
            return Err(InputError::new(format!(
                "a batch has 1 to {MAX_GAMES} games, not {count}"
            )));
        }
        let shape = game.shape();
        Ok(Self {
            size: shape.size(),
            shape,
            columns: game.players() - bots.len(),
            players: game.players(),
            terms,
            stations: (0..count).map(|place| Station::new(game, bots, place)).collect(),
            questions: Questions::default(),
        })
    }

    /// Checks all actions before any is played, so that an illegal one changes nothing.
    fn check(&self, numbers: &[i64]) -> Result<Vec<Choice<G>>, InputError> {
        let count = self.stations.len();
        if numbers.len() != count {
            return Err(InputError::new(format!("{} actions for {count} games", numbers.len())));
        } else if self.stations[0].diary.present.is_none() {
            return Err(InputError::new("call reset before step"));
        }
        let mut actions = Vec::with_capacity(count);
        for (index, (Station { episode, .. }, &number)) in
            self.stations.iter().zip(numbers).enumerate()
        {
            let action = (!episode.is_over).then(|| episode.action(number)).transpose();
            let action =
                action.map_err(|error| error.within(format!("row {index} (game {index})")))?;
            actions.push(action.map(|action| (action, number)));
        }
        Ok(actions)
    }

    fn fits(&self, outputs: &Outputs<'_>) -> bool {
        let widths = [
            (outputs.observations.len(), self.size),
            (outputs.finals.as_deref().unwrap_or(outputs.observations).len(), self.size),
            (outputs.masks.len(), self.shape.actions),
            (outputs.rewards.len(), self.columns),
            (outputs.scores.len(), self.columns),
            (outputs.wins.len(), self.columns),
            (outputs.seats.len(), 1),
            (outputs.ended.len(), 1),
        ];
        widths.into_iter().all(|(length, width)| length == width * self.stations.len())
    }

    fn play(&mut self, actions: &[Choice<G>], outputs: &mut Outputs<'_>) -> Result<(), BatchError> {
        let mut waiting = Vec::new();
        for (index, action) in actions.iter().enumerate() {
            let failed = |error| BatchError::Bot(index, error);
            match *action {
                Some((action, number)) => self.stations[index].play(action, number),
                None => self.stations[index].start().map_err(failed)?,
            }
            if !self.settle(index, outputs).map_err(failed)? {
                waiting.push(index);
            }
        }
        while !waiting.is_empty() {
            self.questions.ask().map_err(BatchError::Policy)?;
            for index in std::mem::take(&mut waiting) {
                if !self.settle(index, outputs).map_err(|error| BatchError::Bot(index, error))? {
                    waiting.push(index);
                }
            }
        }
        Ok(())
    }

    /// Plays one game on, and fills its rows. Returns `false` if it must first wait for a policy.
    #[inline]
    fn settle(&mut self, index: usize, outputs: &mut Outputs<'_>) -> Result<bool, BotError> {
        let station = &mut self.stations[index];
        let columns = index * self.columns..(index + 1) * self.columns;
        let row = index * self.size..(index + 1) * self.size;
        let mask = &mut outputs.masks[index * self.shape.actions..][..self.shape.actions];
        self.questions.place = index;
        loop {
            let mut rewards = PerSeat::new(self.players);
            let is_ready = station.advance(&mut self.questions, self.terms.reward, &mut rewards)?;
            let paid = outputs.rewards[columns.clone()].iter_mut().zip(station.own(&rewards));
            paid.for_each(|(sum, reward)| *sum += reward);
            if !is_ready {
                return Ok(false);
            } else if !station.episode.is_over {
                break;
            }
            outputs.ended[index] = true;
            station
                .conclude(&mut outputs.scores[columns.clone()], &mut outputs.wins[columns.clone()]);
            let Some(finals) = &mut outputs.finals else { break };
            station.observe(&mut finals[row.clone()], mask);
            station.start()?;
        }
        outputs.seats[index] = station.observe(&mut outputs.observations[row], mask).index() as i64;
        Ok(true)
    }

    fn diaries(&self) -> Vec<Diary> {
        self.stations.iter().map(|station| station.diary.clone()).collect()
    }

    fn go_back_to(&mut self, diaries: &[Diary]) -> Result<(), BatchError> {
        self.questions = Questions::default();
        let mut pairs = self.stations.iter_mut().zip(diaries).enumerate();
        pairs.try_for_each(|(index, (station, diary))| {
            station.restore(diary).map_err(|error| BatchError::Bot(index, error))
        })
    }
}

impl<G: Encoding> Batch for Games<G> {
    fn shape(&self) -> &Shape {
        &self.shape
    }

    fn reseed(&mut self, seed: u64) {
        for (place, station) in self.stations.iter_mut().enumerate() {
            station.diary.next = Address { seed, place, number: 0 };
        }
    }

    fn reseed_one(&mut self, index: usize, seed: u64) {
        if let Some(station) = self.stations.get_mut(index) {
            station.diary.next = Address { seed, place: 0, number: 0 };
        }
    }

    fn step(
        &mut self,
        actions: Option<&[i64]>,
        mut outputs: Outputs<'_>,
    ) -> Result<(), BatchError> {
        if !self.fits(&outputs) {
            return Err(BatchError::Refused(InputError::new("the arrays do not fit the batch")));
        }
        let actions = match actions {
            Some(numbers) => self.check(numbers).map_err(BatchError::Refused)?,
            None => vec![None; self.stations.len()],
        };
        let before = self.terms.has_policies.then(|| self.diaries());
        let played = self.play(&actions, &mut outputs);
        if let Some(before) = before.filter(|_| played.is_err()) {
            self.go_back_to(&before)?;
        }
        played
    }

    fn save(&self) -> String {
        serde_json::to_string(&self.diaries()).expect("diaries are plain data")
    }

    fn restore(&mut self, saved: &str) -> Result<(), BatchError> {
        let diaries = serde_json::from_str::<Vec<Diary>>(saved).ok();
        let diaries = diaries.filter(|diaries| diaries.len() == self.stations.len());
        let damaged = || BatchError::Refused(InputError::new("the saved games are damaged"));
        self.go_back_to(&diaries.ok_or_else(damaged)?)
    }
}

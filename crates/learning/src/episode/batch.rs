//! Many games at once, each with one learner among bots, or with the caller in every seat.

use cardlab_bots::{BotError, BotFactory, Questions};
use cardlab_engine::{InputError, PerSeat};

use super::progress::{Illegal, Reward};
use super::sub_env::{ActionLog, Address, SubEnv};
use crate::encoding::{Encoding, Shape};

const MAX_GAMES: usize = 1 << 20;

/// So many games are set up or stepped between two polls.
const GAMES_A_POLL: usize = 16;

/// Asked often during long work. `true` stops it.
pub type Poll<'a> = &'a mut dyn FnMut() -> bool;

/// Many games at once.
pub trait Batch: Send {
    /// The sizes of one game's observations and masks.
    fn shape(&self) -> &Shape;
    /// Makes the next games the first ones of `seed`.
    fn reseed(&mut self, seed: u64);
    /// Makes the next game with this index the first of a batch of one with this `seed`.
    fn reseed_one(&mut self, index: usize, seed: u64);
    /// Plays an action in each game, and starts those anew that were over; without `actions`, all.
    /// If it fails, no game has changed. If it is stopped, all must be started anew.
    fn step(
        &mut self,
        actions: Option<&[i64]>,
        outputs: Outputs<'_>,
        poll: Poll<'_>,
    ) -> Result<(), BatchError>;
    /// All that [`restore`](Self::restore) needs.
    fn save(&self) -> String;
    /// Plays the saved games of a batch with the same settings again, as far as they had come.
    fn restore(&mut self, saved: &str, poll: Poll<'_>) -> Result<(), BatchError>;
}

/// The settings of a batch, beside its game and its bots.
#[derive(Clone, Copy, Debug)]
pub struct Terms {
    /// The number of games.
    pub count: usize,
    /// What the caller is paid for.
    pub reward: Reward,
    /// What its illegal actions do.
    pub illegal: Illegal,
    /// Whether some bot is a policy of the host language, which may fail in the middle of a step.
    pub has_policies: bool,
}

/// Where a step's results go, with one row or entry for each game. The last five must be all zeros.
pub struct Outputs<'a> {
    /// What the caller's seat sees.
    pub observations: &'a mut [f32],
    /// What it may do.
    pub masks: &'a mut [i8],
    /// Its number.
    pub seats: &'a mut [i64],
    /// With this, a game that ends leaves its last observation here, and the next starts at once.
    pub finals: Option<&'a mut [f32]>,
    /// The rewards, scores and wins have a column for each of the caller's seats.
    pub rewards: &'a mut [f32],
    /// The totals of a game that has ended.
    pub scores: &'a mut [i32],
    /// Its shares of the win.
    pub wins: &'a mut [f32],
    /// Whether it has ended.
    pub ended: &'a mut [bool],
    /// Whether an illegal action has ended it.
    pub forfeited: &'a mut [bool],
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
    /// The poll stopped it.
    Stopped,
}

/// What a step does in one game. An action comes with its number.
#[derive(Clone, Copy)]
enum Choice<A> {
    Start,
    Play(A, i64),
    Forfeit(i64),
}

pub(crate) struct Games<G: Encoding> {
    shape: Shape,
    size: usize,
    /// The caller's seats in each game.
    columns: usize,
    players: usize,
    terms: Terms,
    sub_envs: Vec<SubEnv<G>>,
    questions: Questions,
    /// Whether a step was stopped when only some games had made it.
    is_out_of_step: bool,
}

#[inline]
fn go_on(game: usize, poll: Poll<'_>) -> Result<(), BatchError> {
    if game % GAMES_A_POLL == GAMES_A_POLL - 1 && poll() {
        Err(BatchError::Stopped)
    } else {
        Ok(())
    }
}

impl<G: Encoding> Games<G> {
    /// Without `bots` the caller has every seat.
    pub fn new(
        game: &G,
        bots: &[BotFactory<G>],
        terms: Terms,
        poll: Poll<'_>,
    ) -> Result<Self, BatchError> {
        let count = terms.count;
        if !(1..=MAX_GAMES).contains(&count) {
            let cause = format!("a batch has 1 to {MAX_GAMES} games, not {count}");
            return Err(BatchError::Refused(InputError::new(cause)));
        }
        let sub_env = |place| go_on(place, poll).map(|()| SubEnv::new(game, bots, place));
        let shape = game.shape();
        Ok(Self {
            size: shape.size(),
            shape,
            columns: game.players() - bots.len(),
            players: game.players(),
            terms,
            sub_envs: (0..count).map(sub_env).collect::<Result<_, _>>()?,
            is_out_of_step: false,
            questions: Questions::default(),
        })
    }

    /// Checks all actions before any is played, so that a refusal changes nothing.
    fn check(&self, numbers: &[i64]) -> Result<Vec<Choice<G::Action>>, InputError> {
        let count = self.sub_envs.len();
        if numbers.len() != count {
            return Err(InputError::new(format!("{} actions for {count} games", numbers.len())));
        } else if self.sub_envs[0].action_log.present.is_none() || self.is_out_of_step {
            return Err(InputError::new("call reset before step"));
        }
        let mut actions = Vec::with_capacity(count);
        for (index, (SubEnv { episode, .. }, &number)) in
            self.sub_envs.iter().zip(numbers).enumerate()
        {
            if episode.is_over {
                actions.push(Choice::Start);
                continue;
            }
            actions.push(match episode.action(number) {
                Ok(action) => Choice::Play(action, number),
                Err(_) if self.terms.illegal.forfeits(number, self.shape.actions) => {
                    Choice::Forfeit(number)
                }
                Err(error) => return Err(error.within(format!("row {index} (game {index})"))),
            });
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
            (outputs.forfeited.len(), 1),
        ];
        widths.into_iter().all(|(length, width)| length == width * self.sub_envs.len())
    }

    fn play(
        &mut self,
        actions: &[Choice<G::Action>],
        outputs: &mut Outputs<'_>,
        poll: Poll<'_>,
    ) -> Result<(), BatchError> {
        let mut waiting = Vec::new();
        for (index, action) in actions.iter().enumerate() {
            let failed = |error| BatchError::Bot(index, error);
            go_on(index, poll)?;
            let sub_env = &mut self.sub_envs[index];
            match *action {
                Choice::Start => sub_env.start().map_err(failed)?,
                Choice::Play(action, number) => sub_env.play(action, number),
                Choice::Forfeit(number) => {
                    let mut rewards = PerSeat::new(self.players);
                    sub_env.forfeit(number, self.terms.reward, &mut rewards);
                    outputs.rewards[index * self.columns..][..self.columns]
                        .copy_from_slice(sub_env.own(&rewards));
                    outputs.forfeited[index] = true;
                }
            }
            if !self.settle(index, outputs).map_err(failed)? {
                waiting.push(index);
            }
        }
        while !waiting.is_empty() {
            self.questions.ask().map_err(BatchError::Policy)?;
            for (place, index) in std::mem::take(&mut waiting).into_iter().enumerate() {
                go_on(place, poll)?;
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
        let sub_env = &mut self.sub_envs[index];
        let columns = index * self.columns..(index + 1) * self.columns;
        let row = index * self.size..(index + 1) * self.size;
        let mask = &mut outputs.masks[index * self.shape.actions..][..self.shape.actions];
        self.questions.place = index;
        loop {
            let mut rewards = PerSeat::new(self.players);
            let is_ready = sub_env.advance(&mut self.questions, self.terms.reward, &mut rewards)?;
            let paid = outputs.rewards[columns.clone()].iter_mut().zip(sub_env.own(&rewards));
            paid.for_each(|(sum, reward)| *sum += reward);
            if !is_ready {
                return Ok(false);
            } else if !sub_env.episode.is_over {
                break;
            }
            outputs.ended[index] = true;
            sub_env
                .conclude(&mut outputs.scores[columns.clone()], &mut outputs.wins[columns.clone()]);
            let Some(finals) = &mut outputs.finals else { break };
            sub_env.observe(&mut finals[row.clone()], mask);
            sub_env.start()?;
        }
        outputs.seats[index] = sub_env.observe(&mut outputs.observations[row], mask).index() as i64;
        Ok(true)
    }

    fn action_logs(&self) -> Vec<ActionLog> {
        self.sub_envs.iter().map(|sub_env| sub_env.action_log.clone()).collect()
    }

    fn go_back_to(&mut self, action_logs: &[ActionLog], poll: Poll<'_>) -> Result<(), BatchError> {
        self.questions = Questions::default();
        let mut pairs = self.sub_envs.iter_mut().zip(action_logs).enumerate();
        pairs.try_for_each(|(index, (sub_env, action_log))| {
            go_on(index, poll)?;
            sub_env.restore(action_log).map_err(|error| BatchError::Bot(index, error))
        })
    }
}

impl<G: Encoding> Batch for Games<G> {
    fn shape(&self) -> &Shape {
        &self.shape
    }

    fn reseed(&mut self, seed: u64) {
        for (place, sub_env) in self.sub_envs.iter_mut().enumerate() {
            sub_env.action_log.next = Address { seed, place, number: 0 };
        }
    }

    fn reseed_one(&mut self, index: usize, seed: u64) {
        if let Some(sub_env) = self.sub_envs.get_mut(index) {
            sub_env.action_log.next = Address { seed, place: 0, number: 0 };
        }
    }

    fn step(
        &mut self,
        actions: Option<&[i64]>,
        mut outputs: Outputs<'_>,
        poll: Poll<'_>,
    ) -> Result<(), BatchError> {
        if !self.fits(&outputs) {
            return Err(BatchError::Refused(InputError::new("the arrays do not fit the batch")));
        }
        let actions = match actions {
            Some(numbers) => self.check(numbers).map_err(BatchError::Refused)?,
            None => vec![Choice::Start; self.sub_envs.len()],
        };
        let before = self.terms.has_policies.then(|| self.action_logs());
        let mut played = self.play(&actions, &mut outputs, poll);
        if let Some(before) =
            before.filter(|_| !matches!(played, Ok(()) | Err(BatchError::Stopped)))
        {
            played = self.go_back_to(&before, poll).and(played);
        }
        match played {
            Ok(()) => self.is_out_of_step = false,
            Err(BatchError::Stopped) => {
                self.is_out_of_step = true;
                self.questions = Questions::default();
            }
            Err(_) => {}
        }
        played
    }

    fn save(&self) -> String {
        serde_json::to_string(&self.action_logs()).expect("diaries are plain data")
    }

    fn restore(&mut self, saved: &str, poll: Poll<'_>) -> Result<(), BatchError> {
        let action_logs = serde_json::from_str::<Vec<ActionLog>>(saved).ok();
        let action_logs =
            action_logs.filter(|action_logs| action_logs.len() == self.sub_envs.len());
        let damaged = || BatchError::Refused(InputError::new("the saved games are damaged"));
        self.go_back_to(&action_logs.ok_or_else(damaged)?, poll)
    }
}

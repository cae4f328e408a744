//! One place of a batch, where one game follows another.

use cardlab_bots::{BotError, BotFactory, Player, Questions};
use cardlab_engine::{PerSeat, Seat, WIN, win_shares};
use serde::{Deserialize, Serialize};

use super::progress::{Episode, Reward, game_seed};
use crate::encoding::Encoding;

/// Which game it is.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Address {
    pub seed: u64,
    pub place: usize,
    pub number: u64,
}

/// All that is needed to play a sub-environment's game again as far as it has come.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct ActionLog {
    pub present: Option<Address>,
    pub next: Address,
    /// The numbers of the actions that came from outside: the caller's and the policies'.
    numbers: Vec<u8>,
}

pub(super) struct SubEnv<G: Encoding> {
    pub episode: Episode<G>,
    pub action_log: ActionLog,
    /// In self-play there are none.
    bots: Vec<Box<dyn Player<G>>>,
    /// For each seat, an index into `bots`; the caller's are past them.
    order: PerSeat<u8>,
    /// The caller's seat, if it has only one.
    learner: Option<Seat>,
    /// Whether a policy has been asked.
    is_waiting: bool,
}

impl<G: Encoding> SubEnv<G> {
    pub fn new(game: &G, bots: &[BotFactory<G>], place: usize) -> Self {
        let next = Address { seed: 0, place, number: 0 };
        Self {
            episode: Episode::new(game, game_seed(0, 0, 0), std::iter::empty()),
            action_log: ActionLog { present: None, next, numbers: Vec::new() },
            bots: bots.iter().map(BotFactory::player).collect(),
            order: PerSeat::new(game.players()),
            learner: None,
            is_waiting: false,
        }
    }

    /// Deals the next game.
    pub fn start(&mut self) -> Result<(), BotError> {
        let address = self.action_log.next;
        self.action_log.next.number = address.number.wrapping_add(1);
        self.deal(address)
    }

    fn deal(&mut self, address: Address) -> Result<(), BotError> {
        let game = self.episode.play.game().clone();
        let seed = game_seed(address.seed, address.place, address.number);
        self.action_log.present = Some(address);
        self.action_log.numbers.clear();
        self.is_waiting = false;
        if self.bots.is_empty() {
            self.episode = Episode::new(&game, seed, Seat::all(game.players()));
            return Ok(());
        }
        self.order = PerSeat::from_fn(game.players(), |seat| seat.index() as u8);
        seed.child(1).rng().shuffle(&mut self.order);
        for seat in Seat::all(game.players()) {
            match self.bots.get_mut(usize::from(self.order[seat])) {
                Some(bot) => bot.start(seat, seed.child(2).child(seat.index() as u64))?,
                None => self.learner = Some(seat),
            }
        }
        self.episode = Episode::new(&game, seed, self.learner.into_iter());
        Ok(())
    }

    /// Plays the caller's legal `action`, which has this `number`.
    #[inline]
    pub fn play(&mut self, action: G::Action, number: i64) {
        self.action_log.numbers.push(number as u8);
        self.episode.try_play(action).expect("the action was checked");
    }

    /// Ends the game for the caller's illegal action with this `number`, and adds to `rewards`.
    pub fn forfeit(&mut self, number: i64, reward: Reward, rewards: &mut PerSeat<f32>) {
        self.action_log.numbers.push(number as u8);
        self.episode.forfeit(reward, rewards);
    }

    /// Lets the bots play, and adds to `rewards`. Returns whether the caller is to act or the game
    /// is over; if not, a policy waits for `questions`.
    #[inline]
    pub fn advance(
        &mut self,
        questions: &mut Questions,
        reward: Reward,
        rewards: &mut PerSeat<f32>,
    ) -> Result<bool, BotError> {
        let episode = &mut self.episode;
        while !episode.is_over {
            let Some(seat) = episode.play.to_act() else {
                let mut bots = self.bots.iter_mut();
                bots.try_for_each(|bot| bot.end_round(&episode.play, &episode.log))?;
                episode.end_round(reward, rewards);
                continue;
            };
            let Some(bot) = self.bots.get_mut(usize::from(self.order[seat])) else { break };
            let action = bot.poll(&episode.play, &episode.log, questions)?;
            let was_waiting = std::mem::replace(&mut self.is_waiting, action.is_none());
            let Some(action) = action else { return Ok(false) };
            if was_waiting {
                self.action_log.numbers.push(episode.play.game().action_number(action, seat) as u8);
            }
            episode.try_play(action).map_err(|illegal| BotError::new(illegal.to_string()))?;
        }
        Ok(true)
    }

    /// Plays the game of `action_log` again. No policy is called.
    pub fn restore(&mut self, action_log: &ActionLog) -> Result<(), BotError> {
        self.action_log = action_log.clone();
        let Some(address) = action_log.present else { return Ok(()) };
        self.deal(address)?;
        let mut questions = Questions::default();
        let mut unpaid = PerSeat::new(self.order.len());
        let mut numbers = action_log.numbers.iter().map(|&number| i64::from(number));
        loop {
            match (self.advance(&mut questions, Reward::Win, &mut unpaid)?, numbers.next()) {
                (true, None) => return Ok(()),
                (false, None) => return Err(BotError::new("an action is missing")),
                (false, Some(number)) => questions.dictate(number),
                (true, Some(number)) => match self.episode.action(number) {
                    Ok(action) => self.play(action, number),
                    Err(_) if numbers.len() == 0 && !self.episode.is_over => {
                        self.forfeit(number, Reward::Win, &mut unpaid)
                    }
                    Err(error) => return Err(BotError::new(error.to_string())),
                },
            }
        }
    }

    /// Fills the observation and the mask of the caller's seat, and returns that. In self-play it is
    /// the seat to act, or seat 0 at the end.
    #[inline]
    pub fn observe(&self, observation: &mut [f32], mask: &mut [i8]) -> Seat {
        let seat = self.learner.or(self.episode.to_act()).unwrap_or_default();
        let learner = if self.learner.is_some() { 0 } else { seat.index() };
        self.episode.observe(learner, observation, mask);
        seat
    }

    /// The `values` that are of the caller's seats.
    #[inline]
    pub fn own<'a, T>(&self, values: &'a PerSeat<T>) -> &'a [T] {
        self.learner.map_or(values, |seat| std::slice::from_ref(&values[seat]))
    }

    /// Fills the caller's totals and shares of the win. Nobody wins a game that is forfeited.
    pub fn conclude(&self, scores: &mut [i32], wins: &mut [f32]) {
        let totals = self.episode.play.totals();
        let shares = match self.episode.offender {
            Some(_) => PerSeat::new(totals.len()),
            None => win_shares(&totals, self.episode.play.game().info().goal),
        };
        scores.copy_from_slice(self.own(&totals));
        for (win, &share) in wins.iter_mut().zip(self.own(&shares)) {
            *win = share as f32 / WIN as f32;
        }
    }
}

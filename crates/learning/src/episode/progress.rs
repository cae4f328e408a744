//! One game in progress: its observations, masks and rewards.

use std::str::FromStr;

use cardlab_engine::{
    IllegalAction, InputError, Match, PerSeat, Seat, Seed, WIN, round_chance, win_shares,
};

use crate::encoding::{Encoding, Knowledge};

/// The studies use other children of a seed, so training never meets their deals.
const LEARNING: u64 = 3;

/// What a learner is paid for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reward {
    /// Its share of the win, at the end of the game.
    Win,
    /// Its lead over the others' mean, at the end of each round.
    Lead,
}

impl FromStr for Reward {
    type Err = InputError;

    fn from_str(name: &str) -> Result<Self, InputError> {
        match name {
            "win" => Ok(Self::Win),
            "lead" => Ok(Self::Lead),
            _ => Err(InputError::unknown("reward", name, ["win", "lead"])),
        }
    }
}

/// What an illegal action does, if it is in the action space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Illegal {
    /// It ends the game, which its seat loses.
    Forfeit,
    /// The step is refused.
    Raise,
}

impl Illegal {
    /// Whether `number` forfeits the game, if it is not legal and there are so many `actions`.
    pub(super) fn forfeits(self, number: i64, actions: usize) -> bool {
        self == Self::Forfeit && (0..actions as i64).contains(&number)
    }
}

impl FromStr for Illegal {
    type Err = InputError;

    fn from_str(name: &str) -> Result<Self, InputError> {
        match name {
            "forfeit" => Ok(Self::Forfeit),
            "raise" => Ok(Self::Raise),
            _ => Err(InputError::unknown("value of `illegal`", name, ["forfeit", "raise"])),
        }
    }
}

/// The seed of the game `number` in the environment `place` of a batch.
pub(super) fn game_seed(seed: u64, place: usize, number: u64) -> Seed {
    Seed::new(seed).child(LEARNING).child(place as u64).child(number)
}

/// A seat that a learner holds.
struct Learner<G: Encoding> {
    seat: Seat,
    memory: G::Memory,
}

impl<G: Encoding> Learner<G> {
    #[inline(always)]
    fn hear(&mut self, event: &G::Event) {
        if G::sees(self.seat, event) {
            G::remember(&mut self.memory, event);
        }
    }
}

pub(super) struct Episode<G: Encoding> {
    pub play: Match<G>,
    /// All events of the round.
    pub log: Vec<G::Event>,
    pub is_over: bool,
    /// The seat that ended the game with an illegal action.
    pub offender: Option<Seat>,
    learners: Vec<Learner<G>>,
}

impl<G: Encoding> Episode<G> {
    pub fn new(game: &G, seed: Seed, learners: impl Iterator<Item = Seat>) -> Self {
        let mut log = Vec::with_capacity(128);
        let play = Match::new(game.clone(), seed.child(0), |event| log.push(event));
        Self::dealt(play, log, learners)
    }

    /// The game of `seed`, for all seats, but with the cards of `deal` in its first round.
    pub fn with_deal(game: &G, seed: Seed, mut deal: G::Deal) -> Result<Self, InputError> {
        let mut log = Vec::new();
        let play = Match::new(game.clone(), seed.child(0), |_| {});
        let dealt = game.restore(0, play.first_seat(), &mut deal, |event| log.push(event))?;
        let state = game.with_chance(dealt, round_chance(seed.child(0), 0))?;
        Ok(Self::dealt(play.with_state(state), log, Seat::all(game.players())))
    }

    fn dealt(play: Match<G>, log: Vec<G::Event>, learners: impl Iterator<Item = Seat>) -> Self {
        let learners =
            learners.map(|seat| Learner { seat, memory: play.game().memory() }).collect();
        let mut episode = Self { play, log, is_over: false, offender: None, learners };
        episode.show_deal();
        episode
    }

    fn show_deal(&mut self) {
        for learner in &mut self.learners {
            self.log.iter().for_each(|event| learner.hear(event));
        }
    }

    /// The learners hear each event where it is made. Its kind is known there, and costs no branch.
    pub fn try_play(&mut self, action: G::Action) -> Result<(), IllegalAction> {
        self.play.try_play(
            action,
            #[inline(always)]
            |event| {
                self.log.push(event);
                for learner in &mut self.learners {
                    learner.hear(&event);
                }
            },
        )
    }

    /// The seat that must decide, unless the game is over.
    #[inline]
    pub fn to_act(&self) -> Option<Seat> {
        self.play.to_act().filter(|_| !self.is_over)
    }

    /// Ends the game for an illegal action of the seat to act. To win, that costs 1. With `lead` it
    /// costs the most that the remaining rounds could, so that it never pays.
    pub fn forfeit(&mut self, reward: Reward, rewards: &mut PerSeat<f32>) {
        let seat = self.play.to_act().expect("a seat is to act");
        let game = self.play.game();
        rewards[seat] -= match reward {
            Reward::Win => 1.0,
            Reward::Lead => game.worst_lead() as f32 * (game.rounds() - self.play.round()) as f32,
        };
        self.offender = Some(seat);
        self.is_over = true;
    }

    /// The action with this `number`, if the seat to act may play it.
    pub fn action(&self, number: i64) -> Result<G::Action, InputError> {
        let seat = self.to_act().ok_or_else(|| InputError::new("the game is over"))?;
        self.play.game().legal_action(self.play.legal(), seat, number)
    }

    /// Adds the rewards for a round that is over, and deals the next.
    pub fn end_round(&mut self, reward: Reward, rewards: &mut PerSeat<f32>) {
        let game = self.play.game();
        let scores = game.scores(self.play.state());
        let shares = win_shares(&self.play.totals(), game.info().goal);
        self.is_over = self.play.is_over();
        for seat in Seat::all(game.players()) {
            rewards[seat] += match reward {
                Reward::Win if self.is_over => shares[seat] as f32 / WIN as f32,
                Reward::Win => 0.0,
                Reward::Lead => game.info().goal.lead(&scores, seat) as f32,
            };
        }
        if self.is_over {
            return;
        }
        self.log.clear();
        self.play.next_round(|event| self.log.push(event));
        self.show_deal();
    }

    /// Fills the observation and the mask of the learner with this index.
    pub fn observe(&self, learner: usize, observation: &mut [f32], mask: &mut [i8]) {
        let learner = &self.learners[learner];
        let seat = learner.seat;
        let play = &self.play;
        let known = Knowledge {
            view: &play.view(seat),
            memory: &learner.memory,
            round: play.round(),
            standings: play.standings(),
        };
        observation.fill(0.0);
        mask.fill(0);
        play.game().encode(known, observation);
        if self.to_act() == Some(seat) {
            play.game().mask(play.legal(), seat, mask);
        }
    }
}

//! One game as learners meet it: observations, masks and rewards.

use cardlab_bots::lead;
use cardlab_engine::{InputError, Match, PerSeat, Seat, Seed};

use crate::encoding::Encoding;

/// Runs and comparisons use the first children of a seed, so training never meets their deals.
const LEARNING: u64 = 3;

/// What a learner is paid for.
#[derive(Clone, Copy, PartialEq)]
pub enum Reward {
    /// Its share of the win, at the end of the game.
    Win,
    /// Its lead over the others' mean, at the end of each round.
    Lead,
}

impl Reward {
    pub fn named(name: &str) -> Result<Self, InputError> {
        match name {
            "win" => Ok(Self::Win),
            "lead" => Ok(Self::Lead),
            _ => Err(InputError::unknown("reward", name, ["win", "lead"])),
        }
    }
}

/// The seed of the game `number` in the environment `place` of a batch.
pub fn game_seed(seed: u64, place: usize, number: u64) -> Seed {
    Seed::new(seed).child(LEARNING).child(place as u64).child(number)
}

pub struct Episode<G: Encoding> {
    pub play: Match<G>,
    /// All events of the round.
    pub log: Vec<G::Event>,
    pub is_over: bool,
    /// The seats that learners hold, each with its memory and the events that this has heard.
    learners: Vec<(Seat, G::Memory, usize)>,
}

impl<G: Encoding> Episode<G> {
    pub fn new(game: &G, seed: Seed, learners: impl Iterator<Item = Seat>) -> Self {
        let mut log = Vec::with_capacity(128);
        let play = Match::new(game.clone(), seed.child(0), |event| log.push(event));
        Self {
            play,
            log,
            is_over: false,
            learners: learners.map(|seat| (seat, game.memory(), 0)).collect(),
        }
    }

    /// The action with this `number`, if the seat to act may play it.
    pub fn action(&self, number: i64) -> Result<G::Action, InputError> {
        let seat = self.play.to_act().ok_or_else(|| InputError::new("the game is over"))?;
        self.play.game().legal_action(self.play.legal(), seat, number)
    }

    /// Adds the rewards for a round that is over, and deals the next.
    pub fn end_round(&mut self, reward: Reward, rewards: &mut PerSeat<f32>) {
        let (game, scores, totals) =
            (self.play.game(), self.play.game().scores(self.play.state()), self.play.totals());
        self.is_over = self.play.round() + 1 == game.rounds();
        let best = totals.iter().map(|total| total * G::INFO.goal.sign()).max().unwrap_or(0)
            * G::INFO.goal.sign();
        let winners = totals.iter().filter(|&&total| total == best).count() as f32;
        for seat in Seat::all(game.players()) {
            rewards[seat] += match reward {
                Reward::Win => f32::from(self.is_over && totals[seat] == best) / winners,
                Reward::Lead => lead::<G>(&scores, seat) as f32,
            };
        }
        if !self.is_over {
            // A memory starts afresh with each round, so it need not hear the end of this one.
            self.learners.iter_mut().for_each(|learner| learner.2 = 0);
            self.log.clear();
            self.play.next_round(|event| self.log.push(event));
        }
    }

    /// Fills the observation and the mask of the learner with this index.
    pub fn observe(&mut self, learner: usize, observation: &mut [f32], mask: &mut [i8]) {
        let ((seat, memory, heard), play) = (&mut self.learners[learner], &self.play);
        let news = &self.log[std::mem::replace(heard, self.log.len())..];
        news.iter()
            .filter(|event| G::sees(*seat, event))
            .for_each(|event| G::remember(memory, event));
        observation.fill(0.0);
        mask.fill(0);
        play.game().encode(&play.view(*seat), play.round(), play.standings(), memory, observation);
        if play.to_act() == Some(*seat) {
            play.game().mask(play.legal(), *seat, mask);
        }
    }
}

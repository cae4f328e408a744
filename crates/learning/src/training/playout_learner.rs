//! A learner that values its actions by playouts. At some decisions it plays each candidate on in the true world, against
//! copies of its opponents. The luck of the deal then cancels out of the candidates' differences.

use std::sync::Arc;

use cardlab_bots::{BotError, Player, Turn};
use cardlab_engine::{Match, Rng, Seat, Seed};

use super::experience::{GameSetup, Lesson, Recorder};
use super::listener::Listener;
use super::opponent_copies::{Opponent, OpponentCopies};
use crate::evaluator::{Evaluator, draw, highest};
use crate::features::Features;
use crate::playouts::{Others, Playout};
use crate::reward::{RewardModel, RoundReward, softmax};

/// A decision is tried out with a chance of the network's doubt about it, and this.
const LEAST_SHARE: f32 = 0.01;
/// A candidate that makes up less of the doubt than this is tried with a chance in proportion.
const MINOR: f32 = 0.25;

/// A playout that an outsider's true play will correct, when the round ends.
struct Forecast {
    /// The index of the action's gain, and the chance that it was taken.
    gain: usize,
    chance: f32,
    worth: f32,
    round_reward: RoundReward,
}

/// The learner's part in one game.
struct Sitting<G: Features> {
    evaluator: Evaluator<G>,
    reward_model: RewardModel,
    opponent_copies: OpponentCopies<G>,
    listener: Listener<G>,
    rng: Rng,
    forecasts: Vec<Forecast>,
}

/// Draws its actions with the network's chances.
pub(crate) struct PlayoutLearner<G: Features> {
    recorder: Recorder,
    opponents: Vec<Opponent<G>>,
    has_outsider: bool,
    sitting: Option<Sitting<G>>,
}

impl<G: Features> PlayoutLearner<G> {
    pub fn new(recorder: &Recorder, opponents: Vec<Opponent<G>>) -> Self {
        let has_outsider = opponents.iter().any(|opponent| matches!(opponent, Opponent::Outsider));
        Self { recorder: recorder.clone(), opponents, has_outsider, sitting: None }
    }
}

impl<G: Features> Sitting<G> {
    fn happens(&mut self, chance: f32) -> bool {
        (self.rng.fraction() as f32) < chance
    }

    /// The worth of each candidate that was just considered, or an estimate with the right mean.
    /// A candidate is tried if its chance is at least `sure`, and else with one in proportion.
    fn try_out(
        &mut self,
        turn: &Turn<'_, G>,
        world: &G::State,
        sure: f32,
    ) -> Result<Vec<f32>, BotError> {
        let actions = self.evaluator.situation.actions.clone();
        let chances = self.evaluator.logits.clone();
        let favourite = highest(&chances);
        let round_reward = self.reward_model.round_reward(turn);
        self.opponent_copies.rng = Rng::new(self.rng.bits());
        let mut tried = vec![(favourite, 1.0)];
        for index in (0..actions.len()).filter(|&index| index != favourite) {
            let share = if chances[index] < sure { chances[index] / sure } else { 1.0 };
            tried.extend(self.happens(share).then_some((index, share)));
        }
        let playout = |&(index, _): &(usize, f32)| {
            Playout::after(
                turn,
                &self.listener.history,
                *world,
                actions[index],
                self.opponent_copies.clone(),
            )
        };
        let mut playouts = Vec::from_iter(tried.iter().map(playout));
        self.evaluator.finish(&mut playouts)?;
        let worth =
            |place: usize| round_reward.worth(turn.game, &playouts[place].position.scores());
        let par = worth(0);
        let mut worths = vec![par; actions.len()];
        for (place, &(index, share)) in tried.iter().enumerate().skip(1) {
            worths[index] += (worth(place) - par) / share;
        }
        Ok(worths)
    }
}

impl<G: Features> Player<G> for PlayoutLearner<G> {
    fn start(&mut self, _seat: Seat, seed: Seed) -> Result<(), BotError> {
        let experience = self.recorder.lock();
        let GameSetup { network, reward_model, order, .. } =
            experience.game_setup.as_ref().expect("the worker has set it");
        self.sitting = Some(Sitting {
            evaluator: Evaluator::new(Arc::clone(network)),
            reward_model: *reward_model,
            opponent_copies: OpponentCopies::new(&self.opponents, order),
            listener: Listener::default(),
            rng: seed.rng(),
            forecasts: Vec::new(),
        });
        Ok(())
    }

    fn listens(&self) -> bool {
        true
    }

    fn act(&mut self, play: &Match<G>, log: &[G::Event]) -> Result<G::Action, BotError> {
        let sitting = self.sitting.as_mut().expect("the game has started");
        let news = sitting.listener.catch_up(play.game(), log);
        news.iter().for_each(|event| sitting.opponent_copies.observe(event));
        let turn = Turn::of(play).ok_or_else(|| BotError::new("the round is over"))?;
        let favourite = sitting.evaluator.consider(&turn, &sitting.listener.history);
        if !sitting.evaluator.situation.has_choice() {
            return Ok(favourite);
        }
        softmax(&mut sitting.evaluator.logits);
        let chances = sitting.evaluator.logits.clone();
        let chosen = draw(&chances, &mut sitting.rng);
        let action = sitting.evaluator.situation.actions[chosen];
        let mut experience = self.recorder.lock();
        experience.steps += 1;

        // The gradient shrinks with the doubt, so the playouts go where that is. An outsider's time
        // is dearer than theirs.
        let doubt = 1.0 - chances.iter().map(|chance| chance * chance).sum::<f32>();
        let share = if self.has_outsider { 1.0 } else { (doubt + LEAST_SHARE).min(1.0) };
        if !sitting.happens(share) {
            return Ok(action);
        }
        let lesson = Lesson::Playouts { weight: 1.0 / share };
        let start = experience.push(&sitting.evaluator.situation, lesson);
        let sure = if self.has_outsider { 0.0 } else { MINOR * doubt };
        let worths = sitting.try_out(&turn, play.state(), sure)?;
        if self.has_outsider {
            sitting.forecasts.push(Forecast {
                gain: start + chosen,
                chance: chances[chosen],
                worth: worths[chosen],
                round_reward: sitting.reward_model.round_reward(&turn),
            });
        }
        let par = worths[highest(&chances)];
        experience.gains[start..]
            .iter_mut()
            .zip(worths)
            .for_each(|(gain, worth)| *gain += worth - par);
        Ok(action)
    }

    /// The correction makes the gains right in the mean, however the outsiders play: it is the doubly
    /// robust estimate of Dudík, Langford and Li (2011).
    fn end_round(&mut self, play: &Match<G>, log: &[G::Event]) -> Result<(), BotError> {
        let sitting = self.sitting.as_mut().expect("the game has started");
        let news = sitting.listener.end_round(play.game(), log);
        news.iter().for_each(|event| sitting.opponent_copies.observe(event));
        let scores = play.game().scores(play.state());
        for Forecast { gain, chance, worth, round_reward } in sitting.forecasts.drain(..) {
            self.recorder.lock().gains[gain] +=
                (round_reward.worth(play.game(), &scores) - worth) / chance.max(1e-10);
        }
        Ok(())
    }
}

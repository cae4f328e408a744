//! A learner that values its actions by a critic: one more output of its network, which learns what the
//! round will be worth. An action's advantage is the generalised estimate of Schulman and others (2016).

use std::sync::Arc;

use cardlab_bots::{BotError, Player, Turn};
use cardlab_engine::{Match, Rng, Seat, Seed};

use super::experience::{Lesson, Recorder, Sample};
use super::listener::Listener;
use crate::evaluator::draw;
use crate::features::{Features, Situation};
use crate::network::Network;
use crate::reward::{RewardModel, RoundReward, softmax};

/// How far an advantage trusts the round's later course, and not the critic's next value.
const LAMBDA: f32 = 0.8;

/// The learner's part in one game.
struct Sitting<G: Features> {
    network: Arc<Network>,
    reward_model: RewardModel,
    listener: Listener<G>,
    rng: Rng,
    /// It is set at the seat's first choice in a round.
    round_reward: Option<RoundReward>,
    /// The cases of this round, each with the critic's value.
    values: Vec<(usize, f32)>,
}

/// Draws its actions with the network's probabilities.
pub(crate) struct CriticLearner<G: Features> {
    recorder: Recorder,
    situation: Situation<G::Action>,
    logits: Vec<f32>,
    sitting: Option<Sitting<G>>,
}

impl<G: Features> CriticLearner<G> {
    pub fn new(recorder: &Recorder) -> Self {
        Self {
            recorder: recorder.clone(),
            situation: Situation::default(),
            logits: Vec::new(),
            sitting: None,
        }
    }
}

impl<G: Features> Player<G> for CriticLearner<G> {
    fn start(&mut self, _seat: Seat, seed: Seed) -> Result<(), BotError> {
        let experience = self.recorder.lock();
        let setup = experience.game_setup.as_ref().expect("the worker has set it");
        self.sitting = Some(Sitting {
            network: Arc::clone(&setup.network),
            reward_model: setup.reward_model,
            listener: Listener::default(),
            rng: seed.rng(),
            round_reward: None,
            values: Vec::new(),
        });
        Ok(())
    }

    fn listens(&self) -> bool {
        true
    }

    fn act(&mut self, play: &Match<G>, log: &[G::Event]) -> Result<G::Action, BotError> {
        let Self { situation, logits, .. } = self;
        let sitting = self.sitting.as_mut().expect("the game has started");
        sitting.listener.catch_up(play.game(), log);
        let turn = Turn::of(play).ok_or_else(|| BotError::new("the round is over"))?;
        situation.read(&turn, &sitting.listener.history);
        if !situation.has_choice() {
            return Ok(situation.actions[0]);
        }
        let (_, critic_output) = turn.game.sizes();
        situation.candidates.own.push(critic_output as u16);
        sitting.network.evaluate(&mut [situation.query(logits)]);
        let value = logits.pop().expect("the critic has a logit");
        softmax(logits);
        let candidate = draw(logits, &mut sitting.rng);

        let mut experience = self.recorder.lock();
        experience.steps += 1;
        sitting.values.push((experience.lessons.len(), value));
        sitting.round_reward = Some(sitting.reward_model.round_reward(&turn));
        let sample =
            Sample { candidate, probability: logits[candidate], advantage: 0.0, target: value };
        experience.push(situation, Lesson::Sample(sample));
        Ok(situation.actions[candidate])
    }

    fn end_round(&mut self, play: &Match<G>, log: &[G::Event]) -> Result<(), BotError> {
        let game = play.game();
        let sitting = self.sitting.as_mut().expect("the game has started");
        sitting.listener.end_round(game, log);
        let Some(reward) = sitting.round_reward.take() else { return Ok(()) };
        let mut target = reward.worth(game, &game.scores(play.state())) - reward.baseline(game);
        let mut experience = self.recorder.lock();
        experience.rounds += 1;
        for (case, value) in sitting.values.drain(..).rev() {
            let Lesson::Sample(sample) = &mut experience.lessons[case] else {
                unreachable!("it was pushed with a sample")
            };
            sample.target = target;
            sample.advantage = target - value;
            target = value + LAMBDA * sample.advantage;
        }
        Ok(())
    }
}

//! `net:samples`: the candidates are played on in weighed worlds.

use cardlab_bots::{Appraisal, BotError, Turn};
use cardlab_engine::Rng;

use super::action_likelihood::ActionLikelihood;
use super::belief::Belief;
use crate::evaluator::{Evaluator, highest};
use crate::features::Features;
use crate::playouts::Nobody;
use crate::reward::RewardModel;

/// A candidate whose logit is this far below the best is not searched.
const WIDEST_GAP: f64 = 7.0;
/// What a logit says of a candidate's worth, and the number of worlds for which that counts.
const LOGIT_WORTH: f64 = 0.012;
const PRIOR_WORLDS: f64 = 56.0;
/// After each heat of so many worlds, a candidate stays only if it would lead by more than a trifle,
/// were it so many standard deviations better than it seems.
const HEAT: usize = 16;
const TRIFLE: f64 = 0.005;
const CUT: f64 = 1.4;

/// What the worlds so far say of a candidate's gain over the network's favourite.
#[derive(Clone, Copy)]
struct Trial<A> {
    action: A,
    /// The gain that the network expects.
    prior: f64,
    /// Weighted sums of the gains, and of their squares.
    gains: f64,
    squares: f64,
}

/// Sums of the worlds' weights, and of their squares.
#[derive(Clone, Copy, Default)]
struct Mass {
    weights: f64,
    squares: f64,
}

impl<A> Trial<A> {
    fn add(&mut self, gain: f64, weight: f64) {
        self.gains += weight * gain;
        self.squares += weight * gain * gain;
    }

    /// The mean and the standard deviation of the gain, given the prior and the worlds.
    fn posterior(&self, mass: Mass) -> (f64, f64) {
        let worlds = mass.weights * mass.weights / mass.squares;
        let mean = self.gains / mass.weights;
        let variance = (self.squares / mass.weights - mean * mean).max(0.0);
        let evidence = worlds + PRIOR_WORLDS;
        ((worlds * mean + PRIOR_WORLDS * self.prior) / evidence, (variance / evidence).sqrt())
    }
}

/// The worlds that are played on together.
struct Heat<G: Features> {
    worlds: Vec<(G::State, Nobody)>,
    weights: Vec<f64>,
}

impl<G: Features> Heat<G> {
    fn draw(
        belief: &mut Belief<'_, G>,
        evaluator: &mut Evaluator<G>,
        size: usize,
        rng: &mut Rng,
    ) -> Result<Self, BotError> {
        let mut heat = Self { worlds: Vec::with_capacity(size), weights: Vec::with_capacity(size) };
        for _ in 0..size {
            let (world, weight) = belief.sample(evaluator, rng)?;
            heat.worlds.push((world, Nobody::beside(&evaluator.network, rng)));
            heat.weights.push(weight);
        }
        Ok(heat)
    }
}

/// A decision, with all that a search of it needs.
pub(super) struct Search<'a, G: Features> {
    pub turn: &'a Turn<'a, G>,
    pub history: &'a G::History,
    pub evaluator: &'a mut Evaluator<G>,
    pub action_likelihood: &'a mut ActionLikelihood<G>,
    pub samples: usize,
}

impl<G: Features> Search<'_, G> {
    /// The action that seems best, once the playouts have corrected the network's ratings.
    pub fn choose(self, reward_model: RewardModel, rng: &mut Rng) -> Result<G::Action, BotError> {
        let Self { turn, history, evaluator, action_likelihood, samples } = self;
        let favourite = evaluator.consider(turn, history);
        let mut rivals = rivals(evaluator);
        if rivals.is_empty() {
            return Ok(favourite);
        }
        let mut belief = Belief::new(action_likelihood, turn, evaluator, rng)?;
        let round_reward = reward_model.round_reward(turn);
        let mut mass = Mass::default();
        for done in (0..samples).step_by(HEAT) {
            let actions = Vec::from_iter(
                [favourite].into_iter().chain(rivals.iter().map(|rival| rival.action)),
            );
            let heat = Heat::draw(&mut belief, evaluator, HEAT.min(samples - done), rng)?;
            let scores = evaluator.play_on(turn, history, &heat.worlds, &actions)?;
            for (scores, &weight) in scores.chunks(actions.len()).zip(&heat.weights) {
                let par = round_reward.worth(turn.game, &scores[0]);
                for (rival, scores) in rivals.iter_mut().zip(&scores[1..]) {
                    rival.add(f64::from(round_reward.worth(turn.game, scores) - par), weight);
                }
                mass.weights += weight;
                mass.squares += weight * weight;
            }
            if heat.worlds.len() == HEAT && is_settled(&mut rivals, mass) {
                break;
            }
        }
        Ok(leader(&rivals, mass).map_or(favourite, |(action, _)| action))
    }

    /// How each of `actions` fares when the network plays every seat on.
    pub fn appraise(self, actions: &[G::Action], rng: &mut Rng) -> Result<Appraisal, BotError> {
        let Self { turn, history, evaluator, action_likelihood, samples } = self;
        let mut belief = Belief::new(action_likelihood, turn, evaluator, rng)?;
        let mut appraisal = Appraisal::new(actions.len(), samples);
        for done in (0..samples).step_by(HEAT) {
            let heat = Heat::draw(&mut belief, evaluator, HEAT.min(samples - done), rng)?;
            let scores = evaluator.play_on(turn, history, &heat.worlds, actions)?;
            appraisal.add(turn.game.info().goal, turn.seat, &scores);
            appraisal.weights.extend(heat.weights);
        }
        Ok(appraisal)
    }
}

/// The candidates that `evaluator` has just rated close to its favourite.
fn rivals<G: Features>(evaluator: &Evaluator<G>) -> Vec<Trial<G::Action>> {
    let favourite = highest(&evaluator.logits);
    let trial = |index: usize| {
        let gap = f64::from(evaluator.logits[favourite] - evaluator.logits[index]);
        let action = evaluator.situation.actions[index];
        let trial = Trial { action, prior: -LOGIT_WORTH * gap, gains: 0.0, squares: 0.0 };
        (index != favourite && gap < WIDEST_GAP).then_some(trial)
    };
    (0..evaluator.logits.len()).filter_map(trial).collect()
}

/// The best of the rivals with its gain, if that is above the favourite.
fn leader<A: Copy>(rivals: &[Trial<A>], mass: Mass) -> Option<(A, f64)> {
    let gains = rivals.iter().map(|rival| (rival.action, rival.posterior(mass).0));
    gains.filter(|(_, gain)| *gain > 0.0).max_by(|a, b| a.1.total_cmp(&b.1))
}

/// Drops the rivals that are out of the race, and says whether the favourite is alone in it or out too.
fn is_settled<A: Copy + Eq>(rivals: &mut Vec<Trial<A>>, mass: Mass) -> bool {
    let leader = leader(rivals, mass);
    let to_beat = leader.map_or(0.0, |(_, gain)| gain) + TRIFLE;
    rivals.retain(|rival| {
        let (gain, deviation) = rival.posterior(mass);
        gain + CUT * deviation > to_beat || leader.is_some_and(|(action, _)| action == rival.action)
    });
    match &rivals[..] {
        [] => true,
        [last] => leader.is_some() && CUT * last.posterior(mass).1 < to_beat,
        _ => false,
    }
}

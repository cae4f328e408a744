//! The worlds of one decision, thinned out so that each is worth a playout.

use cardlab_bots::{BotError, Turn};
use cardlab_engine::{InputError, Rng};

use super::action_likelihood::ActionLikelihood;
use crate::evaluator::Evaluator;
use crate::features::Features;

/// The worlds that are drawn only to learn how heavy one is.
const PILOTS: usize = 24;
/// The bar for a world, in mean weights. It takes about as many draws for each world that stays.
const THINNING: f64 = 4.0;
/// After so many worlds in a row have missed the bar, the next one stays.
const PATIENCE: usize = 40;
/// The logarithm of the most by which a weight differs from 1, so that squares fit a float.
const HEAVIEST: f64 = 100.0;

pub(super) struct Belief<'a, G: Features> {
    action_likelihood: &'a mut ActionLikelihood<G>,
    turn: &'a Turn<'a, G>,
    /// The logarithm of the heaviest pilot's weight, which counts as 1.
    unit: f64,
    draws: usize,
    /// The sum of the weights so far, and the highest.
    total: f64,
    most: f64,
}

fn astray(error: InputError) -> BotError {
    BotError::new(format!("the game's `retrace` is wrong: {error}"))
}

impl<'a, G: Features> Belief<'a, G> {
    pub fn new(
        action_likelihood: &'a mut ActionLikelihood<G>,
        turn: &'a Turn<'a, G>,
        evaluator: &mut Evaluator<G>,
        rng: &mut Rng,
    ) -> Result<Self, BotError> {
        action_likelihood.prepare(turn, rng).map_err(astray)?;
        let mut pilots = [0.0; PILOTS];
        for pilot in &mut pilots {
            *pilot =
                action_likelihood.draw(turn, evaluator, f64::NEG_INFINITY, rng).map_err(astray)?.1;
        }
        let unit = pilots.into_iter().fold(f64::MIN, f64::max);
        let total = pilots.iter().map(|pilot| libm::exp(pilot - unit)).sum();
        Ok(Self { action_likelihood, turn, unit, draws: PILOTS, total, most: 1.0 })
    }

    /// A world with its weight.
    ///
    /// A world that is lighter than the bar stays with a chance in proportion, and then weighs as much as
    /// the bar. That changes no mean: it is the rejection control of Liu, Chen and Wong (1998).
    pub fn sample(
        &mut self,
        evaluator: &mut Evaluator<G>,
        rng: &mut Rng,
    ) -> Result<(G::State, f64), BotError> {
        let last = self.draws + PATIENCE;
        loop {
            let usual = (THINNING * self.total / self.draws as f64).min(self.most);
            let bar = if self.draws < last { usual } else { 0.0 };
            let least = libm::log(bar * rng.fraction()) + self.unit;
            let (world, weight) =
                self.action_likelihood.draw(self.turn, evaluator, least, rng).map_err(astray)?;
            self.draws += 1;
            if weight >= least {
                let weight = libm::exp((weight - self.unit).clamp(-HEAVIEST, HEAVIEST)).max(bar);
                self.total += weight;
                self.most = self.most.max(weight);
                return Ok((world, weight));
            }
        }
    }
}

//! The learner in its seat. At some decisions it plays each candidate on in the true world, against
//! copies of its opponents. The luck of the deal then cancels out of the candidates' differences.

use std::sync::Arc;

use cardlab_bots::{BotError, Player, Turn};
use cardlab_engine::{Match, Rng, Seat, Seed};

use super::doubles::{Doubles, Partner};
use super::experience::{Briefing, Recorder};
use crate::features::{Features, overhear};
use crate::mind::{Mind, Others, draw, highest};
use crate::reward::{Prize, Stakes, softmax};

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
    prize: Prize,
}

/// The learner's part in one game.
struct Sitting<G: Features> {
    mind: Mind<G>,
    stakes: Stakes,
    doubles: Doubles<G>,
    history: G::History,
    /// The events of the round that it has heard.
    heard: usize,
    rng: Rng,
    forecasts: Vec<Forecast>,
}

/// Draws its actions with the network's chances.
pub(crate) struct Learner<G: Features> {
    recorder: Recorder,
    partners: Vec<Partner<G>>,
    has_outsider: bool,
    sitting: Option<Sitting<G>>,
}

impl<G: Features> Learner<G> {
    pub fn new(recorder: &Recorder, partners: Vec<Partner<G>>) -> Self {
        let has_outsider = partners.iter().any(|partner| matches!(partner, Partner::Outsider));
        Self { recorder: recorder.clone(), partners, has_outsider, sitting: None }
    }
}

impl<G: Features> Sitting<G> {
    fn catch_up(&mut self, game: &G, log: &[G::Event]) {
        for event in &log[std::mem::replace(&mut self.heard, log.len())..] {
            overhear(game, &mut self.history, event);
            self.doubles.observe(event);
        }
    }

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
        let actions = self.mind.situation.actions.clone();
        let chances = self.mind.logits.clone();
        let favourite = highest(&chances);
        let prize = self.stakes.prize(turn);
        self.doubles.rng = Rng::new(self.rng.bits());
        let worth = |this: &mut Self, index: usize| {
            let doubles = &mut this.doubles.clone();
            let scores = this.mind.play_on(turn, &this.history, *world, actions[index], doubles);
            scores.map(|scores| prize.worth(&scores))
        };
        let par = worth(self, favourite)?;
        let mut worths = vec![par; actions.len()];
        for index in (0..actions.len()).filter(|&index| index != favourite) {
            let share = if chances[index] < sure { chances[index] / sure } else { 1.0 };
            if self.happens(share) {
                worths[index] += (worth(self, index)? - par) / share;
            }
        }
        Ok(worths)
    }
}

impl<G: Features> Player<G> for Learner<G> {
    fn start(&mut self, _seat: Seat, seed: Seed) -> Result<(), BotError> {
        let experience = self.recorder.lock();
        let Briefing { network, stakes, order } =
            experience.briefing.as_ref().expect("the lane has set it");
        self.sitting = Some(Sitting {
            mind: Mind::new(Arc::clone(network)),
            stakes: *stakes,
            doubles: Doubles::new(&self.partners, order),
            history: Default::default(),
            heard: 0,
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
        sitting.catch_up(play.game(), log);
        let turn = Turn::of(play).ok_or_else(|| BotError::new("the round is over"))?;
        let favourite = sitting.mind.consider(&turn, &sitting.history);
        if !sitting.mind.situation.has_choice() {
            return Ok(favourite);
        }
        softmax(&mut sitting.mind.logits);
        let chances = sitting.mind.logits.clone();
        let chosen = draw(&chances, &mut sitting.rng);
        let action = sitting.mind.situation.actions[chosen];
        let mut experience = self.recorder.lock();
        experience.steps += 1;

        // The gradient shrinks with the doubt, so the playouts go where that is. An outsider's time
        // is dearer than theirs.
        let doubt = 1.0 - chances.iter().map(|chance| chance * chance).sum::<f32>();
        let share = if self.has_outsider { 1.0 } else { (doubt + LEAST_SHARE).min(1.0) };
        if !sitting.happens(share) {
            return Ok(action);
        }
        let situation = &sitting.mind.situation;
        experience.cases.push(&situation.inputs.on, &situation.outputs);
        experience.weights.push(1.0 / share);
        let sure = if self.has_outsider { 0.0 } else { MINOR * doubt };
        let worths = sitting.try_out(&turn, play.state(), sure)?;
        if self.has_outsider {
            sitting.forecasts.push(Forecast {
                gain: experience.gains.len() + chosen,
                chance: chances[chosen],
                worth: worths[chosen],
                prize: sitting.stakes.prize(&turn),
            });
        }
        experience.gains.extend(worths.iter().map(|worth| worth - worths[highest(&chances)]));
        Ok(action)
    }

    /// The correction makes the gains right in the mean, however the outsiders play: it is the doubly
    /// robust estimate of Dudík, Langford and Li (2011).
    fn end_round(&mut self, play: &Match<G>, log: &[G::Event]) -> Result<(), BotError> {
        let sitting = self.sitting.as_mut().expect("the game has started");
        sitting.catch_up(play.game(), log);
        sitting.heard = 0;
        let scores = play.game().scores(play.state());
        for Forecast { gain, chance, worth, prize } in sitting.forecasts.drain(..) {
            self.recorder.lock().gains[gain] += (prize.worth(&scores) - worth) / chance.max(1e-10);
        }
        Ok(())
    }
}

//! The values of moves: each is played on in the same weighed worlds. `analyse` and `hint` use this.

use std::sync::atomic::{AtomicBool, Ordering};

use cardlab_engine::{Actions, Game, PerSeat, Rng, Seat, lead};

use crate::api::{AnyTracker, Bot, BotError, Policy, Rollout, Tracker, Turn};

/// Follows one seat's events, and plays its decisions on. It is given nothing that the seat lacks.
pub trait Adviser<G: Game>: Send + Sync {
    /// Another that has heard the same.
    fn fork(&self) -> Box<dyn Adviser<G>>;

    /// Hears an event that the seat may see.
    fn hear(&mut self, event: &G::Event);

    /// Plays each of `actions` on to the end of the round, in the same `samples` worlds, or in
    /// fewer once `stop` is raised.
    fn appraise(
        &mut self,
        turn: &Turn<'_, G>,
        actions: &[G::Action],
        samples: usize,
        stop: &AtomicBool,
        rng: &mut Rng,
    ) -> Result<Appraisal, BotError>;
}

/// How some actions fared in some worlds.
#[derive(Clone, Debug)]
pub struct Appraisal {
    /// One for each world.
    pub weights: Vec<f64>,
    /// The seat's lead in the round, by action and then by world.
    pub leads: Vec<Vec<f64>>,
    /// The widest gap between two seats' scores in any playout: how much can be at stake.
    pub stake: i32,
}

impl Appraisal {
    /// One of so many actions, in no world yet.
    pub fn new(actions: usize) -> Self {
        Self { weights: Vec::new(), leads: vec![Vec::new(); actions], stake: 0 }
    }

    /// Adds a world, with the round's `scores` after the action of each number.
    pub fn add<G: Game>(
        &mut self,
        seat: Seat,
        weight: f64,
        mut scores: impl FnMut(usize) -> Result<PerSeat<i32>, BotError>,
    ) -> Result<(), BotError> {
        self.weights.push(weight);
        for (action, leads) in self.leads.iter_mut().enumerate() {
            let scores = scores(action)?;
            let ends = scores.iter().max().zip(scores.iter().min());
            self.stake = self.stake.max(ends.map_or(0, |(most, least)| most - least));
            leads.push(lead::<G>(&scores, seat));
        }
        Ok(())
    }

    /// Each action's mean lead.
    pub fn values(&self) -> impl Iterator<Item = f64> {
        let total: f64 = self.weights.iter().sum();
        self.leads.iter().map(move |leads| {
            leads.iter().zip(&self.weights).map(|(lead, weight)| weight * lead).sum::<f64>() / total
        })
    }
}

/// Every legal action's mean lead, or none if `adviser` fails.
pub fn appraise<G: Game>(
    adviser: &mut dyn Adviser<G>,
    turn: &Turn<'_, G>,
    samples: usize,
    rng: &mut Rng,
) -> Vec<(G::Action, f64)> {
    let actions: Vec<_> = turn.legal.iter().collect();
    let appraisal = adviser.appraise(turn, &actions, samples, &AtomicBool::new(false), rng);
    appraisal.map(|all| actions.into_iter().zip(all.values()).collect()).unwrap_or_default()
}

/// An adviser that takes all seats to play on by one rule. Its worlds are as likely as the rules and
/// the seen cards make them: it reads nothing into the play so far.
#[derive(Clone)]
pub struct Playouts<G: Game> {
    /// Where its worlds come from.
    pub tracker: AnyTracker<G>,
    /// The rule.
    pub rollout: Rollout<G>,
}

impl<G: Game> Adviser<G> for Playouts<G> {
    fn fork(&self) -> Box<dyn Adviser<G>> {
        Box::new(self.clone())
    }

    fn hear(&mut self, event: &G::Event) {
        self.tracker.observe(event);
    }

    fn appraise(
        &mut self,
        turn: &Turn<'_, G>,
        actions: &[G::Action],
        samples: usize,
        stop: &AtomicBool,
        rng: &mut Rng,
    ) -> Result<Appraisal, BotError> {
        let mut appraisal = Appraisal::new(actions.len());
        for _ in (0..samples).take_while(|_| !stop.load(Ordering::Relaxed)) {
            let (world, weight) = self.tracker.sample_weighted(turn.game, &turn.view, rng);
            let draws = Rng::new(rng.bits());
            appraisal.add::<G>(turn.seat, weight, |action| {
                let mut world = world;
                turn.game.play_unchecked(&mut world, actions[action], |_| {});
                Ok(self.rollout.play_out(turn.game, &mut world, &mut { draws }))
            })?;
        }
        Ok(appraisal)
    }
}

/// A person waits for a hint, so a choice among very many actions gets fewer worlds.
const PLAYOUTS_OF_A_HINT: usize = 16_000;

/// An adviser as a bot, which sits beside a person and gives hints.
pub struct Advising<G: Game> {
    /// Whose values it gives.
    pub adviser: Box<dyn Adviser<G>>,
    /// The most worlds behind them.
    pub samples: usize,
}

impl<G: Game> Clone for Advising<G> {
    fn clone(&self) -> Self {
        Self { adviser: self.adviser.fork(), samples: self.samples }
    }
}

impl<G: Game> Bot<G> for Advising<G> {
    fn choose(&mut self, _turn: &Turn<'_, G>, _rng: &mut Rng) -> Result<G::Action, BotError> {
        Err(BotError::new("an adviser never moves"))
    }

    fn observe(&mut self, event: &G::Event) {
        self.adviser.hear(event);
    }

    fn values(&mut self, turn: &Turn<'_, G>, rng: &mut Rng) -> Vec<(G::Action, f64)> {
        let samples = self.samples.min(PLAYOUTS_OF_A_HINT.div_ceil(turn.legal.len()));
        appraise(self.adviser.as_mut(), turn, samples, rng)
    }
}

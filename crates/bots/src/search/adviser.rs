//! The values of moves, for `analyse` and `hint`: each move is played on in the same sampled worlds.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use cardlab_engine::{Actions, Game, Goal, PerSeat, Rng, Seat};

use crate::api::{AnyTracker, Bot, BotError, Policy, Rollout, Tracker, Turn};
use crate::table::GAMES_AT_ONCE;

/// Draws the next world of a decision, with its weight.
pub type NextWorld<'a, G> =
    Box<dyn FnMut(&mut Rng) -> Result<(<G as Game>::State, f64), BotError> + 'a>;

/// Plays each action in each world, and finishes the round with that world's generator. Returns the
/// scores by world, and then by action.
pub type PlayOn<'a, G> = Box<
    dyn FnMut(
            &[(<G as Game>::State, Rng)],
            &[<G as Game>::Action],
        ) -> Result<Vec<PerSeat<i32>>, BotError>
        + 'a,
>;

/// Says what the hidden cards may be.
pub trait WorldSource<G: Game>: Send + Sync {
    /// Prepares to draw `count` worlds for `turn`, whose seat has `seen` these events.
    fn worlds<'a>(
        &'a self,
        turn: &'a Turn<'a, G>,
        seen: &'a [G::Event],
        count: usize,
    ) -> NextWorld<'a, G>;

    /// Whether each world depends on the one before, as in a Markov chain.
    fn is_correlated(&self) -> bool {
        false
    }
}

/// Says how all seats play on.
pub trait Continuation<G: Game>: Send + Sync {
    /// Prepares the playouts of `turn`, whose seat has `seen` these events.
    fn playouts<'a>(&'a self, turn: &'a Turn<'a, G>, seen: &[G::Event]) -> PlayOn<'a, G>;
}

/// These worlds are as likely as the rules and the seen cards make them, whatever was played.
impl<G: Game> WorldSource<G> for AnyTracker<G> {
    fn worlds<'a>(
        &'a self,
        turn: &'a Turn<'a, G>,
        seen: &'a [G::Event],
        _count: usize,
    ) -> NextWorld<'a, G> {
        let tracker = self.after(seen);
        Box::new(move |rng| Ok(tracker.sample_weighted(turn.game, &turn.view, rng)))
    }
}

impl<G: Game> Continuation<G> for Rollout<G> {
    fn playouts<'a>(&'a self, turn: &'a Turn<'a, G>, _seen: &[G::Event]) -> PlayOn<'a, G> {
        Box::new(move |worlds, actions| {
            let mut scores = Vec::new();
            for &(world, rng) in worlds {
                for &action in actions {
                    let mut world = world;
                    turn.game.play_unchecked(&mut world, action, |_| {});
                    scores.push(self.play_out(turn.game, &mut world, &mut { rng }));
                }
            }
            Ok(scores)
        })
    }
}

/// Values moves. It is given nothing that the deciding seat lacks.
#[derive(Clone)]
pub struct Adviser<G: Game> {
    /// Where its worlds come from.
    pub worlds: Arc<dyn WorldSource<G>>,
    /// How they are played on.
    pub continuation: Arc<dyn Continuation<G>>,
}

impl<G: Game> Adviser<G> {
    /// Plays each of `actions` on to the end of the round, in the same `samples` worlds, or in
    /// fewer once `stop` is raised.
    pub fn appraise(
        &self,
        turn: &Turn<'_, G>,
        seen: &[G::Event],
        actions: &[G::Action],
        samples: usize,
        stop: &AtomicBool,
        rng: &mut Rng,
    ) -> Result<Appraisal, BotError> {
        let mut next_world = self.worlds.worlds(turn, seen, samples);
        let mut play_on = self.continuation.playouts(turn, seen);
        let mut appraisal = Appraisal::new(actions.len(), samples);
        appraisal.is_correlated = self.worlds.is_correlated();
        let at_once = (GAMES_AT_ONCE / actions.len().max(1)).max(1);
        let mut worlds = Vec::with_capacity(at_once);
        for done in (0..samples).step_by(at_once).take_while(|_| !stop.load(Ordering::Relaxed)) {
            worlds.clear();
            for _ in 0..at_once.min(samples - done) {
                let (world, weight) = next_world(rng)?;
                worlds.push((world, Rng::new(rng.bits())));
                appraisal.weights.push(weight);
            }
            appraisal.add(turn.game.info().goal, turn.seat, &play_on(&worlds, actions)?);
        }
        Ok(appraisal)
    }

    /// Every legal action's mean lead, or none if a playout fails.
    pub fn values(
        &self,
        turn: &Turn<'_, G>,
        seen: &[G::Event],
        samples: usize,
        rng: &mut Rng,
    ) -> Vec<(G::Action, f64)> {
        let actions: Vec<_> = turn.legal.iter().collect();
        let appraisal = self.appraise(turn, seen, &actions, samples, &AtomicBool::new(false), rng);
        appraisal.map(|all| actions.into_iter().zip(all.values()).collect()).unwrap_or_default()
    }
}

/// How some actions fared in some worlds.
#[derive(Clone, Debug)]
pub struct Appraisal {
    /// The worlds' weights.
    pub weights: Vec<f64>,
    /// The seat's lead in the round, by action and then by world.
    pub leads: Vec<Vec<f64>>,
    /// The widest gap between two seats' scores in any playout: how much can be at stake.
    pub stake: i32,
    /// Whether each world depends on the one before.
    pub is_correlated: bool,
}

impl Appraisal {
    /// An empty appraisal of so many actions, with room for so many worlds.
    pub fn new(actions: usize, worlds: usize) -> Self {
        Self {
            weights: Vec::with_capacity(worlds),
            leads: (0..actions).map(|_| Vec::with_capacity(worlds)).collect(),
            stake: 0,
            is_correlated: false,
        }
    }

    /// Adds the rounds' `scores`, by world and then by action. The caller adds the worlds' weights.
    pub fn add(&mut self, goal: Goal, seat: Seat, scores: &[PerSeat<i32>]) {
        for world in scores.chunks(self.leads.len().max(1)) {
            for (leads, scores) in self.leads.iter_mut().zip(world) {
                let widen = |(least, most): (i32, i32), &score| (least.min(score), most.max(score));
                let (least, most) = scores.iter().fold((scores[seat], scores[seat]), widen);
                self.stake = self.stake.max(most - least);
                leads.push(goal.lead(scores, seat));
            }
        }
    }

    /// Each action's mean lead.
    pub fn values(&self) -> impl Iterator<Item = f64> {
        let total: f64 = self.weights.iter().sum();
        self.leads.iter().map(move |leads| {
            leads.iter().zip(&self.weights).map(|(lead, weight)| weight * lead).sum::<f64>() / total
        })
    }
}

/// A person waits for a hint, so a choice among very many actions gets fewer worlds.
const PLAYOUTS_OF_A_HINT: usize = 16_000;

/// An adviser as a bot, which sits beside a person and gives hints.
#[derive(Clone)]
pub struct Advising<G: Game> {
    adviser: Adviser<G>,
    samples: usize,
    seen: Vec<G::Event>,
}

impl<G: Game> Advising<G> {
    /// Gives the values of `adviser`, from at most so many worlds.
    pub fn new(adviser: Adviser<G>, samples: usize) -> Self {
        Self { adviser, samples, seen: Vec::new() }
    }
}

impl<G: Game> Bot<G> for Advising<G> {
    fn choose(&mut self, _turn: &Turn<'_, G>, _rng: &mut Rng) -> Result<G::Action, BotError> {
        Err(BotError::new("an adviser never moves"))
    }

    fn observe(&mut self, event: &G::Event) {
        self.seen.push(*event);
    }

    fn values(&mut self, turn: &Turn<'_, G>, rng: &mut Rng) -> Vec<(G::Action, f64)> {
        let samples = self.samples.min(PLAYOUTS_OF_A_HINT.div_ceil(turn.legal.len()));
        self.adviser.values(turn, &self.seen, samples, rng)
    }
}

//! What a seat has heard of a round, and how well a world explains it.

use std::sync::Arc;

use cardlab_bots::{AnyTracker, Tracker, Turn};
use cardlab_engine::{Actions, InputError, Rng};

use crate::evaluator::{Evaluator, move_to};
use crate::features::{Features, Past, overhear};
use crate::reward::softmax;

/// The likelihood of an action that the network would not take. So no play rules a world out.
const SLIP: f32 = 0.02;
/// The most views for which one action's likelihood is kept.
const MEMORY: usize = 64;
/// Room for a round, which spares a table of `net` several allocations in each game.
const USUAL_EVENTS: usize = 64;

/// One action of the round so far.
#[derive(Clone)]
struct Step<G: Features> {
    /// The history before it.
    history: G::History,
    /// Its log-likelihood under some of the views that its seat may have had.
    likelihoods: Vec<(G::View, f32)>,
}

impl<G: Features> Step<G> {
    fn log_likelihood(
        &mut self,
        evaluator: &mut Evaluator<G>,
        turn: &Turn<'_, G>,
        action: G::Action,
    ) -> f32 {
        if let Some((_, known)) = self.likelihoods.iter().find(|(view, _)| *view == turn.view) {
            return *known;
        }
        evaluator.consider(turn, &self.history);
        softmax(&mut evaluator.logits);
        let index = evaluator.situation.actions.iter().position(|&candidate| candidate == action);
        let chance = index.map_or(0.0, |index| evaluator.logits[index]);
        let likelihood = libm::logf(SLIP + (1.0 - SLIP) * chance);
        if self.likelihoods.len() < MEMORY {
            self.likelihoods.push((turn.view, likelihood));
        }
        likelihood
    }
}

/// It only stores the events until a search needs them, so a `net` that does not search pays little.
#[derive(Clone)]
pub(super) struct ActionLikelihood<G: Features> {
    /// Clones share it until they search, since an environment has many that never do.
    tracker: Arc<AnyTracker<G>>,
    seen: Vec<G::Event>,
    /// How many of `seen` the tracker has heard.
    tracked: usize,
    /// The history before the first of `seen`.
    earlier: G::History,
    steps: Vec<Step<G>>,
}

impl<G: Features> ActionLikelihood<G> {
    pub fn new(tracker: AnyTracker<G>) -> Self {
        Self {
            tracker: Arc::new(tracker),
            seen: Vec::new(),
            tracked: 0,
            earlier: Default::default(),
            steps: Vec::new(),
        }
    }

    #[inline]
    pub fn observe(&mut self, event: &G::Event) {
        if self.seen.capacity() == 0 {
            self.seen.reserve(USUAL_EVENTS);
        }
        self.seen.push(*event);
    }

    /// Gets ready to draw worlds for `turn`.
    pub fn prepare(&mut self, turn: &Turn<'_, G>, rng: &mut Rng) -> Result<(), InputError> {
        let game = turn.game;
        let tracker = Arc::make_mut(&mut self.tracker);
        self.seen[self.tracked..].iter().for_each(|event| tracker.observe(event));
        self.tracked = self.seen.len();
        let world = self.tracker.sample(game, &turn.view, rng);
        let Some(Past { first, mut deal, actions }) = self.past(game, &world) else {
            return Ok(());
        };
        // A replay tells where among the events the round began, and each action.
        let count = |event| usize::from(G::sees(turn.seat, &event));
        let mut heard = 0;
        let mut state =
            game.restore(turn.round, first, &mut deal, |event| heard += count(event))?;
        let mut starts = Vec::new();
        for action in actions {
            if !game.legal(&state).contains(action) {
                return Err(InputError::new(format!("`{action}` was not legal")));
            }
            starts.push(heard);
            game.play_recorded(&mut state, action, &mut deal, |event| heard += count(event))?;
        }
        if game.view(&state, turn.seat) != turn.view || heard > self.seen.len() {
            return Err(InputError::new("it leads to another decision"));
        }
        self.keep_last(game, heard);
        let mut history = self.earlier.clone();
        let mut from = 0;
        for start in starts.into_iter().skip(self.steps.len()) {
            self.seen[from..start].iter().for_each(|event| overhear(game, &mut history, event));
            self.steps.push(Step { history: history.clone(), likelihoods: Vec::new() });
            from = start;
        }
        Ok(())
    }

    fn past(&self, game: &G, world: &G::State) -> Option<Past<G>> {
        G::PLAY_TELLS.then(|| game.retrace(world, &self.seen))?
    }

    /// Moves the events of earlier rounds into the history.
    fn keep_last(&mut self, game: &G, events: usize) {
        let old = self.seen.len() - events;
        self.seen.drain(..old).for_each(|event| overhear(game, &mut self.earlier, &event));
        self.tracked = events;
        if old > 0 {
            self.steps.clear();
        }
    }

    /// A world, with a weight in proportion to its chance given the others' actions, if those play as
    /// the network does. It and `least` are logarithms, as a long round's chance is too small for a
    /// float. A weight below `least` is not worked out in full.
    pub fn draw(
        &mut self,
        turn: &Turn<'_, G>,
        evaluator: &mut Evaluator<G>,
        least: f64,
        rng: &mut Rng,
    ) -> Result<(G::State, f64), InputError> {
        let game = turn.game;
        let (world, odds) = self.tracker.sample_weighted(game, &turn.view, rng);
        let Some(Past { first, mut deal, actions }) = self.past(game, &world) else {
            return Ok((world, 0.0));
        };
        let mut state = game.restore(turn.round, first, &mut deal, |_| {})?;
        let mut weight = libm::log(odds);
        let mut then = turn.clone();
        for (action, step) in actions.into_iter().zip(&mut self.steps) {
            if weight < least {
                break;
            }
            if let Some(seat) = game.to_act(&state).filter(|&seat| seat != turn.seat) {
                move_to(&mut then, &state, seat);
                weight += f64::from(step.log_likelihood(evaluator, &then, action));
            }
            game.play_recorded(&mut state, action, &mut deal, |_| {})?;
        }
        Ok((world, weight))
    }
}

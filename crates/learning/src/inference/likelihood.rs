//! The likelihood of the others' actions in one round, for any world.

use cardlab_bots::{Turn, turn_at};
use cardlab_engine::{Actions, InputError, PerSeat};

use super::opponent_model::OpponentModel;
use crate::evaluator::{Evaluator, move_to};
use crate::features::{Features, Past, overhear};

/// So many finished rounds tell how a seat plays.
const TELLING_ROUNDS: usize = 10;
/// After each round, this share of a model's weight goes back to its prior: players change.
const FORGETTING: f64 = 0.01;
/// The most views for which one action's probabilities are kept.
const CACHED_VIEWS: usize = 48;

/// One action of the round.
struct Step<G: Features> {
    /// The public history before it.
    history: G::History,
    /// Some views that its seat may have had, and the action's probabilities under each.
    cache: Vec<(G::View, Vec<f32>)>,
}

pub(super) struct Likelihood<'a, G: Features> {
    turn: &'a Turn<'a, G>,
    seen: &'a [G::Event],
    models: &'a [OpponentModel<G>],
    evaluator: Option<Evaluator<G>>,
    /// For each seat, its components' weights at the start of the round, and as an action leaves them.
    priors: Vec<Vec<f64>>,
    weights: Vec<Vec<f64>>,
    /// `None` before the first world.
    steps: Option<Vec<Step<G>>>,
}

/// A round that was played again, with each decision's state and action.
struct Replayed<G: Features> {
    decisions: Vec<(G::State, G::Action)>,
    /// All events, and how many of them came before each decision.
    events: Vec<G::Event>,
    starts: Vec<usize>,
    end: G::State,
}

impl<G: Features> Replayed<G> {
    fn new(game: &G, round: usize, past: Past<G>) -> Result<Self, InputError> {
        let Past { first, mut deal, actions } = past;
        let mut events = Vec::new();
        let mut decisions = Vec::new();
        let mut starts = Vec::new();
        let mut state = game.restore(round, first, &mut deal, |event| events.push(event))?;
        for action in actions {
            if !game.legal(&state).contains(action) {
                return Err(InputError::new(format!("`{action}` was not legal")));
            }
            decisions.push((state, action));
            starts.push(events.len());
            game.play_recorded(&mut state, action, &mut deal, |event| events.push(event))?;
        }
        Ok(Self { decisions, events, starts, end: state })
    }

    /// The history before each decision. `history` goes on to the end of the round.
    fn histories(&self, game: &G, history: &mut G::History) -> Vec<G::History> {
        let mut histories = Vec::new();
        for (index, event) in self.events.iter().enumerate() {
            while self.starts.get(histories.len()) == Some(&index) {
                histories.push(history.clone());
            }
            overhear(game, history, event);
        }
        histories.resize(self.starts.len(), history.clone());
        histories
    }
}

impl<'a, G: Features> Likelihood<'a, G> {
    pub fn new(
        turn: &'a Turn<'a, G>,
        seen: &'a [G::Event],
        models: &'a [OpponentModel<G>],
    ) -> Self {
        let priors: Vec<_> = models.iter().map(|model| model.prior.clone()).collect();
        Self { turn, seen, models, evaluator: None, weights: priors.clone(), priors, steps: None }
    }

    fn past(&self, world: &G::State) -> Result<Past<G>, InputError> {
        let past = self.turn.game.retrace(world, self.seen);
        past.ok_or_else(|| InputError::new("it gives no round"))
    }

    /// Moves each seat's prior towards the styles that explain its play in the finished rounds.
    fn learn_styles(&mut self) -> Result<(), InputError> {
        let Turn { game, seat: own, round: present, .. } = *self.turn;
        let pasts = game.finished_rounds(self.seen);
        let numbers = present.saturating_sub(pasts.len())..present;
        let replay = |(number, past)| Replayed::new(game, number, past);
        let rounds = numbers.clone().zip(pasts).map(replay).collect::<Result<Vec<_>, _>>()?;

        let mut standings = self.turn.standings;
        for scores in rounds.iter().map(|round| game.scores(&round.end)) {
            standings = PerSeat::from_fn(game.players(), |seat| standings[seat] - scores[seat]);
        }
        let mut history = G::History::default();
        for (number, round) in numbers.zip(&rounds) {
            let histories = round.histories(game, &mut history);
            let decisions = round.decisions.iter().zip(&histories);
            for ((state, action), history) in
                decisions.filter(|_| number + TELLING_ROUNDS >= present)
            {
                let turn = turn_at(game, state, number, standings).expect("it has an action");
                if turn.seat != own {
                    let model = &self.models[turn.seat.index()];
                    let mut probabilities = Vec::new();
                    model.rate(&turn, history, *action, &mut self.evaluator, &mut probabilities);
                    model.update(&mut self.priors[turn.seat.index()], &turn, &probabilities);
                }
            }
            for (weights, model) in self.priors.iter_mut().zip(self.models) {
                let pairs = weights.iter_mut().zip(&model.prior);
                pairs.for_each(|(weight, prior)| *weight += FORGETTING * (prior - *weight));
            }
            standings += game.scores(&round.end);
        }
        Ok(())
    }

    /// The steps of the present round, which are the same in every world.
    fn steps_in(&self, world: &G::State) -> Result<Vec<Step<G>>, InputError> {
        let Turn { game, seat, round, view, .. } = *self.turn;
        let replayed = Replayed::new(game, round, self.past(world)?)?;
        let heard = replayed.events.iter().filter(|event| G::sees(seat, event)).count();
        if game.view(&replayed.end, seat) != view || heard > self.seen.len() {
            return Err(InputError::new("it leads to another decision"));
        }
        let mut history = G::History::default();
        let earlier = &self.seen[..self.seen.len() - heard];
        earlier.iter().for_each(|event| overhear(game, &mut history, event));
        let histories = replayed.histories(game, &mut history).into_iter();
        Ok(histories.map(|history| Step { history, cache: Vec::new() }).collect())
    }

    /// The logarithm of the likelihood, if `world` is the true state.
    pub fn log_of(&mut self, world: &G::State) -> Result<f64, InputError> {
        if self.steps.is_none() {
            self.learn_styles()?;
            self.steps = Some(self.steps_in(world)?);
        }
        let game = self.turn.game;
        let Some(Past { first, mut deal, actions }) = game.retrace(world, self.seen) else {
            return Ok(f64::NEG_INFINITY);
        };
        let mut state = game.restore(self.turn.round, first, &mut deal, |_| {})?;
        let mut then = self.turn.clone();
        let mut log_likelihood = 0.0;
        self.weights.clone_from(&self.priors);
        for (action, step) in actions.into_iter().zip(self.steps.iter_mut().flatten()) {
            if let Some(seat) = game.to_act(&state).filter(|&seat| seat != self.turn.seat) {
                move_to(&mut then, &state, seat);
                if !then.legal.contains(action) {
                    return Ok(f64::NEG_INFINITY);
                } else if then.legal.len() > 1 {
                    let model = &self.models[seat.index()];
                    let probabilities =
                        step.probabilities(model, &then, action, &mut self.evaluator);
                    let weights = &mut self.weights[seat.index()];
                    log_likelihood += libm::log(model.update(weights, &then, probabilities));
                }
            }
            game.play_recorded(&mut state, action, &mut deal, |_| {})?;
        }
        Ok(log_likelihood)
    }
}

impl<G: Features> Step<G> {
    fn probabilities(
        &mut self,
        model: &OpponentModel<G>,
        turn: &Turn<'_, G>,
        action: G::Action,
        evaluator: &mut Option<Evaluator<G>>,
    ) -> &[f32] {
        let place =
            self.cache.iter().position(|(view, _)| *view == turn.view).unwrap_or_else(|| {
                let full = self.cache.len() == CACHED_VIEWS;
                let mut probabilities =
                    self.cache.pop_if(|_| full).map_or_else(Vec::new, |old| old.1);
                probabilities.clear();
                model.rate(turn, &self.history, action, evaluator, &mut probabilities);
                self.cache.push((turn.view, probabilities));
                self.cache.len() - 1
            });
        // A chain comes back to its present view, so a view that is used moves towards the front.
        self.cache.swap(place / 2, place);
        &self.cache[place / 2].1
    }
}

//! How one seat may play: a mixture of styles, each with some rates of careless moves.

use std::sync::Arc;

use cardlab_bots::{BotFactory, Policy, Rollout, Turn};
use cardlab_engine::{Actions, Rng};

use crate::evaluator::Evaluator;
use crate::features::Features;
use crate::net::Net;
use crate::network::Network;
use crate::reward::softmax;

/// The rates at which a style makes another move in place of its own, each with its prior weight.
const SLIPS: [(f64, f64); 3] = [(0.02, 0.4), (0.15, 0.4), (0.6, 0.2)];
/// This share of slips are random moves. The others are what another of the styles would do.
const RANDOM_SLIPS: f64 = 0.2;
/// The rate for a bot that is known to play by its style. Above 0, it lets a chain find its way.
const LEAST_SLIP: f64 = 1e-4;
/// The prior weight of random play, and of any doubt that a seat is the bot that its record names.
const CARELESS_PRIOR: f64 = 0.003;
const DOUBT: f64 = 1e-4;
/// A network's logits are divided by these temperatures. At the first it plays as `net` does.
const TEMPERATURES: [f32; 3] = [0.02, 1.0, 2.5];
/// So many choices of a rule that uses chance estimate an action's probability.
const DRAWS: u32 = 8;

#[derive(Clone)]
enum Style<G: Features> {
    Rule {
        rollout: Rollout<G>,
        draws: u32,
    },
    /// It has a probability for each of the first so many temperatures.
    Network {
        network: Arc<Network>,
        temperatures: usize,
    },
}

impl<G: Features> Style<G> {
    fn of(bot: &BotFactory<G>, temperatures: usize) -> Option<Self> {
        if let Some(net) = bot.downcast::<Net<G>>() {
            return Some(Self::Network { network: net.network(), temperatures });
        }
        let draws = if bot.is_deterministic { 1 } else { DRAWS };
        Some(Self::Rule { rollout: bot.rollout()?, draws })
    }

    /// How many probabilities it gives for an action.
    fn width(&self) -> usize {
        match self {
            Self::Rule { .. } => 1,
            Self::Network { temperatures, .. } => *temperatures,
        }
    }
}

/// One way to play, which holds for a whole round.
struct Component {
    /// The place of its style's probability.
    style: usize,
    /// At 1 it plays at random.
    slip: f64,
}

pub(super) struct OpponentModel<G: Features> {
    styles: Vec<Style<G>>,
    components: Vec<Component>,
    /// The components' weights before any play is seen. They sum to 1.
    pub prior: Vec<f64>,
}

impl<G: Features> OpponentModel<G> {
    /// The model of a seat that holds `bot`. If that is unknown, or searches, `styles` stand in.
    pub fn new(bot: Option<&BotFactory<G>>, styles: &[BotFactory<G>]) -> Self {
        let mut model = Self { styles: Vec::new(), components: Vec::new(), prior: Vec::new() };
        let exact = bot.filter(|bot| bot.is_deterministic).and_then(|bot| Style::of(bot, 1));
        if bot.is_some_and(|bot| bot.settings.name() == "random") {
            model.add_component(0, 1.0, 1.0);
        } else if let Some(style) = exact {
            model.add_component(0, LEAST_SLIP, 1.0);
            model.add_component(0, 1.0, DOUBT);
            model.add_style(style, DOUBT);
        } else {
            let style = |bot| Style::of(bot, TEMPERATURES.len());
            let own = bot.and_then(style);
            let others: Vec<_> = styles.iter().filter_map(style).collect();
            let share = 1.0 / others.iter().map(Style::width).sum::<usize>() as f64;
            own.into_iter().for_each(|style| model.add_style(style, 1.0));
            others.into_iter().for_each(|style| model.add_style(style, share));
            model.add_component(0, 1.0, CARELESS_PRIOR);
        }
        let total: f64 = model.prior.iter().sum();
        model.prior.iter_mut().for_each(|weight| *weight /= total);
        model
    }

    fn add_component(&mut self, style: usize, slip: f64, weight: f64) {
        self.components.push(Component { style, slip });
        self.prior.push(weight);
    }

    fn add_style(&mut self, style: Style<G>, weight: f64) {
        for place in self.width()..self.width() + style.width() {
            SLIPS.iter().for_each(|&(slip, share)| self.add_component(place, slip, weight * share));
        }
        self.styles.push(style);
    }

    /// How many probabilities [`rate`](Self::rate) gives.
    pub fn width(&self) -> usize {
        self.styles.iter().map(Style::width).sum()
    }

    /// Adds to `probabilities` the probability of `action` in each style. `evaluator` is working space.
    pub fn rate(
        &self,
        turn: &Turn<'_, G>,
        history: &G::History,
        action: G::Action,
        evaluator: &mut Option<Evaluator<G>>,
        probabilities: &mut Vec<f32>,
    ) {
        for style in &self.styles {
            match style {
                Style::Rule { rollout, draws } => {
                    // Fixed draws keep the likelihood a function of the world, as a chain needs.
                    let mut rng = Rng::new(0);
                    let mut agrees =
                        || rollout.act(turn.game, &turn.view, turn.legal, &mut rng) == action;
                    probabilities
                        .push((0..*draws).filter(|_| agrees()).count() as f32 / *draws as f32);
                }
                Style::Network { network, temperatures } => {
                    evaluator.take_if(|evaluator| !Arc::ptr_eq(&evaluator.network, network));
                    let evaluator =
                        evaluator.get_or_insert_with(|| Evaluator::new(Arc::clone(network)));
                    evaluator.consider(turn, history);
                    let place =
                        evaluator.situation.actions.iter().position(|&other| other == action);
                    for temperature in &TEMPERATURES[..*temperatures] {
                        let probability = |place: usize| {
                            let mut logits: Vec<f32> =
                                evaluator.logits.iter().map(|logit| logit / temperature).collect();
                            softmax(&mut logits);
                            logits[place]
                        };
                        probabilities.push(place.map_or(0.0, probability));
                    }
                }
            }
        }
    }

    /// Multiplies each component's weight by its probability of an action at `turn`, and scales the
    /// weights to sum to 1. Returns the action's probability in the whole mixture.
    pub fn update(&self, weights: &mut [f64], turn: &Turn<'_, G>, probabilities: &[f32]) -> f64 {
        let at_random = 1.0 / turn.legal.len() as f64;
        let consensus =
            f64::from(probabilities.iter().sum::<f32>()) / probabilities.len().max(1) as f64;
        let in_a_slip = (1.0 - RANDOM_SLIPS) * consensus + RANDOM_SLIPS * at_random;
        for (weight, Component { style, slip }) in weights.iter_mut().zip(&self.components) {
            let own = probabilities.get(*style).copied().map_or(0.0, f64::from);
            *weight *= if *slip == 1.0 { at_random } else { (1.0 - slip) * own + slip * in_a_slip };
        }
        let total: f64 = weights.iter().sum();
        let scale = 1.0 / total;
        weights.iter_mut().for_each(|weight| *weight *= scale);
        total
    }
}

//! Determinized Monte Carlo for any game, one world at a time.

use cardlab_engine::{Actions, Game, Param, Rng};

use crate::api::{Bot, BotError, Policy, Rollout, Tracker, Turn};
use crate::roster::BotKind;

pub(crate) const ABOUT: &str =
    "Plays each candidate action out in sampled worlds, and takes the best.";

pub(crate) fn samples_param(default: i64) -> Param {
    Param::integer("samples", default, 1..=100_000).about("Worlds for each decision.")
}

pub(crate) fn rollout_param(default: &str) -> Param {
    Param::bot("rollout", default).about("Who plays the playouts.")
}

pub(crate) fn inference_param(words: &'static [&'static str]) -> Param {
    Param::choice("inference", words)
        .about("`none` draws uniform worlds; `choices` reads the others' play.")
}

pub(crate) fn kind<G: Game, T: Tracker<G>>(tracker: fn(&G) -> T, rollout: &str) -> BotKind<G> {
    BotKind::new("mc", 1, move |setup| {
        let tracker = tracker(setup.game());
        let samples = setup.integer("samples") as usize;
        Ok(MonteCarlo { tracker, samples, rollout: setup.rollout("rollout")?, values: Vec::new() })
    })
    .about(ABOUT)
    .param(samples_param(100))
    .param(rollout_param(rollout))
}

/// Sets each action's value to its mean lead. All actions get the same worlds and the same draws.
pub(crate) fn evaluate<G: Game>(
    turn: &Turn<'_, G>,
    rollout: &Rollout<G>,
    worlds: impl Iterator<Item = (G::State, u32)>,
    values: &mut [(G::Action, f64)],
    mut rng: Rng,
) {
    let mut total = 0.0;
    for (world, weight) in worlds {
        let draws = Rng::new(rng.bits());
        total += f64::from(weight);
        for (action, value) in values.iter_mut() {
            let mut world = world;
            turn.game.play_unchecked(&mut world, *action, |_| {});
            let scores = rollout.play_out(turn.game, &mut world, &mut { draws });
            *value += f64::from(weight) * turn.game.info().goal.lead(&scores, turn.seat);
        }
    }
    values.iter_mut().for_each(|(_, value)| *value /= total);
}

/// The first action with the highest value. `values` is not empty.
pub(crate) fn best<A: Copy>(values: &[(A, f64)]) -> A {
    values.iter().fold(values[0], |best, &next| if next.1 > best.1 { next } else { best }).0
}

#[derive(Clone)]
struct MonteCarlo<G: Game, T> {
    tracker: T,
    samples: usize,
    rollout: Rollout<G>,
    values: Vec<(G::Action, f64)>,
}

impl<G: Game, T: Tracker<G>> MonteCarlo<G, T> {
    fn search(&mut self, turn: &Turn<'_, G>, rng: &mut Rng) {
        self.values.clear();
        self.values.extend(turn.legal.iter().map(|action| (action, 0.0)));
        let draws = Rng::new(rng.bits());
        let worlds =
            (0..self.samples).map(|_| (self.tracker.sample(turn.game, &turn.view, rng), 1));
        evaluate(turn, &self.rollout, worlds, &mut self.values, draws);
    }
}

impl<G: Game, T: Tracker<G>> Bot<G> for MonteCarlo<G, T> {
    fn choose(&mut self, turn: &Turn<'_, G>, rng: &mut Rng) -> Result<G::Action, BotError> {
        if turn.legal.len() == 1 {
            return Ok(turn.legal.get(0));
        }
        self.search(turn, rng);
        Ok(best(&self.values))
    }

    fn observe(&mut self, event: &G::Event) {
        self.tracker.observe(event);
    }

    fn values(&mut self, turn: &Turn<'_, G>, rng: &mut Rng) -> Vec<(G::Action, f64)> {
        self.search(turn, rng);
        self.values.clone()
    }
}

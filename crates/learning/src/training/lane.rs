//! One share of a batch: its games, and the gradient that they give.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use cardlab_bots::{Fault, Outcome, Table, Ticket};
use cardlab_engine::{Goal, PerSeat, Seat, Seed};

use super::experience::{Experience, Recorder};
use super::pass::Pass;
use super::reward::{Aim, rewards, softmax};
use crate::network::{Layers, Network};

/// A lane that finds no decision in so many games has nothing to learn.
const MAX_IDLE_GAMES: u64 = 10_000;

/// Makes a table whose learners leave their decisions with the recorder.
type Seating = dyn Fn(&Recorder) -> Box<dyn Table> + Send + Sync;

/// One kind of table at which the learner plays.
pub struct Arena {
    /// Its players' names.
    pub players: Vec<String>,
    /// Which way the score counts.
    pub goal: Goal,
    /// The standard deviation of a round's score.
    pub noise: f32,
    /// Seats the players.
    pub table: Box<Seating>,
}

/// Why a batch was not played. It has changed nothing.
#[derive(Clone, Debug)]
pub enum TrainingFault {
    /// The stop flag was raised.
    Stopped,
    /// A bot or the game failed.
    Failed(String),
}

/// What all lanes of one batch share.
pub(super) struct Lesson<'a> {
    pub arenas: &'a [Arena],
    pub aim: Aim,
    pub network: Arc<Network>,
    pub actor: &'a Layers,
    pub critic: &'a Layers,
    /// The decisions after which a lane starts no further game.
    pub quota: usize,
    /// The worth of keeping the choices open, for each nat of entropy.
    pub curiosity: f32,
    /// How far an advantage looks past the critic's next value: the lambda of TD(lambda).
    pub foresight: f32,
    pub stop: &'a AtomicBool,
}

#[derive(Default)]
pub(super) struct Lane {
    recorder: Recorder,
    /// By arena, once it is needed.
    tables: Vec<Option<Box<dyn Table>>>,
    pub actor: Pass,
    pub critic: Pass,
}

impl Lane {
    /// Plays its games, leaves their gradients in its passes, and returns the number of decisions.
    pub fn study(&mut self, lesson: &Lesson<'_>, seed: Seed) -> Result<u64, TrainingFault> {
        self.play(lesson, seed)?;
        let experience = self.recorder.lock();
        self.critic.forward(lesson.critic, &experience.critic);
        self.actor.forward(lesson.actor, &experience.actor);
        let advantages = judge(&experience, &mut self.critic.outputs, lesson.foresight);
        for (case, (decision, advantage)) in experience.decisions.iter().zip(advantages).enumerate()
        {
            let logits = &mut self.actor.outputs[experience.actor.outputs_of(case)];
            policy_slopes(logits, decision.chosen, advantage, lesson.curiosity);
        }
        self.critic.backward(lesson.critic, &experience.critic);
        self.actor.backward(lesson.actor, &experience.actor);
        Ok(experience.decisions.len() as u64)
    }

    fn play(&mut self, lesson: &Lesson<'_>, seed: Seed) -> Result<(), TrainingFault> {
        self.tables.resize_with(lesson.arenas.len(), || None);
        self.recorder.lock().clear();
        self.recorder.lock().network = Some(Arc::clone(&lesson.network));
        let mut outcome = Outcome::default();
        for game in 0.. {
            let first = self.recorder.lock().decisions.len();
            if first >= lesson.quota || (first > 0 && game >= MAX_IDLE_GAMES) {
                break;
            } else if game >= MAX_IDLE_GAMES {
                return Err(TrainingFault::Failed("the learner never has a choice".to_owned()));
            }
            let seed = seed.child(game);
            let mut rng = seed.child(0).rng();
            let index = rng.below(lesson.arenas.len());
            let arena = &lesson.arenas[index];
            let mut order = PerSeat::from_fn(arena.players.len(), |seat| seat.index() as u8);
            rng.shuffle(&mut order);
            let ticket = Ticket { chance: seed.child(1), bots: seed.child(2), order };
            let table = self.tables[index].get_or_insert_with(|| (arena.table)(&self.recorder));
            table
                .play(&ticket, lesson.stop, &mut outcome)
                .map_err(|fault| explain(arena, &ticket, fault))?;
            self.recorder
                .lock()
                .pay(first, &rewards(&outcome.rounds, arena.goal, arena.noise, lesson.aim));
        }
        self.recorder.lock().network = None;
        Ok(())
    }
}

fn explain(arena: &Arena, ticket: &Ticket, fault: Fault) -> TrainingFault {
    TrainingFault::Failed(match fault {
        Fault::Stopped => return TrainingFault::Stopped,
        Fault::Bot(seat, cause) => {
            let bot = &arena.players[usize::from(ticket.order[seat])];
            format!("the bot `{bot}` in seat {seat} failed in a training game: {cause}")
        }
        Fault::Rules(cause) => format!("the game's code failed in training: {cause}"),
        Fault::Machine(cause) => cause.to_string(),
    })
}

/// Turns the critic's `values` into the slopes of its squared error, and returns each decision's
/// advantage. The targets are lambda returns (Sutton, 1988) within a round, for every seat.
fn judge(experience: &Experience, values: &mut [f32], foresight: f32) -> Vec<f32> {
    let mut advantages = vec![0.0; experience.decisions.len()];
    let mut targets = PerSeat::new(0);
    for (case, decision) in experience.decisions.iter().enumerate().rev() {
        let values = &mut values[experience.critic.outputs_of(case)];
        let players = values.len();
        targets = decision.rewards.unwrap_or(targets);
        advantages[case] = targets[decision.seat] - values[0];
        for (step, value) in values.iter_mut().enumerate() {
            let seat: Seat = decision.seat.ahead(step, players);
            let error = *value - targets[seat];
            targets[seat] += (1.0 - foresight) * error;
            *value = error;
        }
    }
    advantages
}

/// Turns `logits` into the slopes of `-advantage * ln(chance of chosen) - curiosity * entropy`.
pub(super) fn policy_slopes(logits: &mut [f32], chosen: usize, advantage: f32, curiosity: f32) {
    softmax(logits);
    let surprise = |chance: f32| -libm::logf(chance.max(1e-20));
    let entropy: f32 = logits.iter().map(|&chance| chance * surprise(chance)).sum();
    for (index, slope) in logits.iter_mut().enumerate() {
        let chance = if *slope < 1e-10 { 0.0 } else { *slope };
        let pull = advantage * (f32::from(index == chosen) - chance);
        *slope = -pull - curiosity * chance * (surprise(chance) - entropy);
    }
}

//! One share of a batch: its games, and the gradient that they give.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use cardlab_bots::{Fault, Outcome, Table, Ticket};
use cardlab_engine::{PerSeat, Seed};

use super::experience::{Experience, GameSetup, Recorder};
use super::pass::Pass;
use crate::network::{Layers, Network};
use crate::reward::{RewardModel, softmax};

/// An actor that finds no decision in so many games has nothing to learn.
const MAX_IDLE_GAMES: u64 = 10_000;

/// Makes a table whose learners leave their decisions with the recorder.
type Seating = dyn Fn(&Recorder) -> Box<dyn Table> + Send + Sync;

/// One kind of table at which the learner plays.
pub struct TrainingTable {
    /// Its players' names.
    pub players: Vec<String>,
    /// What its rounds are worth.
    pub reward_model: RewardModel,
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
    /// The game's rules file has a fault.
    Rules(cardlab_engine::InputError),
}

/// What all actors of one batch share.
pub(super) struct BatchConfig<'a> {
    pub training_tables: &'a [TrainingTable],
    /// The network in the form that plays, and in that which learns.
    pub network: Arc<Network>,
    pub layers: &'a Layers,
    /// The decisions after which an actor starts no further game.
    pub quota: u64,
    /// The reward for each nat of the policy's entropy.
    pub entropy_coefficient: f32,
    pub stop: &'a AtomicBool,
}

#[derive(Default)]
pub(super) struct Actor {
    recorder: Recorder,
    /// By training table, once it is needed.
    tables: Vec<Option<Box<dyn Table>>>,
    pub pass: Pass,
}

impl Actor {
    /// Plays its games, leaves their gradient in its pass, and returns the number of decisions.
    pub fn study(&mut self, batch: &BatchConfig<'_>, seed: Seed) -> Result<u64, TrainingFault> {
        self.play(batch, seed)?;
        let Experience { steps, cases, weights, gains, .. } = &*self.recorder.lock();
        self.pass.forward(batch.layers, cases);
        for (case, &weight) in weights.iter().enumerate() {
            let outputs = cases.outputs_of(case);
            let logits = &mut self.pass.outputs[outputs.clone()];
            policy_gradients(logits, &gains[outputs], batch.entropy_coefficient, weight);
        }
        self.pass.backward(batch.layers, cases);
        Ok(*steps)
    }

    fn play(&mut self, batch: &BatchConfig<'_>, seed: Seed) -> Result<(), TrainingFault> {
        self.tables.resize_with(batch.training_tables.len(), || None);
        self.recorder.lock().clear();
        let mut outcome = Outcome::default();
        for game in 0.. {
            let steps = self.recorder.lock().steps;
            if steps >= batch.quota || (steps > 0 && game >= MAX_IDLE_GAMES) {
                break;
            } else if game >= MAX_IDLE_GAMES {
                return Err(TrainingFault::Failed("the learner never has a choice".to_owned()));
            }
            let seed = seed.child(game);
            let mut rng = seed.child(0).rng();
            let index = rng.below(batch.training_tables.len());
            let training_table = &batch.training_tables[index];
            let mut order =
                PerSeat::from_fn(training_table.players.len(), |seat| seat.index() as u8);
            rng.shuffle(&mut order);
            let network = Arc::clone(&batch.network);
            self.recorder.lock().game_setup =
                Some(GameSetup { network, reward_model: training_table.reward_model, order });
            let ticket = Ticket { chance: seed.child(1), bots: seed.child(2), order };
            let table =
                self.tables[index].get_or_insert_with(|| (training_table.table)(&self.recorder));
            table
                .play(&ticket, batch.stop, &mut outcome)
                .map_err(|fault| explain(training_table, &ticket, fault))?;
        }
        Ok(())
    }
}

fn explain(training_table: &TrainingTable, ticket: &Ticket, fault: Fault) -> TrainingFault {
    TrainingFault::Failed(match fault {
        Fault::Stopped => return TrainingFault::Stopped,
        Fault::Bot(seat, cause) => {
            let bot = &training_table.players[usize::from(ticket.order[seat])];
            format!("the bot `{bot}` in seat {seat} failed in a training game: {cause}")
        }
        Fault::File(fault) => return TrainingFault::Rules(fault),
        Fault::Rules(cause) => format!("the game's code failed in training: {cause}"),
        Fault::Machine(cause) => cause.to_string(),
    })
}

/// Turns `logits` into the gradients of `-weight * (mean of gains + entropy_coefficient * entropy)`.
pub(super) fn policy_gradients(
    logits: &mut [f32],
    gains: &[f32],
    entropy_coefficient: f32,
    weight: f32,
) {
    softmax(logits);
    let worth = |chance: f32, gain: f32| gain - entropy_coefficient * libm::logf(chance.max(1e-20));
    let mean: f32 =
        logits.iter().zip(gains).map(|(&chance, &gain)| chance * worth(chance, gain)).sum();
    for (gradient, &gain) in logits.iter_mut().zip(gains) {
        // Tiny gradients would become subnormal, which is slow.
        let chance = if *gradient < 1e-10 { 0.0 } else { *gradient };
        *gradient = -weight * chance * (worth(chance, gain) - mean);
    }
}

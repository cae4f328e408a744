//! One share of a batch: some games of the learner.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use cardlab_bots::{Fault, Outcome, Table, Ticket};
use cardlab_engine::{PerSeat, Seed};

use super::experience::{Experience, GameSetup, Recorder, Reference};
use crate::network::Network;
use crate::reward::RewardModel;

/// An actor that finds no decision in so many games has nothing to learn.
const MAX_IDLE_GAMES: u64 = 10_000;

/// Makes a table whose learners leave their decisions with the recorder.
type Seating = dyn Fn(&Recorder) -> Box<dyn Table> + Send + Sync;

/// One kind of table at which the learner plays.
pub struct TrainingTable {
    /// Its players' names.
    pub players: Vec<String>,
    /// Whether the learner has more than one of its seats.
    pub is_self_play: bool,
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
    pub network: Arc<Network>,
    pub reference: Option<Reference>,
    /// The decisions after which an actor starts no further game.
    pub quota: u64,
    pub stop: &'a AtomicBool,
}

/// The tables at which one thread plays the actors' games.
#[derive(Default)]
pub(super) struct Worker {
    recorder: Recorder,
    /// By training table, once it is needed.
    tables: Vec<Option<Box<dyn Table>>>,
}

impl Worker {
    /// Fills `experience` with the games of the actor that has this `seed`.
    pub fn act(
        &mut self,
        batch: &BatchConfig<'_>,
        seed: Seed,
        experience: &mut Experience,
    ) -> Result<(), TrainingFault> {
        std::mem::swap(experience, &mut self.recorder.lock());
        let played = self.play(batch, seed);
        std::mem::swap(experience, &mut self.recorder.lock());
        played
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
            self.recorder.lock().game_setup = Some(GameSetup {
                network: Arc::clone(&batch.network),
                reference: batch.reference.clone(),
                reward_model: training_table.reward_model,
                order,
            });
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

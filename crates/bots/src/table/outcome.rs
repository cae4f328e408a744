//! What goes into one game at a table, and what comes out.

use std::sync::atomic::AtomicBool;

use cardlab_engine::{PerSeat, RoundLength, Seat, Seed};

use crate::api::BotError;

/// Everything that decides one game.
#[derive(Clone, Copy, Debug)]
pub struct Ticket {
    /// Decides the deals.
    pub chance: Seed,
    /// Its child for a seat seeds the bot there.
    pub bots: Seed,
    /// Which of the table's players sits in each seat.
    pub order: PerSeat<u8>,
}

/// How one round went.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct RoundOutcome {
    pub first: Seat,
    pub phase: usize,
    pub scores: PerSeat<i32>,
    pub length: RoundLength,
    pub moves: u32,
}

/// How one game went. Set `record` and `cards` to `Some` to have them filled; all is reused.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// The rounds in order.
    pub rounds: Vec<RoundOutcome>,
    /// The rounds as JSON objects, with commas between.
    pub record: Option<Vec<u8>>,
    /// The dealt cards, by round and then by seat.
    pub cards: Option<Vec<String>>,
}

impl Outcome {
    /// Each seat's total.
    #[inline]
    pub fn totals(&self) -> PerSeat<i32> {
        let mut totals = PerSeat::new(self.rounds.first().map_or(0, |round| round.scores.len()));
        self.rounds.iter().for_each(|round| totals += round.scores);
        totals
    }
}

/// Why a game was not finished.
#[derive(Clone, Debug)]
pub enum Fault {
    /// The stop flag was raised.
    Stopped,
    /// The bot in this seat failed, moved illegally or panicked.
    Bot(Seat, BotError),
    /// The game's own code failed.
    Rules(String),
    /// The machine failed a bot.
    Machine(BotError),
}

impl Fault {
    #[cold]
    pub(super) fn of(seat: Seat, error: BotError) -> Self {
        if error.blames_bot() { Self::Bot(seat, error) } else { Self::Machine(error) }
    }
}

/// Players who are ready for any number of games, with the game's type hidden.
pub trait Table: Send {
    /// Plays one game into `outcome`.
    fn play(
        &mut self,
        ticket: &Ticket,
        stop: &AtomicBool,
        outcome: &mut Outcome,
    ) -> Result<(), Fault>;
}

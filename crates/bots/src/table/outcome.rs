//! What goes into one game at a table, and what comes out.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use cardlab_engine::{
    Game, InputError, Ledger, Match, Metrics, PerSeat, PlayedRound, RoundLength, Seat, Seed,
};

use super::Questions;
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

impl RoundOutcome {
    /// The round that `play` has just finished, in so many `moves`.
    #[inline(always)]
    pub fn of<G: Game>(play: &Match<G>, moves: u32) -> Self {
        let game = play.game();
        Self {
            first: play.first_seat(),
            phase: game.phase(play.round()),
            scores: game.scores(play.state()),
            length: game.length(play.state()).unwrap_or(RoundLength::new(moves, false)),
            moves,
        }
    }
}

/// One decision, as text.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct MoveOutcome {
    pub seat: Seat,
    pub action: String,
    pub choices: u32,
}

/// A game's metrics with its type hidden, and their cases in one game.
#[derive(Clone, Debug)]
pub struct Meter {
    metrics: Arc<dyn Any + Send + Sync>,
    /// The cases.
    pub ledger: Ledger,
}

impl Meter {
    /// A meter for tables of the game `G`.
    pub fn new<G: Game>(metrics: Metrics<G>) -> Self {
        Self { ledger: metrics.ledger(), metrics: Arc::new(metrics) }
    }

    #[inline]
    pub(super) fn count<G: Game>(&mut self, round: &PlayedRound<'_, G>) {
        let metrics: &Metrics<G> = self.metrics.downcast_ref().expect("they are of this game");
        metrics.count(round, &mut self.ledger);
    }
}

/// How one game went. Set any option to `Some` to have it filled; all is reused.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// The rounds in order.
    pub rounds: Vec<RoundOutcome>,
    /// The rounds as JSON objects, with commas between.
    pub record: Option<Vec<u8>>,
    /// The dealt cards, by round and then by seat.
    pub cards: Option<Vec<String>>,
    /// The moves of all rounds, in order.
    pub moves: Option<Vec<MoveOutcome>>,
    /// The cases of the metrics.
    pub meter: Option<Meter>,
}

impl Outcome {
    /// Whether it needs nothing but the rounds' scores and lengths.
    #[inline]
    pub fn is_bare(&self) -> bool {
        self.record.is_none()
            && self.cards.is_none()
            && self.moves.is_none()
            && self.meter.is_none()
    }

    pub(super) fn clear(&mut self) {
        self.rounds.clear();
        self.record.iter_mut().for_each(Vec::clear);
        self.cards.iter_mut().for_each(Vec::clear);
        self.moves.iter_mut().for_each(Vec::clear);
        self.meter.iter_mut().for_each(|meter| meter.ledger.clear());
    }

    /// The number of moves in all rounds.
    #[inline(never)]
    pub fn moves_made(&self) -> u64 {
        self.rounds.iter().map(|round| u64::from(round.moves)).sum()
    }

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
    /// The game's rules file has a fault.
    File(InputError),
    /// The machine failed a bot.
    Machine(BotError),
}

impl Fault {
    #[cold]
    pub(crate) fn of(seat: Seat, error: BotError) -> Self {
        if error.blames_bot() { Self::Bot(seat, error) } else { Self::Machine(error) }
    }

    /// The fault of the seat that was `deciding` when some code panicked, or else that of the game.
    #[cold]
    pub(crate) fn of_panic(panic: &(dyn Any + Send), deciding: Option<Seat>) -> Self {
        if let Some(fault) = panic.downcast_ref::<InputError>() {
            return Self::File(fault.clone());
        }
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        let message = format!("it panicked: {text}");
        match deciding {
            Some(seat) => Self::Bot(seat, BotError::new(message)),
            None => Self::Rules(message),
        }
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

    /// Starts that game or goes on with it, until it is over or waits for `questions`. Returns
    /// whether it is over.
    fn advance(
        &mut self,
        ticket: &Ticket,
        stop: &AtomicBool,
        questions: &mut Questions,
        outcome: &mut Outcome,
    ) -> Result<bool, Fault>;
}

//! Bots that remember or search, and the decisions that they are given.

use cardlab_engine::{Game, Match, PerSeat, Rng, Seat};
use thiserror::Error;

/// A player of the game `G`.
///
/// Each game is played by a fresh clone, so nothing carries over from one game to the next.
pub trait Bot<G: Game>: Clone + Send + Sync + 'static {
    /// Picks one of [`Turn::legal`]. All chance must come from `rng`, which is the seat's own.
    fn choose(&mut self, turn: &Turn<'_, G>, rng: &mut Rng) -> Result<G::Action, BotError>;

    /// Hears, in order, each event that the seat may see, at the latest before its next choice.
    fn observe(&mut self, _event: &G::Event) {}

    /// What the bot thinks of the actions that it considers, in points of [`lead`](cardlab_engine::lead).
    /// `cardlab play` shows this as a hint.
    fn values(&mut self, _turn: &Turn<'_, G>, _rng: &mut Rng) -> Vec<(G::Action, f64)> {
        Vec::new()
    }

    /// The probability with which it would choose each legal action, in their order. An exact best
    /// reply needs this of a bot that uses chance.
    fn probabilities(&mut self, _turn: &Turn<'_, G>) -> Option<Vec<f64>> {
        None
    }
}

/// One decision, as the deciding seat sees it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Turn<'a, G: Game> {
    /// The rules.
    pub game: &'a G,
    /// The deciding seat.
    pub seat: Seat,
    /// What it knows of this round.
    pub view: G::View,
    /// What it may do; never empty.
    pub legal: G::Actions,
    /// The round's number, from 0.
    pub round: usize,
    /// The totals of the earlier rounds.
    pub standings: PerSeat<i32>,
}

impl<'a, G: Game> Turn<'a, G> {
    /// The decision that `play` is waiting for, unless its round is over.
    #[inline(always)]
    pub fn of(play: &'a Match<G>) -> Option<Self> {
        let seat = play.to_act()?;
        Some(Self {
            game: play.game(),
            seat,
            view: play.view(seat),
            legal: play.legal(),
            round: play.round(),
            standings: *play.standings(),
        })
    }
}

/// The decision in a `state` that is not part of a [`Match`], unless its round is over.
pub fn turn_at<'a, G: Game>(
    game: &'a G,
    state: &G::State,
    round: usize,
    standings: PerSeat<i32>,
) -> Option<Turn<'a, G>> {
    Some(turn_of(game, state, game.to_act(state)?, round, standings))
}

/// The same, for a `seat` that is known to be the one to act.
#[inline(always)]
pub fn turn_of<'a, G: Game>(
    game: &'a G,
    state: &G::State,
    seat: Seat,
    round: usize,
    standings: PerSeat<i32>,
) -> Turn<'a, G> {
    Turn { game, seat, view: game.view(state, seat), legal: game.legal(state), round, standings }
}

/// Why a bot could not choose. It ends the run.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("{}", .0.message)]
// Boxed, so that a choice comes back in registers.
pub struct BotError(Box<Cause>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Cause {
    message: String,
    blames_bot: bool,
}

impl BotError {
    /// An error with this message.
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Cause { message: message.into(), blames_bot: true }))
    }

    /// A failure of the machine, such as a limit on open files, which any bot would have met.
    #[cfg(unix)]
    pub(crate) fn of_machine(message: String) -> Self {
        Self(Box::new(Cause { message, blames_bot: false }))
    }

    pub(crate) fn blames_bot(&self) -> bool {
        self.0.blames_bot
    }
}

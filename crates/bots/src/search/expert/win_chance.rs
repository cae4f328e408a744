//! From standings to a chance of winning, for bots that play for the win.
//!
//! The model is Luce's: a seat wins with a chance in proportion to `exp(total / spread)`, which is
//! exact if the rounds to come add Gumbel noise of that scale.

use cardlab_engine::{Game, Seat};

use crate::api::Turn;

/// How much one round can change, in points.
pub(crate) struct RoundNoise {
    pub noise: f64,
    /// What the deciding seat expects to gain on each rival.
    pub edge: f64,
    /// Keeps the last round's spread above zero.
    pub least: f64,
}

/// What the standings mean to the deciding seat.
pub(crate) struct Race {
    /// The scale of the noise to come, in points.
    pub spread: f64,
    /// How much the seat expects to gain on each rival in the rounds to come.
    edge: f64,
}

impl Race {
    pub fn new<G: Game>(turn: &Turn<'_, G>, round: RoundNoise) -> Self {
        let RoundNoise { noise, edge, least } = round;
        let rounds_left = (turn.game.rounds() - 1 - turn.round) as f64;
        Self {
            spread: (noise * noise * rounds_left + least * least).sqrt(),
            edge: edge * rounds_left,
        }
    }

    /// By what factor `points` in a seat's favour raise its odds. `libm` gives the same bits on every CPU.
    pub fn factor(&self, points: f64) -> f32 {
        libm::exp((points / self.spread).clamp(-40.0, 40.0)) as f32
    }

    /// The odds of `rival` against the deciding seat, if it does better in this round by `points`.
    pub fn odds<G: Game>(&self, turn: &Turn<'_, G>, rival: Seat, points: f64) -> f32 {
        let ahead =
            turn.game.info().goal.sign() * (turn.standings[rival] - turn.standings[turn.seat]);
        self.factor(f64::from(ahead) + points - self.edge)
    }
}

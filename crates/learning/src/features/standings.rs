//! The race for the game, as inputs.

use cardlab_bots::Turn;
use cardlab_engine::{Game, MAX_PLAYERS, Seat};

use super::centred;
use super::few::FewInputs;

const REACH: usize = 10;
/// The values of a gap.
pub(crate) const GAPS: usize = 2 * REACH + 1;
/// The last round, the one before, and all earlier ones.
pub(crate) const STAGES: usize = 3;
/// The values of [`Race::threat`].
pub(crate) const THREATS: usize = 6;
const HORIZON: usize = 8;
/// A rival's odds of winning, by its steps behind the best one. A step costs about a third.
const ODDS: [u32; 13] = [96, 64, 43, 28, 19, 13, 8, 6, 4, 2, 2, 1, 0];

/// The inputs of a game of at most `seats`.
pub(crate) const fn inputs(seats: usize) -> usize {
    HORIZON + seats * STAGES * GAPS
}

/// How the deciding seat stands. Rivals count from that seat, so the first is 1.
pub(crate) struct Race {
    players: usize,
    to_come: usize,
    /// How far each rival is ahead.
    pub gaps: [usize; MAX_PLAYERS],
    /// The gap to the best rival.
    pub widest: usize,
    all_odds: u32,
}

impl Race {
    /// `points` are those that a seat has, or seems to have, in this round, by its distance and its
    /// number. In the last round a step is `unit` points, and it grows with the rounds to come.
    #[inline(always)]
    pub fn new<G: Game>(
        turn: &Turn<'_, G>,
        unit: f32,
        points: impl Fn(usize, Seat) -> f32,
    ) -> Self {
        let players = turn.game.players();
        let to_come = turn.game.rounds() - 1 - turn.round;
        let scale = turn.game.info().goal.sign() as f32 / (unit * (1.0 + to_come as f32).sqrt());
        let own = turn.standings[turn.seat] as f32 + points(0, turn.seat);
        let mut race = Self { players, to_come, gaps: [0; MAX_PLAYERS], widest: 0, all_odds: 0 };
        for step in 1..players {
            let rival = turn.seat.ahead(step, players);
            let steps = (turn.standings[rival] as f32 + points(step, rival) - own) * scale;
            race.gaps[step] = centred((steps + 0.5f32.copysign(steps)) as i32, REACH);
            race.widest = race.widest.max(race.gaps[step]);
        }
        for step in 1..players {
            race.all_odds += race.odds(step);
        }
        race
    }

    #[inline(always)]
    fn odds(&self, step: usize) -> u32 {
        ODDS[(self.widest - self.gaps[step]).min(ODDS.len() - 1)]
    }

    /// A rival's share of the rivals' chances, which is what a point taken from it is worth.
    #[inline(always)]
    pub fn threat(&self, step: usize) -> usize {
        (THREATS as u32 * self.odds(step) / (self.all_odds + 1)) as usize
    }

    /// Whether no rival is ahead.
    #[inline(always)]
    pub fn is_leading(&self) -> bool {
        self.widest <= REACH
    }

    #[inline(always)]
    pub fn stage(&self) -> usize {
        self.to_come.min(STAGES - 1)
    }

    #[inline(always)]
    pub fn describe(&self, seats: usize, out: &mut FewInputs<'_>) {
        out.one_of(HORIZON, self.to_come.min(HORIZON - 1));
        let gaps = out.group(seats * STAGES * GAPS);
        for step in 1..self.players {
            out.set(gaps, (step * STAGES + self.stage()) * GAPS + self.gaps[step]);
        }
        out.set(gaps, self.stage() * GAPS + self.widest);
    }
}

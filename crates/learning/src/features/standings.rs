//! The race for the game, as inputs.

use cardlab_bots::Turn;
use cardlab_engine::{Game, Seat};

use super::{Inputs, centred};

const REACH: usize = 10;
const GAPS: usize = 2 * REACH + 1;
/// The last round, the one before, and all earlier ones.
const STAGES: usize = 3;
const HORIZON: usize = 8;

/// The inputs of a game of at most `seats`.
pub(super) const fn inputs(seats: usize) -> usize {
    HORIZON + seats * STAGES * GAPS
}

/// How far each rival, and the best one, is ahead. `points` are those so far in this round. In the
/// last round a step is `unit` points, and it grows with the rounds to come.
#[inline]
pub(super) fn describe<G: Game>(
    turn: &Turn<'_, G>,
    seats: usize,
    unit: f32,
    points: impl Fn(Seat) -> i32,
    out: &mut Inputs,
) {
    let players = turn.game.players();
    let to_come = turn.game.rounds() - 1 - turn.round;
    let stage = to_come.min(STAGES - 1);
    let scale = G::INFO.goal.sign() as f32 / (unit * (1.0 + to_come as f32).sqrt());
    let total = |seat| turn.standings[seat] + points(seat);
    out.one_of(HORIZON, to_come.min(HORIZON - 1));
    let mut gaps = out.group(seats * STAGES * GAPS);
    let mut widest = 0;
    for step in 1..players {
        let steps = (total(turn.seat.ahead(step, players)) - total(turn.seat)) as f32 * scale;
        let gap = centred((steps + 0.5f32.copysign(steps)) as i32, REACH);
        gaps.set((step * STAGES + stage) * GAPS + gap);
        widest = widest.max(gap);
    }
    gaps.set(stage * GAPS + widest);
}

//! Who has won, and by how much a seat is ahead.

use crate::{Game, Goal, MAX_PLAYERS, PerSeat, Seat};

/// The units of one win, which any tie of up to 16 seats divides.
pub const WIN: i32 = 720_720;

/// A winner's units, by the number of winners.
const SHARES: [i32; MAX_PLAYERS + 1] = {
    let mut shares = [0; MAX_PLAYERS + 1];
    let mut winners = 1;
    while winners <= MAX_PLAYERS {
        shares[winners] = WIN / winners as i32;
        winners += 1;
    }
    shares
};

/// Each seat's part of a [`WIN`]. Seats that tie for the best score share it equally.
#[inline]
pub fn win_shares(scores: &PerSeat<i32>, goal: Goal) -> PerSeat<i32> {
    let sign = goal.sign();
    let best = scores.iter().map(|score| sign * score).fold(i32::MIN, i32::max) * sign;
    let share = SHARES[scores.iter().filter(|&&score| score == best).count()];
    PerSeat::from_fn(scores.len(), |seat| i32::from(scores[seat] == best) * share)
}

/// How many points `seat` is ahead of the other seats' mean, whichever way the score counts.
#[inline]
pub fn lead<G: Game>(scores: &PerSeat<i32>, seat: Seat) -> f64 {
    G::INFO.goal.lead(scores, seat)
}

impl Goal {
    /// How many points `seat` is ahead of the other seats' mean.
    #[inline]
    pub fn lead(self, scores: &PerSeat<i32>, seat: Seat) -> f64 {
        let others =
            f64::from(scores.iter().sum::<i32>() - scores[seat]) / (scores.len() - 1).max(1) as f64;
        f64::from(self.sign()) * (f64::from(scores[seat]) - others)
    }
}

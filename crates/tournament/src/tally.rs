//! Exact sums over blocks, which add up to the same in any order.

use cardlab_bots::{Outcome, Ticket};
use cardlab_engine::{PerSeat, Seat};
use serde::{Deserialize, Serialize};

use crate::{By, Header, Moments};

/// The units of one win, which any tie of up to 16 seats divides.
pub(crate) const WIN: i64 = 720_720;

/// Each seat's part of a win, in units.
#[inline]
pub(crate) fn win_shares(scores: &PerSeat<i32>, most_wins: bool) -> PerSeat<i32> {
    const SHARES: [i32; 9] =
        [0, 720_720, 360_360, 240_240, 180_180, 144_144, 120_120, 102_960, 90_090];
    let sign = if most_wins { 1 } else { -1 };
    let best = scores.iter().map(|score| sign * score).fold(i32::MIN, i32::max) * sign;
    let share = SHARES[scores.iter().filter(|&&score| score == best).count()];
    PerSeat::from_fn(scores.len(), |seat| i32::from(scores[seat] == best) * share)
}

/// What is behind one row of the results. One observation is one block's sum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Cell {
    pub wins: Moments,
    pub score: Moments,
}

/// The sums of some blocks of one table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub blocks: u64,
    pub cells: Vec<Cell>,
    pub turns: u128,
    pub rounds_at_limit: u64,
}

impl Tally {
    pub fn new(header: &Header) -> Self {
        Self { cells: vec![Cell::default(); header.cells()], ..Self::default() }
    }

    pub fn merge(&mut self, other: &Self) {
        self.blocks += other.blocks;
        self.turns += other.turns;
        self.rounds_at_limit += other.rounds_at_limit;
        for (cell, other) in self.cells.iter_mut().zip(&other.cells) {
            cell.wins.merge(&other.wins);
            cell.score.merge(&other.score);
        }
    }

    /// Adds a game's wins and scores to `block`, which has a pair for each cell.
    #[inline]
    pub fn add_game(
        &mut self,
        block: &mut [(i64, i64)],
        header: &Header,
        ticket: &Ticket,
        outcome: &Outcome,
    ) {
        let players = header.players();
        let mut add = |scores: &PerSeat<i32>, cell: &dyn Fn(Seat) -> usize| {
            let shares = win_shares(scores, header.most_wins);
            for seat in Seat::all(players) {
                let (wins, score) = &mut block[cell(seat)];
                *wins += i64::from(shares[seat]);
                *score += i64::from(scores[seat]);
            }
        };
        match header.by {
            By::Bot => add(&outcome.totals(), &|seat| {
                header.lineup[usize::from(ticket.order[seat])].into()
            }),
            By::Seat => add(&outcome.totals(), &Seat::index),
            By::Position => {
                for round in &outcome.rounds {
                    add(&round.scores, &|seat| {
                        round.phase * players + seat.distance_from(round.first, players)
                    });
                }
            }
        }
        for round in &outcome.rounds {
            self.turns += u128::from(round.length.turns);
            self.rounds_at_limit += u64::from(round.length.hit_limit);
        }
    }

    /// Counts `block` as one observation, and empties it.
    #[inline]
    pub fn close_block(&mut self, block: &mut [(i64, i64)]) {
        self.blocks += 1;
        for (cell, sums) in self.cells.iter_mut().zip(block) {
            let (wins, score) = std::mem::take(sums);
            cell.wins.add(wins);
            cell.score.add(score);
        }
    }
}

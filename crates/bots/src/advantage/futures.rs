//! Ways in which a game's later rounds could go, where those do not depend on the earlier ones.

use std::sync::atomic::AtomicBool;

use cardlab_engine::{Game, MAX_PLAYERS, Match, PerSeat, Seat, WIN, cut};

use super::SEED_OF_FUTURES;
use crate::table::{Fault, GAMES_AT_ONCE, LaneTable, Outcome, Table, Ticket};

const FUTURES: usize = GAMES_AT_ONCE;

/// Whole games of B and the field, on fresh deals.
pub(super) struct Futures {
    table: Box<dyn Table>,
    lanes: Option<Box<dyn LaneTable>>,
    outcomes: Vec<Outcome>,
    are_played: bool,
}

impl Futures {
    pub fn new(table: Box<dyn Table>, lanes: Option<Box<dyn LaneTable>>) -> Self {
        Self { table, lanes, outcomes: vec![Outcome::default(); FUTURES], are_played: false }
    }

    pub fn clear(&mut self) {
        self.are_played = false;
    }

    /// Plays them with the seats and the first seat of the game of `ticket`, unless that is done.
    pub fn play(
        &mut self,
        game: &impl Game,
        ticket: &Ticket,
        stop: &AtomicBool,
    ) -> Result<(), Fault> {
        if std::mem::replace(&mut self.are_played, true) {
            return Ok(());
        }
        let first = cut(game, ticket.chance);
        let other = |number| {
            let seed = ticket.bots.child(SEED_OF_FUTURES).child(number);
            Ticket { chance: seed.child(0), bots: seed.child(1), order: ticket.order }
        };
        let tickets = (0..).map(other).filter(|other| cut(game, other.chance) == first);
        let tickets = Vec::from_iter(tickets.take(FUTURES));
        self.outcomes.iter_mut().for_each(|outcome| outcome.rounds.clear());
        if let Some(lanes) = &mut self.lanes {
            lanes.play(&tickets, stop, &mut self.outcomes);
        }
        let games = tickets.iter().zip(&mut self.outcomes);
        let mut unplayed = games.filter(|(_, outcome)| outcome.rounds.is_empty());
        unplayed.try_for_each(|(ticket, outcome)| self.table.play(ticket, stop, outcome))
    }

    /// The wins that `seat` gains if the round of `play` ends with the first scores of a pair, and not
    /// with the second. It is a sum over the `pairs`, and a mean over the futures.
    pub fn wins_gained<G: Game>(
        &self,
        play: &Match<G>,
        seat: Seat,
        pairs: &[[PerSeat<i32>; 2]],
    ) -> i64 {
        let sign = play.game().info().goal.sign();
        let rivals =
            Vec::from_iter(Seat::all(play.game().players()).filter(|&other| other != seat));
        let margin = |scores: &PerSeat<i32>, rival: Seat| sign * (scores[seat] - scores[rival]);
        // Over each rival, without this round.
        let mut margins = [[0; FUTURES]; MAX_PLAYERS];
        for (future, outcome) in self.outcomes.iter().enumerate() {
            let mut totals = *play.standings();
            outcome.rounds[play.round() + 1..].iter().for_each(|round| totals += round.scores);
            rivals
                .iter()
                .for_each(|&rival| margins[rival.index()][future] = margin(&totals, rival));
        }
        let shares: [i64; MAX_PLAYERS] =
            std::array::from_fn(|ties| i64::from(WIN) / (ties as i64 + 1));
        let wins = |scores: &PerSeat<i32>| -> i64 {
            let mut least = [0; FUTURES];
            let mut ties = [0u32; FUTURES];
            for &rival in &rivals {
                let in_round = margin(scores, rival);
                for future in 0..FUTURES {
                    let in_all = margins[rival.index()][future] + in_round;
                    least[future] = in_all.min(least[future]);
                    ties[future] += u32::from(in_all == 0);
                }
            }
            let share = |(least, ties): (i32, u32)| i64::from(least == 0) * shares[ties as usize];
            least.into_iter().zip(ties).map(share).sum()
        };
        pairs.iter().map(|[of_a, of_b]| wins(of_a) - wins(of_b)).sum::<i64>() / FUTURES as i64
    }
}

//! A finished round, as a metric sees it.

use crate::{Actions, Game, Match, PerSeat, Seat, WIN, idle_actions, is_last_round, win_shares};

/// One decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Move<A> {
    /// Who decided.
    pub seat: Seat,
    /// What it did.
    pub action: A,
    /// The number of its legal actions.
    pub choices: u32,
}

/// The move of `seat`, which picked `action` from `legal`.
#[inline]
pub fn move_of<A>(seat: Seat, action: A, legal: impl Actions<A>) -> Move<A> {
    Move { seat, action, choices: legal.len() as u32 }
}

/// A finished round, with all that was hidden.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PlayedRound<'a, G: Game> {
    /// The rules.
    pub game: &'a G,
    /// Its number, from 0.
    pub round: usize,
    /// Its dealer or starter.
    pub first: Seat,
    /// Its state as dealt.
    pub dealt: &'a G::State,
    /// Its state at the end.
    pub end: &'a G::State,
    /// Its moves, in order.
    pub moves: &'a [Move<G::Action>],
    /// Its events, in order.
    pub events: &'a [G::Event],
    /// Each seat's points for it.
    pub scores: PerSeat<i32>,
    /// The totals after each round so far, this one last.
    pub totals: &'a [PerSeat<i32>],
    pub(crate) wins: PerSeat<i32>,
}

/// The round that `play` has just finished.
#[inline]
pub fn played_round<'a, G: Game>(
    play: &'a Match<G>,
    dealt: &'a G::State,
    moves: &'a [Move<G::Action>],
    events: &'a [G::Event],
    totals: &'a [PerSeat<i32>],
) -> PlayedRound<'a, G> {
    let scores = play.game().scores(play.state());
    PlayedRound {
        game: play.game(),
        round: play.round(),
        first: play.first_seat(),
        dealt,
        end: play.state(),
        moves,
        events,
        scores,
        totals,
        wins: win_shares(&scores, play.game().info().goal),
    }
}

impl<G: Game> PlayedRound<'_, G> {
    /// 1 if `seat` has won this round alone, its share in a tie, and else 0.
    #[inline]
    pub fn win_share(&self, seat: Seat) -> f64 {
        f64::from(self.wins[seat]) / f64::from(WIN)
    }

    /// Whether it ends the game.
    #[inline]
    pub fn is_last(&self) -> bool {
        is_last_round(self.game, self.round, &self.totals[self.totals.len() - 1])
    }

    /// The round with the moves and events before its idle turns, if it has any: see
    /// [`Game::changes_nothing`]. Count moves in this, or the turn limit decides their shares.
    #[inline]
    #[must_use]
    pub fn without_idle_turns(&self) -> Self {
        let idle = idle_actions(self.game, self.end, self.moves.iter().map(|each| each.action));
        let moves = &self.moves[..self.moves.len() - idle];
        let mut idle_events = 0;
        if idle > 0 {
            for (mut state, each) in self.states().skip(moves.len()) {
                self.game.play_unchecked(&mut state, each.action, |_| idle_events += 1);
            }
        }
        Self { moves, events: &self.events[..self.events.len() - idle_events], ..*self }
    }

    /// Each move, with the true state in which it was made. This plays the round again.
    pub fn states(&self) -> impl Iterator<Item = (G::State, Move<G::Action>)> {
        self.moves.iter().scan(*self.dealt, |state, next| {
            let before = *state;
            self.game.play_unchecked(state, next.action, |_| {});
            Some((before, *next))
        })
    }
}

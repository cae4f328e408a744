//! What one seat knows of a round.

use serde::{Serialize, Serializer};
use serde_json::json;

use super::state::Board;
use super::{Card, Counts, Grid, Stage};
use crate::Seat;

/// The table as one seat knows it, if it forgets nothing. Only the card in its hand is its secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    pub(super) seat: Seat,
    pub(super) held: Option<Card>,
    /// The seat's own grid again, so that a bot which reads only that costs no copy of the board.
    own: Grid,
    pub(super) board: Board,
}

impl View {
    #[inline(always)]
    pub(super) fn new(seat: Seat, held: Option<Card>, board: &Board) -> Self {
        Self { seat, held, own: board.grids[seat.index()], board: *board }
    }

    /// The face-up cards of this seat.
    #[inline]
    pub fn own_grid(&self) -> Grid {
        self.own
    }

    /// The seat that knows this.
    #[inline]
    pub fn seat(&self) -> Seat {
        self.seat
    }

    /// The face-up cards of `owner`.
    #[inline]
    pub fn grid(&self, owner: Seat) -> Grid {
        self.board.grids[owner.index()]
    }

    /// The card that this seat has drawn.
    #[inline]
    pub fn held(&self) -> Option<Card> {
        self.held
    }

    /// The cards of which each face-down one is any, with equal chance.
    #[inline]
    pub fn face_down_pool(&self) -> Counts {
        if self.board.is_reshuffled { self.board.unseen } else { self.draw_pool() }
    }

    /// The same for the next card of the draw pile. Until a reshuffle the two are one.
    #[inline]
    pub fn draw_pool(&self) -> Counts {
        let board = &self.board;
        let mut pool = if board.is_reshuffled { board.returned } else { board.unseen };
        if let Some(held) = self.held {
            pool.remove(held);
        }
        pool
    }

    /// Whether the discards have been shuffled into a new draw pile in this round.
    #[inline]
    pub fn is_reshuffled(&self) -> bool {
        self.board.is_reshuffled
    }

    /// The number of cards in the draw pile.
    #[inline]
    pub fn pile_size(&self) -> usize {
        let board = &self.board;
        let down: usize = board.grids[..self.players()].iter().map(|grid| grid.face_down()).sum();
        board.unseen.with(board.returned).len() - down - usize::from(board.stage == Stage::Drawn)
    }

    /// The card on top of the discard pile.
    #[inline]
    pub fn top(&self) -> Card {
        self.board.top
    }

    /// The cards under that.
    #[inline]
    pub fn buried(&self) -> Counts {
        self.board.buried
    }

    /// The first seat that had all its cards face up.
    #[inline]
    pub fn closer(&self) -> Option<Seat> {
        self.board.closer
    }

    /// What the seat to act must decide.
    #[inline]
    pub fn stage(&self) -> Stage {
        self.board.stage
    }

    /// That seat; at the end, the last that moved.
    #[inline]
    pub fn to_act(&self) -> Seat {
        self.board.to_act
    }

    /// The seat that had the first turn.
    #[inline]
    pub fn starter(&self) -> Seat {
        self.board.starter
    }

    /// The turns that are complete. The opening flips are none.
    #[inline]
    pub fn turns(&self) -> usize {
        self.board.turns.into()
    }

    /// The number of seats.
    #[inline]
    pub fn players(&self) -> usize {
        self.board.players.into()
    }
}

impl Serialize for View {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let view = json!({
            "stage": self.stage(),
            "grids": self.board.grids[..self.players()],
            "held": self.held,
            "top": self.top(),
            "buried": self.buried(),
            "pile_size": self.pile_size(),
            "reshuffled": self.is_reshuffled(),
            "starter": self.starter(),
            "turns": self.turns(),
            "closer": self.closer(),
        });
        view.serialize(serializer)
    }
}

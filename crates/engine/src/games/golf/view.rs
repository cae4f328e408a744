//! What one seat knows of a round.

use serde::{Serialize, Serializer};
use serde_json::json;

use super::grid::Bytes;
use super::state::Board;
use super::{Card, Counts, Golf, Grid, MAX_SEATS, Slot, Stage, State};
use crate::{InputError, Rng, Seat};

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

    /// What the next card of the draw pile may be. Until a reshuffle, a face-down card may be the same.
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

    /// The seat to act; at the end, the last that moved.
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

impl State {
    /// A round as dealt, from a grid for each seat and the first discard. `chance` orders the rest
    /// of the cards.
    pub fn from_grids(
        game: &Golf,
        starter: Seat,
        grids: &[[Card; Slot::NUM]],
        top: Card,
        chance: Rng,
    ) -> Result<Self, InputError> {
        if starter.index() >= game.players {
            return Err(InputError::new(format!("the starter {starter} is no seat")));
        }
        let board = Board::dealt(game, starter, top);
        Self::from_view(&View::new(starter, None, &board), grids, chance)
    }

    /// A world that agrees with the `view` of the seat to act, with uniformly drawn face-down cards.
    #[inline]
    pub fn sample(view: &View, rng: &mut Rng) -> Self {
        let mut rest = view.face_down_pool();
        let mut cards = [Bytes::default(); MAX_SEATS];
        for (cards, seat) in cards.iter_mut().zip(Seat::all(view.players())) {
            for slot in Slot::ALL {
                cards.replace(slot, view.grid(seat).card(slot).unwrap_or_else(|| rest.draw(rng)));
            }
        }
        Self::with_cards(view, cards, rest, Rng::new(rng.bits()))
    }

    /// `rest` is what the face-down `cards` leave of their pool.
    #[inline]
    fn with_cards(view: &View, cards: [Bytes; MAX_SEATS], rest: Counts, chance: Rng) -> Self {
        let pile = if view.board.is_reshuffled { view.draw_pool() } else { rest };
        Self { cards, held: view.held, pile, chance, board: view.board }
    }

    /// The world in which the seats have these `grids`, which must agree with the `view` of the seat
    /// to act. `chance` orders the draw pile.
    pub fn from_view(
        view: &View,
        grids: &[[Card; Slot::NUM]],
        chance: Rng,
    ) -> Result<Self, InputError> {
        let fault = |cause: String| Err(InputError::new(cause));
        let players = view.players();
        if grids.len() != players {
            return fault(format!("{} grids for {players} players", grids.len()));
        } else if view.held.is_some() != (view.stage() == Stage::Drawn) {
            return fault("the view is not that of the seat which holds a card".to_owned());
        }
        let mut rest = view.face_down_pool();
        let mut cards = [Bytes::default(); MAX_SEATS];
        for (seat, grid) in Seat::all(players).zip(grids) {
            cards[seat.index()] = Bytes::of(*grid);
            for (slot, &card) in Slot::ALL.into_iter().zip(grid) {
                match view.grid(seat).card(slot) {
                    Some(shown) if shown != card => {
                        return fault(format!(
                            "seat {seat} shows `{shown}` in slot {slot}, not `{card}`"
                        ));
                    }
                    None if !rest.remove(card) => {
                        return fault(format!("more `{card}` cards than the pack holds"));
                    }
                    _ => {}
                }
            }
        }
        Ok(Self::with_cards(view, cards, rest, chance))
    }
}

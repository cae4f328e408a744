//! The true state of a round.

use super::grid::Bytes;
use super::{Card, Counts, Golf, Grid, MAX_SEATS, Slot};
use crate::{Rng, Seat};

/// What the seat to act must decide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    /// It turns up one of its first cards.
    Opening,
    /// It takes or draws.
    Start,
    /// It keeps or discards the card that it holds.
    Drawn,
    /// It turns up a card, since it has discarded.
    Flip,
    /// The round is over.
    Over,
}

/// What every seat knows of a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Board {
    pub players: u8,
    pub starter: Seat,
    pub to_act: Seat,
    pub stage: Stage,
    pub grids: [Grid; MAX_SEATS],
    pub top: Card,
    /// The discards under the top one.
    pub buried: Counts,
    /// The cards that were never face up.
    pub unseen: Counts,
    /// The discards that were shuffled into the draw pile, and have not been face up since.
    pub returned: Counts,
    pub is_reshuffled: bool,
    pub turns: u16,
    pub closer: Option<Seat>,
    pub hit_limit: bool,
}

/// The true state of a round, with the generator that decides its draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State {
    pub(super) cards: [Bytes; MAX_SEATS],
    pub(super) held: Option<Card>,
    /// It is shuffled one draw at a time.
    pub(super) pile: Counts,
    pub(super) chance: Rng,
    pub(super) board: Board,
}

impl State {
    /// The cards in a seat's slots, face up or down.
    #[inline]
    pub fn grid(&self, seat: Seat) -> [Card; Slot::NUM] {
        self.cards[seat.index()].cards()
    }

    /// The card that the seat to act has in hand.
    #[inline]
    pub fn held(&self) -> Option<Card> {
        self.held
    }

    /// The cards in the draw pile.
    #[inline]
    pub fn draw_pile(&self) -> Counts {
        self.pile
    }

    /// For lanes that play on from here: the generator of the draws.
    #[doc(hidden)]
    #[inline]
    pub fn chance(&self) -> Rng {
        self.chance
    }

    /// Deals the face-down cards anew. After a reshuffle, all have seen the cards of the pile.
    pub(super) fn redraw(&mut self, rng: &mut Rng) {
        let Self { cards, pile, board, .. } = self;
        let slots = |seat: usize| Slot::ALL.map(|slot| (seat, slot));
        let is_down = |&(seat, slot): &(usize, Slot)| board.grids[seat].card(slot).is_none();
        let face_down = (0..board.players.into()).flat_map(slots).filter(is_down);
        let mut apart = Counts::default();
        let pool = if board.is_reshuffled { &mut apart } else { pile };
        face_down.clone().for_each(|(seat, slot)| pool.add(Card(cards[seat].get(slot))));
        face_down.for_each(|(seat, slot)| _ = cards[seat].replace(slot, pool.draw(rng)));
        self.chance = Rng::new(rng.bits());
    }

    #[inline]
    pub(super) fn deal(game: &Golf, starter: Seat, mut chance: Rng) -> Self {
        let mut pile = game.pack();
        let mut cards = [Bytes::default(); MAX_SEATS];
        for grid in &mut cards[..game.players] {
            Slot::ALL.into_iter().for_each(|slot| _ = grid.replace(slot, pile.draw(&mut chance)));
        }
        let board = Board::dealt(game, starter, pile.draw(&mut chance));
        Self { cards, held: None, pile, chance, board }
    }
}

impl Board {
    #[inline]
    pub(super) fn dealt(game: &Golf, starter: Seat, top: Card) -> Self {
        let mut unseen = game.pack();
        unseen.remove(top);
        Self {
            players: game.players as u8,
            starter,
            to_act: starter,
            stage: if game.open > 0 { Stage::Opening } else { Stage::Start },
            grids: [Grid::DEALT; MAX_SEATS],
            top,
            buried: Counts::default(),
            unseen,
            returned: Counts::default(),
            is_reshuffled: false,
            turns: 0,
            closer: None,
            hit_limit: false,
        }
    }
}

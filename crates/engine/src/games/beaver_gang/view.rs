//! What one seat knows of a round.

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::state::{Board, EXCHANGED, KEPT, SlotBytes};
use super::{BeaverGang, Card, Counts, Slot, Stage, State};
use crate::{InputError, MAX_PLAYERS, PerSeat, Rng, Seat};

/// The table as one seat knows it, if it forgets nothing: each card that it has seen is followed
/// through takes and exchanges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    pub(super) seat: Seat,
    /// 0xff stands for a card that the seat has not seen.
    pub(super) cards: [SlotBytes; MAX_PLAYERS],
    pub(super) held: Option<Card>,
    pub(super) pile_size: u8,
    pub(super) board: Board,
}

impl View {
    /// Whose view this is.
    #[inline]
    pub fn seat(&self) -> Seat {
        self.seat
    }

    /// The number of seats.
    #[inline]
    pub fn players(&self) -> usize {
        self.board.players.into()
    }

    /// The seat that started the round.
    #[inline]
    pub fn starter(&self) -> Seat {
        self.board.starter
    }

    /// The seat whose turn it is, or was last.
    #[inline]
    pub fn to_act(&self) -> Seat {
        self.board.to_act
    }

    /// Where in its turn that seat is.
    #[inline]
    pub fn stage(&self) -> Stage {
        self.board.stage
    }

    /// The card in a slot, if this seat has seen it.
    #[inline]
    pub fn card(&self, owner: Seat, slot: Slot) -> Option<Card> {
        let byte = self.cards[owner.index()].get(slot);
        (byte != 0xff).then_some(Card(byte))
    }

    /// Whether `observer` has seen the card in a slot, which everybody can tell.
    #[inline]
    pub fn has_seen(&self, observer: Seat, owner: Seat, slot: Slot) -> bool {
        self.board.marks[owner.index()].get(slot) >> observer.index() & 1 != 0
    }

    /// A bit for each seat that has seen the card in a slot.
    #[inline]
    pub fn witnesses(&self, owner: Seat, slot: Slot) -> u8 {
        self.board.marks[owner.index()].get(slot) & !(u8::MAX << self.board.players)
    }

    /// The cards in the displays that this seat has seen.
    #[inline(always)]
    pub fn cards_seen(&self) -> Counts {
        let displays = self.cards[..self.players()].iter();
        Counts::of_bytes(displays.flat_map(|display| display.0.to_le_bytes()))
    }

    /// Whether an exchange has touched a slot since its owner last looked at it or filled it.
    #[inline]
    pub fn was_exchanged(&self, owner: Seat, slot: Slot) -> bool {
        self.board.marks[owner.index()].get(slot) & EXCHANGED != 0
    }

    /// Whether the card in a slot came on the table through `keep`.
    #[inline]
    pub fn was_kept(&self, owner: Seat, slot: Slot) -> bool {
        self.board.marks[owner.index()].get(slot) & KEPT != 0
    }

    /// The card in this seat's hand.
    #[inline]
    pub fn held(&self) -> Option<Card> {
        self.held
    }

    /// The top discard.
    #[inline]
    pub fn top(&self) -> Card {
        self.board.top
    }

    /// The discards under the top one.
    #[inline]
    pub fn buried(&self) -> Counts {
        self.board.buried
    }

    /// The number of cards in the draw pile.
    #[inline]
    pub fn pile_size(&self) -> usize {
        self.pile_size.into()
    }

    /// The number of turns whose action is complete.
    #[inline]
    pub fn turns(&self) -> usize {
        self.board.turns.into()
    }

    /// The seat that has knocked.
    #[inline]
    pub fn knocker(&self) -> Option<Seat> {
        self.board.knocker
    }
}

impl Serialize for View {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let displays =
            PerSeat::from_fn(self.players(), |owner| Slot::ALL.map(|slot| self.card(owner, slot)));
        let mut view = serializer.serialize_struct("View", 9)?;
        view.serialize_field("stage", &self.stage())?;
        view.serialize_field("displays", &displays)?;
        view.serialize_field("held", &self.held)?;
        view.serialize_field("top", &self.top())?;
        view.serialize_field("buried", &self.buried())?;
        view.serialize_field("pile_size", &self.pile_size)?;
        view.serialize_field("starter", &self.starter())?;
        view.serialize_field("turns", &self.turns())?;
        view.serialize_field("knocker", &self.knocker())?;
        view.end()
    }
}

impl State {
    /// The world with these displays, in which the seat to act holds `held`. They must agree with
    /// `view`. The other cards form the draw pile, which `chance` orders.
    pub fn from_view(
        game: &BeaverGang,
        view: &View,
        displays: &[[Card; Slot::NUM]],
        held: Option<Card>,
        chance: Rng,
    ) -> Result<Self, InputError> {
        if view.stage() == Stage::Over || held.is_some() != view.stage().is_holding() {
            return Err(InputError::new(
                "the round is over, or the card in hand is missing or extra",
            ));
        }
        let mut state = Self::undealt(game, view.starter(), chance);
        state.board = view.board;
        state.held = held.unwrap_or_default();
        state.lay_out(game, displays)?;
        if state.view(view.seat()) != *view {
            return Err(InputError::new("the cards differ from those that the seat has seen"));
        }
        Ok(state)
    }

    #[inline(always)]
    pub(super) fn view(&self, seat: Seat) -> View {
        let cards = std::array::from_fn(|owner| {
            let seen = (self.board.marks[owner].0 >> seat.index() & 0x0101_0101) * 0xff;
            SlotBytes(self.displays[owner].0 | !seen)
        });
        let held = self.held().filter(|_| seat == self.board.to_act);
        View { seat, cards, held, pile_size: self.pile.cards().len() as u8, board: self.board }
    }
}

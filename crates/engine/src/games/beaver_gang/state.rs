//! The true state of a round.

use super::pile::Pile;
use super::{BeaverGang, Card, Counts, Place, Slot};
use crate::{InputError, MAX_PLAYERS, Rng, Seat};

/// Where in its turn the seat to act is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    /// It takes or draws.
    Start,
    /// It holds the card drawn at the start of its turn.
    Drawn,
    /// It holds the first card of a `draw-twice`.
    First,
    /// It holds the second card of a `draw-twice`.
    Second,
    /// It knocks or passes.
    End,
    /// The round is over.
    Over,
}

impl Stage {
    /// Whether the seat to act has a card in hand.
    #[inline]
    pub const fn is_holding(self) -> bool {
        matches!(self, Self::Drawn | Self::First | Self::Second)
    }
}

/// A byte for each slot of a display. One word, so that a display is read and masked at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct SlotBytes(pub u32);

impl SlotBytes {
    #[inline]
    pub fn get(self, slot: Slot) -> u8 {
        (self.0 >> (8 * slot.index())) as u8
    }

    /// Stores `byte`, and returns the one that was there.
    #[inline]
    pub fn replace(&mut self, slot: Slot, byte: u8) -> u8 {
        let old = self.get(slot);
        self.0 ^= u32::from(old ^ byte) << (8 * slot.index());
        old
    }
}

/// A slot's mark has a bit for each seat that has seen its card, and these two.
pub(super) const EVERYONE: u8 = 0x3f;
pub(super) const EXCHANGED: u8 = 0x40;
pub(super) const KEPT: u8 = 0x80;

/// What every seat knows of a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Board {
    pub players: u8,
    pub starter: Seat,
    pub to_act: Seat,
    pub stage: Stage,
    pub marks: [SlotBytes; MAX_PLAYERS],
    pub top: Card,
    /// The discards under the top one.
    pub buried: Counts,
    pub turns: u16,
    pub knocker: Option<Seat>,
    pub hit_limit: bool,
}

/// The true state of a round, with the generator that decides its draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State {
    pub(super) displays: [SlotBytes; MAX_PLAYERS],
    /// Has a meaning only while the stage is holding.
    pub(super) held: Card,
    /// The specials that scoring has replaced.
    pub(super) aside: Counts,
    pub(super) pile: Pile,
    pub(super) chance: Rng,
    pub(super) board: Board,
}

impl State {
    /// A round as dealt, from one display for each seat and the first discard. `chance` orders the
    /// rest of the pack.
    pub fn from_displays(
        game: &BeaverGang,
        starter: Seat,
        displays: &[[Card; Slot::NUM]],
        top: Card,
        chance: Rng,
    ) -> Result<Self, InputError> {
        if starter.index() >= game.players {
            return Err(InputError::new(format!("the starter {starter} is no seat")));
        }
        if game.number_first && top.number().is_none() {
            return Err(InputError::new(format!(
                "the first discard must be a number, not `{top}`"
            )));
        }
        let mut state = Self::undealt(game, starter, chance);
        state.board.top = top;
        state.lay_out(game, displays)?;
        Ok(state)
    }

    /// The cards in a seat's slots. After scoring these are the numbers that counted.
    #[inline]
    pub fn display(&self, seat: Seat) -> [Card; Slot::NUM] {
        self.displays[seat.index()].0.to_le_bytes().map(Card)
    }

    /// The card that the seat to act has in hand.
    #[inline]
    pub fn held(&self) -> Option<Card> {
        self.board.stage.is_holding().then_some(self.held)
    }

    /// The cards in the draw pile.
    pub fn draw_pile(&self) -> Counts {
        self.pile.cards().iter().copied().collect()
    }

    /// For lanes that play on from here: the draw pile, and its generator.
    #[doc(hidden)]
    #[inline]
    pub fn stock(&self) -> (Pile, Rng) {
        (self.pile, self.chance)
    }

    /// For those lanes: the marks of a seat's slots.
    #[doc(hidden)]
    #[inline]
    pub fn marks(&self, seat: Seat) -> [u8; Slot::NUM] {
        self.board.marks[seat.index()].0.to_le_bytes()
    }

    /// Deals the cards that nobody has seen anew. After a reshuffle, all have seen those of the pile.
    pub(super) fn redraw(&mut self, is_reshuffled: bool, rng: &mut Rng) {
        let marks = self.board.marks;
        let is_unseen = |place: &Place| marks[place.owner.index()].get(place.slot) & EVERYONE == 0;
        let unseen = || Place::all(self.board.players.into()).filter(is_unseen);
        let mut apart = Pile::EMPTY;
        let pool = if is_reshuffled { &mut apart } else { &mut self.pile };
        for Place { owner, slot } in unseen() {
            pool.push(Card(self.displays[owner.index()].get(slot)));
        }
        for Place { owner, slot } in unseen() {
            self.displays[owner.index()].replace(slot, pool.draw(rng).0);
        }
        self.chance = Rng::new(rng.bits());
    }

    #[inline]
    pub(super) fn undealt(game: &BeaverGang, starter: Seat, chance: Rng) -> Self {
        let board = Board {
            players: game.players as u8,
            starter,
            to_act: starter,
            stage: Stage::Start,
            marks: std::array::from_fn(|seat| SlotBytes(0x0100_0001 << seat)),
            top: Card::default(),
            buried: Counts::default(),
            turns: 0,
            knocker: None,
            hit_limit: false,
        };
        Self {
            displays: Default::default(),
            held: Card::default(),
            aside: Counts::default(),
            pile: game.full_pile,
            chance,
            board,
        }
    }

    /// Puts `displays` on the table, and all cards that are nowhere else in the draw pile.
    pub(super) fn lay_out(
        &mut self,
        game: &BeaverGang,
        displays: &[[Card; Slot::NUM]],
    ) -> Result<(), InputError> {
        if displays.len() != game.players {
            return Err(InputError::new(format!(
                "{} displays for {} players",
                displays.len(),
                game.players
            )));
        }
        for (bytes, display) in self.displays.iter_mut().zip(displays) {
            *bytes = SlotBytes(u32::from_le_bytes(display.map(|card| card.0)));
        }
        self.pile = Pile::new(self.rest_of_pack(game)?);
        Ok(())
    }

    /// The pack without the displays, the discards, the card in hand and those set aside.
    pub(super) fn rest_of_pack(&self, game: &BeaverGang) -> Result<Counts, InputError> {
        // Only a view of another game could hold discards that this pack lacks.
        let pack = game.pack();
        let buried = self.board.buried;
        if Card::all().any(|card| buried.of(card) > pack.of(card)) {
            return Err(InputError::new("the discards are not of this pack"));
        }
        let mut rest = pack.without(buried);
        let mut remove = |card: Card| {
            let too_many = || InputError::new(format!("more `{card}` cards than the pack holds"));
            rest.remove(card).then_some(()).ok_or_else(too_many)
        };
        for seat in Seat::all(game.players) {
            self.display(seat).into_iter().try_for_each(&mut remove)?;
        }
        self.held().into_iter().chain([self.board.top]).try_for_each(&mut remove)?;
        if !self.aside.is_empty() {
            self.aside.iter().try_for_each(remove)?;
        }
        Ok(rest)
    }
}

//! The draw pile, and the two sources of its order: a generator or a record.

use std::collections::VecDeque;
use std::convert::Infallible;

use super::{Card, Counts};
use crate::{InputError, Rng};

/// The pack with nine of each special.
const MAX_CARDS: usize = 72;

/// The cards of the draw pile. It is shuffled one draw at a time, so cards never drawn cost nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pile {
    cards: [Card; MAX_CARDS],
    len: u8,
}

impl Pile {
    pub(super) const EMPTY: Self = Self { cards: [Card(0); MAX_CARDS], len: 0 };

    /// A pile of these cards.
    pub fn new(counts: Counts) -> Self {
        let mut pile = Self::EMPTY;
        for card in Card::all() {
            pile.cards[pile.len.into()..][..counts.of(card)].fill(card);
            pile.len += counts.of(card) as u8;
        }
        pile
    }

    /// Takes the top card, of which there must be one.
    #[inline(always)]
    pub fn draw(&mut self, chance: &mut Rng) -> Card {
        self.remove(chance.below(self.len.into()))
    }

    /// The cards that are left.
    #[inline]
    pub fn cards(&self) -> &[Card] {
        &self.cards[..self.len.into()]
    }

    #[inline]
    pub(super) fn push(&mut self, card: Card) {
        self.cards[usize::from(self.len)] = card;
        self.len += 1;
    }

    #[inline]
    pub(super) fn remove(&mut self, index: usize) -> Card {
        self.len -= 1;
        let card = self.cards[index];
        self.cards[index] = self.cards[usize::from(self.len)];
        card
    }
}

/// Decides which card of the pile is on top.
pub(super) trait Order {
    type Error;

    /// The top card's index in `pile`.
    fn top(&mut self, pile: &[Card], chance: &mut Rng) -> Result<usize, Self::Error>;
}

pub(super) struct Shuffled;

impl Order for Shuffled {
    type Error = Infallible;

    #[inline]
    fn top(&mut self, pile: &[Card], chance: &mut Rng) -> Result<usize, Infallible> {
        Ok(chance.below(pile.len()))
    }
}

/// The `drawn` list of a record.
impl Order for VecDeque<Card> {
    type Error = InputError;

    fn top(&mut self, pile: &[Card], _chance: &mut Rng) -> Result<usize, InputError> {
        let card =
            self.pop_front().ok_or_else(|| InputError::new("`drawn` has run out of cards"))?;
        let index = pile.iter().position(|&other| other == card);
        index.ok_or_else(|| {
            InputError::new(format!("`{card}` is drawn, but the draw pile has none"))
        })
    }
}

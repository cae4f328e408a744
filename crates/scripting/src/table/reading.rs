//! Questions about cards. Each is answered from what the running code may know.

use super::round::{Fault, Mode, Round};
use super::state::Token;
use super::zones::Vacancy;
use crate::bits::Bits;
use crate::definition::{Card, Place, ZoneKind, bit};

impl Round<'_> {
    /// The card of a `token` of `place`. It is `None` for an empty slot, and for a card that a bot
    /// has not seen.
    #[inline]
    fn read(&mut self, place: Place, token: Token) -> Result<Option<Card>, Fault> {
        if token.is_face_up() || token == Token::VACANT {
            return Ok(token.known());
        }
        // Who knows a single card of a hand is not known to all.
        let seen = match self.definition.zone(place).kind {
            ZoneKind::Hand => self.state.readers[usize::from(place.zone)],
            _ => token.seen,
        };
        match self.mode {
            Mode::Bot(_) | Mode::Metric => {}
            _ if seen == self.definition.everyone() => {}
            Mode::Asking(seat) if seen & bit(seat) != 0 => self.has_read_secret = true,
            _ => return Err(self.hidden(place)),
        }
        Ok(token.known())
    }

    #[cold]
    pub(super) fn hidden(&self, place: Place) -> Fault {
        let place = self.definition.describe(place);
        match self.mode {
            Mode::Asking(seat) => {
                format!("the legal actions of seat {seat} would depend on a card in {place}, which it has not seen")
            }
            _ => format!(
                "this reads a card in {place} that not all seats have seen, so the play or a counter could \
                 give it away. Reveal it first, with `turn_up`, `show` or `announce`"
            ),
        }
        .into()
    }

    /// The card of a slot, or on top of a pile.
    #[inline]
    pub fn card(&mut self, place: Place) -> Result<Option<Card>, Fault> {
        if place.slot.is_none() && self.definition.zone(place).kind != ZoneKind::Pile {
            return Err("`card` is for a slot or a pile; use `cards` here".into());
        }
        match self.state.zones.at(place).last() {
            Some(token) if token.is_shuffled() && self.mode == Mode::Metric => Ok(None),
            Some(&token) => self.read(place, token),
            None => Ok(None),
        }
    }

    /// Whether each of the `places` has a card face up, and all of those are the same.
    #[inline]
    pub fn are_equal(&self, places: &[Place]) -> bool {
        let face_up = |&place: &Place| {
            self.state
                .zones
                .at(place)
                .last()
                .filter(|token| token.is_face_up())
                .map(|token| token.card)
        };
        let mut cards = places.iter().map(face_up);
        cards.next().flatten().is_some_and(|first| cards.all(|card| card == Some(first)))
    }

    /// Gives `visit` each card of `place` with its position.
    #[inline]
    pub fn each_card(
        &mut self,
        place: Place,
        mut visit: impl FnMut(usize, Card),
    ) -> Result<(), Fault> {
        for position in 0..self.state.zones.at(place).len() {
            if let Some(card) = self.read(place, self.state.zones.at(place)[position])? {
                visit(position, card);
            }
        }
        Ok(())
    }

    /// The different cards of `place`.
    #[inline]
    pub fn card_set(&mut self, place: Place) -> Result<Bits, Fault> {
        let mut cards = Bits::default();
        self.each_card(place, |_, card| cards.insert(card))?;
        Ok(cards)
    }

    /// Puts the cards of `place` in [`list`](Self::list): a hand's in the order of the pack.
    pub fn list_cards(&mut self, place: Place) -> Result<(), Fault> {
        let mut list = std::mem::take(&mut self.list);
        list.clear();
        self.each_card(place, |_, card| list.push(card))?;
        let is_shuffled = self.state.zones.at(place).iter().any(|token| token.is_shuffled());
        if is_shuffled || self.definition.zone(place).kind == ZoneKind::Hand {
            list.sort_unstable();
        }
        self.list = list;
        Ok(())
    }

    /// Puts in [`list`](Self::list) the cards whose places a bot does not know.
    pub fn list_unseen(&mut self) -> Result<(), Fault> {
        if !matches!(self.mode, Mode::Bot(_)) {
            return Err("`unseen` is for bots".into());
        }
        let mut known = [0u8; 256];
        self.state
            .zones
            .all()
            .filter_map(|token| token.known())
            .for_each(|card| known[usize::from(card)] += 1);
        self.list.clear();
        for (card, info) in self.definition.0.cards.values().enumerate() {
            self.list
                .extend(std::iter::repeat_n(card as Card, info.copies - usize::from(known[card])));
        }
        Ok(())
    }
}

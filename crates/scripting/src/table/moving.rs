//! Moves, looks and shuffles, each with what the seats learn by it.

use std::hint::select_unpredictable;

use super::branches::Branches;
use super::event::{BATCH, Batch, Happening, Pick};
use super::round::{Fault, Round};
use super::state::{Lie, Token};
use super::zones::Vacancy;
use crate::bits::Bits;
use crate::definition::{Argument, Card, Place, Seats, SeenBy, ZoneKind, bit};

/// Which cards of a place are to move.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Cards {
    Count(u16),
    All,
    Named(Card),
    /// A random card of the set with this index.
    OneOf(u16),
    /// The card that is the argument with this index of a secret action.
    Secret(u8),
}

/// The index of the card that `branches` picks among the `eligible` ones. Copies count as one outcome.
#[cold]
fn listed_draw(
    branches: &mut Branches,
    tokens: &[Token],
    eligible: &dyn Fn(Token) -> bool,
) -> usize {
    let mut cards = Vec::from_iter(
        tokens
            .iter()
            .zip(0..)
            .filter(|(token, _)| eligible(**token))
            .map(|(token, at)| (token.card, at)),
    );
    cards.sort_unstable();
    let kinds = Vec::from_iter(cards.chunk_by(|a, b| a.0 == b.0));
    let picked = branches.pick(kinds.len(), |kind| kinds[kind].len() as f64 / cards.len() as f64);
    kinds[picked][0].1
}

impl Round<'_> {
    #[cold]
    fn fault(&self, place: Place, cause: &str) -> Fault {
        format!("{} {cause}", self.definition.describe(place)).into()
    }

    #[cold]
    fn lacks(&self, place: Place, card: Card) -> Fault {
        self.fault(place, &format!("has no `{}`", self.definition.card_name(card)))
    }

    /// Lets chance pick among the cards of `from` that are `eligible`, and returns the index. In the
    /// deal, a card that goes `to` a seat is recorded under that zone.
    #[inline]
    fn draw(
        &mut self,
        from: Place,
        to: Option<Place>,
        eligible: impl Fn(Token) -> bool,
    ) -> Result<usize, Fault> {
        let is_dealt =
            |to: &Place| self.action.is_none() && self.definition.zone(*to).owner.is_some();
        let zone = to.filter(is_dealt).map(|to| to.zone);
        let tokens = self.state.zones.at(from);
        let offset = match (&mut self.record, &mut self.branches) {
            // Drawing again is quicker than counting, since nearly always all are eligible.
            (None, None) => loop {
                let offset = self.state.chance.below(tokens.len());
                if eligible(tokens[offset]) {
                    break offset;
                }
            },
            (None, Some(branches)) => listed_draw(branches, tokens, &eligible),
            (Some(record), _) => {
                let definition = self.definition.0;
                let found = record.next(definition, zone).and_then(|card| {
                    let offset =
                        tokens.iter().position(|&token| token.card == card && eligible(token));
                    let name = definition.card_name(card);
                    offset.ok_or_else(|| {
                        format!("`{name}` is drawn, but {} has none", definition.describe(from))
                    })
                });
                found.inspect_err(|fault| self.record_fault = Some(fault.clone()))?
            }
        };
        let card = tokens[offset].card;
        self.tell(0, Happening::Drawn { zone, card });
        Ok(offset)
    }

    /// Makes the shuffled card at `index` the one that lies at `source`.
    #[inline]
    fn settle_from(&mut self, place: Place, index: usize, source: usize) {
        let tokens = self.state.zones.at_mut(place);
        tokens.swap(index, source);
        tokens[index].lie = Lie::FaceDown;
    }

    /// Decides which card lies at `index` of `place`, if a shuffle has left that open.
    #[inline]
    fn settle(&mut self, place: Place, index: usize, to: Option<Place>) -> Result<(), Fault> {
        if self.state.zones.at(place)[index].is_shuffled() {
            let source = self.draw(place, to, Token::is_shuffled)?;
            self.settle_from(place, index, source);
        }
        Ok(())
    }

    #[inline]
    fn top(&self, place: Place) -> Result<usize, Fault> {
        let top = self.state.zones.nth(&self.definition, place, 0);
        top.ok_or_else(|| self.fault(place, "is empty"))
    }

    /// Takes a card out of a hand so that only those who read the hand can tell which.
    fn lift_unseen(&mut self, hand: Place, index: usize) -> Token {
        let viewers = self.definition.zone(hand).viewers;
        if self.definition.zone(hand).seen_by != SeenBy::All {
            self.state.readers[usize::from(hand.zone)] = viewers;
            for token in self.state.zones.at_mut(hand) {
                token.seen = viewers;
                token.lie = Lie::FaceDown;
            }
        }
        self.state.zones.remove(&self.definition, hand, index)
    }

    /// Takes a card out of a hand for all to see. A seat that knew of any copy of it there now
    /// knows of one less, whichever copy has left.
    #[inline]
    fn lift_openly(&mut self, hand: Place, card: Card) -> Result<Token, Fault> {
        let tokens = self.state.zones.at(hand);
        // A search that stopped at the card would mispredict where.
        let first = |found, (offset, token): (usize, &Token)| {
            select_unpredictable(token.card == card, offset, found)
        };
        let mut offset = tokens.iter().enumerate().rfold(usize::MAX, first);
        if offset == usize::MAX {
            return Err(self.lacks(hand, card));
        }
        let has_copies = self.definition.cards[usize::from(card)].copies > 1;
        if has_copies {
            offset = tokens
                .iter()
                .position(|token| token.card == card && token.is_face_up())
                .unwrap_or(offset);
        }
        let token = self.state.zones.remove(&self.definition, hand, offset);
        if has_copies {
            let mut unaware = !token.seen;
            for copy in self.state.zones.at_mut(hand).iter_mut().filter(|copy| copy.card == card) {
                let forgetting = copy.seen & unaware;
                copy.seen &= !forgetting;
                unaware &= !forgetting;
            }
        }
        Ok(Token { seen: self.definition.everyone(), ..token })
    }

    fn secret_card(&self, argument: u8) -> Result<Card, Fault> {
        let argument = usize::from(argument);
        let action = self
            .action
            .filter(|action| action.verb().arguments.get(argument) == Some(&Argument::Card));
        Ok(action.ok_or("this secret argument is no card")?.info().values[argument] as Card)
    }

    #[inline]
    fn lift_from_hand(
        &mut self,
        cards: Cards,
        hand: Place,
        to: Place,
    ) -> Result<(Token, Pick), Fault> {
        match cards {
            Cards::Named(card) => Ok((self.lift_openly(hand, card)?, Pick::Name)),
            Cards::Secret(argument) => {
                let card = self.secret_card(argument)?;
                let seat = self.actor.map_or(0, bit);
                if self.definition.zone(hand).viewers != seat {
                    return Err(
                        "a secret card can leave only a hand that its seat alone sees".into()
                    );
                }
                let offset = self.state.zones.at(hand).iter().position(|token| token.card == card);
                let index = offset.ok_or_else(|| self.lacks(hand, card))?;
                Ok((self.lift_unseen(hand, index), Pick::Secret(argument)))
            }
            Cards::OneOf(_) => {
                Err("a random card of a set can come only from a shuffled pile".into())
            }
            Cards::Count(_) | Cards::All => {
                self.top(hand)?;
                // The order of a hand is no part of the state, so it must not steer chance.
                self.state.zones.at_mut(hand).sort_unstable();
                let index = self.draw(hand, Some(to), |_| true)?;
                Ok((self.lift_unseen(hand, index), Pick::Chance))
            }
        }
    }

    /// Takes one card out of a pile or of slots. `from` becomes the place that all see it leave.
    #[inline]
    fn lift(&mut self, cards: Cards, from: &mut Place, to: Place) -> Result<(Token, Pick), Fault> {
        let mut index = self.top(*from)?;
        let everyone = self.definition.everyone();
        let tokens = self.state.zones.at(*from);
        let is_shuffled = tokens[index].is_shuffled();
        let pick = match cards {
            Cards::Count(_) | Cards::All => {
                self.settle(*from, index, Some(to))?;
                Pick::Position
            }
            Cards::Named(card) if is_shuffled => {
                let found = tokens.iter().position(|&token| token == Token::shuffled(card));
                self.settle_from(*from, index, found.ok_or_else(|| self.lacks(*from, card))?);
                Pick::Name
            }
            Cards::Named(card) => {
                let found =
                    tokens.iter().rposition(|token| token.card == card && token.seen == everyone);
                let name = self.definition.card_name(card);
                index = found.ok_or_else(|| {
                    self.fault(*from, &format!("has no `{name}` that all seats have seen"))
                })?;
                from.slot = from.slot.or(Some(std::mem::take(&mut index) as u8));
                Pick::Position
            }
            Cards::OneOf(set) => {
                let set: Bits = self.definition.sets[usize::from(set)];
                let eligible = |token: Token| token.is_shuffled() && set.contains(token.card);
                if !is_shuffled || !tokens.iter().any(|&token| eligible(token)) {
                    return Err(self.fault(*from, "is not a shuffled pile with a card of that set"));
                }
                let source = self.draw(*from, Some(to), eligible)?;
                self.settle_from(*from, index, source);
                Pick::Chance
            }
            Cards::Secret(_) => return Err("a secret card can leave only a hand".into()),
        };
        let mut token = self.state.zones.remove(&self.definition, *from, index);
        if pick != Pick::Position {
            token.seen = everyone;
        }
        Ok((token, pick))
    }

    /// `token` as it lies once it has entered `place`.
    #[inline]
    fn entered(&mut self, token: Token, place: Place) -> Token {
        let zone = self.definition.zone(place);
        let seen = token.seen | zone.viewers;
        self.state.readers[usize::from(place.zone)] &= seen;
        self.state.lacks[usize::from(place.zone)] = 0;
        Token {
            card: token.card,
            seen,
            lie: if zone.seen_by == SeenBy::All { Lie::FaceUp } else { Lie::FaceDown },
        }
    }

    /// Tells `what` happened to some `cards`, which only the seats that have `seen` them get to know.
    #[inline]
    fn tell_cards(&mut self, seen: Seats, cards: Batch, what: impl Fn(Batch) -> Happening) {
        self.tell(seen, what(cards));
        let others = self.definition.everyone() & !seen;
        if others != 0 {
            self.tell(others, what(cards.hidden()));
        }
    }

    pub fn move_cards(
        &mut self,
        cards: Cards,
        mut from: Place,
        to: Place,
        under: bool,
    ) -> Result<(), Fault> {
        self.check_may_change()?;
        if under && self.definition.zone(to).kind != ZoneKind::Pile {
            return Err("a card can go only under a pile".into());
        }
        let count = match cards {
            Cards::Count(count) => count.into(),
            Cards::All => self.state.zones.filled(from).count(),
            _ => 1,
        };
        if count > 1 && from.zone == to.zone {
            return Err("within one zone, cards move one at a time".into());
        }
        let is_hand = self.definition.zone(from).kind == ZoneKind::Hand;
        let mut batch = Batch::default();
        let mut seen = 0;
        let mut pick = Pick::Position;
        for _ in 0..count {
            let token;
            (token, pick) = match is_hand {
                true => self.lift_from_hand(cards, from, to)?,
                false => self.lift(cards, &mut from, to)?,
            };
            let token = self.entered(token, to);
            if !self.state.zones.insert(&self.definition, to, under, token) {
                return Err(self
                    .fault(to, "is full, so a card would be lost: move the one there away first"));
            }
            if batch.len() == BATCH || (batch.len() > 0 && token.seen != seen) {
                let full = std::mem::take(&mut batch);
                self.tell_cards(seen, full, |cards| Happening::Moved {
                    from,
                    to,
                    under,
                    pick,
                    cards,
                });
            }
            seen = token.seen;
            batch.push(token.card);
        }
        if count > 0 {
            self.tell_cards(seen, batch, |cards| Happening::Moved { from, to, under, pick, cards });
        }
        Ok(())
    }

    /// The cards of two slots or on top of two piles change places.
    pub fn swap(&mut self, one: Place, other: Place) -> Result<(), Fault> {
        self.check_may_change()?;
        let places = [one, other];
        let is_single = |place: &Place| {
            place.slot.is_some() || self.definition.zone(*place).kind == ZoneKind::Pile
        };
        if !places.iter().all(is_single) {
            return Err("`swap` takes slots or piles".into());
        }
        let indexes = [self.top(one)?, self.top(other)?];
        self.settle(one, indexes[0], None)?;
        self.settle(other, indexes[1], None)?;
        let tokens = [self.state.zones.at(other)[indexes[1]], self.state.zones.at(one)[indexes[0]]];
        self.tell_all(Happening::Swapped { one, other });
        for ((place, index), token) in places.into_iter().zip(indexes).zip(tokens) {
            self.state.zones.at_mut(place)[index] = self.entered(token, place);
            let viewers = self.definition.zone(place).viewers;
            if viewers != 0 {
                self.show(viewers, place, Some(1), false)?;
            }
        }
        Ok(())
    }

    /// Lets `seats` see the cards of `place`, or only the first `count` of them.
    pub fn show(
        &mut self,
        seats: Seats,
        place: Place,
        count: Option<usize>,
        turns_up: bool,
    ) -> Result<(), Fault> {
        self.check_may_change()?;
        if self.definition.zone(place).kind == ZoneKind::Hand {
            if count.is_some() {
                return Err("a hand has no order, so it is shown whole".into());
            }
            self.state.readers[usize::from(place.zone)] |= seats;
            self.state.zones.at_mut(place).sort_unstable_by(|a, b| b.cmp(a));
        }
        let count = self.state.zones.filled(place).count().min(count.unwrap_or(usize::MAX));
        let mut batch = Batch::default();
        for done in 0..count {
            let index = self.state.zones.nth(&self.definition, place, done).unwrap_or_default();
            self.settle(place, index, None)?;
            let token = &mut self.state.zones.at_mut(place)[index];
            token.seen |= seats;
            if turns_up {
                token.lie = Lie::FaceUp;
            }
            batch.push(token.card);
            if batch.len() == BATCH || done + 1 == count {
                let skipped = (done + 1 - batch.len()) as u8;
                let full = std::mem::take(&mut batch);
                self.tell_cards(seats, full, |cards| Happening::Shown {
                    seats,
                    place,
                    skipped,
                    cards,
                });
            }
        }
        Ok(())
    }

    /// Turns cards face down. The seats still know them.
    pub fn turn_down(&mut self, place: Place) -> Result<(), Fault> {
        self.check_may_change()?;
        if self.definition.zone(place).seen_by == SeenBy::All {
            return Err(self.fault(place, "is seen by all, so its cards stay face up"));
        }
        let face_up = self.state.zones.at_mut(place).iter_mut().filter(|token| token.is_face_up());
        face_up.for_each(|token| token.lie = Lie::FaceDown);
        Ok(())
    }

    pub fn shuffle(&mut self, place: Place) -> Result<(), Fault> {
        self.check_may_change()?;
        let zone = self.definition.zone(place);
        if zone.kind != ZoneKind::Pile || zone.seen_by != SeenBy::Nobody {
            return Err("only a pile that nobody sees can be shuffled".into());
        }
        let tokens = self.state.zones.at_mut(place);
        tokens.iter_mut().for_each(|token| *token = Token::shuffled(token.card));
        self.tell_all(Happening::Shuffled { place });
        Ok(())
    }

    /// Tells all whether `place` has any card of the `set`.
    pub fn announce(&mut self, place: Place, set: u16) -> Result<bool, Fault> {
        self.check_may_change()?;
        let cards = &self.definition.0.sets[usize::from(set)];
        let has_any = self
            .state
            .zones
            .at(place)
            .iter()
            .any(|token| *token != Token::VACANT && cards.contains(token.card));
        self.tell_whether(place, set, has_any);
        Ok(has_any)
    }

    #[inline]
    pub(super) fn tell_whether(&mut self, place: Place, set: u16, has_any: bool) {
        if !has_any && self.definition.zone(place).kind == ZoneKind::Hand {
            self.state.lacks[usize::from(place.zone)] |= 1u32.checked_shl(set.into()).unwrap_or(0);
        }
        self.tell_all(Happening::Announced { place, set, has_any });
    }
}

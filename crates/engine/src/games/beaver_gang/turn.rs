//! What each action does, and the scoring.

use super::action::Offer;
use super::pile::{Order, Pile};
use super::state::{EVERYONE, EXCHANGED, KEPT, SlotBytes};
use super::{Action, BeaverGang, Card, Event, Knock, Legal, Slot, Stage, State};
use crate::Seat;

impl State {
    #[inline(always)]
    pub(super) fn legal(&self, game: &BeaverGang) -> Legal {
        let board = &self.board;
        // Tables in place of branches: what is drawn cannot be predicted.
        const FOR_HELD: [Offer; 4] = [Offer::Keep, Offer::Exchange, Offer::Peek, Offer::Draw];
        let holding = FOR_HELD[self.held.index().saturating_sub(9) % 4];
        let start = if board.top.number().is_some() { Offer::Take } else { Offer::Draw };
        let offer =
            [start, holding, holding, holding, Offer::Knock, Offer::Nothing][board.stage as usize];
        let may_discard =
            [false, true, true, game.may_discard_second, false, false][board.stage as usize];
        Legal { offer, may_discard, seat: board.to_act, players: board.players }
    }

    #[inline(always)]
    pub(super) fn play<O: Order>(
        &mut self,
        game: &BeaverGang,
        action: Action,
        order: &mut O,
        events: &mut impl FnMut(Event),
    ) -> Result<(), O::Error> {
        let seat = self.board.to_act;
        let own_bit = 1 << seat.index();
        match action {
            Action::Take(slot) => {
                let card = self.board.top;
                self.board.top = self.put(seat, slot, card, EVERYONE);
                events(Event::Took { seat, slot, card, replaced: self.board.top });
            }
            Action::Draw if self.board.stage == Stage::Start => {
                return self.draw_to_hand(Stage::Drawn, order, events);
            }
            Action::Draw => {
                self.discard(Card::DRAW_TWICE);
                events(Event::DrewTwice { seat });
                return self.draw_to_hand(Stage::First, order, events);
            }
            Action::Keep(slot) => {
                let replaced = self.put(seat, slot, self.held, own_bit | KEPT);
                self.discard(replaced);
                events(Event::Kept { seat, slot, replaced });
            }
            Action::Peek(slot) => {
                self.discard(Card::PEEK);
                let marks = &mut self.board.marks[seat.index()];
                marks.replace(slot, marks.get(slot) & !EXCHANGED | own_bit);
                events(Event::Peeked { seat, slot });
                events(Event::Looked {
                    seat,
                    slot,
                    card: Card(self.displays[seat.index()].get(slot)),
                });
            }
            Action::Exchange(slot, other, other_slot) => {
                self.discard(Card::EXCHANGE);
                let swap = |displays: &mut [SlotBytes], flag: u8| {
                    let given = displays[seat.index()].get(slot) | flag;
                    let taken = displays[other.index()].replace(other_slot, given) | flag;
                    displays[seat.index()].replace(slot, taken);
                };
                swap(&mut self.displays, 0);
                swap(&mut self.board.marks, EXCHANGED);
                events(Event::Exchanged { seat, slot, other, other_slot });
            }
            Action::Discard => {
                self.discard(self.held);
                events(Event::Discarded { seat, card: self.held });
                if self.board.stage == Stage::First {
                    return self.draw_to_hand(Stage::Second, order, events);
                }
            }
            Action::Knock | Action::Pass => {
                let knocks = action == Action::Knock;
                self.board.knocker = knocks.then_some(seat);
                events(if knocks { Event::Knocked { seat } } else { Event::Passed { seat } });
                self.board.to_act = seat.left(game.players);
                self.board.stage = Stage::Start;
                return Ok(());
            }
        }
        self.complete_turn(game, order, events)
    }

    #[inline(always)]
    fn complete_turn<O: Order>(
        &mut self,
        game: &BeaverGang,
        order: &mut O,
        events: &mut impl FnMut(Event),
    ) -> Result<(), O::Error> {
        let board = &mut self.board;
        let seat = board.to_act;
        let next = board.to_act.left(game.players);
        board.turns += 1;
        match (board.knocker, game.knock_after(board.turns.into())) {
            (Some(knocker), _) if knocker == next => return self.score(knocker, order, events),
            (Some(_), _) | (None, Knock::Barred) => {}
            (None, Knock::Forced) => {
                board.knocker = Some(seat);
                board.hit_limit = true;
                events(Event::LimitReached { seat });
            }
            (None, Knock::Offered) => {
                board.stage = Stage::End;
                return Ok(());
            }
        }
        board.to_act = next;
        board.stage = Stage::Start;
        Ok(())
    }

    #[inline]
    fn score<O: Order>(
        &mut self,
        knocker: Seat,
        order: &mut O,
        events: &mut impl FnMut(Event),
    ) -> Result<(), O::Error> {
        let players = usize::from(self.board.players);
        self.board.stage = Stage::Over;
        // One bit for each special, in the order of replacement.
        let mut specials = 0u32;
        for step in 0..players {
            let seat = knocker.ahead(step, players);
            self.board.marks[seat.index()] = SlotBytes(u32::from_le_bytes([EVERYONE; 4]));
            events(Event::Shown { seat, display: self.display(seat) });
            for (slot, card) in self.display(seat).into_iter().enumerate() {
                specials |= u32::from(card.number().is_none()) << (4 * step + slot);
            }
        }
        while specials != 0 {
            let place = specials.trailing_zeros() as usize;
            let seat = knocker.ahead(place / 4, players);
            let slot = Slot::new(place % 4);
            let card = self.draw(order, events)?;
            self.aside.add(Card(self.displays[seat.index()].replace(slot, card.0)));
            events(Event::Replaced { seat, slot, card });
            specials ^= u32::from(card.number().is_some()) << place;
        }
        Ok(())
    }

    /// Puts `card` in a slot, and returns the card that was there.
    #[inline]
    fn put(&mut self, seat: Seat, slot: Slot, card: Card, mark: u8) -> Card {
        self.board.marks[seat.index()].replace(slot, mark);
        Card(self.displays[seat.index()].replace(slot, card.0))
    }

    #[inline]
    fn discard(&mut self, card: Card) {
        self.board.buried.add(self.board.top);
        self.board.top = card;
    }

    #[inline(always)]
    fn draw_to_hand<O: Order>(
        &mut self,
        stage: Stage,
        order: &mut O,
        events: &mut impl FnMut(Event),
    ) -> Result<(), O::Error> {
        let seat = self.board.to_act;
        self.held = self.draw(order, events)?;
        self.board.stage = stage;
        events(Event::Drew { seat });
        events(Event::Held { seat, card: self.held });
        Ok(())
    }

    #[inline(always)]
    fn draw<O: Order>(
        &mut self,
        order: &mut O,
        events: &mut impl FnMut(Event),
    ) -> Result<Card, O::Error> {
        if self.pile.cards().is_empty() {
            // There are 45 numbers and at most 24 slots, so the new pile always holds numbers.
            self.pile = Pile::new(std::mem::take(&mut self.board.buried));
            events(Event::Reshuffled);
        }
        let top = order.top(self.pile.cards(), &mut self.chance)?;
        Ok(self.pile.remove(top))
    }
}

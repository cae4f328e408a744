//! What each action does, and how a round ends.

use super::{Action, Card, Counts, Event, Golf, Slot, Stage, State};
use crate::{Rng, Seat};

impl State {
    /// `next` takes the top card off the draw pile.
    #[inline(always)]
    pub(super) fn play<E>(
        &mut self,
        game: &Golf,
        action: Action,
        next: impl FnOnce(&mut Counts, &mut Rng) -> Result<Card, E>,
        mut events: impl FnMut(Event),
    ) -> Result<(), E> {
        let seat = self.board.to_act;
        match action {
            Action::Take(slot) => {
                let card = self.board.top;
                self.board.top = self.put(seat, slot, card);
                events(Event::Took { seat, slot, card, replaced: self.board.top });
            }
            Action::Draw => {
                if self.pile.is_empty() {
                    self.pile = std::mem::take(&mut self.board.buried);
                    self.board.returned = self.pile;
                    self.board.is_reshuffled = true;
                    events(Event::Reshuffled);
                }
                let card = next(&mut self.pile, &mut self.chance)?;
                self.held = Some(card);
                self.board.stage = Stage::Drawn;
                events(Event::Drew { seat });
                events(Event::Held { seat, card });
                return Ok(());
            }
            Action::Keep(slot) => {
                let card = self.show_held();
                let replaced = self.put(seat, slot, card);
                self.discard(replaced);
                events(Event::Kept { seat, slot, card, replaced });
            }
            Action::Discard => {
                let card = self.show_held();
                self.discard(card);
                events(Event::Discarded { seat, card });
                if game.flips_after_discard {
                    self.board.stage = Stage::Flip;
                    return Ok(());
                }
            }
            Action::Flip(slot) => {
                let card = Card(self.cards[seat.index()].get(slot));
                self.put(seat, slot, card);
                events(Event::Flipped { seat, slot, card });
                if self.board.stage == Stage::Opening {
                    self.go_on_opening(game);
                    return Ok(());
                }
            }
        }
        self.complete_turn(game, events);
        Ok(())
    }

    #[inline]
    fn go_on_opening(&mut self, game: &Golf) {
        let board = &mut self.board;
        if board.grids[board.to_act.index()].face_down() + game.open == Slot::NUM {
            board.to_act = board.to_act.left(game.players);
            if board.to_act == board.starter {
                board.stage = Stage::Start;
            }
        }
    }

    #[inline(always)]
    fn complete_turn(&mut self, game: &Golf, mut events: impl FnMut(Event)) {
        let board = &mut self.board;
        let seat = board.to_act;
        let next = seat.left(game.players);
        board.turns += 1;
        if board.grids[seat.index()].down() == 0 && board.closer.is_none() {
            board.closer = Some(seat);
            events(Event::Closed { seat });
        }
        let is_closed = board.closer.is_some_and(|closer| !game.has_last_lap || closer == next);
        if is_closed || usize::from(board.turns) == game.turn_limit {
            return self.end_round(!is_closed, events);
        }
        board.to_act = next;
        board.stage = Stage::Start;
    }

    fn end_round(&mut self, hit_limit: bool, mut events: impl FnMut(Event)) {
        self.board.stage = Stage::Over;
        self.board.hit_limit = hit_limit;
        if hit_limit {
            events(Event::LimitReached);
        }
        for seat in Seat::all(self.board.players.into()) {
            let grid = self.grid(seat);
            Slot::ALL.into_iter().for_each(|slot| _ = self.put(seat, slot, grid[slot.index()]));
            events(Event::Shown { seat, grid });
        }
    }

    /// Puts `card` face up into a slot, and returns the one that was there, which all have now seen.
    #[inline(always)]
    fn put(&mut self, seat: Seat, slot: Slot, card: Card) -> Card {
        let old = Card(self.cards[seat.index()].replace(slot, card));
        let was_down = self.board.grids[seat.index()].show(slot, card);
        self.board.unseen.remove_if(was_down, old);
        old
    }

    #[inline(always)]
    fn show_held(&mut self) -> Card {
        let card = self.held.take().unwrap_or_default();
        let board = &mut self.board;
        board.returned.remove_if(board.is_reshuffled, card);
        board.unseen.remove_if(!board.is_reshuffled, card);
        card
    }

    #[inline(always)]
    fn discard(&mut self, card: Card) {
        self.board.buried.add(std::mem::replace(&mut self.board.top, card));
    }
}

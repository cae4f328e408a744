//! How a move starts and ends: who is asked next and what is offered, or the end of the round.

use cardlab_engine::{Actions, Seat};

use super::action::{Action, Legal};
use super::event::Happening;
use super::round::{Fault, Mode, Round};
use super::state::{RECENT, Sets, Token, Voids};
use super::zones::Vacancy;
use crate::definition::{Place, ZoneKind, bit};
use crate::limits::{MAX_ARGUMENTS, MAX_MOVES, MAX_SCORE};

impl Round<'_> {
    /// Tells the seats of the `action` of `seat`, and of any void that it shows.
    #[inline]
    pub fn begin(&mut self, seat: Seat, action: Action) {
        self.action = Some(action);
        self.actor = Some(seat);
        self.state.moves += 1;
        let verb = action.info().verb;
        self.state.recent.copy_within(..RECENT - 1, 1);
        self.state.recent[0] = Some((seat, verb));
        let acted = Happening::Acted { seat, action: action.index };
        let voids = std::mem::take(&mut self.state.voids);
        if action.verb().is_secret {
            self.tell(bit(seat), acted);
            self.tell(
                self.definition.everyone() & !bit(seat),
                Happening::ActedSecretly { seat, verb },
            );
            return;
        }
        self.tell_all(acted);
        for &set in voids.sets.as_slice().iter().filter(|_| voids.verb == verb) {
            self.tell_whether(Place::whole(voids.zone), set, false);
        }
    }

    /// Checks that the script has left a decision, or has finished the round.
    #[inline]
    pub fn conclude(&mut self) -> Result<(), Fault> {
        // Others can infer a void only from offers whose rule they can work out.
        if self.has_read_secret {
            self.state.voids = Voids::default();
        }
        Err(match self.mode {
            Mode::Finished => return Ok(()),
            Mode::Asking(seat) if self.state.legal.is_empty() => {
                format!("seat {seat} is asked, but is offered no action")
            }
            Mode::Asking(_) if self.state.moves >= MAX_MOVES => {
                format!("the round has not ended after {MAX_MOVES} moves. Give it a limit on turns")
            }
            Mode::Asking(_) => return Ok(()),
            _ => "this function has ended without a call of `ask` or `finish`, so nobody is to act"
                .to_owned(),
        }
        .into())
    }

    #[inline]
    pub fn ask(&mut self, seat: Seat, decision: u8) -> Result<(), Fault> {
        if self.mode != Mode::Rules {
            return Err(
                "`ask` or `finish` is called once for each move, and only by the rules".into()
            );
        }
        self.mode = Mode::Asking(seat);
        self.state.to_act = Some(seat);
        self.state.decision = decision;
        self.state.legal = Legal::none(self.definition);
        Ok(())
    }

    pub fn finish(&mut self, next_first: Option<Seat>) -> Result<(), Fault> {
        self.ask(self.state.first, 0)?;
        self.mode = Mode::Finished;
        self.state.to_act = None;
        self.state.next_first = next_first.unwrap_or(self.state.next_first);
        Ok(())
    }

    pub fn end_turn(&mut self) -> Result<(), Fault> {
        self.check_may_change()?;
        self.state.turns = Some(self.state.turns.unwrap_or(0).saturating_add(1));
        Ok(())
    }

    /// Whether there have been so many `turns`. If so, the round counts as one that a limit has ended.
    pub fn limit_reached(&mut self, turns: i32) -> Result<bool, Fault> {
        self.check_may_change()?;
        let is_reached = i64::from(self.state.turns.unwrap_or(0)) >= turns.into();
        self.state.hit_limit |= is_reached;
        Ok(is_reached)
    }

    pub fn score(&mut self, seat: Seat, points: i64) -> Result<(), Fault> {
        self.check_may_change()?;
        let score = points.saturating_add(self.state.scores[seat].into());
        if !(-MAX_SCORE..=MAX_SCORE).contains(&score) {
            return Err(
                format!("a round's score of {score} is past the limit of {MAX_SCORE}").into()
            );
        }
        self.state.scores[seat] = score as i32;
        Ok(())
    }

    /// Returns the seat that is asked, and whether `verb` had been offered before.
    #[inline]
    fn start_offer(&mut self, verb: usize) -> Result<(Seat, bool), Fault> {
        let Mode::Asking(seat) = self.mode else {
            return Err("actions are offered after `ask`, which says to whom".into());
        };
        if usize::from(self.state.voids.verb) == verb {
            self.state.voids = Voids::default();
        }
        let was_offered = self.offered >> verb & 1 == 1;
        self.offered |= 1 << verb;
        Ok((seat, was_offered))
    }

    /// Offers the actions of `verb` whose arguments have the `given` values. `None` stands for all.
    #[inline]
    pub fn offer(&mut self, verb: usize, given: [Option<u16>; MAX_ARGUMENTS]) -> Result<(), Fault> {
        self.start_offer(verb)?;
        let verb = &self.definition.0.verbs[verb];
        let values = |index: usize| match given[index] {
            Some(value) => value..value + 1,
            None => 0..verb.sizes.get(index).map_or(1, |&size| size as u16),
        };
        for first in values(0) {
            for second in values(1) {
                for third in values(2) {
                    self.state.legal.add(verb.action(&[first, second, third]));
                }
            }
        }
        Ok(())
    }

    /// Offers `verb` with each slot of `place` that has a card, or only with those whose card is face down.
    #[inline]
    pub fn offer_slots(
        &mut self,
        verb: usize,
        place: Place,
        is_face_down: bool,
    ) -> Result<(), Fault> {
        self.start_offer(verb)?;
        let start = self.definition.verbs[verb].actions.start;
        for (slot, &token) in self.state.zones.at(place).iter().enumerate() {
            if token != Token::VACANT && !(is_face_down && token.is_face_up()) {
                self.state.legal.add(start + slot);
            }
        }
        Ok(())
    }

    /// Offers `verb` with cards of `place`. If it `follows`, these are the cards of the first of
    /// the `sets` of which it has any, or else all. Otherwise they are those of any of the sets.
    #[inline]
    pub fn offer_cards(
        &mut self,
        verb: usize,
        place: Place,
        sets: &Sets,
        follows: bool,
    ) -> Result<(), Fault> {
        let definition = self.definition.0;
        let (seat, was_offered) = self.start_offer(verb)?;
        let is_hand = definition.zone(place).kind == ZoneKind::Hand;
        let held = if is_hand && self.state.readers[usize::from(place.zone)] & bit(seat) != 0 {
            self.state.zones.at(place).iter().map(|token| token.card).collect()
        } else {
            self.card_set(place)?
        };
        let within = |set: &u16| held & definition.sets[usize::from(*set)];
        let cards = if follows {
            let mut voids = Voids { verb: verb as u8, zone: place.zone, sets: Sets::default() };
            let mut cards = held;
            for set in sets.as_slice() {
                if !within(set).is_empty() {
                    cards = within(set);
                    break;
                }
                voids.sets.push(*set)?;
            }
            if is_hand && !was_offered {
                self.state.voids = voids;
            }
            cards
        } else {
            sets.as_slice().iter().map(within).reduce(|cards, more| cards | more).unwrap_or(held)
        };
        self.state.legal.add_cards(definition.verbs[verb].actions.start, cards);
        Ok(())
    }
}

//! A move of a rules file in words. They come from what the move does, so a file needs no code for them.

use cardlab_engine::{Seat, Words};

use super::action::Action;
use super::event::Happening;
use super::state::Token;
use super::view::View;
use crate::definition::{Argument, Definition, Place, ZoneKind, bit};

/// A move, with what it makes happen and what its seat knew before.
struct Move<'a> {
    definition: &'a Definition,
    view: &'a View,
    action: Action,
    happenings: &'a [Happening],
}

/// The words for an `action` that leads to `happenings`. Only cards that `view` knows are named.
pub fn words(view: &View, action: Action, happenings: &[Happening]) -> Words {
    let own = Move { definition: action.definition.0, view, action, happenings };
    happenings.iter().find_map(|happening| own.of_slot(happening)).unwrap_or_else(|| own.plain())
}

impl Move<'_> {
    fn verb(&self) -> Words {
        Words::new(&self.action.verb().name.replace(['-', '_'], " "))
    }

    fn arguments(&self) -> impl Iterator<Item = (&Argument, usize)> {
        self.action.verb().arguments.iter().zip(self.action.info().values.map(usize::from))
    }

    /// Its verb and its arguments.
    fn plain(&self) -> Words {
        self.arguments().fold(self.verb(), |words, (argument, value)| match argument {
            Argument::Card => words.detail(self.definition.card_name(value as u8), "a card"),
            Argument::Seat => words.detail(format!("seat {}", Seat::new(value)), "a seat"),
            Argument::OneOf(values) => words.then(&values[value].to_string()),
        })
    }

    /// Its words, if `happening` concerns a slot that it names.
    fn of_slot(&self, happening: &Happening) -> Option<Words> {
        match *happening {
            Happening::Swapped { one, other } => {
                match [one, other].map(|place| self.names(place)) {
                    [true, true] => {
                        Some(self.slot(self.slot(Words::new("exchange"), one).then("for"), other))
                    }
                    [true, false] => Some(self.replacing(one, other)),
                    [false, true] => Some(self.replacing(other, one)),
                    [false, false] => None,
                }
            }
            Happening::Moved { from, .. } if self.names(from) => Some(match self.source(from) {
                Some(source) => self.replacing(from, source),
                None => self.slot(self.verb(), from),
            }),
            Happening::Shown { seats, place, .. } if self.names(place) && !self.changes(place) => {
                let is_private = seats == bit(self.view.seat);
                Some(self.slot(if is_private { Words::new("look at") } else { self.verb() }, place))
            }
            _ => None,
        }
    }

    /// Whether `place` is a slot whose number is one of its arguments, and each such argument is a number.
    fn names(&self, place: Place) -> bool {
        let is_slot = self.definition.zone(place).kind == ZoneKind::Slots;
        let number = place.slot.filter(|_| is_slot).map(|slot| slot.to_string());
        self.arguments().any(|(argument, value)| {
            matches!(argument, Argument::OneOf(values) if Some(values[value].to_string()) == number)
        })
    }

    /// Whether another card comes to lie in `slot`.
    fn changes(&self, slot: Place) -> bool {
        let swaps = |each: &Happening| matches!(*each, Happening::Swapped { one, other } if one == slot || other == slot);
        self.source(slot).is_some() || self.happenings.iter().any(swaps)
    }

    /// Where the card that it puts into `slot` lay before, perhaps by way of other zones.
    fn source(&self, slot: Place) -> Option<Place> {
        let mut moves = self.happenings.iter().enumerate();
        let (index, last) = moves.find_map(|(index, happening)| match *happening {
            Happening::Moved { from, to, .. } if to == slot => Some((index, from)),
            _ => None,
        })?;
        Some(self.happenings[..index].iter().rfold(last, |place, happening| match *happening {
            Happening::Moved { from, to, .. } if to.zone == place.zone && from != slot => from,
            _ => place,
        }))
    }

    fn name_of(&self, token: Option<&Token>) -> Option<&str> {
        let card = token.filter(|token| !token.is_shuffled())?.known()?;
        Some(self.definition.card_name(card))
    }

    fn slot(&self, words: Words, place: Place) -> Words {
        let other = self.definition.zone(place).owner.filter(|&owner| owner != self.view.seat);
        let card = self.name_of(self.view.known.zones.at(place).first());
        words.slot(other, place.slot.unwrap_or_default(), card)
    }

    fn replacing(&self, slot: Place, source: Place) -> Words {
        let zone = self.definition.zone(source);
        let cards = self.view.known.zones.at(Place::whole(source.zone));
        let card = match zone.kind {
            ZoneKind::Pile => cards.last(),
            ZoneKind::Slots => source.slot.and_then(|slot| cards.get(usize::from(slot))),
            ZoneKind::Hand => None,
        };
        let words =
            self.slot(Words::new("replace"), slot).then("with the").card(self.name_of(card));
        let from_hand = |(argument, _): (&Argument, usize)| *argument == Argument::Card;
        if self.arguments().any(from_hand) {
            self.plain()
        } else {
            words.then(&format!("from the {}", zone.label))
        }
    }
}

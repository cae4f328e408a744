//! Checks the values that a script passes, and says what was expected in place of a wrong one.

use cardlab_engine::{InputError, Seat, excerpt};

use super::ffi::Arguments;
use super::value::{Handle, Value};
use crate::definition::{Argument, CounterType, Definition, Place, Word};
use crate::limits::{MAX_ARGUMENTS, MAX_NUMBER};
use crate::table::{Action, Fault, Sets};

#[cold]
pub fn expected(definition: &Definition, wanted: &str, found: Value<'_>) -> Fault {
    let found = match found {
        Value::Nil => "nil".to_owned(),
        Value::Flag(flag) => flag.to_string(),
        Value::Integer(number) => number.to_string(),
        Value::Number(number) => number.to_string(),
        Value::Text(text) => format!("\"{}\"", excerpt(&String::from_utf8_lossy(text))),
        Value::Handle(Handle::Card(card)) => format!("the card `{}`", definition.card_name(card)),
        Value::Handle(Handle::Place(place)) => definition.describe(place),
        Value::Handle(Handle::Set(_)) => "a set of cards".to_owned(),
        Value::Handle(Handle::Counters(_)) => "counters".to_owned(),
        Value::Handle(Handle::Action(_)) => "an action".to_owned(),
        Value::Handle(Handle::All) => "ALL".to_owned(),
        Value::Handle(Handle::Secret(_)) => {
            "a secret argument, which can only be moved or be put in a private counter".to_owned()
        }
        Value::Other => {
            "a table or a function. A zone or a counter of each seat needs [seat]".to_owned()
        }
    };
    format!("expected {wanted}, but got {found}").into()
}

/// The index of the one of `names` that `value` is.
#[inline]
pub fn name_among<'a>(
    definition: &Definition,
    noun: &str,
    value: Value<'_>,
    names: impl Iterator<Item = &'a String> + Clone,
) -> Result<usize, Fault> {
    let Value::Text(text) = value else {
        return Err(expected(definition, &format!("the name of the {noun}"), value));
    };
    let unknown = || {
        InputError::unknown(noun, &String::from_utf8_lossy(text), names.clone()).to_string().into()
    };
    names.clone().position(|name| name.as_bytes() == text).ok_or_else(unknown)
}

#[inline]
fn seat_of(definition: &Definition, value: Value<'_>) -> Result<Seat, Fault> {
    match value {
        Value::Integer(seat) if (0..definition.players as i64).contains(&seat) => {
            Ok(Seat::new(seat as usize))
        }
        _ => Err(expected(
            definition,
            &format!("a seat from 0 to {}", definition.players - 1),
            value,
        )),
    }
}

impl Arguments<'_> {
    #[inline]
    pub fn place(self, definition: &Definition, index: usize) -> Result<Place, Fault> {
        match self.get(index) {
            Value::Handle(Handle::Place(place)) => Ok(place),
            other => Err(expected(definition, "a zone or a slot", other)),
        }
    }

    #[inline]
    pub fn seat(self, definition: &Definition, index: usize) -> Result<Seat, Fault> {
        seat_of(definition, self.get(index))
    }

    #[inline]
    pub fn set(self, definition: &Definition, index: usize) -> Result<u16, Fault> {
        match self.get(index) {
            Value::Handle(Handle::Set(set)) => Ok(set),
            other => Err(expected(definition, "a set of cards", other)),
        }
    }

    /// The sets from `first` on.
    #[inline]
    pub fn sets(self, definition: &Definition, first: usize) -> Result<Sets, Fault> {
        let mut sets = Sets::default();
        (first..self.len()).try_for_each(|index| sets.push(self.set(definition, index)?))?;
        Ok(sets)
    }

    #[inline]
    pub fn whole(self, definition: &Definition, index: usize) -> Result<i32, Fault> {
        stored(definition, &CounterType::Number, self.get(index))
    }

    #[inline]
    pub fn verb(self, definition: &Definition, index: usize) -> Result<usize, Fault> {
        name_among(
            definition,
            "action",
            self.get(index),
            definition.verbs.iter().map(|verb| &verb.name),
        )
    }

    /// The attribute that is named at `index`.
    #[inline]
    pub fn attribute(self, definition: &Definition, index: usize) -> Result<u16, Fault> {
        let names = definition.attributes.iter().map(|(name, _)| name);
        Ok(name_among(definition, "whole-number attribute", self.get(index), names)? as u16)
    }

    /// The counter that the first two arguments name.
    #[inline]
    pub fn counter(self, definition: &Definition) -> Result<u8, Fault> {
        let Value::Handle(Handle::Counters(group)) = self.get(0) else {
            return Err(expected(definition, "counters", self.get(0)));
        };
        let range = definition.counter_groups[usize::from(group)].clone();
        let names = definition.counters[range.clone()].iter().map(|counter| &counter.name);
        Ok((range.start + name_among(definition, "counter", self.get(1), names)?) as u8)
    }

    /// A verb, and the index of each of its arguments' values that follows it. `None` stands for all.
    #[inline]
    pub fn pattern(
        self,
        definition: &Definition,
    ) -> Result<(usize, [Option<u16>; MAX_ARGUMENTS]), Fault> {
        let verb = self.verb(definition, 0)?;
        let info = &definition.verbs[verb];
        if self.len() > 1 + info.arguments.len() {
            return Err(format!(
                "`{}` has {} arguments, not {}",
                info.name,
                info.arguments.len(),
                self.len() - 1
            )
            .into());
        }
        let mut given = [None; MAX_ARGUMENTS];
        for (index, argument) in info.arguments.iter().enumerate().take(self.len() - 1) {
            let value = self.get(1 + index);
            let is_it = |word: &Word| value_of(word) == value;
            given[index] = match (argument, value) {
                (_, Value::Handle(Handle::All)) => None,
                (Argument::Card, Value::Handle(Handle::Card(card))) => Some(card.into()),
                (Argument::Card, _) => return Err(expected(definition, "a card", value)),
                (Argument::Seat, _) => Some(seat_of(definition, value)?.index() as u16),
                (Argument::OneOf(words), _) => {
                    let wanted = || {
                        expected(
                            definition,
                            &format!("a value that `{}` declares", info.name),
                            value,
                        )
                    };
                    Some(words.iter().position(is_it).ok_or_else(wanted)? as u16)
                }
            };
        }
        Ok((verb, given))
    }
}

#[inline]
fn value_of(word: &Word) -> Value<'_> {
    match word {
        Word::Number(number) => Value::Integer(*number),
        Word::Text(text) => Value::Text(text.as_bytes()),
    }
}

/// The argument with this `index` of `action`.
#[inline]
pub fn argument_of(action: Action, index: usize) -> Value<'static> {
    let Some(argument) = action.verb().arguments.get(index) else { return Value::Nil };
    let value = action.info().values[index];
    match argument {
        Argument::Card => Value::card(Some(value as u8)),
        Argument::Seat => Value::Integer(value.into()),
        Argument::OneOf(words) => value_of(&words[usize::from(value)]),
    }
}

/// What a counter that `holds` this type stores for `value`.
#[inline]
pub fn stored(
    definition: &Definition,
    holds: &CounterType,
    value: Value<'_>,
) -> Result<i32, Fault> {
    Ok(match (holds, value) {
        (CounterType::Number, Value::Integer(number))
            if (-MAX_NUMBER..=MAX_NUMBER).contains(&number) =>
        {
            number as i32
        }
        (CounterType::Number, _) => {
            return Err(expected(
                definition,
                &format!("a whole number within {MAX_NUMBER} of 0"),
                value,
            ));
        }
        (_, Value::Nil) => 0,
        (CounterType::Flag, Value::Flag(flag)) => flag.into(),
        (CounterType::Flag, _) => return Err(expected(definition, "true or false", value)),
        (CounterType::Seat, _) => seat_of(definition, value)?.index() as i32 + 1,
        (CounterType::Card, Value::Handle(Handle::Card(card))) => i32::from(card) + 1,
        (CounterType::Card, _) => return Err(expected(definition, "a card", value)),
        (CounterType::Word(words), _) => {
            name_among(definition, "word", value, words.iter())? as i32 + 1
        }
    })
}

/// The value for which a counter that `holds` this type stores `number`.
#[inline]
pub fn unstored(holds: &'static CounterType, number: i32) -> Value<'static> {
    match holds {
        CounterType::Number => Value::Integer(number.into()),
        CounterType::Flag => Value::Flag(number != 0),
        _ if number == 0 => Value::Nil,
        CounterType::Seat => Value::Integer((number - 1).into()),
        CounterType::Card => Value::card(Some((number - 1) as u8)),
        CounterType::Word(words) => Value::Text(words[number as usize - 1].as_bytes()),
    }
}

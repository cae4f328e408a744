//! Reading and setting counters, and their values for people and programs.

use serde_json::{Value, json};

use super::event::Happening;
use super::round::{Fault, Mode, Round};
use crate::definition::{Card, Counter, CounterType, Definition};
use crate::limits::MAX_NUMBER;

impl Counter {
    /// How many values it can have beside `nil` or `false`, unless it holds a number.
    pub fn choices(&self, definition: &Definition) -> Option<usize> {
        match &self.holds {
            CounterType::Number => None,
            CounterType::Flag => Some(1),
            CounterType::Seat => Some(definition.players),
            CounterType::Card => Some(definition.cards.len()),
            CounterType::Word(words) => Some(words.len()),
        }
    }

    pub fn can_hold(&self, definition: &Definition, value: i32) -> bool {
        let range =
            self.choices(definition).map_or(-MAX_NUMBER..=MAX_NUMBER, |count| 0..=count as i64);
        range.contains(&value.into())
    }

    pub fn json(&self, definition: &Definition, value: i32) -> Value {
        match &self.holds {
            CounterType::Number => json!(value),
            CounterType::Flag => json!(value != 0),
            _ if value == 0 => Value::Null,
            CounterType::Seat => json!(value - 1),
            CounterType::Card => json!(definition.card_name((value - 1) as Card)),
            CounterType::Word(words) => json!(words[value as usize - 1]),
        }
    }

    pub fn text(&self, definition: &Definition, value: i32) -> String {
        match (self.json(definition, value), &self.holds) {
            (Value::Null, _) => "none".to_owned(),
            (Value::Bool(flag), _) => if flag { "yes" } else { "no" }.to_owned(),
            (Value::String(card), CounterType::Card) => format!("[{card}]"),
            (Value::String(word), _) => word,
            (seat, CounterType::Seat) => format!("seat {seat}"),
            (number, _) => number.to_string(),
        }
    }
}

impl Round<'_> {
    /// The value of a counter, or `None` if a bot may not know it.
    #[inline]
    pub fn counter(&mut self, index: usize) -> Result<Option<i32>, Fault> {
        let counter = &self.definition.0.counters[index];
        match self.mode {
            _ if !counter.is_private => {}
            Mode::Metric => {}
            Mode::Asking(seat) | Mode::Bot(seat) if counter.owner == Some(seat) => {
                self.has_read_secret = true
            }
            Mode::Bot(_) => return Ok(None),
            _ => {
                let cause = "is private, so it can be read only after its own seat is asked, or with `reveal`";
                return Err(format!("`{}` {cause}", counter.name).into());
            }
        }
        Ok(Some(self.state.counters[index]))
    }

    #[inline]
    pub fn set_counter(&mut self, index: usize, value: i32) -> Result<(), Fault> {
        let counter = &self.definition.0.counters[index];
        let is_own = |seat| counter.is_private && counter.owner == Some(seat);
        if !matches!(self.mode, Mode::Asking(seat) if is_own(seat)) {
            self.check_may_change()?;
        }
        self.state.counters[index] = value;
        Ok(())
    }

    /// Tells all the value of a counter.
    pub fn reveal(&mut self, index: usize) -> Result<i32, Fault> {
        self.check_may_change()?;
        let value = self.state.counters[index];
        if self.definition.counters[index].is_private {
            self.tell_all(Happening::Revealed { counter: index as u8, value });
        }
        Ok(value)
    }
}

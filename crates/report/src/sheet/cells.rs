//! Reads a sheet's line as a typed row, with numbers as that sheet writes them.

use cardlab_engine::{InputError, one_line};
use serde::de::value::{Error, MapDeserializer};
use serde::de::{DeserializeOwned, Error as _, IntoDeserializer, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};

use super::parse::Line;

impl Line<'_> {
    /// The row. All text in it is safe to show.
    pub fn parse<R: DeserializeOwned>(self) -> Result<R, InputError> {
        let columns = self.sheet.columns.iter().map(String::as_str);
        let cells = columns.map(|column| (column, Cell { line: self, column }));
        R::deserialize(MapDeserializer::new(cells))
            .map_err(|error: Error| self.fault(&error.to_string()))
    }
}

struct Cell<'a> {
    line: Line<'a>,
    column: &'a str,
}

impl Cell<'_> {
    fn number(&self) -> Result<f64, Error> {
        let number = self.line.number(self.column).map_err(Error::custom)?;
        number.ok_or_else(|| Error::custom(format!("{} is empty", self.column)))
    }
}

impl<'de> Deserializer<'de> for Cell<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_string(one_line(self.line.text(self.column)))
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_f64(self.number()?)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.number()? {
            number if number >= 0.0 && number.fract() == 0.0 => visitor.visit_u64(number as u64),
            number => {
                Err(Error::custom(format!("{} must be a whole number, not {number}", self.column)))
            }
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.line.is_empty(self.column) {
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        }
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 f32 char str string bytes byte_buf unit unit_struct
        newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

impl IntoDeserializer<'_> for Cell<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

//! The values that pass between a script and the host during play.

use crate::definition::{Card, Place};

/// An object that the host has given to the script.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Handle {
    Card(Card),
    Set(u16),
    Place(Place),
    Counters(u8),
    Action(u16),
    /// Stands in for the argument with this index of a secret action.
    Secret(u8),
    /// `ALL`.
    All,
}

/// A code is its tag times this, plus an index. declarations.lua has the same tags.
const TAG: i64 = 1 << 16;

impl Handle {
    #[inline]
    pub(super) fn of_code(code: i64) -> Self {
        let [low, high] = (code as u16).to_le_bytes();
        match code / TAG {
            1 => Self::Card(low),
            2 => Self::Set(code as u16),
            3 => Self::Place(Place { zone: low, slot: high.checked_sub(1) }),
            4 => Self::Counters(low),
            5 => Self::Action(code as u16),
            6 => Self::Secret(low),
            _ => Self::All,
        }
    }

    #[inline]
    pub(super) fn code(self) -> i64 {
        let (tag, index) = match self {
            Self::Card(card) => (1, card.into()),
            Self::Set(set) => (2, set),
            Self::Place(Place { zone, slot }) => {
                (3, u16::from_le_bytes([zone, slot.map_or(0, |slot| slot + 1)]))
            }
            Self::Counters(group) => (4, group.into()),
            Self::Action(action) => (5, action),
            Self::Secret(argument) => (6, argument.into()),
            Self::All => (7, 0),
        };
        tag * TAG + i64::from(index)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    Nil,
    Flag(bool),
    Integer(i64),
    Number(f64),
    Text(&'a [u8]),
    Handle(Handle),
    /// A table or a function of the script's own.
    Other,
}

impl Value<'_> {
    #[inline]
    pub fn card(card: Option<Card>) -> Self {
        card.map_or(Self::Nil, |card| Self::Handle(Handle::Card(card)))
    }

    #[inline]
    pub fn count(number: usize) -> Self {
        Self::Integer(number as i64)
    }
}

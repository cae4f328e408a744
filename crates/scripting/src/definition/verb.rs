//! Kinds of action, and the actions that their arguments make.

use std::fmt;
use std::ops::Range;

use serde::Deserialize;

use crate::limits::MAX_ARGUMENTS;

/// One value of an argument that the script lists.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(untagged, expecting = "an argument's values must be whole numbers or words")]
pub enum Word {
    Number(i64),
    Text(String),
}

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// What one argument of an action can be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Argument {
    Card,
    Seat,
    OneOf(Vec<Word>),
}

/// A kind of action, such as `take`.
pub struct Verb {
    pub name: String,
    pub arguments: Vec<Argument>,
    /// How many values each argument has.
    pub sizes: Vec<usize>,
    /// Whether only the seat that acts learns the arguments.
    pub is_secret: bool,
    /// Its places among all actions.
    pub actions: Range<usize>,
    /// The line on which its function starts.
    pub line: Option<usize>,
}

impl Verb {
    /// The action whose arguments have the values with these indexes.
    #[inline]
    pub fn action(&self, values: &[u16; MAX_ARGUMENTS]) -> usize {
        let pairs = self.sizes.iter().zip(values);
        self.actions.start
            + pairs.fold(0, |index, (size, &value)| index * size + usize::from(value))
    }
}

pub struct ActionInfo {
    pub notation: String,
    pub verb: u8,
    /// The index of each argument's value.
    pub values: [u16; MAX_ARGUMENTS],
}

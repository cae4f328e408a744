//! One part of a study that is split for a job array.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use cardlab_engine::{InputError, excerpt};
use serde::{Deserialize, Serialize};

use super::count::SHARDS;
/// Part `K/N` of a study, with K from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub part: u64,
    pub of: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { part: 1, of: 1 };

    pub fn new(part: u64, of: u64) -> Result<Self, InputError> {
        let is_valid = SHARDS.check(of).is_ok() && (1..=of).contains(&part);
        is_valid.then_some(Self { part, of }).ok_or_else(|| no_shard(&format!("{part}/{of}")))
    }

    /// Its share of so many units of work.
    pub fn range(self, units: u64) -> Range<u64> {
        let edge = |part: u64| (u128::from(units) * u128::from(part) / u128::from(self.of)) as u64;
        edge(self.part - 1)..edge(self.part)
    }
}

fn no_shard(text: &str) -> InputError {
    InputError::new(format!(
        "`{}` is no shard: write K/N, with K from 1 to N and N at most a million",
        excerpt(text)
    ))
}

impl FromStr for Shard {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let number = |part| SHARDS.parse(part).map_err(|_| no_shard(text));
        let (part, of) = text.split_once('/').ok_or_else(|| no_shard(text))?;
        Self::new(number(part)?, number(of)?)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.part, self.of)
    }
}

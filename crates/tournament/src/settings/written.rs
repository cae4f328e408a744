//! Values that remember where they were written, since some can only be checked later.

use std::fmt;
use std::sync::Arc;

use cardlab_engine::{InputError, split_list};

/// A place in an experiment file.
#[derive(Clone, Debug)]
pub struct Source {
    pub file: Arc<str>,
    pub line: Option<usize>,
    /// Which swept values were filled in there.
    pub remark: String,
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        self.line.iter().try_for_each(|line| write!(f, ", line {line}"))?;
        f.write_str(&self.remark)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Written<T = String> {
    pub value: T,
    /// `None` for a flag.
    pub source: Option<Source>,
    /// For a bot, what it is called throughout a sweep or a league.
    pub series: Option<String>,
}

impl<T> Written<T> {
    pub fn new(value: impl Into<T>) -> Self {
        Self { value: value.into(), source: None, series: None }
    }

    /// Another `value` that stands in the same place.
    pub fn with<U>(&self, value: U) -> Written<U> {
        Written { value, source: self.source.clone(), series: self.series.clone() }
    }

    pub fn is_in_file(&self) -> bool {
        self.source.is_some()
    }

    pub fn blame(&self, error: InputError) -> InputError {
        self.source.iter().fold(error, InputError::within)
    }

    pub fn fault(&self, cause: impl Into<String>) -> InputError {
        self.blame(InputError::new(cause))
    }
}

impl Written {
    /// What `parse` makes of this value of `key`.
    pub fn read<T>(
        &self,
        key: &str,
        parse: impl FnOnce(&str) -> Result<T, InputError>,
    ) -> Result<T, InputError> {
        parse(&self.value).map_err(|error| self.blame(error.within(key)))
    }

    /// The entries of a list with commas between; never none.
    pub fn entries(&self, key: &str) -> Result<Vec<Self>, InputError> {
        let entries = split_list(&self.value).map_err(|error| self.blame(error.within(key)))?;
        Ok(entries.into_iter().map(|entry| self.with(entry.to_owned())).collect())
    }
}

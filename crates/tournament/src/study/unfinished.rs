//! What is left of a study that ends early.

use std::path::PathBuf;
use std::{error, fmt};

use crate::error::Error;
use crate::execute::Summary;

/// The findings of a study, or what is left if it ends early.
pub type Completion<T = Box<dyn Summary>> = Result<T, Unfinished<T>>;

/// A study that did not finish, with what it had found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Unfinished<T> {
    /// Why it ended.
    pub error: Error,
    /// The findings of the games so far, if there were any.
    pub partial: Option<Box<T>>,
    /// The checkpoint from which it can go on, if one was kept.
    pub checkpoint: Option<PathBuf>,
}

impl<T> Unfinished<T> {
    /// It has ended by `error`, with these findings so far and this checkpoint.
    pub fn new(error: Error, partial: Option<T>, checkpoint: Option<PathBuf>) -> Self {
        Self { error, partial: partial.map(Box::new), checkpoint }
    }

    pub(super) fn map<U>(self, change: impl FnOnce(T) -> U) -> Unfinished<U> {
        let partial = self.partial.map(|partial| Box::new(change(*partial)));
        Unfinished { error: self.error, partial, checkpoint: self.checkpoint }
    }
}

impl<T> From<Error> for Unfinished<T> {
    fn from(error: Error) -> Self {
        Self { error, partial: None, checkpoint: None }
    }
}

impl<T> From<Unfinished<T>> for Error {
    fn from(unfinished: Unfinished<T>) -> Self {
        unfinished.error
    }
}

impl<T> fmt::Display for Unfinished<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.error.fmt(f)
    }
}

impl<T: fmt::Debug> error::Error for Unfinished<T> {}

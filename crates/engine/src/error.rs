//! Errors that name their cause.

use thiserror::Error;

use crate::excerpt;

/// Something that a user typed, stored or built is not valid.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("{0}")]
pub struct InputError(String);

impl InputError {
    /// An error with this message.
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    /// `word` is no known `noun`: lists the `known` ones and suggests the nearest.
    pub fn unknown<S: AsRef<str>>(
        noun: &str,
        word: &str,
        known: impl IntoIterator<Item = S>,
    ) -> Self {
        let known: Vec<String> = known.into_iter().map(|name| name.as_ref().to_owned()).collect();
        let word = excerpt(word);
        if known.is_empty() {
            return Self(format!("unknown {noun} `{word}`: there are none"));
        }
        let hint = nearest(&word, &known)
            .map_or(".".to_owned(), |name| format!("; did you mean `{name}`?"));
        Self(format!("unknown {noun} `{word}`{hint} Choose from: {}", known.join(", ")))
    }

    /// Puts the place where it arose in front of its message.
    #[must_use]
    pub fn within(self, place: impl std::fmt::Display) -> Self {
        Self(format!("{place}: {}", self.0))
    }
}

fn nearest<'a>(word: &str, known: &'a [String]) -> Option<&'a String> {
    let word = word.to_lowercase();
    let likeness = |name: &str| {
        let part = word.len() >= 3 && (name.contains(&word) || word.contains(name));
        strsim::normalized_damerau_levenshtein(&word, name) + if part { 0.4 } else { 0.0 }
    };
    let best = known.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))?;
    (likeness(best) >= 0.4).then_some(best)
}

/// An action that the rules do not allow in the position.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("`{action}` is not legal; the legal actions are: {legal}")]
pub struct IllegalAction {
    action: String,
    legal: String,
}

impl IllegalAction {
    /// `action` is not among `legal`.
    #[cold]
    pub fn new<A: ToString>(action: &str, legal: impl Iterator<Item = A>) -> Self {
        let legal: Vec<String> = legal.map(|action| action.to_string()).collect();
        let legal = if legal.is_empty() { "none".to_owned() } else { legal.join(" ") };
        Self { action: excerpt(action), legal }
    }
}

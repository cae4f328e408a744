//! Players from outside the registry, who take part in one study.

use std::sync::Arc;

use cardlab_bots::Guest;
use cardlab_engine::{InputError, excerpt};
use cardlab_learning::Chooser;

const MAX_VERSION: usize = 100;

/// What a visitor reads.
#[derive(Clone)]
pub enum Interface {
    /// The protocol's messages.
    Messages(Guest),
    /// A learner's observations.
    Observations(Arc<dyn Chooser>),
}

/// What a visitor is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A program, with its command.
    Program(String),
    /// An object of the host language, with what results call it.
    Object(String),
}

/// A player from outside the registry.
#[derive(Clone)]
pub struct Visitor {
    pub(crate) name: String,
    pub(crate) origin: Origin,
    pub(crate) interface: Interface,
    pub(crate) version: Option<String>,
}

impl Visitor {
    /// A visitor that specs know as `name`, in any letter case.
    pub fn new(name: &str, origin: Origin, interface: Interface) -> Result<Self, InputError> {
        Ok(Self { name: Self::normal_name(name)?, origin, interface, version: None })
    }

    /// Gives it a version, which stands for its play in results and checkpoints.
    pub fn with_version(self, version: &str) -> Result<Self, InputError> {
        let is_plain = |letter: char| letter.is_alphanumeric() || "-_.+%~".contains(letter);
        if !(1..=MAX_VERSION).contains(&version.len()) || !version.chars().all(is_plain) {
            return Err(InputError::new(format!(
                "`{}` is no version for `{}`: use up to {MAX_VERSION} letters, digits and - _ . +",
                excerpt(version),
                self.name
            )));
        }
        Ok(Self { version: Some(version.to_owned()), ..self })
    }

    pub(crate) fn normal_name(name: &str) -> Result<String, InputError> {
        let name = name.trim().to_lowercase();
        let is_plain = |letter: char| letter.is_alphanumeric() || "-_.".contains(letter);
        if name.is_empty() || !name.chars().all(is_plain) {
            let name = excerpt(&name);
            return Err(InputError::new(format!(
                "`{name}` is no name for a bot: use letters, digits and - _ ."
            )));
        }
        Ok(name)
    }
}

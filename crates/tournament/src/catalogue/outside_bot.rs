//! Players from outside the registry, who take part in one study.

use std::collections::BTreeMap;
use std::sync::Arc;

use cardlab_bots::{BatchChooser, ProtocolBot};
use cardlab_engine::{InputError, Spec, excerpt};
use cardlab_learning::{Chooser, Searcher};

use crate::storage::NamedFile;

const MAX_VERSION: usize = 100;

/// What an outside bot reads.
#[derive(Clone)]
pub enum Interface {
    /// The protocol's messages.
    Messages(ProtocolBot),
    /// A learner's observations.
    Observations(Arc<dyn Chooser>),
    /// The observations of many games at once.
    Batches(Arc<dyn BatchChooser>),
    /// Worlds in which it can search.
    Worlds(Arc<dyn Searcher>),
}

/// What an outside bot is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A program, with its command.
    Program(String),
    /// An object of the host language, with what results call it.
    Object(String),
}

type Files = dyn Fn(&Spec) -> BTreeMap<String, NamedFile> + Send + Sync;
type Variants = dyn Fn(&Spec) -> Result<Interface, InputError> + Send + Sync;

/// A player from outside the registry.
#[derive(Clone)]
pub struct OutsideBot {
    pub name: String,
    pub origin: Origin,
    pub interface: Interface,
    pub version: Option<String>,
    /// Why it may not be seated, if it may not.
    pub refusal: Option<InputError>,
    /// The files that it is made from with the parameters of a spec, by their names.
    pub files: Arc<Files>,
    variants: Option<Arc<Variants>>,
}

impl OutsideBot {
    /// An outside bot that specs know as `name`, in any letter case.
    pub fn new(name: &str, origin: Origin, interface: Interface) -> Result<Self, InputError> {
        let name = Self::normal_name(name)?;
        Ok(Self {
            name,
            origin,
            interface,
            version: None,
            refusal: None,
            files: Arc::new(|_| BTreeMap::new()),
            variants: None,
        })
    }

    /// Lets it take parameters. `variant` gets each spec that has any.
    #[must_use]
    pub fn with_parameters(
        self,
        variant: impl Fn(&Spec) -> Result<Interface, InputError> + Send + Sync + 'static,
    ) -> Self {
        Self { variants: Some(Arc::new(variant)), ..self }
    }

    pub(super) fn interface_for(&self, spec: &Spec) -> Result<Interface, InputError> {
        if let Some(refusal) = &self.refusal {
            return Err(refusal.clone().within(&self.name));
        }
        let interface = match (spec.options().next(), &self.variants) {
            (None, _) => Ok(self.interface.clone()),
            (Some(_), Some(variant)) => variant(spec),
            (Some((key, _)), None) => Err(InputError::unknown("parameter", key, [""; 0])),
        };
        interface.map_err(|error| error.within(&self.name))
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

    pub fn normal_name(name: &str) -> Result<String, InputError> {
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

//! Players that speak the protocol.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use cardlab_engine::{Game, InputError, Settings, Spec};

use super::protocol::{Connect, Connector};
use super::{Channel, ErrorLog};
use crate::api::BotError;
use crate::roster::BotFactory;

/// How an outside program is started and kept.
#[derive(Clone)]
pub struct Launch {
    /// The bot's name.
    pub name: String,
    /// The program and its arguments; never empty.
    pub words: Vec<String>,
    /// The time for each answer.
    pub timeout: Duration,
    /// Where its standard error goes.
    pub log: Option<ErrorLog>,
    /// Its working folder, if that is not this process's.
    pub folder: Option<PathBuf>,
    /// Says why it must not be started any more, if there is a reason.
    pub objection: Arc<dyn Fn() -> Option<String> + Send + Sync>,
}

/// A player that reads the protocol's messages.
#[derive(Clone)]
pub struct ProtocolBot(Arc<Connect>);

impl ProtocolBot {
    /// A player that `connect` reaches, once for each seat and thread. The flag asks it to give up.
    pub fn new(
        connect: impl Fn(&Arc<AtomicBool>) -> Result<Box<dyn Channel>, BotError> + Send + Sync + 'static,
    ) -> Self {
        Self(Arc::new(connect))
    }

    /// An outside program.
    #[cfg(unix)]
    pub fn program(launch: Launch) -> Result<Self, InputError> {
        Ok(Self::new(move |stop| {
            Ok(Box::new(super::program::Program::start(&launch, Arc::clone(stop))?))
        }))
    }

    /// Outside programs need a Unix system.
    #[cfg(not(unix))]
    pub fn program(_launch: Launch) -> Result<Self, InputError> {
        Err(InputError::new("outside programs need a Unix system"))
    }

    /// Prepares the player for a game with these `options`.
    pub fn factory<G: Game>(
        &self,
        spec: &Spec,
        options: &Settings,
        stop: &Arc<AtomicBool>,
    ) -> BotFactory<G> {
        let connector = Connector {
            connect: Arc::clone(&self.0),
            options: options.clone(),
            stop: Arc::clone(stop),
        };
        BotFactory::of_maker(spec, "outside", connector)
    }
}

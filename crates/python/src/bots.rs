//! Python objects as bots: those that read the protocol's messages, and those that read observations.

use std::sync::Arc;

use cardlab_bots::{BotError, Channel, Guest};
use cardlab_engine::InputError;
use cardlab_learning::Chooser;
use cardlab_tournament::catalogue::{Interface, Origin, Visitor};
use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::mailbox::Mailbox;

/// The package's class of this name.
#[derive(FromPyObject)]
pub struct Entrant {
    name: String,
    origin: String,
    version: Option<String>,
    reads_observations: bool,
    /// Chooses an action's number or, for a bot that reads messages, makes one seat's player.
    function: Py<PyAny>,
    /// Makes such a function from parameters, which are names with values.
    variant: Py<PyAny>,
}

impl Entrant {
    pub fn visitor(self, mailbox: &Mailbox) -> Result<Visitor, InputError> {
        let Self { name, origin, version, reads_observations, function, variant } = self;
        let mailbox = mailbox.clone();
        let interface = move |function| {
            let callee = Callee { function, mailbox: mailbox.clone() };
            match reads_observations {
                true => Interface::Observations(Arc::new(callee)),
                false => Interface::Messages(Guest::new(move |_| callee.seat())),
            }
        };
        let visitor = Visitor::new(&name, Origin::Object(origin), interface(function))?;
        let visitor = visitor.with_parameters(move |spec| {
            let parameters: Vec<(&str, &str)> = spec.options().collect();
            Python::attach(|py| match variant.call1(py, (parameters,)) {
                Ok(function) => Ok(interface(function)),
                Err(error) => Err(InputError::new(error.value(py).to_string())),
            })
        });
        version.iter().try_fold(visitor, |visitor, version| visitor.with_version(version))
    }
}

struct Callee {
    function: Py<PyAny>,
    mailbox: Mailbox,
}

impl Callee {
    fn seat(&self) -> Result<Box<dyn Channel>, BotError> {
        let function = self.mailbox.call(|py| self.function.call0(py))?;
        Ok(Box::new(Self { function, mailbox: self.mailbox.clone() }))
    }
}

impl Channel for Callee {
    fn tell(&mut self, message: &[u8], _ends_game: bool) -> Result<(), BotError> {
        self.ask(message).map(drop)
    }

    fn ask(&mut self, message: &[u8]) -> Result<String, BotError> {
        self.mailbox.call(|py| self.function.call1(py, (PyBytes::new(py, message),))?.extract(py))
    }
}

impl Chooser for Callee {
    fn choose(&self, observation: Vec<f32>, mask: Vec<i8>) -> Result<i64, BotError> {
        self.mailbox.call(|py| {
            let arrays = (PyArray1::from_vec(py, observation), PyArray1::from_vec(py, mask));
            self.function.call1(py, arrays)?.extract(py)
        })
    }
}

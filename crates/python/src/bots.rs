//! Python objects as bots, by what they read: the protocol's messages, observations, or worlds.

use std::sync::Arc;

use cardlab_bots::{BatchChooser, BotError, Channel, Rows};
use cardlab_engine::InputError;
use cardlab_learning::{Chooser, Searcher};
use cardlab_tournament::catalogue::{Interface, Origin, OutsideBot};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::exceptions::PendingExceptions;
use crate::sandbox::Sandbox;

/// The package's class of this name.
#[derive(FromPyObject)]
pub struct PythonBot {
    name: String,
    origin: String,
    version: Option<String>,
    /// `messages`, `observations`, `batches` or `worlds`.
    reads: String,
    /// Chooses or, for a bot that reads messages, makes one seat's player.
    function: Py<PyAny>,
    /// Makes such a function from parameters, which are names with values.
    variant: Py<PyAny>,
}

pub fn outside_bots(
    bots: Vec<PythonBot>,
    exceptions: &PendingExceptions,
) -> Result<Vec<OutsideBot>, InputError> {
    bots.into_iter().map(|bot| bot.outside_bot(exceptions)).collect()
}

impl PythonBot {
    fn outside_bot(self, exceptions: &PendingExceptions) -> Result<OutsideBot, InputError> {
        let Self { name, origin, version, reads, function, variant } = self;
        let exceptions = exceptions.clone();
        let interface = move |function| {
            let callee = Callee { function, exceptions: exceptions.clone() };
            match reads.as_str() {
                "observations" => Interface::Observations(Arc::new(callee)),
                "batches" => Interface::Batches(Arc::new(callee)),
                "worlds" => Interface::Worlds(Arc::new(callee)),
                _ => Interface::Messages(cardlab_bots::ProtocolBot::new(move |_| callee.seat())),
            }
        };
        let outside_bot = OutsideBot::new(&name, Origin::Object(origin), interface(function))?;
        let outside_bot = outside_bot.with_parameters(move |spec| {
            let parameters: Vec<(&str, &str)> = spec.options().collect();
            Python::attach(|py| match variant.call1(py, (parameters,)) {
                Ok(function) => Ok(interface(function)),
                Err(error) => Err(InputError::new(error.value(py).to_string())),
            })
        });
        version
            .iter()
            .try_fold(outside_bot, |outside_bot, version| outside_bot.with_version(version))
    }
}

struct Callee {
    function: Py<PyAny>,
    exceptions: PendingExceptions,
}

impl Callee {
    fn seat(&self) -> Result<Box<dyn Channel>, BotError> {
        let function = self.exceptions.call(|py| self.function.call0(py))?;
        Ok(Box::new(Self { function, exceptions: self.exceptions.clone() }))
    }
}

impl Channel for Callee {
    fn tell(&mut self, message: &[u8], _ends_game: bool) -> Result<(), BotError> {
        self.ask(message).map(drop)
    }

    fn ask(&mut self, message: &[u8]) -> Result<String, BotError> {
        self.exceptions
            .call(|py| self.function.call1(py, (PyBytes::new(py, message),))?.extract(py))
    }
}

impl Chooser for Callee {
    fn choose(&self, observation: Vec<f32>, mask: Vec<i8>) -> Result<i64, BotError> {
        self.exceptions.call(|py| {
            let arrays = (PyArray1::from_vec(py, observation), PyArray1::from_vec(py, mask));
            self.function.call1(py, arrays)?.extract(py)
        })
    }
}

impl BatchChooser for Callee {
    fn is_plain(&self) -> bool {
        let wanted = |py: Python<'_>| self.function.bind(py).getattr("wanted")?.is_empty();
        Python::attach(wanted).unwrap_or(false)
    }

    fn choose(&self, rows: Rows) -> Result<Vec<i64>, BotError> {
        let Rows { observations, masks, seeds, slots, is_new } = rows;
        let count = seeds.len();
        let answers = self.exceptions.call(|py| {
            let arrays = (
                PyArray1::from_vec(py, observations),
                PyArray1::from_vec(py, masks),
                PyArray1::from_vec(py, seeds),
                PyArray1::from_vec(py, slots),
                PyArray1::from_vec(py, is_new),
            );
            let answers = self.function.call1(py, arrays)?;
            Ok(answers.extract::<PyReadonlyArray1<'_, i64>>(py)?.as_slice()?.to_vec())
        });
        answers.map_err(|cause| {
            BotError::new(format!("a batch policy failed on {count} rows: {cause}"))
        })
    }
}

impl Searcher for Callee {
    fn choose(
        &self,
        world: Box<dyn cardlab_learning::Sandbox>,
        seed: u64,
    ) -> Result<String, BotError> {
        self.exceptions.call(|py| self.function.call1(py, (Sandbox(world), seed))?.extract(py))
    }
}

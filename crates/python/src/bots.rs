//! Python objects as bots: those that read the protocol's messages, and those that read observations.

use std::sync::{Arc, Mutex, PoisonError};

use cardlab_bots::{Bot, BotError, BotKind, Channel, Guest, Turn};
use cardlab_engine::beaver_gang::BeaverGang;
use cardlab_engine::catching_farmers::CatchingFarmers;
use cardlab_engine::{InputError, Rng};
use cardlab_tournament::{Error, Registry};
use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::encoding::Encoding;
use crate::raise;

/// A bot's name, what it is, whether it reads observations, and the function to call.
pub type Entry = (String, String, bool, Py<PyAny>);

/// Carries the first exception from a worker thread to the caller, with its traceback.
#[derive(Clone, Default)]
pub struct Mailbox(Arc<Mutex<Option<PyErr>>>);

impl Mailbox {
    pub fn post(&self, exception: PyErr) -> BotError {
        let error = BotError::new(exception.to_string());
        self.0.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(exception);
        error
    }

    /// The exception behind `error`, with a note of where it arose; or else one for `error`.
    pub fn raise(&self, py: Python<'_>, error: Error) -> PyErr {
        let Some(exception) = self.0.lock().unwrap_or_else(PoisonError::into_inner).take() else {
            return raise(error);
        };
        if let Error::Failed(place) = error {
            exception.value(py).call_method1("add_note", (place,)).ok();
        }
        exception
    }
}

/// The built-in games and bots, with `entries` among them or beside them.
pub fn enter(entries: Vec<Entry>, mailbox: &Mailbox) -> Result<(Registry, Vec<Guest>), InputError> {
    let (mut registry, mut guests) = (Registry::new(), Vec::new());
    for (name, origin, reads_observations, function) in entries {
        let (function, mailbox) = (Arc::new(function), mailbox.clone());
        if registry.games().any(|game| game.bots().iter().any(|bot| bot.name == name)) {
            return Err(InputError::new(format!(
                "there is already a bot called `{name}`; give yours another name"
            )));
        } else if reads_observations {
            if name.is_empty()
                || !name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
            {
                return Err(InputError::new(format!(
                    "`{name}` is no name for a policy: use a-z, 0-9 and hyphens"
                )));
            }
            let name = &*name.leak();
            registry = registry
                .with_bot(policy::<CatchingFarmers>(name, &function, &mailbox))
                .with_bot(policy::<BeaverGang>(name, &function, &mailbox));
        } else {
            guests.push(Guest::new(&name, &origin, move |_| {
                let player = Python::attach(|py| function.call0(py))
                    .map_err(|exception| mailbox.post(exception))?;
                Ok(Box::new(ObjectChannel { player, mailbox: mailbox.clone() }))
            })?);
        }
    }
    Ok((registry, guests))
}

struct ObjectChannel {
    /// Takes a message, and returns the answer to it.
    player: Py<PyAny>,
    mailbox: Mailbox,
}

impl Channel for ObjectChannel {
    fn tell(&mut self, message: &[u8], _ends_game: bool) -> Result<(), BotError> {
        self.ask(message).map(drop)
    }

    fn ask(&mut self, message: &[u8]) -> Result<String, BotError> {
        let answer = Python::attach(|py| {
            self.player.call1(py, (PyBytes::new(py, message),))?.extract::<String>(py)
        });
        answer.map_err(|exception| self.mailbox.post(exception))
    }
}

fn policy<G: Encoding>(
    name: &'static str,
    function: &Arc<Py<PyAny>>,
    mailbox: &Mailbox,
) -> BotKind<G> {
    let (function, mailbox) = (Arc::clone(function), mailbox.clone());
    BotKind::new(name, 1, move |setup| {
        Ok(PolicyBot::<G> {
            function: Arc::clone(&function),
            mailbox: mailbox.clone(),
            memory: G::memory(setup.game()),
        })
    })
}

#[derive(Clone)]
struct PolicyBot<G: Encoding> {
    function: Arc<Py<PyAny>>,
    mailbox: Mailbox,
    memory: G::Memory,
}

impl<G: Encoding> Bot<G> for PolicyBot<G> {
    fn observe(&mut self, event: &G::Event) {
        G::remember(&mut self.memory, event);
    }

    fn choose(&mut self, turn: &Turn<'_, G>, _rng: &mut Rng) -> Result<G::Action, BotError> {
        let game = turn.game;
        let (mut observation, mut mask) =
            (vec![0.0; game.observation_size()], vec![0; game.action_count()]);
        game.encode(&turn.view, turn.round, &turn.standings, &self.memory, &mut observation);
        game.mask(turn.legal, turn.seat, &mut mask);
        let number = Python::attach(|py| {
            self.function
                .call1(py, (PyArray1::from_vec(py, observation), PyArray1::from_vec(py, mask)))?
                .extract::<i64>(py)
        });
        let number = number.map_err(|exception| self.mailbox.post(exception))?;
        game.legal_action(turn.legal, turn.seat, number)
            .map_err(|error| BotError::new(error.to_string()))
    }
}

//! A state while a function of the script runs, and what that function may do.

use cardlab_engine::{Rng, Seat};

use super::action::Action;
use super::branches::Branches;
use super::deal::Deal;
use super::event::{Event, Happening};
use super::state::State;
use crate::definition::{Card, Defined, Seats};

/// Why the script cannot go on. Boxed, so that an answer comes back in registers.
pub type Fault = Box<str>;

/// What the running code may read and change. The rules that change the table read only what all
/// seats know, so nothing that they do can give a hidden card away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// It changes the table, and reads what all know.
    Rules,
    /// It offers actions to a seat, and reads what that seat knows.
    Asking(Seat),
    /// It has finished the round.
    Finished,
    /// It is a bot or an input of a network, and the state is a view.
    Bot(Seat),
    /// It is a metric, which reads all cards.
    Metric,
}

pub struct Round<'a> {
    pub definition: Defined,
    pub state: &'a mut State,
    pub mode: Mode,
    /// The action that is being played. There is none in the deal.
    pub action: Option<Action>,
    /// The seat that plays it.
    pub actor: Option<Seat>,
    /// Decides chance in place of the state's generator.
    pub record: Option<&'a mut Deal>,
    /// Decides chance, the rules' or a bot's, where all its outcomes are being listed.
    pub branches: Option<&'a mut Branches>,
    /// What is wrong with the record, if the fault is not the script's.
    pub record_fault: Option<String>,
    /// Whether the script gets the arguments of a secret action, as it does only in a check.
    pub shows_secrets: bool,
    /// The generator of a bot that uses chance.
    pub bot_rng: Option<&'a mut Rng>,
    /// The answer to a question for several cards.
    pub list: Vec<Card>,
    pub(super) events: &'a mut dyn FnMut(Event),
    /// A bit for each verb that has been offered.
    pub(super) offered: u64,
    /// Whether the offers may depend on something that only the seat to act knows.
    pub(super) has_read_secret: bool,
}

impl<'a> Round<'a> {
    #[inline]
    pub fn new(state: &'a mut State, mode: Mode, events: &'a mut dyn FnMut(Event)) -> Self {
        Self {
            definition: state.definition(),
            state,
            mode,
            action: None,
            actor: None,
            record: None,
            branches: None,
            record_fault: None,
            shows_secrets: false,
            bot_rng: None,
            list: Vec::new(),
            events,
            offered: 0,
            has_read_secret: false,
        }
    }

    #[inline]
    pub(super) fn tell(&mut self, audience: Seats, what: Happening) {
        (self.events)(Event { definition: self.definition, audience, what });
    }

    #[inline]
    pub fn tell_all(&mut self, what: Happening) {
        self.tell(self.definition.everyone(), what);
    }

    /// Refuses a change to the table, unless the rules are running.
    #[inline]
    pub fn check_may_change(&self) -> Result<(), Fault> {
        Err(match self.mode {
            Mode::Rules => return Ok(()),
            Mode::Asking(_) => {
                "after `ask`, only actions can be offered: change the table before it"
            }
            Mode::Finished => "nothing can change after `finish`",
            Mode::Bot(_) => "a bot cannot change the table",
            Mode::Metric => "a metric cannot change the table",
        }
        .into())
    }
}

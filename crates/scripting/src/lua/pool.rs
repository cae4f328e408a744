//! The interpreters. A thread keeps one, and leaves it for other threads when it ends or changes games.

use std::cell::RefCell;
use std::sync::{Mutex, MutexGuard, PoisonError};

use cardlab_engine::InputError;

use super::machine::Machine;
use crate::definition::Defined;

/// So many idle interpreters are kept.
const KEPT: usize = 32;

struct Loaded {
    definition: Defined,
    machine: Machine,
}

/// The one that was left last comes last.
static IDLE: Mutex<Vec<Loaded>> = Mutex::new(Vec::new());

struct Own(Option<Loaded>);

thread_local!(static OWN: RefCell<Own> = const { RefCell::new(Own(None)) });

fn idle() -> MutexGuard<'static, Vec<Loaded>> {
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Loaded {
    #[inline]
    fn is_for(&self, definition: Defined) -> bool {
        std::ptr::eq(self.definition.0, definition.0)
    }
}

impl Own {
    fn leave(&mut self) {
        let mut idle = idle();
        idle.extend(self.0.take());
        let excess = idle.len().saturating_sub(KEPT);
        idle.drain(..excess);
    }

    #[cold]
    fn switch_to(&mut self, definition: Defined) -> Result<&mut Machine, InputError> {
        self.leave();
        let found = {
            let mut idle = idle();
            idle.iter()
                .rposition(|loaded| loaded.is_for(definition))
                .map(|index| idle.remove(index).machine)
        };
        let machine = found.map_or_else(|| Machine::new(definition), Ok)?;
        Ok(&mut self.0.insert(Loaded { definition, machine }).machine)
    }
}

impl Drop for Own {
    fn drop(&mut self) {
        self.leave();
    }
}

/// Gives `work` an interpreter for `definition`.
#[inline]
pub fn with_machine<T>(
    definition: Defined,
    work: impl FnOnce(&mut Machine) -> Result<T, InputError>,
) -> Result<T, InputError> {
    OWN.with_borrow_mut(|own| {
        let machine = match &mut own.0 {
            Some(loaded) if loaded.is_for(definition) => &mut loaded.machine,
            _ => own.switch_to(definition)?,
        };
        work(machine)
    })
}

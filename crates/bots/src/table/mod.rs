//! Players round a table, and the loop that asks them.

mod outcome;
mod player;
mod seated;

pub use outcome::{Fault, Outcome, RoundOutcome, Table, Ticket};
pub(crate) use player::{BotPlayer, PolicyPlayer};
pub use player::{Listener, Player};
pub(crate) use seated::Seated;
pub use seated::mixed_table;

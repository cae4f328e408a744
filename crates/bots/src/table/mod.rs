//! Players round a table, and the loop that asks them.

pub(crate) mod lanes;
mod outcome;
mod player;
mod questions;
mod seated;

pub use lanes::{GAMES_AT_ONCE, LaneTable};
pub(crate) use lanes::{LanePlayouts, Playout, each_lane, first_lanes};
pub use outcome::{Fault, Meter, MoveOutcome, Outcome, RoundOutcome, Table, Ticket};
pub(crate) use player::{BotPlayer, PolicyPlayer};
pub use player::{Listener, Player};
pub use questions::{BatchChooser, GAMES_A_BATCH, Questions, Receipt, Rows};
pub use seated::mixed_table;
pub(crate) use seated::{Seated, check};

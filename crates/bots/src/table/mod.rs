//! Players round a table, and the loop that asks them.

mod chairs;
pub(crate) mod lanes;
mod outcome;
mod player;
mod questions;
mod seated;

pub(crate) use chairs::{Chairs, Generators, Seating};
pub use lanes::{GAMES_AT_ONCE, LaneTable};
pub(crate) use lanes::{
    LanePlayouts, Playout, each_lane, first_lanes, is_below, play_rounds, take_card,
};
pub use outcome::{Fault, Meter, MoveOutcome, Outcome, RoundOutcome, Table, Ticket};
pub(crate) use player::{BotPlayer, PolicyPlayer};
pub use player::{Listener, Player};
pub use questions::{BatchChooser, GAMES_A_BATCH, Questions, Receipt, Rows};
pub use seated::mixed_table;
pub(crate) use seated::{Seated, check};

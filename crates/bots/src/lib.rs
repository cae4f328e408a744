//! Who decides in cardlab's games: rules of thumb, search and outside programs.
//!
//! Depend on the `cardlab` crate, which re-exports the supported part of this one.

mod advantage;
mod api;
mod conformance;
mod games;
mod outside;
mod roster;
mod search;
mod table;

pub use advantage::{Advantage, Appraiser, appraiser};
pub use api::{
    AnyBot, AnyTracker, Bot, BotError, Policy, Random, Rollout, Tracker, Tracking, Turn, turn_at,
    turn_of,
};
pub use conformance::check_with_tracker;
pub use games::*;
pub use outside::{Channel, ErrorLog, Launch, Person, Prompt, ProtocolBot, seat_person};
pub use roster::{
    BestReply, BotFactory, BotKind, FastPaths, Hand, PlayoutBench, Roster, Setup, options_of,
    styles_of, tracking_of, with_options,
};
pub use search::adviser::{
    Adviser, Advising, Appraisal, Continuation, NextWorld, PlayOn, WorldSource,
};
pub use search::game_tree::{TreeReply, check_tree, reply_in_tree};
pub use search::vectors::{
    VECTOR_VARIABLE, level as simd_level, plain_token, simd_levels, vector_level, vector_levels,
};
pub use table::{
    BatchChooser, Fault, GAMES_A_BATCH, GAMES_AT_ONCE, LaneTable, Listener, Meter, MoveOutcome,
    Outcome, Player, Questions, Receipt, RoundOutcome, Rows, Table, Ticket, mixed_table,
};

//! The rules of cardlab's games: what is legal, what happens, and who sees what.
//!
//! ```
//! use cardlab_engine::catching_farmers::CatchingFarmers;
//! use cardlab_engine::{Actions, Game, Match, Seed};
//!
//! let game = CatchingFarmers::from_spec("catching-farmers:rounds=2", 4)?;
//! let mut play = Match::new(game, Seed::new(1), |_| {});
//! loop {
//!     while play.to_act().is_some() {
//!         play.play(play.legal().get(0), |_| {});
//!     }
//!     if !play.next_round(|_| {}) {
//!         break;
//!     }
//! }
//! assert_eq!(play.totals().iter().sum::<i32>(), 0);
//! # Ok::<(), cardlab_engine::InputError>(())
//! ```
//!
//! Depend on the `cardlab` crate, which re-exports the supported part of this one.

mod error;
mod fault;
mod game;
mod games;
mod metrics;
mod rng;
mod seat;
mod spec;
mod text;

pub use error::{IllegalAction, InputError};
pub use fault::{abandon, catch_faults};
pub use game::{
    ActionList, Actions, ChanceVisitor, Colour, Ending, Face, Game, GameInfo, Goal, Match, Moment,
    Replay, RoundLength, RoundRecord, Spread, Start, WIN, Words, conformance, cut, fixed_rounds,
    idle_actions, is_last_round, lead, match_at, round_chance, round_title, win_shares,
};
pub use games::*;
pub use metrics::{
    CASE_UNIT, Cases, Ledger, Metric, Metrics, Move, PlayedRound, Scale, all_metrics, move_of,
    played_round,
};
pub use rng::{Rng, Seed};
pub use seat::{MAX_PLAYERS, PerSeat, Seat};
pub use spec::{
    ChangedOptions, Declaration, LabelledSpec, NumberError, Param, Settings, Span, Spec,
    is_rules_file, join_choices, normal_key, real_number, split_choices, split_list, undeclared,
    whole_number,
};
pub use text::{excerpt, one_line, printable};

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

mod actions;
pub mod beaver_gang;
pub mod catching_farmers;
pub mod conformance;
mod error;
mod game;
mod info;
mod param;
mod play;
mod record;
mod rng;
mod seat;
mod spec;

pub use actions::{ActionList, Actions};
pub use error::{IllegalAction, InputError, excerpt};
pub use game::{Colour, Game, RoundLength};
pub use info::{GameInfo, Goal};
pub use param::{Param, Settings};
pub use play::Match;
pub use record::{Replay, RoundRecord};
pub use rng::{Rng, Seed};
pub use seat::{MAX_PLAYERS, PerSeat, Seat};
pub use spec::{Entry, Spec, split_list};

//! Beaver Gang (Biberbande): swap your four face-down cards for low ones, and knock in time.
//!
//! ```
//! use cardlab_engine::beaver_gang::{Action, BeaverGang, Slot};
//! use cardlab_engine::{Actions, Game, Match, Seed};
//!
//! let game = BeaverGang::from_spec("beaver-gang", 3)?;
//! let play = Match::new(game, Seed::new(1), |_| {});
//! let seat = play.to_act().unwrap();
//! let known = Slot::ALL.map(|slot| play.view(seat).card(seat, slot).is_some());
//! assert_eq!(known, [true, false, false, true]);
//! assert!(play.legal().contains(Action::Draw));
//! # Ok::<(), cardlab_engine::InputError>(())
//! ```

mod action;
mod card;
mod event;
mod metrics;
mod options;
mod picture;
mod pile;
mod place;
mod rules;
mod scene;
mod state;
mod turn;
mod view;

pub use action::{Action, Legal, Slot};
pub use card::{Card, Counts};
pub use event::Event;
pub use options::{BeaverGang, Knock};
pub use pile::Pile;
pub use place::{MAX_SEATS, PerPlace, Place};
pub use rules::Deal;
pub use state::{Stage, State};
pub use view::View;

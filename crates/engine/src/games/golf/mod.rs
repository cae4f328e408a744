//! Six-card Golf: turn your grid face up with low cards, and pair its columns.
//!
//! ```
//! use cardlab_engine::golf::{Action, Golf, Slot};
//! use cardlab_engine::{Actions, Game, Match, Seed};
//!
//! let mut play = Match::new(Golf::from_spec("golf", 3)?, Seed::new(1), |_| {});
//! let seat = play.to_act().unwrap();
//! play.play(Action::Flip(Slot::new(4)), |_| {});
//! assert!(play.view(seat).grid(seat).card(Slot::new(4)).is_some());
//! assert_eq!(play.legal().len(), 5);
//! # Ok::<(), cardlab_engine::InputError>(())
//! ```

mod action;
mod card;
mod event;
mod grid;
mod metrics;
mod options;
mod picture;
mod rules;
mod state;
mod turn;
mod view;

pub use action::{Action, Legal};
pub use card::{Card, Counts};
pub use event::Event;
pub use grid::{Grid, Slot};
pub use options::{Golf, MAX_SEATS};
pub use rules::Deal;
pub use state::{Stage, State};
pub use view::View;

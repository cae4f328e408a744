//! Catching Farmers (Bauernfangen): avoid the Jacks in tricks, then hunt them.
//!
//! ```
//! use cardlab_engine::catching_farmers::{CatchingFarmers, State};
//! use cardlab_engine::{Game, Seat};
//!
//! let game = CatchingFarmers::from_spec("catching-farmers", 4)?;
//! let hands = ["10C JC QC KC AC", "10S JS QS KS AS", "10D JD QD KD AD", "10H JH QH KH AH"];
//! let hands = hands.map(|hand| hand.parse().unwrap());
//! let state = State::from_hands(&game, 0, Seat::new(3), &hands)?;
//! assert_eq!(game.legal(&state).to_string(), "10C JC QC KC AC");
//! # Ok::<(), cardlab_engine::InputError>(())
//! ```

mod card;
mod card_set;
mod event;
mod metrics;
mod options;
mod picture;
mod rules;
mod scene;
mod state;
mod view;

pub use card::{Card, Rank, Suit};
pub use card_set::CardSet;
pub use event::Event;
pub use options::{CatchingFarmers, MAX_SEATS};
pub use rules::Deal;
pub use state::State;
pub use view::View;

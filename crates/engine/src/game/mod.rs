//! What all games have in common: their interface, whole games, records and the winner.

mod actions;
pub mod conformance;
mod info;
mod play;
mod record;
mod rules;
mod winners;

pub use actions::{ActionList, Actions};
pub use info::{GameInfo, Goal};
pub use play::{Match, cut, round_chance};
pub use record::{Replay, RoundRecord};
pub use rules::{Colour, Game, RoundLength};
pub use winners::{WIN, lead, win_shares};

//! What all games have in common: their interface, whole games, records and the winner.

mod actions;
pub mod conformance;
mod info;
mod play;
mod record;
mod replay;
mod rules;
mod scene;
mod winners;
mod words;

pub use actions::{ActionList, Actions};
pub use info::{GameInfo, Goal};
pub use play::{Match, cut, match_at, round_chance};
pub use record::RoundRecord;
pub use replay::{Moment, Replay, Start};
pub use rules::{
    ChanceVisitor, Ending, Game, RoundLength, fixed_rounds, idle_actions, is_last_round,
    round_title,
};
pub use scene::{Colour, Face, Spread};
pub use winners::{WIN, lead, win_shares};
pub use words::Words;

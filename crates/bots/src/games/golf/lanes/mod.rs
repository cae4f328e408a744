//! Rounds in vector lanes: one lane is one round, and a card is one byte of its lane.
//!
//! The lanes go in step one turn at a time, and draw the very cards of the plain rules.

mod bots;

mod memory;
mod rounds;
mod search;
mod table;
#[cfg(test)]
mod tests;
mod turns;

use cardlab_engine::golf::Slot;

pub(super) use table::Tables;

use crate::table::GAMES_AT_ONCE as LANES;

/// The options whose every value the lanes play by. A game that changes any other is left to the
/// plain rules.
const KNOWN_OPTIONS: &[&str] =
    &["rounds", "open", "discard", "ending", "turn-limit", "first-starter"];

/// The look of a face-down card.
const BACK: u8 = super::prospects::BACK as u8;
/// A decision is a slot, or this: to draw, or to discard.
const NO_SLOT: u8 = Slot::NUM as u8;
/// The closer of a round that is still open.
const NOBODY: u8 = u8::MAX;

/// A byte for each lane.
type Bytes = [u8; LANES];

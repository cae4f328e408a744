//! What happens in a round.

use std::fmt;

use serde::Serialize;

use super::{Card, Slot};
use crate::Seat;

/// Something that happened. Only the seat itself sees `Held`; all see the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Event {
    /// The grids are dealt.
    RoundStarted { starter: Seat },
    /// The first discard.
    TurnedUp { card: Card },
    /// A face-down card is turned up.
    Flipped { seat: Seat, slot: Slot, card: Card },
    /// The top discard goes into a slot, and the `replaced` card on the discard pile.
    Took { seat: Seat, slot: Slot, card: Card, replaced: Card },
    /// A seat takes a card from the draw pile.
    Drew { seat: Seat },
    /// Which card that is.
    Held { seat: Seat, card: Card },
    /// The drawn card goes into a slot, and the `replaced` one on the discard pile.
    Kept { seat: Seat, slot: Slot, card: Card, replaced: Card },
    /// The drawn card goes on the discard pile.
    Discarded { seat: Seat, card: Card },
    /// A seat is the first with all its cards face up.
    Closed { seat: Seat },
    /// The turn limit ends the round.
    LimitReached,
    /// The discards under the top one become the draw pile.
    Reshuffled,
    /// A grid is turned up for scoring.
    Shown { seat: Seat, grid: [Card; Slot::NUM] },
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::RoundStarted { starter } => {
                write!(f, "the grids are dealt, and seat {starter} starts")
            }
            Self::TurnedUp { card } => write!(f, "[{card}] is the first discard"),
            Self::Flipped { seat, slot, card } => {
                write!(f, "seat {seat} turns up [{card}] in slot {slot}")
            }
            Self::Took { seat, slot, card, replaced } => {
                write!(f, "seat {seat} takes [{card}] for [{replaced}] in slot {slot}")
            }
            Self::Drew { seat } => write!(f, "seat {seat} draws"),
            Self::Held { seat, card } => write!(f, "seat {seat} holds [{card}]"),
            Self::Kept { seat, slot, card, replaced } => {
                write!(f, "seat {seat} keeps [{card}] for [{replaced}] in slot {slot}")
            }
            Self::Discarded { seat, card } => write!(f, "seat {seat} discards [{card}]"),
            Self::Closed { seat } => write!(f, "seat {seat} has all its cards face up"),
            Self::LimitReached => f.write_str("the turn limit ends the round"),
            Self::Reshuffled => f.write_str("the discards are shuffled into a new draw pile"),
            Self::Shown { seat, grid: [a, b, c, d, e, g] } => {
                write!(f, "seat {seat} shows [{a}] [{b}] [{c}] over [{d}] [{e}] [{g}]")
            }
        }
    }
}

//! What happens in a round.

use std::fmt;

use serde::Serialize;

use super::{Card, Slot};
use crate::Seat;

/// Something that happened. Only the seat itself sees `Looked` and `Held`; all see the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Event {
    /// A round begins.
    RoundStarted { starter: Seat },
    /// A seat sees an own card, after the deal or through `peek`.
    Looked { seat: Seat, slot: Slot, card: Card },
    /// A card starts the discard pile.
    TurnedUp { card: Card },
    /// The top discard goes into a slot, and the `replaced` card on the discard pile.
    Took { seat: Seat, slot: Slot, card: Card, replaced: Card },
    /// A seat draws a card.
    Drew { seat: Seat },
    /// The card that it drew.
    Held { seat: Seat, card: Card },
    /// The card in hand goes into a slot, and the `replaced` card on the discard pile.
    Kept { seat: Seat, slot: Slot, replaced: Card },
    /// The card in hand goes on the discard pile, unused.
    Discarded { seat: Seat, card: Card },
    /// A seat uses `peek`.
    Peeked { seat: Seat, slot: Slot },
    /// A seat uses `exchange`.
    Exchanged { seat: Seat, slot: Slot, other: Seat, other_slot: Slot },
    /// A seat uses `draw-twice`.
    DrewTwice { seat: Seat },
    /// A seat knocks.
    Knocked { seat: Seat },
    /// A seat declines to knock.
    Passed { seat: Seat },
    /// The turn limit makes a seat the knocker.
    LimitReached { seat: Seat },
    /// All discards but the top one become the draw pile.
    Reshuffled,
    /// A display is shown for scoring.
    Shown { seat: Seat, display: [Card; Slot::NUM] },
    /// At scoring, `card` comes from the draw pile in place of a special.
    Replaced { seat: Seat, slot: Slot, card: Card },
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::RoundStarted { starter } => write!(f, "seat {starter} starts"),
            Self::Looked { seat, slot, card } => {
                write!(f, "seat {seat} sees [{card}] in slot {slot}")
            }
            Self::TurnedUp { card } => write!(f, "[{card}] starts the discard pile"),
            Self::Took { seat, slot, card, replaced } => {
                write!(f, "seat {seat} takes [{card}] into slot {slot} and discards [{replaced}]")
            }
            Self::Drew { seat } => write!(f, "seat {seat} draws"),
            Self::Held { seat, card } => write!(f, "seat {seat} holds [{card}]"),
            Self::Kept { seat, slot, replaced } => {
                write!(f, "seat {seat} keeps it in slot {slot} and discards [{replaced}]")
            }
            Self::Discarded { seat, card } => write!(f, "seat {seat} discards [{card}]"),
            Self::Peeked { seat, slot } => write!(f, "seat {seat} uses [peek] on slot {slot}"),
            Self::Exchanged { seat, slot, other, other_slot } => {
                write!(
                    f,
                    "seat {seat} uses [exchange]: its slot {slot} for slot {other_slot} of seat {other}"
                )
            }
            Self::DrewTwice { seat } => write!(f, "seat {seat} uses [draw-twice]"),
            Self::Knocked { seat } => write!(f, "seat {seat} knocks"),
            Self::Passed { seat } => write!(f, "seat {seat} passes"),
            Self::LimitReached { seat } => {
                write!(f, "the turn limit makes seat {seat} the knocker")
            }
            Self::Reshuffled => f.write_str("the discards are shuffled into a new draw pile"),
            Self::Shown { seat, display: [a, b, c, d] } => {
                write!(f, "seat {seat} shows [{a}] [{b}] [{c}] [{d}]")
            }
            Self::Replaced { seat, slot, card } => {
                write!(f, "seat {seat} gets [{card}] for the special in slot {slot}")
            }
        }
    }
}

//! What happens in a round.

use std::fmt;

use serde::Serialize;

use super::{Card, CardSet};
use crate::Seat;

/// Something that happened. Every seat sees every event, except another seat's `Dealt`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Event {
    /// A round begins, in which Jacks count as minus or as plus.
    RoundStarted { dealer: Seat, minus: bool },
    /// A seat gets its hand.
    Dealt { seat: Seat, hand: CardSet },
    /// A seat plays a card.
    Played { seat: Seat, card: Card },
    /// A seat takes the trick, with these signed points.
    TrickWon { seat: Seat, points: i16 },
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::RoundStarted { dealer, minus } => {
                write!(
                    f,
                    "seat {dealer} deals; Jacks count {}",
                    if minus { "minus" } else { "plus" }
                )
            }
            Self::Dealt { seat, hand } => write!(f, "seat {seat} gets {hand}"),
            Self::Played { seat, card } => write!(f, "seat {seat} plays {card}"),
            Self::TrickWon { seat, points: 0 } => write!(f, "seat {seat} takes the trick"),
            Self::TrickWon { seat, points } => write!(f, "seat {seat} takes the trick: {points:+}"),
        }
    }
}

//! Actions, and the lists of legal ones.

use std::fmt;

use serde::Serialize;

use crate::{Actions, Seat};

/// One of the four places in a display.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Slot(u8);

impl Slot {
    /// The number of slots in a display.
    pub const NUM: usize = 4;
    /// The slots in order.
    pub const ALL: [Self; Self::NUM] = [Self(0), Self(1), Self(2), Self(3)];

    /// The slot with this number.
    ///
    /// # Panics
    /// If `index` is not below 4.
    #[inline]
    pub const fn new(index: usize) -> Self {
        assert!(index < Self::NUM, "no such slot");
        Self(index as u8)
    }

    /// The slot's number.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize % Self::NUM
    }

    /// Whether its owner looks at the slot after the deal.
    #[inline]
    pub const fn is_outer(self) -> bool {
        matches!(self.0, 0 | 3)
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A move. Legal lists keep the order of this declaration, then that of the fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Action {
    /// Put the top discard into an own slot.
    Take(Slot),
    /// Draw a card: to start a turn, or to use `draw-twice`.
    Draw,
    /// Put the number in hand into an own slot.
    Keep(Slot),
    /// Use `peek` on an own slot.
    Peek(Slot),
    /// Use `exchange` on an own slot and a slot of another seat.
    Exchange(Slot, Seat, Slot),
    /// Discard the card in hand.
    Discard,
    /// Start the last lap.
    Knock,
    /// End the turn without knocking.
    Pass,
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Take(slot) => write!(f, "take:{slot}"),
            Self::Draw => f.write_str("draw"),
            Self::Keep(slot) => write!(f, "keep:{slot}"),
            Self::Peek(slot) => write!(f, "peek:{slot}"),
            Self::Exchange(slot, seat, theirs) => write!(f, "exchange:{slot}:{seat}:{theirs}"),
            Self::Discard => f.write_str("discard"),
            Self::Knock => f.write_str("knock"),
            Self::Pass => f.write_str("pass"),
        }
    }
}

/// The actions that come first in a legal list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Offer {
    Nothing,
    Take,
    Draw,
    Keep,
    Peek,
    Exchange,
    Knock,
}

/// The legal actions of one decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Legal {
    pub(super) offer: Offer,
    pub(super) may_discard: bool,
    pub(super) seat: Seat,
    pub(super) players: u8,
}

impl Legal {
    #[inline]
    fn offered(self) -> usize {
        [0, 5, 1, 4, 4, 16 * (self.players - 1), 2][self.offer as usize].into()
    }
}

impl Actions<Action> for Legal {
    #[inline]
    fn len(&self) -> usize {
        self.offered() + usize::from(self.may_discard)
    }

    #[inline(always)]
    fn get(&self, index: usize) -> Action {
        let slot = Slot::new(index % 4);
        match self.offer {
            _ if index >= self.offered() => Action::Discard,
            Offer::Take if index < 4 => Action::Take(slot),
            Offer::Take | Offer::Draw | Offer::Nothing => Action::Draw,
            Offer::Keep => Action::Keep(slot),
            Offer::Peek => Action::Peek(slot),
            Offer::Exchange => {
                let row = index as u8 / 4;
                let others = self.players - 1;
                let other = usize::from(row % others);
                let seat = Seat::new(other + usize::from(other >= self.seat.index()));
                Action::Exchange(Slot(row / others), seat, slot)
            }
            Offer::Knock if index == 0 => Action::Knock,
            Offer::Knock => Action::Pass,
        }
    }

    #[inline(always)]
    fn contains(&self, action: Action) -> bool {
        match action {
            Action::Take(_) => self.offer == Offer::Take,
            Action::Draw => matches!(self.offer, Offer::Take | Offer::Draw),
            Action::Keep(_) => self.offer == Offer::Keep,
            Action::Peek(_) => self.offer == Offer::Peek,
            Action::Exchange(_, seat, _) => {
                self.offer == Offer::Exchange
                    && seat != self.seat
                    && seat.index() < self.players.into()
            }
            Action::Discard => self.may_discard,
            Action::Knock | Action::Pass => self.offer == Offer::Knock,
        }
    }
}

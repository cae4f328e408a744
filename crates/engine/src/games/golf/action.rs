//! Actions, and sets of legal ones.

use std::fmt;

use super::Slot;
use crate::Actions;

/// A move. Legal lists keep the order of this declaration, then that of the slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Action {
    /// Put the top discard face up into a slot.
    Take(Slot),
    /// Draw a card, and hold it.
    Draw,
    /// Put the card in hand face up into a slot.
    Keep(Slot),
    /// Discard the card in hand.
    Discard,
    /// Turn a face-down card up.
    Flip(Slot),
}

const DRAW: usize = Slot::NUM;
const KEEP: usize = DRAW + 1;
const DISCARD: usize = KEEP + Slot::NUM;
const FLIP: usize = DISCARD + 1;

impl Action {
    /// The number of actions.
    pub const NUM: usize = FLIP + Slot::NUM;

    /// Its place among all actions.
    #[inline]
    pub const fn index(self) -> usize {
        match self {
            Self::Take(slot) => slot.index(),
            Self::Draw => DRAW,
            Self::Keep(slot) => KEEP + slot.index(),
            Self::Discard => DISCARD,
            Self::Flip(slot) => FLIP + slot.index(),
        }
    }

    #[inline]
    pub(super) const fn from_index(index: usize) -> Self {
        match index {
            0..DRAW => Self::Take(Slot::new(index)),
            DRAW => Self::Draw,
            KEEP..DISCARD => Self::Keep(Slot::new(index - KEEP)),
            DISCARD => Self::Discard,
            _ => Self::Flip(Slot::new(index - FLIP)),
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Draw => f.write_str("draw"),
            Self::Discard => f.write_str("discard"),
            Self::Take(slot) => write!(f, "take:{slot}"),
            Self::Keep(slot) => write!(f, "keep:{slot}"),
            Self::Flip(slot) => write!(f, "flip:{slot}"),
        }
    }
}

/// The legal actions of one decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Legal(u32);

impl Legal {
    pub(super) const NONE: Self = Self(0);
    pub(super) const TAKE_OR_DRAW: Self = Self((1 << KEEP) - 1);
    pub(super) const KEEP_OR_DISCARD: Self = Self((1 << FLIP) - (1 << KEEP));

    /// The flips of the slots whose bits are set in `down`.
    #[inline]
    pub(super) const fn flips(down: u8) -> Self {
        Self((down as u32) << FLIP)
    }
}

impl Actions<Action> for Legal {
    #[inline]
    fn len(&self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline]
    fn get(&self, index: usize) -> Action {
        let first = self.0.trailing_zeros() as usize;
        if first < FLIP {
            return Action::from_index(first + index);
        }
        let rest = (0..index).fold(self.0, |bits, _| bits & (bits - 1));
        Action::from_index(rest.trailing_zeros() as usize)
    }

    #[inline]
    fn contains(&self, action: Action) -> bool {
        self.0 >> action.index() & 1 == 1
    }
}

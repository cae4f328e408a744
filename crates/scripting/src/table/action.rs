//! Actions, and sets of legal ones.

use std::fmt;

use cardlab_engine::{Actions, Seat};

use crate::bits::{Bits, ones};
use crate::definition::{ActionInfo, Argument, Defined, Verb};
use crate::limits::{MAX_ACTIONS, MAX_ARGUMENTS};

/// A move of a rules file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Action {
    pub(crate) definition: Defined,
    /// Its place among all actions.
    pub(crate) index: u16,
}

impl Action {
    #[inline]
    pub(crate) fn new(definition: Defined, index: usize) -> Self {
        Self { definition, index: index as u16 }
    }

    #[inline]
    pub(crate) fn info(self) -> &'static ActionInfo {
        &self.definition.0.actions[usize::from(self.index)]
    }

    /// The indexes of its arguments' values, with seats counted from `seat`.
    #[inline]
    pub(crate) fn values_for(self, seat: Seat) -> [u16; MAX_ARGUMENTS] {
        let mut values = self.info().values;
        for (value, argument) in values.iter_mut().zip(&self.verb().arguments) {
            if matches!(argument, Argument::Seat) {
                *value =
                    Seat::new((*value).into()).distance_from(seat, self.definition.players) as u16;
            }
        }
        values
    }

    #[inline]
    pub(crate) fn verb(self) -> &'static Verb {
        &self.definition.0.verbs[usize::from(self.info().verb)]
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.info().notation)
    }
}

impl fmt::Debug for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The legal actions of one decision.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Legal {
    pub(crate) definition: Defined,
    words: [u64; MAX_ACTIONS / 64],
    len: usize,
}

impl Legal {
    #[inline]
    pub(crate) fn none(definition: Defined) -> Self {
        Self { definition, words: [0; _], len: 0 }
    }

    #[inline]
    pub(crate) fn add(&mut self, index: usize) {
        let word = &mut self.words[index / 64];
        self.len += (!*word >> (index % 64) & 1) as usize;
        *word |= 1 << (index % 64);
    }

    /// Adds the action `start` plus each of `cards`.
    #[inline]
    pub(crate) fn add_cards(&mut self, start: usize, cards: Bits) {
        for (place, cards) in cards.words().into_iter().enumerate().filter(|(_, cards)| *cards != 0)
        {
            let shifted = u128::from(cards) << (start % 64);
            let halves = [shifted as u64, (shifted >> 64) as u64];
            for (word, new) in self.words[start / 64 + place..].iter_mut().zip(halves) {
                self.len += (new & !*word).count_ones() as usize;
                *word |= new;
            }
        }
    }
}

impl Actions<Action> for Legal {
    #[inline]
    fn len(&self) -> usize {
        self.len
    }

    #[inline]
    fn get(&self, mut index: usize) -> Action {
        for (place, &word) in self.words.iter().enumerate() {
            for bit in ones([word]) {
                if index == 0 {
                    return Action::new(self.definition, 64 * place + bit);
                }
                index -= 1;
            }
        }
        panic!("the index is not below the length")
    }

    #[inline]
    fn contains(&self, action: Action) -> bool {
        self.words[usize::from(action.index / 64)] >> (action.index % 64) & 1 == 1
    }

    fn iter(&self) -> impl Iterator<Item = Action> {
        ones(self.words).take(self.len).map(|index| Action::new(self.definition, index))
    }
}

impl fmt::Debug for Legal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

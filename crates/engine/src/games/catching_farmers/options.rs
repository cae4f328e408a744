//! The options of the game, and what follows from them.

use super::CardSet;
use crate::{ChangedOptions, Param, Seat};

/// The most seats of Catching Farmers.
pub const MAX_SEATS: usize = 5;

/// The rules of Catching Farmers for one player count and one set of options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CatchingFarmers {
    pub(super) players: usize,
    pub(super) rounds: usize,
    pub(super) first_dealer: Option<Seat>,
    /// The worth of each set of Jacks.
    pub(super) worths: [i16; 16],
    pub(super) changed: ChangedOptions,
}

impl CatchingFarmers {
    /// Whether all options that differ from their defaults are among the `known` ones.
    #[doc(hidden)]
    pub fn changes_only(&self, known: &[&str]) -> bool {
        self.changed.are_among(options(self.players), known)
    }

    /// What the Jacks among `cards` are worth, without the round's sign.
    #[inline]
    pub fn worth(&self, cards: CardSet) -> i32 {
        self.worths[cards.bits() as usize >> 4 & 15].into()
    }

    /// Whether Jacks count as minus in `round`, which is numbered from 0.
    #[inline]
    pub fn is_minus(&self, round: usize) -> bool {
        round < self.rounds / 2
    }
}

pub(super) fn options(players: usize) -> Vec<Param> {
    vec![
        Param::integer("rounds", 8, 2..=100).about("Even; the first half are the minus rounds."),
        Param::integers("jacks", &[4, 3, 2, 1], 0..=1000).about("The worth of JH, JD, JS and JC."),
        Param::seat_or_cut("first-dealer", players).about("Who deals the first round."),
    ]
}

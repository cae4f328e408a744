//! The options of the game, and what follows from them.

use super::Counts;
use crate::{ChangedOptions, Param, Seat};

/// The most seats of Golf.
pub const MAX_SEATS: usize = 6;

/// More play with two packs.
pub(super) const SEATS_OF_ONE_PACK: usize = 4;

/// The rules of Golf for one player count and one set of options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Golf {
    pub(super) players: usize,
    pub(super) rounds: usize,
    pub(super) open: usize,
    pub(super) flips_after_discard: bool,
    pub(super) has_last_lap: bool,
    pub(super) turn_limit: usize,
    pub(super) first_starter: Option<Seat>,
    pub(super) changed: ChangedOptions,
}

impl Golf {
    /// Whether all options that differ from their defaults are among the `known` ones.
    #[doc(hidden)]
    pub fn changes_only(&self, known: &[&str]) -> bool {
        self.changed.are_among(options(self.players), known)
    }

    /// How many cards each seat turns up before the first turn.
    #[inline]
    pub fn opening_flips(&self) -> usize {
        self.open
    }

    /// All cards of the game.
    #[inline]
    pub fn pack(&self) -> Counts {
        Counts::each(if self.players > SEATS_OF_ONE_PACK { 8 } else { 4 })
    }

    /// Whether a seat that discards its drawn card must turn one of its own up.
    #[inline]
    pub fn flips_after_discard(&self) -> bool {
        self.flips_after_discard
    }

    /// Whether the others have one more turn once a seat's cards are all face up.
    #[inline]
    pub fn has_last_lap(&self) -> bool {
        self.has_last_lap
    }

    /// The most turns of a round, of all seats together.
    #[inline]
    pub fn turn_limit(&self) -> usize {
        self.turn_limit
    }
}

pub(super) fn options(players: usize) -> Vec<Param> {
    vec![
        Param::integer("rounds", 9, 1..=100).about("The number of rounds."),
        Param::integer("open", 2, 0..=5)
            .about("The cards that each seat turns up before the first turn."),
        Param::choice("discard", &["free", "flip"])
            .about("Whether a discard is followed by a flip."),
        Param::choice("ending", &["at-once", "last-lap"])
            .about("What follows once a grid is all face up."),
        Param::integer("turn-limit", 100, 1..=1000)
            .about("Turns per seat, after which a round ends."),
        Param::seat_or_cut("first-starter", players).about("Who starts the first round."),
    ]
}

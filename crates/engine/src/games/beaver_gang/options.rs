//! The options of the game, and what follows from them.

use super::pile::Pile;
use super::{Card, Counts, Slot};
use crate::{ChangedOptions, Param, Rng, Seat};

/// Whether a seat knocks at the end of its turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Knock {
    /// It may not yet.
    Barred,
    /// It decides.
    Offered,
    /// The turn limit starts the last lap, as if it had knocked.
    Forced,
}

/// The rules of Beaver Gang for one player count and one set of options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BeaverGang {
    pub(super) players: usize,
    pub(super) rounds: usize,
    pub(super) pack: Counts,
    pub(super) full_pile: Pile,
    pub(super) may_discard_second: bool,
    pub(super) number_first: bool,
    pub(super) first_knock: usize,
    pub(super) turn_limit: usize,
    pub(super) first_starter: Option<Seat>,
    pub(super) changed: ChangedOptions,
}

impl BeaverGang {
    /// Whether all options that differ from their defaults are among the `known` ones.
    #[doc(hidden)]
    pub fn changes_only(&self, known: &[&str]) -> bool {
        self.changed.are_among(options(self.players), known)
    }

    /// What follows the turn that completes so many `turns`, if nobody has knocked yet.
    #[doc(hidden)]
    #[inline(always)]
    pub fn knock_after(&self, turns: usize) -> Knock {
        match turns {
            _ if turns == self.turn_limit => Knock::Forced,
            _ if turns < self.first_knock => Knock::Barred,
            _ => Knock::Offered,
        }
    }

    /// All cards of the game.
    #[inline]
    pub fn pack(&self) -> Counts {
        self.pack
    }

    /// Whether the second card of a `draw-twice` may be discarded.
    #[inline]
    pub fn may_discard_second(&self) -> bool {
        self.may_discard_second
    }

    /// How many turns must be complete before a seat may knock.
    #[inline]
    pub fn first_knock(&self) -> usize {
        self.first_knock
    }

    /// After how many turns of all seats together the last lap starts without a knock.
    #[inline]
    pub fn turn_limit(&self) -> usize {
        self.turn_limit
    }
}

pub(super) fn options(players: usize) -> Vec<Param> {
    vec![
        Param::integer("rounds", players as i64, 1..=100)
            .default_shown_as("the player count")
            .about("The number of rounds."),
        Param::integers("specials", &[9, 7, 5], 0..=9)
            .about("How many exchange, peek and draw-twice cards."),
        Param::choice("second-card", &["must-use", "may-discard"])
            .about("The second card of a draw-twice."),
        Param::choice("first-discard", &["any", "number"])
            .about("What may start the discard pile."),
        Param::choice("knock", &["any-turn", "after-lap"]).about("When knocking is first offered."),
        Param::integer("turn-limit", 100, 1..=1000)
            .about("Turns per seat, after which the last lap starts."),
        Param::seat_or_cut("first-starter", players).about("Who starts the first round."),
    ]
}

impl Pile {
    /// The whole pack.
    #[inline]
    pub fn full(game: &BeaverGang) -> Self {
        game.full_pile
    }

    /// Gives `put` each seat's number and display, and returns the first discard.
    #[inline(always)]
    pub fn deal(
        &mut self,
        game: &BeaverGang,
        chance: &mut Rng,
        mut put: impl FnMut(usize, [Card; Slot::NUM]),
    ) -> Card {
        for seat in 0..game.players {
            put(seat, [self.draw(chance), self.draw(chance), self.draw(chance), self.draw(chance)]);
        }
        loop {
            let top = chance.below(self.cards().len());
            if !game.number_first || self.cards()[top].number().is_some() {
                return self.remove(top);
            }
        }
    }
}

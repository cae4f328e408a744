//! The true state of a round.

use cardlab_engine::{PerSeat, Rng, Seat};

use super::action::Legal;
use super::zones::{Vacancy, Zones};
use crate::definition::{Card, Defined, Seats};
use crate::limits::{MAX_COUNTERS, MAX_GAME_COUNTERS, MAX_GIVEN_SETS, MAX_ZONES};

pub const SALTS: usize = 16;
pub const RECENT: usize = 8;
/// The sets whose voids a state keeps.
pub const NOTED_SETS: usize = u32::BITS as usize;

/// One card as it lies on the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Token {
    /// In a view it is [`HIDDEN`](Self::HIDDEN) unless the seat has seen it.
    pub card: Card,
    /// The seats that know what it is. Outside hands, all know who these are.
    pub seen: Seats,
    pub lie: Lie,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lie {
    FaceUp,
    FaceDown,
    /// In a shuffled pile. Which of that pile's shuffled cards it is gets decided when it is
    /// needed, so a record lists only the cards that were drawn.
    Shuffled,
    Nothing,
}

impl Token {
    pub const HIDDEN: Card = Card::MAX;

    pub fn shuffled(card: Card) -> Self {
        Self { card, seen: 0, lie: Lie::Shuffled }
    }

    #[inline]
    pub fn is_face_up(self) -> bool {
        self.lie == Lie::FaceUp
    }

    #[inline]
    pub fn is_shuffled(self) -> bool {
        self.lie == Lie::Shuffled
    }

    /// The card, unless a view hides it or the slot is empty.
    #[inline]
    pub fn known(self) -> Option<Card> {
        (self.card != Self::HIDDEN).then_some(self.card)
    }
}

impl Vacancy for Token {
    const VACANT: Self = Self { card: Self::HIDDEN, seen: 0, lie: Lie::Nothing };
}

/// What a round takes over from the rounds before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Carried {
    pub totals: PerSeat<i32>,
    /// The counters that last for the game, in their order.
    pub counters: [i32; MAX_GAME_COUNTERS],
}

impl Carried {
    pub fn nothing(players: usize) -> Self {
        Self { totals: PerSeat::new(players), counters: [0; _] }
    }
}

/// The sets of which the seat to act has no card, as all will learn when it plays one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Voids {
    pub verb: u8,
    pub zone: u8,
    pub sets: Sets,
}

/// The indexes of a few sets of cards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sets {
    sets: [u16; MAX_GIVEN_SETS],
    count: u8,
}

impl Sets {
    #[inline]
    pub fn push(&mut self, set: u16) -> Result<(), Box<str>> {
        let free = self.sets.get_mut(usize::from(self.count));
        *free.ok_or_else(|| format!("one call takes at most {MAX_GIVEN_SETS} sets of cards"))? =
            set;
        self.count += 1;
        Ok(())
    }

    #[inline]
    pub fn as_slice(&self) -> &[u16] {
        &self.sets[..self.count.into()]
    }
}

/// The true state of a round of a rules file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct State {
    pub(crate) zones: Zones<Token>,
    /// For each hand, the seats that all know to have seen the whole of it.
    pub(crate) readers: [Seats; MAX_ZONES],
    /// For each hand, a bit for each of the first sets of which all know that it has no card.
    pub(crate) lacks: [u32; MAX_ZONES],
    pub(crate) counters: [i32; MAX_COUNTERS],
    pub(crate) carried: Carried,
    pub(crate) scores: PerSeat<i32>,
    /// From 0.
    pub(crate) round: usize,
    pub(crate) first: Seat,
    pub(crate) next_first: Seat,
    pub(crate) to_act: Option<Seat>,
    pub(crate) decision: u8,
    pub(crate) legal: Legal,
    pub(crate) voids: Voids,
    /// The seats and verbs of the last actions, the latest first.
    pub(crate) recent: [Option<(Seat, u8)>; RECENT],
    pub(crate) moves: u32,
    /// `None` until the script counts one.
    pub(crate) turns: Option<u32>,
    pub(crate) hit_limit: bool,
    pub(crate) chance: Rng,
    /// In a sampled world, these decide the hidden choices of the past that led to it.
    pub(crate) salts: [u8; SALTS],
}

impl State {
    pub(crate) fn undealt(
        definition: Defined,
        round: usize,
        first: Seat,
        carried: Carried,
        chance: Rng,
    ) -> Self {
        let mut readers = [0; _];
        readers.iter_mut().zip(&definition.zones).for_each(|(seats, zone)| *seats = zone.viewers);
        let mut counters = [0; _];
        for ((index, _), value) in definition.game_counters().zip(carried.counters) {
            counters[index] = value;
        }
        Self {
            zones: Zones::new(&definition, definition.pack.iter().copied().map(Token::shuffled)),
            readers,
            lacks: [0; _],
            counters,
            carried,
            scores: PerSeat::new(definition.players),
            round,
            first,
            next_first: first.left(definition.players),
            to_act: None,
            decision: 0,
            legal: Legal::none(definition),
            voids: Voids::default(),
            recent: [None; _],
            moves: 0,
            turns: None,
            hit_limit: false,
            chance,
            salts: [0; _],
        }
    }

    #[inline]
    pub(crate) fn definition(&self) -> Defined {
        self.legal.definition
    }

    /// What the next round takes over from this one, which has led to these `totals`.
    pub(crate) fn carry(&self, totals: PerSeat<i32>) -> Carried {
        let mut counters = [0; _];
        for (value, (index, _)) in counters.iter_mut().zip(self.definition().0.game_counters()) {
            *value = self.counters[index];
        }
        Carried { totals, counters }
    }
}

//! The true state of a round, and the play of a card.

use std::hint::select_unpredictable;

use super::{Card, CardSet, CatchingFarmers, Event};
use crate::{MAX_PLAYERS, Seat};

/// What every seat knows of a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Tricks {
    pub players: u8,
    pub dealer: Seat,
    pub minus: bool,
    pub to_act: Seat,
    /// The cards in the order played, of which `played` are filled.
    pub plays: [Card; Card::NUM],
    pub played: u8,
    /// The cards that were played, as a set.
    pub gone: CardSet,
    /// Four bits for each seat: the suits that it has failed to follow.
    pub voids: u32,
    /// How many of them lie in the current trick.
    pub in_trick: u8,
    pub trick: CardSet,
    /// The suit led; empty before the lead.
    pub led: CardSet,
    /// The card that wins the trick so far, as a set; empty before the lead.
    pub best: CardSet,
    pub best_seat: Seat,
    pub points: [i16; MAX_PLAYERS],
}

/// The true state of a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State {
    pub(super) hands: [CardSet; MAX_PLAYERS],
    pub(super) tricks: Tricks,
}

impl State {
    /// The cards that `seat` still holds.
    #[inline]
    pub fn hand(&self, seat: Seat) -> CardSet {
        self.hands[seat.index()]
    }

    #[inline]
    pub(super) fn undealt(game: &CatchingFarmers, round: usize, dealer: Seat) -> Self {
        let leader = dealer.left(game.players);
        let tricks = Tricks {
            players: game.players as u8,
            dealer,
            minus: game.is_minus(round),
            to_act: leader,
            plays: [Card::default(); Card::NUM],
            played: 0,
            gone: CardSet::EMPTY,
            voids: 0,
            in_trick: 0,
            trick: CardSet::EMPTY,
            led: CardSet::EMPTY,
            best: CardSet::EMPTY,
            best_seat: leader,
            points: [0; MAX_PLAYERS],
        };
        Self { hands: [CardSet::EMPTY; MAX_PLAYERS], tricks }
    }

    #[inline(always)]
    pub(super) fn play(
        &mut self,
        game: &CatchingFarmers,
        card: Card,
        mut events: impl FnMut(Event),
    ) {
        let tricks = &mut self.tricks;
        let seat = tricks.to_act;
        let cards = CardSet::from(card);
        self.hands[seat.index()] -= cards;
        tricks.plays[usize::from(tricks.played)] = card;
        tricks.played += 1;
        tricks.gone |= cards;
        tricks.trick |= cards;
        events(Event::Played { seat, card });

        if tricks.in_trick == 0 {
            tricks.led = card.suit().cards();
            tricks.best = cards;
            tricks.best_seat = seat;
        } else {
            let heads = (cards & tricks.led) > tricks.best;
            let void = select_unpredictable(tricks.led.contains(card), 0, tricks.led.bits() & 0xf);
            tricks.voids |= void << (4 * seat.index());
            tricks.best = select_unpredictable(heads, cards, tricks.best);
            tricks.best_seat = select_unpredictable(heads, seat, tricks.best_seat);
        }
        tricks.in_trick += 1;
        if tricks.in_trick < tricks.players {
            tricks.to_act = seat.left(tricks.players.into());
            return;
        }

        let worth = game.worth(tricks.trick) as i16;
        let points = if tricks.minus { -worth } else { worth };
        tricks.points[tricks.best_seat.index()] += points;
        events(Event::TrickWon { seat: tricks.best_seat, points });
        tricks.to_act = tricks.best_seat;
        tricks.in_trick = 0;
        tricks.trick = CardSet::EMPTY;
        tricks.led = CardSet::EMPTY;
        tricks.best = CardSet::EMPTY;
    }
}

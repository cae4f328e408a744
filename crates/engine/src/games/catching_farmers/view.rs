//! What one seat knows of a round.

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::state::Tricks;
use super::{Card, CardSet, CatchingFarmers, State};
use crate::{InputError, PerSeat, Seat};

/// One seat's hand, and everything that was played in the round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    pub(super) seat: Seat,
    pub(super) hand: CardSet,
    pub(super) tricks: Tricks,
}

impl View {
    /// Whose view this is.
    #[inline]
    pub fn seat(&self) -> Seat {
        self.seat
    }

    /// The number of seats.
    #[inline]
    pub fn players(&self) -> usize {
        self.tricks.players.into()
    }

    /// The cards that the seat still holds.
    #[inline]
    pub fn hand(&self) -> CardSet {
        self.hand
    }

    /// What `seat` would see if it held `hand`, for reasoning about its play. Nothing is checked.
    #[inline]
    #[must_use]
    pub fn supposing(&self, seat: Seat, hand: CardSet) -> Self {
        Self { seat, hand, tricks: self.tricks }
    }

    /// The round's dealer.
    #[inline]
    pub fn dealer(&self) -> Seat {
        self.tricks.dealer
    }

    /// Whether Jacks count as minus in this round.
    #[inline]
    pub fn is_minus(&self) -> bool {
        self.tricks.minus
    }

    /// The seat that led the current trick, or is about to.
    #[inline]
    pub fn leader(&self) -> Seat {
        self.tricks.to_act.ahead(self.players() - self.trick_len(), self.players())
    }

    /// How many cards lie in the current trick.
    #[inline]
    pub fn trick_len(&self) -> usize {
        self.tricks.in_trick.into()
    }

    /// The cards of the current trick.
    #[inline]
    pub fn trick(&self) -> CardSet {
        self.tricks.trick
    }

    /// The five cards of the suit led; empty before the lead.
    #[inline]
    pub fn suit_led(&self) -> CardSet {
        self.tricks.led
    }

    /// The card that wins the current trick so far, and who played it.
    #[inline]
    pub fn best(&self) -> Option<(Seat, Card)> {
        self.tricks.best.lowest().map(|card| (self.tricks.best_seat, card))
    }

    /// The cards of the pack that would beat the best card; empty before the lead.
    #[inline]
    pub fn winners(&self) -> CardSet {
        self.tricks.led & CardSet::from_bits((self.tricks.best.bits() << 1).wrapping_neg())
    }

    /// The signed points that `seat` has taken in this round.
    #[inline]
    pub fn points(&self, seat: Seat) -> i32 {
        self.tricks.points[seat.index()].into()
    }

    /// The cards played in this round, in order.
    #[inline]
    pub fn cards_played(&self) -> &[Card] {
        &self.tricks.plays[..self.tricks.played.into()]
    }

    /// The cards played in this round, in order, each with its seat.
    pub fn plays(&self) -> impl Iterator<Item = (Seat, Card)> {
        let players = self.players();
        let mut next_leader = self.dealer().left(players);
        self.cards_played().chunks(players).flat_map(move |trick| {
            let leader = next_leader;
            let led = trick[0].suit().cards();
            let strength =
                |place: usize| (CardSet::from(trick[place]) & led).bits() << 3 | place as u32;
            let winner = (0..trick.len()).map(strength).fold(0, u32::max) & 7;
            next_leader = leader.ahead(winner as usize, players);
            trick.iter().enumerate().map(move |(place, &card)| (leader.ahead(place, players), card))
        })
    }

    /// The cards played in this round, the current trick included.
    #[inline]
    pub fn played(&self) -> CardSet {
        self.tricks.gone
    }

    /// The cards in the other seats' hands.
    #[inline]
    pub fn unseen(&self) -> CardSet {
        CardSet::PACK - self.played() - self.hand
    }

    /// For each seat, all cards of the suits that it has failed to follow.
    #[inline]
    pub fn voids(&self) -> PerSeat<CardSet> {
        let suits = |seat: usize| self.tricks.voids.unbounded_shr(4 * seat as u32) & 0xf;
        let voids = std::array::from_fn(|seat| CardSet::from_bits(suits(seat) * 0x1_1111));
        PerSeat::from_array(self.players(), voids)
    }

    /// How many cards `seat` holds.
    #[inline]
    pub fn hand_size(&self, seat: Seat) -> usize {
        let left = Card::NUM as u8 - self.tricks.played + self.tricks.in_trick;
        let has_played = seat.distance_from(self.leader(), self.players()) < self.trick_len();
        usize::from(if self.players() == 4 { left / 4 } else { left / 5 }) - usize::from(has_played)
    }
}

impl Serialize for View {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (earlier, trick) =
            self.cards_played().split_at(self.cards_played().len() - self.trick_len());
        let played_by: Vec<Seat> = self.plays().take(earlier.len()).map(|play| play.0).collect();
        let mut view = serializer.serialize_struct("View", 8)?;
        view.serialize_field("hand", &self.hand)?;
        view.serialize_field("dealer", &self.dealer())?;
        view.serialize_field("minus", &self.is_minus())?;
        view.serialize_field("leader", &self.leader())?;
        view.serialize_field("trick", trick)?;
        view.serialize_field("played", earlier)?;
        view.serialize_field("played_by", &played_by)?;
        view.serialize_field("points", &self.tricks.points[..self.players()])?;
        view.end()
    }
}

impl State {
    /// A round as dealt, from one hand for each seat. The hands must share out the pack evenly.
    pub fn from_hands(
        game: &CatchingFarmers,
        round: usize,
        dealer: Seat,
        hands: &[CardSet],
    ) -> Result<Self, InputError> {
        if dealer.index() >= game.players || round >= game.rounds {
            return Err(InputError::new("the dealer or the round is not in this game"));
        }
        let tricks = Self::undealt(game, round, dealer).tricks;
        let hand = hands.first().copied().unwrap_or_default();
        Self::from_view(&View { seat: Seat::new(0), hand, tricks }, hands)
    }

    /// The world in which the seats hold `hands` now. They must agree with all that `view` shows.
    pub fn from_view(view: &View, hands: &[CardSet]) -> Result<Self, InputError> {
        let players = view.players();
        if hands.len() != players {
            return Err(InputError::new(format!("{} hands for {players} players", hands.len())));
        }
        let mut gone = view.played();
        let ruled_out = view.voids();
        for (seat, &hand) in Seat::all(players).zip(hands) {
            let fault = |cause: String| Err(InputError::new(format!("seat {seat} {cause}")));
            if hand.len() != view.hand_size(seat) {
                return fault(format!(
                    "must hold {} cards, not {}",
                    view.hand_size(seat),
                    hand.len()
                ));
            } else if !(hand & gone).is_empty() {
                return fault(format!("holds {}, which is elsewhere too", hand & gone));
            } else if !(hand & ruled_out[seat]).is_empty() {
                return fault(format!(
                    "holds {}, of a suit it did not follow",
                    hand & ruled_out[seat]
                ));
            } else if seat == view.seat && hand != view.hand {
                return fault(format!("holds {}, not {hand}", view.hand));
            }
            gone |= hand;
        }
        Ok(Self::from_view_unchecked(view, hands))
    }

    /// [`from_view`](Self::from_view) without its checks, for samplers.
    #[inline]
    pub fn from_view_unchecked(view: &View, hands: &[CardSet]) -> Self {
        let hands = std::array::from_fn(|seat| hands.get(seat).copied().unwrap_or_default());
        Self { hands, tricks: view.tricks }
    }
}

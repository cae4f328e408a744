//! Catching Farmers for learners. A view holds the whole round, so nothing else is remembered.

use cardlab_bots::Roster;
use cardlab_engine::catching_farmers::{Card, CardSet, CatchingFarmers, Event, Suit, View};
use cardlab_engine::{Game, PerSeat, Seat};

use super::{Encoding, Layout, Parts};

fn set(part: &mut [f32], cards: CardSet) {
    cards.iter().for_each(|card| part[card.index()] = 1.0);
}

impl Encoding for CatchingFarmers {
    type Memory = ();

    fn roster() -> Roster<Self> {
        cardlab_bots::catching_farmers::roster()
    }

    fn memory(&self) {}

    fn remember((): &mut (), _event: &Event) {}

    fn layout(&self) -> Layout {
        let seats = self.players();
        vec![
            ("hand", vec![20]),
            ("winners", vec![20]),
            ("suit_led", vec![4]),
            ("trick", vec![seats, 20]),
            ("played", vec![seats, 20]),
            ("order", vec![20]),
            ("voids", vec![seats, 4]),
            ("leader", vec![seats]),
            ("dealer", vec![seats]),
            ("minus", vec![1]),
            ("points", vec![seats]),
            ("round", vec![1]),
            ("standings", vec![seats]),
        ]
    }

    fn encode(
        &self,
        view: &View,
        round: usize,
        standings: &PerSeat<i32>,
        (): &(),
        out: &mut [f32],
    ) {
        let (mut parts, seats, pot) = (Parts(out), self.players(), self.worth(CardSet::JACKS));
        let from_me = |seat: Seat| seat.distance_from(view.seat(), seats);
        let suits = |part: &mut [f32], cards: CardSet| {
            part.iter_mut()
                .zip(Suit::ALL)
                .for_each(|(flag, suit)| *flag = f32::from(!(cards & suit.cards()).is_empty()));
        };
        set(parts.next(20), view.hand());
        set(parts.next(20), view.winners());
        suits(parts.next(4), view.suit_led());
        let (trick, played, order) =
            (parts.next(seats * 20), parts.next(seats * 20), parts.next(20));
        view.plays().enumerate().for_each(|(index, (seat, card))| {
            (if view.trick().contains(card) { &mut *trick } else { &mut *played })
                [20 * from_me(seat) + card.index()] = 1.0;
            order[card.index()] = (index + 1) as f32 / 20.0;
        });
        let (voids, part) = (view.voids(), parts.next(seats * 4));
        Seat::all(seats).for_each(|seat| suits(&mut part[4 * from_me(seat)..][..4], voids[seat]));
        parts.next(seats)[from_me(view.leader())] = 1.0;
        parts.next(seats)[from_me(view.dealer())] = 1.0;
        parts.next(1)[0] = f32::from(view.is_minus());
        let points = parts.next(seats);
        Seat::all(seats)
            .for_each(|seat| points[from_me(seat)] = view.points(seat) as f32 / pot.max(1) as f32);
        parts.finish(self, view.seat(), round, standings, pot);
    }

    fn action_count(&self) -> usize {
        20
    }

    fn action_number(&self, card: Card, _seat: Seat) -> usize {
        card.index()
    }
}

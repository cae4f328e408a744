//! Catching Farmers for learners. A view holds the whole round, so nothing else is remembered.

use cardlab_bots::catching_farmers::Worlds;
use cardlab_engine::catching_farmers::{Card, CardSet, CatchingFarmers, Event, Suit};
use cardlab_engine::{Game, Seat};

use crate::encoding::{Encoding, Knowledge, Part, Parts, Shape};

const CARDS: usize = Card::NUM;
const SUITS: usize = Suit::ALL.len();

fn set(part: &mut [f32], cards: CardSet) {
    cards.iter().for_each(|card| part[card.index()] = 1.0);
}

impl Encoding for CatchingFarmers {
    type Memory = ();
    type Worlds = Worlds;

    fn worlds(&self) -> Worlds {
        Worlds
    }

    fn memory(&self) {}

    fn remember((): &mut (), _event: &Event) {}

    fn shape(&self) -> Shape {
        let seats = self.players();
        let parts = vec![
            Part::new("hand", &[CARDS]),
            Part::new("winners", &[CARDS]),
            Part::new("suit_led", &[SUITS]),
            Part::new("trick", &[seats, CARDS]),
            Part::new("played", &[seats, CARDS]),
            Part::new("order", &[CARDS]),
            Part::new("voids", &[seats, SUITS]),
            Part::new("leader", &[seats]),
            Part::new("dealer", &[seats]),
            Part::new("minus", &[1]),
            Part::new("points", &[seats]),
            Part::new("round", &[1]),
            Part::new("standings", &[seats]),
        ];
        Shape { parts, actions: CARDS }
    }

    fn most_a_round(&self) -> i32 {
        self.worth(CardSet::JACKS)
    }

    fn encode(&self, known: Knowledge<'_, Self>, out: &mut [f32]) {
        let view = known.view;
        let mut parts = Parts(out);
        let seats = self.players();
        let pot = self.most_a_round();
        let from_me = |seat: Seat| seat.distance_from(view.seat(), seats);
        let suits = |part: &mut [f32], cards: CardSet| {
            part.iter_mut()
                .zip(Suit::ALL)
                .for_each(|(flag, suit)| *flag = f32::from(!(cards & suit.cards()).is_empty()));
        };
        set(parts.next(CARDS), view.hand());
        set(parts.next(CARDS), view.winners());
        suits(parts.next(SUITS), view.suit_led());
        let trick = parts.next(seats * CARDS);
        let played = parts.next(seats * CARDS);
        let order = parts.next(CARDS);
        view.plays().enumerate().for_each(|(index, (seat, card))| {
            (if view.trick().contains(card) { &mut *trick } else { &mut *played })
                [CARDS * from_me(seat) + card.index()] = 1.0;
            order[card.index()] = (index + 1) as f32 / CARDS as f32;
        });
        let voids = view.voids();
        let part = parts.next(seats * SUITS);
        Seat::all(seats)
            .for_each(|seat| suits(&mut part[SUITS * from_me(seat)..][..SUITS], voids[seat]));
        parts.next(seats)[from_me(view.leader())] = 1.0;
        parts.next(seats)[from_me(view.dealer())] = 1.0;
        parts.next(1)[0] = f32::from(view.is_minus());
        let points = parts.next(seats);
        Seat::all(seats)
            .for_each(|seat| points[from_me(seat)] = view.points(seat) as f32 / pot.max(1) as f32);
        parts.finish(self, view.seat(), &known);
    }

    fn action_number(&self, card: Card, _seat: Seat) -> usize {
        card.index()
    }
}

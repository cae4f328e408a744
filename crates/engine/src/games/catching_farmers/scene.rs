//! The table, for a page.

use super::{Card, CardSet, State, Suit, View};
use crate::{Colour, Face, Seat, Spread};

/// With the letters of the notation, so that a move is easily found.
fn face(card: Card) -> Face {
    let is_red = matches!(card.suit(), Suit::Diamonds | Suit::Hearts);
    let sign = ["♣", "♠", "♦", "♥"][card.suit() as usize];
    Face::up(format!("{card} {sign}")).coloured(is_red.then_some(Colour::Red))
}

fn by_suit(cards: CardSet) -> Vec<Face> {
    Suit::ALL.into_iter().flat_map(|suit| (cards & suit.cards()).iter()).map(face).collect()
}

pub(super) fn scene(view: &View, truth: Option<&State>) -> Vec<Spread> {
    let players = view.players();
    // A full trick stays on the table until the next lead.
    let trick = view.cards_played().chunks(players).last().unwrap_or_default();
    let plays = view.plays().skip(view.cards_played().len() - trick.len());
    let mut spreads: Vec<Spread> =
        plays.map(|(seat, card)| Spread::new(format!("seat {seat}"), [face(card)])).collect();
    for seat in Seat::all(players) {
        let own = (seat == view.seat()).then(|| view.hand());
        let hand = truth.map(|state| state.hand(seat)).or(own);
        let faces = hand.map_or(vec![Face::down(); view.hand_size(seat)], by_suit);
        let label = format!("points this round: {}", view.points(seat));
        spreads.push(Spread::new(label, faces).before(seat));
    }
    spreads
}

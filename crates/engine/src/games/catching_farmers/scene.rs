//! The table and the moves, as `analyse` shows them.

use super::{Card, CardSet, Rank, State, Suit, View};
use crate::{Colour, Face, Seat, Spread, Words};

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
    let sign = if view.is_minus() { "minus" } else { "plus" };
    let mut spreads = vec![Spread::new(format!("Jacks count {sign}"), [])];
    spreads.extend(plays.map(|(seat, card)| Spread::new(format!("seat {seat}"), [face(card)])));
    for seat in Seat::all(players) {
        let own = (seat == view.seat()).then(|| view.hand());
        let hand = truth.map(|state| state.hand(seat)).or(own);
        let faces = hand.map_or(vec![Face::down(); view.hand_size(seat)], by_suit);
        let label = format!("points this round: {}", view.points(seat));
        spreads.push(Spread::new(label, faces).before(seat));
    }
    spreads
}

pub(super) fn words(view: &View, card: Card) -> Words {
    let sort = match card.rank() {
        Rank::Ten => "a 10",
        Rank::Jack => "a Jack",
        _ => "a Queen, King or Ace",
    };
    match view.best().filter(|_| view.trick_len() > 0) {
        None => Words::new("lead").detail(card, sort),
        Some((_, best)) if best.suit() != card.suit() => Words::new("discard").detail(card, sort),
        Some((_, best)) => {
            let side = if view.winners().contains(card) { "over" } else { "under" };
            Words::new("play").detail(card, sort).then(side).detail(best, "the best card")
        }
    }
}

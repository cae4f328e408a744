//! The game in words, for people at a terminal.

use super::{Card, CardSet, Suit, View};
use crate::{Colour, Seat};

pub(super) const RULES: &str = "\
There are 20 cards: 10 J Q K A, from low to high, in clubs, spades, diamonds and hearts.
The seat left of the dealer leads any card. Follow suit if you can; otherwise play any card.
There are no trumps. The highest card of the suit led takes the trick and leads next.
Only Jacks count: JH 4, JD 3, JS 2, JC 1, unless the option `jacks` says otherwise.
They count as minus in the first half of the rounds and as plus in the second. Most points wins.";

pub(super) fn picture(view: &View, memory_aid: bool) -> String {
    let plays: Vec<String> =
        view.plays().map(|(seat, card)| format!("{card} (seat {seat})")).collect();
    let trick = plays[plays.len() - view.trick_len()..].join(", ");
    let points: Vec<String> =
        Seat::all(view.players()).map(|seat| view.points(seat).to_string()).collect();
    let sign = if view.is_minus() { "minus" } else { "plus" };
    let mut lines = vec![format!("Jacks count {sign}. Points this round: {}", points.join(" "))];
    if memory_aid {
        lines.push(format!("Unseen: {}", by_suit(view.unseen())));
    }
    lines.push(format!("Trick:  {}", if trick.is_empty() { "no card yet" } else { &trick }));
    lines.push(format!("Hand:   {}", by_suit(view.hand())));
    lines.join("\n")
}

fn by_suit(cards: CardSet) -> String {
    let suits =
        Suit::ALL.map(|suit| cards & suit.cards()).into_iter().filter(|suit| !suit.is_empty());
    suits.map(|suit| suit.to_string()).collect::<Vec<_>>().join("  ")
}

pub(super) fn colour(word: &str) -> Option<Colour> {
    let card = word.parse::<Card>().ok().filter(|card| card.to_string() == word)?;
    Some([Colour::Green, Colour::Cyan, Colour::Yellow, Colour::Red][card.suit() as usize])
}

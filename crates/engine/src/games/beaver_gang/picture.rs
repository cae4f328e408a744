//! The game in words, for people at a terminal.

use super::{Card, Slot, Stage, View};
use crate::{Colour, Seat};

pub(super) const RULES: &str = "\
Each seat has four face-down cards, slots 0 to 3, and looks once at slots 0 and 3.
Start a turn with take:S, which puts the top discard (a number) into your slot S, or with draw.
Then discard the drawn card, or use it:
  a number      keep:S puts it into your slot S
  [peek]        peek:S shows you your slot S
  [exchange]    exchange:S:P:T swaps your slot S with slot T of seat P, unseen
  [draw-twice]  draw gives a first card; if you discard that, you get a second, which you must use
                (unless the option `second-card` says otherwise)
End the turn with knock or pass. After a knock each other seat has one more turn.
Then all cards are shown, specials are replaced by drawn numbers, and each seat scores its sum.
Fewest points wins.";

pub(super) fn picture(view: &View, memory_aid: bool) -> String {
    let mut lines = Vec::new();
    for owner in Seat::all(view.players()) {
        let cards = Slot::ALL.map(|slot| match view.card(owner, slot) {
            Some(card) if memory_aid || view.stage() == Stage::Over => format!("[{card}]"),
            _ => "[?]".to_owned(),
        });
        let knocked = if view.knocker() == Some(owner) { "  has knocked" } else { "" };
        lines.push(format!("seat {owner}: {}{knocked}", cards.join(" ")));
    }
    lines.push(format!("Top discard: [{}]. Draw pile: {} cards.", view.top(), view.pile_size()));
    if let Some(card) = view.held() {
        let which = match view.stage() {
            Stage::First => ", the first card of two",
            Stage::Second => ", the second card of two",
            _ => "",
        };
        lines.push(format!("In hand: [{card}]{which}"));
    }
    lines.join("\n")
}

pub(super) fn colour(word: &str) -> Option<Colour> {
    word.strip_prefix('[')?.strip_suffix(']')?.parse().ok().map(colour_of)
}

pub(super) fn colour_of(card: Card) -> Colour {
    match card.number() {
        Some(0..=3) => Colour::Green,
        Some(4..=6) => Colour::Yellow,
        Some(_) => Colour::Red,
        None => Colour::Magenta,
    }
}

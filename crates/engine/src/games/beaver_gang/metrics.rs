//! What is counted of a seat's play.

use super::{Action, BeaverGang, Card, Event, PerPlace};
use crate::{Cases, MAX_PLAYERS, Metric, PlayedRound, Scale, Seat};

const NAMES: [(&str, Scale); 7] = [
    ("knocks", Scale::Share),
    ("knock-wins", Scale::Share),
    ("knock-sum", Scale::Mean),
    ("takes", Scale::Share),
    ("uses-exchange", Scale::Share),
    ("uses-peek", Scale::Share),
    ("uses-draw-twice", Scale::Share),
];
/// The mean of the pack's numbers, one of which replaces a special.
const SPECIAL_WORTH: u8 = 5;

pub(super) fn metrics() -> Vec<Metric<BeaverGang>> {
    vec![Metric::several(NAMES, count)]
}

/// How often a seat did the things that the metrics are made of.
#[derive(Clone, Copy, Default)]
struct Habits {
    took: u32,
    drew: u32,
    /// By kind of card.
    held: [u32; Card::KINDS],
    discarded: [u32; Card::KINDS],
}

fn count(round: &PlayedRound<'_, BeaverGang>, cases: &mut [Cases]) {
    let [knocks, knock_wins, knock_sum, takes, uses @ ..] = cases else { return };
    let mut habits = [Habits::default(); MAX_PLAYERS];
    let mut cards = PerPlace::from_fn(|place| round.dealt.display(place.owner)[place.slot.index()]);
    let mut in_hand = Card::default();
    let mut knocker = None;
    for event in round.events {
        match *event {
            Event::Took { seat, card, .. } => {
                habits[seat.index()].took += 1;
                in_hand = card;
            }
            Event::Held { seat, card } => {
                habits[seat.index()].held[card.index()] += 1;
                in_hand = card;
            }
            Event::Discarded { seat, card } => habits[seat.index()].discarded[card.index()] += 1,
            Event::Knocked { seat } => {
                let display = cards.display_mut(seat).iter();
                let sum: u8 = display.map(|card| card.number().unwrap_or(SPECIAL_WORTH)).sum();
                knock_sum.add(seat, sum);
                knock_wins.add_units(seat, round.wins[seat].into(), 1);
                knocker = Some(seat);
            }
            _ => {}
        }
        cards.follow(event, || in_hand);
    }
    for each in round.moves {
        let habits = &mut habits[each.seat.index()];
        habits.drew += u32::from(each.action == Action::Draw);
    }
    for seat in Seat::all(round.scores.len()) {
        let Habits { took, drew, held, discarded, .. } = &habits[seat.index()];
        let used = |card: Card| held[card.index()] - discarded[card.index()];
        knocks.add_all(seat, u32::from(knocker == Some(seat)), 1);
        // To use a `draw-twice` is a `draw` too, but starts no turn.
        takes.add_all(seat, *took, took + drew - used(Card::DRAW_TWICE));
        for (cases, card) in uses.iter_mut().zip([Card::EXCHANGE, Card::PEEK, Card::DRAW_TWICE]) {
            cases.add_all(seat, used(card), held[card.index()]);
        }
    }
}

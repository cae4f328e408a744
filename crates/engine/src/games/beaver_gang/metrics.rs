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
const DEFINITIONS: [&str; NAMES.len()] = [
    "The share of rounds in which it chose to knock.",
    "The share of its knocks after which it won the round.",
    "The true sum of its cards when it knocked, in points, with a special card as 5.",
    "The share of its turns in which it took the top discard, and did not draw.",
    "The share that it used of the exchange cards that it drew.",
    "The share that it used of the peek cards that it drew.",
    "The share that it used of the draw-twice cards that it drew.",
];
/// The mean of the pack's numbers, one of which replaces a special.
const SPECIAL_WORTH: u8 = 5;

pub(super) fn metrics() -> Vec<Metric<BeaverGang>> {
    vec![Metric::several(NAMES, count).defined_as(DEFINITIONS)]
}

/// The cards of one kind that a seat has held and discarded. All numbers are one kind.
#[derive(Clone, Copy, Default)]
struct Handled {
    held: u16,
    discarded: u16,
}

/// How often a seat did the things that the metrics are made of.
#[derive(Clone, Copy, Default)]
struct Habits {
    took: u16,
    drew: u16,
    /// The numbers, and then the specials in order.
    cards: [Handled; 4],
}

impl Habits {
    fn of(&mut self, card: Card) -> &mut Handled {
        &mut self.cards[card.index().saturating_sub(Card::EXCHANGE.index() - 1) % 4]
    }
}

/// The events of the turns, without those of the deal and the scoring.
fn turns<'a>(round: &PlayedRound<'a, BeaverGang>) -> impl Iterator<Item = &'a Event> {
    // The start, two looks for each seat, and the first discard.
    let dealing = 2 * round.scores.len() + 2;
    round.events[dealing..].iter().take_while(|event| !matches!(event, Event::Shown { .. }))
}

fn count(round: &PlayedRound<'_, BeaverGang>, cases: &mut [Cases]) {
    let [knocks, knock_wins, knock_sum, takes, exchanges, peeks, draws] = cases else { return };
    let round = &round.without_idle_turns();
    let seats = Seat::all(round.scores.len());
    let mut habits = [Habits::default(); MAX_PLAYERS];
    let mut cards = PerPlace::<Card>::default();
    seats
        .clone()
        .for_each(|seat| cards.display_mut(seat).copy_from_slice(&round.dealt.display(seat)));
    let mut in_hand = Card::default();
    let mut knocker = None;
    for event in turns(round) {
        match *event {
            Event::Took { seat, card, .. } => {
                habits[seat.index()].took += 1;
                cards.follow(event, || card);
            }
            Event::Held { seat, card } => {
                habits[seat.index()].of(card).held += 1;
                in_hand = card;
            }
            Event::Discarded { seat, card } => habits[seat.index()].of(card).discarded += 1,
            Event::Knocked { seat } => {
                let display = cards.display_mut(seat).iter();
                let sum: u8 = display.map(|card| card.number().unwrap_or(SPECIAL_WORTH)).sum();
                knock_sum.add_all(seat, sum.into(), 1);
                knock_wins.add_units(seat, round.wins[seat].into(), 1);
                knocker = Some(seat);
            }
            _ => cards.follow(event, || in_hand),
        }
    }
    for each in round.moves {
        habits[each.seat.index()].drew += u16::from(each.action == Action::Draw);
    }
    for seat in seats {
        let Habits { took, drew, cards: [_, exchange, peek, draw_twice] } = habits[seat.index()];
        let add = |cases: &mut Cases, Handled { held, discarded }| {
            cases.add_all(seat, (held - discarded).into(), held.into());
        };
        add(exchanges, exchange);
        add(peeks, peek);
        add(draws, draw_twice);
        // To use a `draw-twice` is a `draw` too, but starts no turn.
        let turns = took + drew - (draw_twice.held - draw_twice.discarded);
        takes.add_all(seat, took.into(), turns.into());
        knocks.add_all(seat, u32::from(knocker == Some(seat)), 1);
    }
}

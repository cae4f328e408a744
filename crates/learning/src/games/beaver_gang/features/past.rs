//! From a world back to its deal. Every card that was ever hidden has since been shown, or still
//! lies in a display, so a world leaves one way in which the round can have gone.

use std::mem::replace;

use cardlab_engine::beaver_gang::{Action, BeaverGang, Card, Deal, Event, Slot, State};
use cardlab_engine::{Game, Seat};

use crate::features::Past;

pub(super) fn retrace(
    game: &BeaverGang,
    world: &State,
    seen: &[Event],
) -> Option<Past<BeaverGang>> {
    let start = seen.iter().rposition(is_start)?;
    let displays = Seat::all(game.players()).map(|seat| world.display(seat)).collect();
    undo(&seen[start..], displays, world.held())
}

pub(super) fn finished_rounds(game: &BeaverGang, seen: &[Event]) -> Vec<Past<BeaverGang>> {
    let finished = |events: &[Event]| {
        let mut displays = vec![None; game.players()];
        for event in events {
            if let Event::Shown { seat, display } = *event {
                displays[seat.index()] = Some(display);
            }
        }
        undo(events, displays.into_iter().collect::<Option<_>>()?, None)
    };
    seen.chunk_by(|_, next| !is_start(next)).filter_map(finished).collect()
}

fn is_start(event: &Event) -> bool {
    matches!(event, Event::RoundStarted { .. })
}

/// Goes back through the `events` of one round, from the cards that they led to.
fn undo(
    events: &[Event],
    mut displays: Vec<[Card; Slot::NUM]>,
    held: Option<Card>,
) -> Option<Past<BeaverGang>> {
    let Event::RoundStarted { starter } = *events.first()? else { return None };
    let mut drawn = Vec::with_capacity(events.len());
    drawn.extend(held);
    for event in events.iter().rev() {
        match *event {
            Event::Took { seat, slot, replaced, .. } => {
                displays[seat.index()][slot.index()] = replaced;
            }
            Event::Kept { seat, slot, replaced } => {
                drawn.push(replace(&mut displays[seat.index()][slot.index()], replaced));
            }
            Event::Exchanged { seat, slot, other, other_slot } => {
                let taken = displays[seat.index()][slot.index()];
                let given = replace(&mut displays[other.index()][other_slot.index()], taken);
                displays[seat.index()][slot.index()] = given;
                drawn.push(Card::EXCHANGE);
            }
            Event::TurnedUp { card }
            | Event::Discarded { card, .. }
            | Event::Replaced { card, .. } => drawn.push(card),
            Event::Peeked { .. } => drawn.push(Card::PEEK),
            Event::DrewTwice { .. } => drawn.push(Card::DRAW_TWICE),
            _ => {}
        }
    }
    drawn.reverse();

    Some(Past::new(starter, Deal::new(displays, drawn), actions(events)))
}

fn actions(events: &[Event]) -> Vec<Action> {
    let mut last_to_draw = None;
    let action = |event: &Event| match *event {
        // A further card in one turn comes without being asked for.
        Event::Drew { seat } => (last_to_draw.replace(seat) != Some(seat)).then_some(Action::Draw),
        Event::Took { slot, .. } => {
            last_to_draw = None;
            Some(Action::Take(slot))
        }
        Event::DrewTwice { .. } => Some(Action::Draw),
        Event::Kept { slot, .. } => Some(Action::Keep(slot)),
        Event::Discarded { .. } => Some(Action::Discard),
        Event::Peeked { slot, .. } => Some(Action::Peek(slot)),
        Event::Exchanged { slot, other, other_slot, .. } => {
            Some(Action::Exchange(slot, other, other_slot))
        }
        Event::Knocked { .. } => Some(Action::Knock),
        Event::Passed { .. } => Some(Action::Pass),
        _ => None,
    };
    events.iter().filter_map(action).collect()
}

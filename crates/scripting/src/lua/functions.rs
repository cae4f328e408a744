//! The functions that a script can call while a round is played. Each reads its arguments into an operation.

use super::arguments::{expected, name_among, stored};
use super::ffi::{Arguments, HostFunction};
use super::operation::{Operation, Wanted};
use super::value::{Handle, Value};
use crate::definition::{Argument, Definition, Place, Seats, Word, ZoneKind, bit};
use crate::limits::MAX_COMPARED;
use crate::table::{Cards, Fault};

type Read = Result<Operation, Fault>;

pub static GLOBALS: &[(&str, HostFunction)] = &[
    ("move", |game, given| move_cards(game, given, false)),
    ("move_under", |game, given| move_cards(game, given, true)),
    ("swap", |game, given| Ok(Operation::Swap(given.place(game, 0)?, given.place(game, 1)?))),
    ("shuffle", |game, given| given.place(game, 0).map(Operation::Shuffle)),
    ("turn_up", |game, given| show(game, given, 0, game.everyone(), true)),
    ("turn_down", |game, given| given.place(game, 0).map(Operation::TurnDown)),
    ("show", |game, given| show(game, given, 0, game.everyone(), false)),
    ("look", |game, given| show(game, given, 1, bit(given.seat(game, 0)?), false)),
    ("announce", |game, given| Ok(Operation::Announce(given.place(game, 0)?, given.set(game, 1)?))),
    ("reveal", |game, given| given.counter(game).map(Operation::Reveal)),
    ("ask", ask),
    ("offer", |game, given| {
        given.pattern(game).map(|(verb, values)| Operation::Offer(verb as u8, values))
    }),
    ("offer_cards", |game, given| offer_cards(game, given, false)),
    ("follow", |game, given| offer_cards(game, given, true)),
    ("offer_slots", |game, given| offer_slots(game, given, false)),
    ("offer_face_down", |game, given| offer_slots(game, given, true)),
    ("score", score),
    ("finish", finish),
    ("end_turn", |_, _| Ok(Operation::EndTurn)),
    ("limit_reached", |game, given| given.whole(game, 0).map(Operation::LimitReached)),
    ("are_equal", are_equal),
    ("left", left),
    ("points_of", |game, given| given.seat(game, 0).map(Operation::Points)),
    ("total_of", |game, given| given.seat(game, 0).map(Operation::Total)),
    ("turns_played", |_, _| Ok(Operation::Turns)),
    ("round_number", |_, _| Ok(Operation::RoundNumber)),
    ("first_seat", |_, _| Ok(Operation::FirstSeat)),
    ("decision", |_, _| Ok(Operation::Decision)),
    ("unseen", |_, _| Ok(Operation::Unseen)),
    ("random", random),
];

/// The methods of a zone or a slot.
pub static METHODS: &[(&str, HostFunction)] = &[
    ("card", |game, given| given.place(game, 0).map(Operation::Card)),
    ("cards", |game, given| given.place(game, 0).map(Operation::Cards)),
    ("count", count),
    ("has", |game, given| Ok(Operation::Has(given.place(game, 0)?, wanted(game, given)?))),
    ("is_empty", |game, given| given.place(game, 0).map(Operation::IsEmpty)),
    ("face_down", |game, given| given.place(game, 0).map(Operation::FaceDown)),
    ("is_face_up", |game, given| given.place(game, 0).map(Operation::IsFaceUp)),
    ("sum", |game, given| Ok(Operation::Sum(given.place(game, 0)?, given.attribute(game, 1)?))),
    ("highest", |game, given| extreme(game, given, 1, false)),
    ("lowest", |game, given| extreme(game, given, -1, false)),
    ("highest_slot", |game, given| extreme(game, given, 1, true)),
    ("lowest_slot", |game, given| extreme(game, given, -1, true)),
];

/// The metamethods of counters.
pub static COUNTERS: &[(&str, HostFunction)] = &[
    ("__index", |game, given| given.counter(game).map(Operation::Counter)),
    ("__newindex", set_counter),
];

pub static TAIL_CALL: HostFunction =
    |game, given| Ok(Operation::TailCall(given.whole(game, 0)? as u16));

fn move_cards(game: &Definition, given: Arguments<'_>, under: bool) -> Read {
    let cards = match given.get(0) {
        Value::Integer(count @ 0..) => Cards::Count(count.try_into().unwrap_or(u16::MAX)),
        Value::Handle(Handle::All) => Cards::All,
        Value::Handle(Handle::Card(card)) => Cards::Named(card),
        Value::Handle(Handle::Set(set)) => Cards::OneOf(set),
        Value::Handle(Handle::Secret(argument)) => Cards::Secret(argument),
        other => return Err(expected(game, "a number of cards, a card, a set or ALL", other)),
    };
    Ok(Operation::Move { cards, from: given.place(game, 1)?, to: given.place(game, 2)?, under })
}

/// The place is the argument at `index`, and any count follows it.
fn show(
    game: &Definition,
    given: Arguments<'_>,
    index: usize,
    seats: Seats,
    turns_up: bool,
) -> Read {
    let count = match given.get(index + 1) {
        Value::Nil => None,
        Value::Integer(count @ 0..) => Some(count.try_into().unwrap_or(u8::MAX)),
        other => return Err(expected(game, "a number of cards", other)),
    };
    Ok(Operation::Show { seats, place: given.place(game, index)?, count, turns_up })
}

fn set_counter(game: &Definition, given: Arguments<'_>) -> Read {
    let index = given.counter(game)?;
    Ok(match given.get(2) {
        Value::Handle(Handle::Secret(argument)) => Operation::SetCounterToSecret(index, argument),
        value => Operation::SetCounter(
            index,
            stored(game, &game.counters[usize::from(index)].holds, value)?,
        ),
    })
}

fn ask(game: &Definition, given: Arguments<'_>) -> Read {
    let decisions = &game.header.decisions;
    let decision = match given.get(1) {
        Value::Nil if decisions.len() == 1 => 0,
        name => name_among(game, "decision", name, decisions.iter())?,
    };
    Ok(Operation::Ask(given.seat(game, 0)?, decision as u8))
}

fn offer_cards(game: &Definition, given: Arguments<'_>, follows: bool) -> Read {
    let verb = given.verb(game, 0)?;
    if game.verbs[verb].arguments != [Argument::Card] {
        return Err(
            format!("`{}` must have a card as its only argument", game.verbs[verb].name).into()
        );
    }
    Ok(Operation::OfferCards {
        verb: verb as u8,
        place: given.place(game, 1)?,
        sets: given.sets(game, 2)?,
        follows,
    })
}

/// The argument at `index`, which must be a whole zone of slots.
fn slots(game: &Definition, given: Arguments<'_>, index: usize) -> Result<Place, Fault> {
    let place = given.place(game, index)?;
    if game.zone(place).kind != ZoneKind::Slots || place.slot.is_some() {
        return Err(expected(game, "a zone of slots", given.get(index)));
    }
    Ok(place)
}

fn offer_slots(game: &Definition, given: Arguments<'_>, is_face_down: bool) -> Read {
    let verb = given.verb(game, 0)?;
    let place = slots(game, given, 1)?;
    let size = game.zone(place).size;
    let are_slots = |words: &[Word]| {
        words.len() >= size && (0..).zip(words).all(|(slot, word)| *word == Word::Number(slot))
    };
    if !matches!(&game.verbs[verb].arguments[..], [Argument::OneOf(words)] if are_slots(words)) {
        return Err(format!(
            "`{}` must have `range(0, {})` as its only argument",
            game.verbs[verb].name,
            size - 1
        )
        .into());
    }
    Ok(Operation::OfferSlots { verb: verb as u8, place, is_face_down })
}

fn are_equal(game: &Definition, given: Arguments<'_>) -> Read {
    if !(2..=MAX_COMPARED).contains(&given.len()) {
        return Err(format!("`are_equal` takes 2 to {MAX_COMPARED} slots or piles").into());
    }
    let mut places = [given.place(game, 0)?; MAX_COMPARED];
    for (index, place) in places.iter_mut().enumerate().take(given.len()) {
        *place = given.place(game, index)?;
        if place.slot.is_none() && game.zone(*place).kind != ZoneKind::Pile {
            return Err(expected(game, "a slot or a pile", given.get(index)));
        }
    }
    Ok(Operation::AreEqual(places))
}

fn score(game: &Definition, given: Arguments<'_>) -> Read {
    let seat = given.seat(game, 0)?;
    Ok(match given.get(1) {
        Value::Handle(Handle::Place(place)) => {
            Operation::ScoreSum(seat, place, given.attribute(game, 2)?)
        }
        _ => Operation::Score(seat, given.whole(game, 1)?),
    })
}

fn finish(game: &Definition, given: Arguments<'_>) -> Read {
    let next_first = (given.get(0) != Value::Nil).then(|| given.seat(game, 0));
    Ok(Operation::Finish(next_first.transpose()?))
}

fn left(game: &Definition, given: Arguments<'_>) -> Read {
    let steps =
        if given.len() > 1 { given.whole(game, 1)?.rem_euclid(game.players as i32) } else { 1 };
    Ok(Operation::Constant(given.seat(game, 0)?.ahead(steps as usize, game.players)))
}

fn random(game: &Definition, given: Arguments<'_>) -> Read {
    match given.get(0) {
        Value::Nil => Ok(Operation::Random(None)),
        Value::Integer(1..) => Ok(Operation::Random(Some(given.whole(game, 0)? as u32))),
        other => Err(expected(game, "a whole number from 1", other)),
    }
}

fn wanted(game: &Definition, given: Arguments<'_>) -> Result<Wanted, Fault> {
    match given.get(1) {
        Value::Handle(Handle::Card(card)) => Ok(Wanted::Card(card)),
        Value::Handle(Handle::Set(set)) => Ok(Wanted::Set(set)),
        other => Err(expected(game, "a card or a set of cards", other)),
    }
}

fn count(game: &Definition, given: Arguments<'_>) -> Read {
    let place = given.place(game, 0)?;
    Ok(if given.len() == 1 {
        Operation::Count(place)
    } else {
        Operation::CountOf(place, wanted(game, given)?)
    })
}

fn extreme(game: &Definition, given: Arguments<'_>, sign: i8, wants_slot: bool) -> Read {
    let place = if wants_slot { slots(game, given, 0)? } else { given.place(game, 0)? };
    Ok(Operation::Extreme {
        place,
        attribute: given.attribute(game, 1)?,
        sets: given.sets(game, 2)?,
        sign,
        wants_slot,
    })
}

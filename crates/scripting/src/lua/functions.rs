//! The functions that a script can call while a round is played.

use super::arguments::{argument_of, expected, name_among, stored, unstored};
use super::ffi::{Arguments, HostFunction};
use super::value::{Handle, Reply, Value};
use crate::bits::Bits;
use crate::definition::{Card, bit};
use crate::table::{Cards, Fault, Mode, Round};

type Answer = Result<Reply, Fault>;

/// The most sets that one call takes.
const MAX_UNITED: usize = 16;

pub static GLOBALS: &[(&str, HostFunction)] = &[
    ("move", |round, arguments| move_cards(round, arguments, false)),
    ("move_under", |round, arguments| move_cards(round, arguments, true)),
    ("swap", swap),
    ("shuffle", shuffle),
    ("turn_up", |round, arguments| show(round, arguments, true)),
    ("turn_down", turn_down),
    ("show", |round, arguments| show(round, arguments, false)),
    ("look", look),
    ("announce", announce),
    ("reveal", reveal),
    ("ask", ask),
    ("offer", offer),
    ("offer_cards", |round, arguments| offer_cards(round, arguments, false)),
    ("follow", |round, arguments| offer_cards(round, arguments, true)),
    ("score", score),
    ("finish", finish),
    ("end_turn", end_turn),
    ("limit_reached", limit_reached),
    ("left", left),
    ("points_of", points_of),
    ("total_of", total_of),
    ("turns_played", |round, _| whole(round.state.turns.unwrap_or(0))),
    ("round_number", |round, _| whole(round.state.round as i64 + 1)),
    ("first_seat", |round, _| whole(round.state.first.index() as i64)),
    ("decision", decision),
    ("unseen", |round, _| round.list_unseen().map(|()| Reply::List)),
    ("random", random),
];

/// The methods of a zone or a slot.
pub static METHODS: &[(&str, HostFunction)] = &[
    ("card", card),
    ("cards", cards),
    ("count", |round, arguments| whole(count(round, arguments)? as i64)),
    ("has", |round, arguments| flag(count(round, arguments)? > 0)),
    ("is_empty", is_empty),
    ("face_down", face_down),
    ("sum", sum),
    ("highest", |round, arguments| extreme(round, arguments, 1)),
    ("lowest", |round, arguments| extreme(round, arguments, -1)),
];

/// The metamethods of counters.
pub static COUNTERS: &[(&str, HostFunction)] =
    &[("__index", get_counter), ("__newindex", set_counter)];

#[inline]
fn done(result: Result<(), Fault>) -> Answer {
    result.map(|()| Reply::Nothing)
}

#[inline]
fn whole(number: impl Into<i64>) -> Answer {
    Ok(Reply::One(Value::Integer(number.into())))
}

#[inline]
fn flag(flag: bool) -> Answer {
    Ok(Reply::One(Value::Flag(flag)))
}

#[inline]
fn move_cards(round: &mut Round<'_>, arguments: Arguments<'_>, under: bool) -> Answer {
    let definition = round.definition.0;
    let cards = match arguments.get(0) {
        Value::Integer(count @ 0..) => Cards::Count(count as usize),
        Value::Handle(Handle::All) => Cards::All,
        Value::Handle(Handle::Card(card)) => Cards::Named(card),
        Value::Handle(Handle::Set(set)) => Cards::OneOf(set),
        Value::Handle(Handle::Secret(argument)) => Cards::Secret(argument),
        other => {
            return Err(expected(definition, "a number of cards, a card, a set or ALL", other));
        }
    };
    done(round.move_cards(
        cards,
        arguments.place(definition, 1)?,
        arguments.place(definition, 2)?,
        under,
    ))
}

fn swap(round: &mut Round<'_>, arguments: Arguments<'_>) -> Answer {
    let definition = round.definition.0;
    done(round.swap(arguments.place(definition, 0)?, arguments.place(definition, 1)?))
}

fn shuffle(round: &mut Round<'_>, arguments: Arguments<'_>) -> Answer {
    done(round.shuffle(arguments.place(round.definition.0, 0)?))
}

fn show(round: &mut Round<'_>, arguments: Arguments<'_>, turns_up: bool) -> Answer {
    let definition = round.definition.0;
    let place = arguments.place(definition, 0)?;
    done(round.show(definition.everyone(), place, arguments.count(definition, 1)?, turns_up))
}

fn turn_down(round: &mut Round<'_>, arguments: Arguments<'_>) -> Answer {
    done(round.turn_down(arguments.place(round.definition.0, 0)?))
}

fn look(round: &mut Round<'_>, arguments: Arguments<'_>) -> Answer {
    let definition = round.definition.0;
    let seat = arguments.seat(definition, 0)?;
    done(round.show(
        bit(seat),
        arguments.place(definition, 1)?,
        arguments.count(definition, 2)?,
        false,
    ))
}

fn announce(round: &mut Round<'_>, arguments: Arguments<'_>) -> Answer {
    let definition = round.definition.0;
    flag(round.announce(arguments.place(definition, 0)?, arguments.set(definition, 1)?)?)
}

fn reveal(round: &mut Round<'_>, arguments: Arguments<'_>) -> Answer {
    let definition = round.definition.0;
    let index = arguments.counter(definition)?;
    Ok(Reply::One(unstored(&definition.counters[index].holds, round.reveal(index)?)))
}

fn get_counter(round: &mut Round<'_>, arguments: Arguments<'_>) -> Answer {
    let definition = round.definition.0;
    let index = arguments.counter(definition)?;
    let holds = &definition.counters[index].holds;
    Ok(Reply::One(round.counter(index)?.map_or(Value::Nil, |number| unstored(holds, number))))
}

fn set_counter(round: &mut Round<'_>, arguments: Arguments<'_>) -> Answer {
    let definition = round.definition.0;
    let index = arguments.counter(definition)?;
    let counter = &definition.counters[index];
    let value = match (arguments.get(2), round.action) {
        (Value::Handle(Handle::Secret(argument)), Some(action)) => {
            if !counter.is_private || counter.owner != round.actor {
                return Err(
                    "a secret argument can go only in a private counter of the seat that chose it"
                        .into(),
                );
            }
            argument_of(action, argument.into())
        }
        (value, _) => value,
    };
    done(round.set_counter(index, stored(definition, &counter.holds, value)?))
}

fn ask(round: &mut Round<'_>, arguments: Arguments<'_>) -> Answer {
    let definition = round.definition.0;
    let decisions = &definition.header.decisions;
    let decision = match arguments.get(1) {
        Value::Nil if decisions.len() == 1 => 0,
        name => name_among(definition, "decision", name, decisions.iter())?,
    };
    done(round.ask(arguments.seat(definition, 0)?, decision))
}

fn offer(round: &mut Round<'_>, arguments: Arguments<'_>) -> Answer {
    let (verb, given) = arguments.pattern(round.definition.0)?;
    done(round.offer(verb, given))
}

#[inline]
fn offer_cards(round: &mut Round<'_>, arguments: Arguments<'_>, follows: bool) -> Answer {
    let definition = round.definition.0;
    let verb = arguments.verb(definition, 0)?;
    let place = arguments.place(definition, 1)?;
    let mut sets = [0; MAX_UNITED];
    let sets = sets
        .get_mut(..arguments.len() - 2)
        .ok_or_else(|| format!("one call takes at most {MAX_UNITED} sets"))?;
    for (index, set) in sets.iter_mut().enumerate() {
        *set = arguments.set(definition, 2 + index)?;
    }
    done(round.offer_cards(verb, place, sets, follows))
}

fn score(round: &mut Round<'_>, arguments: Arguments<'_>) -> Answer {
    let definition = round.definition.0;
    done(round.score(arguments.seat(definition, 0)?, arguments.whole(definition, 1)?))
}

fn finish(round: &mut Round<'_>, arguments: Arguments<'_>) -> Answer {
    let next_first =
        (arguments.get(0) != Value::Nil).then(|| arguments.seat(round.definition.0, 0));
    done(round.finish(next_first.transpose()?))
}

fn end_turn(round: &mut Round<'_>, _: Arguments<'_>) -> Answer {
    round.check_may_change()?;
    let turns = round.state.turns.unwrap_or(0).saturating_add(1);
    round.state.turns = Some(turns);
    whole(turns)
}

fn limit_reached(round: &mut Round<'_>, _: Arguments<'_>) -> Answer {
    round.check_may_change()?;
    round.state.hit_limit = true;
    Ok(Reply::Nothing)
}

fn left(round: &mut Round<'_>, arguments: Arguments<'_>) -> Answer {
    let definition = round.definition.0;
    let players = definition.players;
    let steps = if arguments.len() > 1 {
        arguments.whole(definition, 1)?.rem_euclid(players as i64)
    } else {
        1
    };
    whole(arguments.seat(definition, 0)?.ahead(steps as usize, players).index() as i64)
}

fn points_of(round: &mut Round<'_>, arguments: Arguments<'_>) -> Answer {
    whole(round.state.scores[arguments.seat(round.definition.0, 0)?])
}

fn total_of(round: &mut Round<'_>, arguments: Arguments<'_>) -> Answer {
    whole(round.state.carried.totals[arguments.seat(round.definition.0, 0)?])
}

fn decision(round: &mut Round<'_>, _: Arguments<'_>) -> Answer {
    let name = &round.definition.0.header.decisions[usize::from(round.state.decision)];
    Ok(Reply::One(round.state.to_act.map_or(Value::Nil, |_| Value::Text(name.as_bytes()))))
}

fn random(round: &mut Round<'_>, arguments: Arguments<'_>) -> Answer {
    let definition = round.definition.0;
    let rng = round.bot_rng.as_mut().ok_or(match round.mode {
        Mode::Bot(_) => "a bot that calls `random` must declare `uses_chance = true`",
        _ => "`random` is for bots. All chance of the rules comes from shuffled cards",
    })?;
    match arguments.get(0) {
        Value::Nil => Ok(Reply::One(Value::Number(rng.fraction()))),
        Value::Integer(most @ 1..) => whole(1 + rng.below(most as usize) as i64),
        other => Err(expected(definition, "a whole number from 1", other)),
    }
}

fn card(round: &mut Round<'_>, arguments: Arguments<'_>) -> Answer {
    Ok(Reply::One(Value::card(round.card(arguments.place(round.definition.0, 0)?)?)))
}

fn cards(round: &mut Round<'_>, arguments: Arguments<'_>) -> Answer {
    round.list_cards(arguments.place(round.definition.0, 0)?).map(|()| Reply::List)
}

/// The cards of a place: all, the copies of a card, or those of a set.
#[inline]
fn count(round: &mut Round<'_>, arguments: Arguments<'_>) -> Result<usize, Fault> {
    let definition = round.definition.0;
    let place = arguments.place(definition, 0)?;
    let wanted = match arguments.get(1) {
        Value::Handle(Handle::Card(card)) => Bits::only(card),
        Value::Handle(Handle::Set(set)) => definition.sets[usize::from(set)],
        _ if arguments.len() == 1 => return Ok(round.state.zones.filled(place).count()),
        other => return Err(expected(definition, "a card or a set of cards", other)),
    };
    let mut count = 0;
    round.each_card(place, |_, card| count += usize::from(wanted.contains(card)))?;
    Ok(count)
}

fn is_empty(round: &mut Round<'_>, arguments: Arguments<'_>) -> Answer {
    flag(round.state.zones.filled(arguments.place(round.definition.0, 0)?).next().is_none())
}

fn face_down(round: &mut Round<'_>, arguments: Arguments<'_>) -> Answer {
    let tokens = round.state.zones.filled(arguments.place(round.definition.0, 0)?);
    whole(tokens.filter(|token| !token.is_face_up()).count() as i64)
}

fn sum(round: &mut Round<'_>, arguments: Arguments<'_>) -> Answer {
    let definition = round.definition.0;
    let place = arguments.place(definition, 0)?;
    let (_, values) = arguments.attribute(definition, 1)?;
    let mut sum = 0i64;
    round.each_card(place, |_, card| {
        sum = sum.saturating_add(values[usize::from(card)].unwrap_or(0))
    })?;
    whole(sum)
}

/// The card with the highest attribute times `sign`, within the first of some sets that has any.
#[inline]
fn extreme(round: &mut Round<'_>, arguments: Arguments<'_>, sign: i64) -> Answer {
    let definition = round.definition.0;
    let place = arguments.place(definition, 0)?;
    let (_, values) = arguments.attribute(definition, 1)?;
    let is_ordered = round.is_ordered(place);
    for index in 2..arguments.len().max(3) {
        let set = match index < arguments.len() {
            true => &definition.sets[usize::from(arguments.set(definition, index)?)],
            false => &Bits::ALL,
        };
        let mut best: Option<(i64, Card, usize)> = None;
        round.each_card(place, |position, card| {
            let Some(value) = values[usize::from(card)].filter(|_| set.contains(card)) else {
                return;
            };
            let value = value.saturating_mul(sign);
            let beats =
                |(most, other, _)| value > most || (value == most && !is_ordered && card < other);
            if best.is_none_or(beats) {
                best = Some((value, card, position));
            }
        })?;
        match best {
            Some((_, card, position)) if is_ordered => return Ok(Reply::CardAt(card, position)),
            Some((_, card, _)) => return Ok(Reply::One(Value::card(Some(card)))),
            None => {}
        }
    }
    Ok(Reply::One(Value::Nil))
}

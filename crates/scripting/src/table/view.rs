//! What one seat knows of a round.

use cardlab_engine::{Rng, Seat};
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use super::action::Legal;
use super::state::{Carried, State, Token, Voids};
use super::zones::Vacancy;
use crate::definition::{Defined, Place, ZoneKind, bit};

/// What one seat knows of a round of a rules file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub(crate) seat: Seat,
    /// The state with all that the seat does not know erased.
    pub(crate) known: State,
}

impl View {
    pub(crate) fn new(state: &State, seat: Seat) -> Self {
        let mut view = Self { seat, known: *state };
        let known = &mut view.known;
        let definition = state.definition().0;
        let own = bit(seat);
        for place in definition.places() {
            let tokens = known.zones.at_mut(place);
            for token in tokens.iter_mut() {
                token.card = if token.seen & own == 0 { Token::HIDDEN } else { token.card };
            }
            if definition.zone(place).kind == ZoneKind::Hand {
                let readers = state.readers[usize::from(place.zone)];
                tokens
                    .iter_mut()
                    .filter(|token| !token.is_face_up())
                    .for_each(|token| token.seen &= readers | own);
                // As one number, in the same order, tokens compare without branches.
                tokens.sort_unstable_by_key(|token| {
                    u32::from_be_bytes([0, token.card, token.seen, token.lie as u8])
                });
            }
        }
        let is_hidden = |counter: &crate::definition::Counter| {
            counter.is_private && counter.owner != Some(seat)
        };
        for (value, _) in known
            .counters
            .iter_mut()
            .zip(&definition.counters)
            .filter(|(_, counter)| is_hidden(counter))
        {
            *value = 0;
        }
        for (value, (_, counter)) in
            known.carried.counters.iter_mut().zip(definition.game_counters())
        {
            *value = if is_hidden(counter) { 0 } else { *value };
        }
        if state.to_act != Some(seat) {
            known.legal = Legal::none(state.definition());
            known.voids = Voids::default();
        }
        known.chance = Rng::new(0);
        known.salts = [0; _];
        view
    }

    /// A view from before the deal, which has the shape of every other.
    pub(crate) fn undealt(definition: Defined) -> Self {
        let seat = Seat::default();
        let carried = Carried::nothing(definition.players);
        Self::new(&State::undealt(definition, 0, seat, carried, Rng::new(0)), seat)
    }

    /// Says in a message which decision this is.
    pub(crate) fn moment(&self) -> String {
        let State { moves, round, .. } = self.known;
        format!("at move {} of round {}, for seat {}", moves + 1, round + 1, self.seat)
    }

    /// The value of a counter, unless it is another seat's private one.
    pub(crate) fn counter(&self, index: usize) -> Option<i32> {
        let counter = &self.known.definition().0.counters[index];
        (!counter.is_private || counter.owner == Some(self.seat))
            .then(|| self.known.counters[index])
    }

    fn zone_json(&self, place: Place) -> Value {
        let definition = self.known.definition().0;
        let name = |token: &Token| token.known().map(|card| definition.card_name(card));
        let slot = |token: &Token| {
            let seen_by =
                Vec::from_iter(definition.seats().filter(|&seat| token.seen & bit(seat) != 0));
            (*token != Token::VACANT).then(|| json!({ "card": name(token), "face_up": token.is_face_up(), "seen_by": seen_by }))
        };
        let tokens = self.known.zones.at(place).iter();
        match definition.zone(place).kind {
            ZoneKind::Slots => json!(Vec::from_iter(tokens.map(slot))),
            _ => json!(Vec::from_iter(tokens.map(name))),
        }
    }
}

/// Sets the entry `name` to `value`, or adds `value` to its list if it has an `owner`.
fn add(entries: &mut Map<String, Value>, name: &str, owner: Option<Seat>, value: Value) {
    match (entries.entry(name).or_insert(json!([])), owner) {
        (Value::Array(by_seat), Some(_)) => by_seat.push(value),
        (entry, _) => *entry = value,
    }
}

impl Serialize for View {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let known = &self.known;
        let definition = known.definition().0;
        let mut zones = Map::new();
        for (place, zone) in definition.places().zip(&definition.zones) {
            add(&mut zones, &zone.name, zone.owner, self.zone_json(place));
        }
        let mut counters = Map::new();
        for (index, counter) in definition.counters.iter().enumerate() {
            let value =
                self.counter(index).map_or(Value::Null, |value| counter.json(definition, value));
            add(&mut counters, &counter.name, counter.owner, value);
        }
        let decision =
            known.to_act.map(|_| &definition.header.decisions[usize::from(known.decision)]);
        let view = json!({
            "seat": self.seat,
            "first": known.first,
            "to_act": known.to_act,
            "decision": decision,
            "turns": known.turns.unwrap_or(0),
            "points": known.scores,
            "zones": zones,
            "counters": counters,
        });
        view.serialize(serializer)
    }
}

//! What happens in a round, as sentences and as the JSON of the protocol.

use std::fmt;

use cardlab_engine::Seat;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::definition::{Card, Defined, Definition, Place, Seats, ZoneKind, bit};

/// More cards than this take several events.
pub const BATCH: usize = 16;

/// Some cards that move or are shown together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Batch {
    cards: [Card; BATCH],
    count: u8,
    is_hidden: bool,
}

impl Batch {
    #[inline]
    pub fn push(&mut self, card: Card) {
        self.cards[usize::from(self.count)] = card;
        self.count += 1;
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.count.into()
    }

    /// As many cards, for a seat that does not see them.
    #[inline]
    pub fn hidden(self) -> Self {
        Self { cards: [0; _], count: self.count, is_hidden: true }
    }

    pub fn iter(&self) -> impl Iterator<Item = Option<Card>> {
        self.cards[..self.len()].iter().map(|&card| (!self.is_hidden).then_some(card))
    }

    fn names<'a>(&self, definition: &'a Definition) -> Option<Vec<&'a str>> {
        self.iter().map(|card| Some(definition.card_name(card?))).collect()
    }

    fn text(&self, definition: &Definition) -> String {
        match self.names(definition) {
            Some(names) => format!("[{}]", names.join("] [")),
            None if self.count == 1 => "a card".to_owned(),
            None => format!("{} cards", self.count),
        }
    }
}

/// How the card that leaves a zone was chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pick {
    /// By where it lies.
    Position,
    /// By its name, which all know.
    Name,
    Chance,
    /// By the argument with this index of a secret action.
    Secret(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Happening {
    RoundStarted {
        round: u16,
        first: Seat,
    },
    Acted {
        seat: Seat,
        action: u16,
    },
    /// What the other seats learn of a secret action.
    ActedSecretly {
        seat: Seat,
        verb: u8,
    },
    Moved {
        from: Place,
        to: Place,
        under: bool,
        pick: Pick,
        cards: Batch,
    },
    Swapped {
        one: Place,
        other: Place,
    },
    /// The `seats` see cards of a place, after the first `skipped` ones.
    Shown {
        seats: Seats,
        place: Place,
        skipped: u8,
        cards: Batch,
    },
    Shuffled {
        place: Place,
    },
    /// All learn whether a place has any card of a set.
    Announced {
        place: Place,
        set: u16,
        has_any: bool,
    },
    /// All learn the value of a private counter.
    Revealed {
        counter: u8,
        value: i32,
    },
    /// Chance has picked a card. No seat sees this, but a record lists it, under any `zone`.
    Drawn {
        zone: Option<u8>,
        card: Card,
    },
}

/// Something that happened in a game of a rules file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Event {
    pub(crate) definition: Defined,
    pub(crate) audience: Seats,
    pub(crate) what: Happening,
}

impl Event {
    /// Whether it tells an onlooker, who sees all cards, anything that no other event does.
    pub(crate) fn is_for_onlookers(&self) -> bool {
        match self.what {
            Happening::Drawn { .. } | Happening::ActedSecretly { .. } => false,
            Happening::Moved { cards, .. } | Happening::Shown { cards, .. } => !cards.is_hidden,
            _ => true,
        }
    }

    fn set_names(&self, set: u16) -> Vec<&str> {
        self.definition.sets[usize::from(set)]
            .iter()
            .map(|card| self.definition.card_name(card))
            .collect()
    }

    fn seats(&self, seats: Seats) -> Vec<Seat> {
        self.definition.seats().filter(|&seat| seats & bit(seat) != 0).collect()
    }

    fn place(&self, place: Place) -> Value {
        let zone = self.definition.zone(place);
        let slot = place.slot.filter(|_| zone.kind == ZoneKind::Slots);
        json!({ "zone": zone.name, "seat": zone.owner, "slot": slot })
    }

    fn json(&self) -> Value {
        let definition = self.definition.0;
        match self.what {
            Happening::RoundStarted { round, first } => {
                json!({ "event": "round-started", "round": round + 1, "first": first })
            }
            Happening::Acted { seat, action } => {
                let action = &definition.actions[usize::from(action)].notation;
                json!({ "event": "acted", "seat": seat, "action": action })
            }
            Happening::ActedSecretly { seat, verb } => {
                let verb = &definition.verbs[usize::from(verb)].name;
                json!({ "event": "acted-secretly", "seat": seat, "action": verb })
            }
            Happening::Moved { from, to, under, cards, .. } => json!({
                "event": "moved",
                "from": self.place(from),
                "to": self.place(to),
                "under": under,
                "count": cards.count,
                "cards": cards.names(definition),
            }),
            Happening::Swapped { one, other } => {
                json!({ "event": "swapped", "places": [self.place(one), self.place(other)] })
            }
            Happening::Shown { seats, place, skipped, cards } => json!({
                "event": "shown",
                "seats": self.seats(seats),
                "place": self.place(place),
                "skipped": skipped,
                "count": cards.count,
                "cards": cards.names(definition),
            }),
            Happening::Shuffled { place } => {
                json!({ "event": "shuffled", "place": self.place(place) })
            }
            Happening::Announced { place, set, has_any } => json!({
                "event": "announced",
                "place": self.place(place),
                "cards": self.set_names(set),
                "has_any": has_any,
            }),
            Happening::Revealed { counter, value } => {
                let counter = &definition.counters[usize::from(counter)];
                let value = counter.json(definition, value);
                json!({ "event": "revealed", "counter": counter.name, "seat": counter.owner, "value": value })
            }
            Happening::Drawn { card, .. } => {
                json!({ "event": "drawn", "card": definition.card_name(card) })
            }
        }
    }
}

impl Serialize for Event {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.json().serialize(serializer)
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let definition = self.definition.0;
        let name = |place| definition.describe(place);
        match self.what {
            Happening::RoundStarted { first, .. } => {
                write!(f, "seat {first} is the {}", definition.header.first_seat)
            }
            Happening::Acted { seat, action } => {
                write!(f, "seat {seat} plays {}", definition.actions[usize::from(action)].notation)
            }
            Happening::ActedSecretly { seat, verb } => {
                write!(
                    f,
                    "seat {seat} plays {} in secret",
                    definition.verbs[usize::from(verb)].name
                )
            }
            Happening::Moved { from, to, under, cards, .. } => {
                let verb = if cards.count == 1 { "goes" } else { "go" };
                let side = if under { "under" } else { "to" };
                write!(
                    f,
                    "{} {verb} from {} {side} {}",
                    cards.text(definition),
                    name(from),
                    name(to)
                )
            }
            Happening::Swapped { one, other } => {
                write!(f, "a card of {} changes places with one of {}", name(one), name(other))
            }
            Happening::Shown { seats, place, cards, .. } => {
                let who = match self.seats(seats)[..] {
                    [seat] => format!("seat {seat} sees"),
                    _ => "all see".to_owned(),
                };
                write!(f, "{who} {} in {}", cards.text(definition), name(place))
            }
            Happening::Shuffled { place } => write!(f, "{} is shuffled", name(place)),
            Happening::Announced { place, set, has_any } => {
                let amount = if has_any { "one or more" } else { "none" };
                write!(f, "{} has {amount} of {}", name(place), self.set_names(set).join(" "))
            }
            Happening::Revealed { counter, value } => {
                let counter = &definition.counters[usize::from(counter)];
                let owner = counter.owner.unwrap_or_default();
                write!(f, "seat {owner} shows {} {}", counter.name, counter.text(definition, value))
            }
            Happening::Drawn { card, .. } => write!(f, "[{}] is drawn", definition.card_name(card)),
        }
    }
}

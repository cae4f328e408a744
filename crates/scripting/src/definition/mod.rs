//! What a rules file declares for one player count and one set of options.

mod declarations;
mod fields;
mod parameter;
mod parts;
mod verb;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, Range};

use cardlab_engine::{Seat, Settings};
use indexmap::IndexMap;

pub use self::fields::{Header, ScriptBot, ScriptInput, ScriptMetric};
pub use self::parameter::Parameter;
pub use self::parts::{CardInfo, Counter, CounterType, Place, SeenBy, Zone, ZoneKind};
pub use self::verb::{ActionInfo, Argument, Verb, Word};
use crate::bits::Bits;
use crate::source::Source;

/// A card's place among the declared ones. Copies of a card share it.
pub type Card = u8;
/// A bit for each seat.
pub type Seats = u8;

/// The zone that holds the whole pack when a round starts.
pub const STOCK: u8 = 0;

#[inline]
pub fn bit(seat: Seat) -> Seats {
    1 << seat.index()
}

pub struct Definition {
    pub source: &'static Source,
    /// `None` while the file is first read, with its fewest players and its defaults.
    pub given_players: Option<usize>,
    pub given_options: Option<Settings>,
    pub players: usize,
    pub header: Header,
    pub options: Vec<Parameter>,
    /// Whether the file has refused its options.
    pub is_refused: bool,
    /// Whether the file may call `print`, so that each of its calls must really be run.
    pub prints: bool,
    pub rounds: usize,
    pub ends_on_totals: bool,
    pub phase_names: Vec<String>,
    /// The phase of each round.
    pub phases: Vec<usize>,
    pub cards: IndexMap<String, CardInfo>,
    /// The card of each copy.
    pub pack: Vec<Card>,
    /// The attributes that are whole numbers, for each card.
    pub attributes: Vec<(String, Vec<Option<i64>>)>,
    pub sets: Vec<Bits>,
    pub zones: Vec<Zone>,
    pub counters: Vec<Counter>,
    /// The counters of each object that the script holds.
    pub counter_groups: Vec<Range<usize>>,
    /// The line on which the function `deal` starts.
    pub deal_line: Option<usize>,
    pub verbs: Vec<Verb>,
    pub actions: Vec<ActionInfo>,
    pub bots: Vec<ScriptBot>,
    pub metrics: Vec<ScriptMetric>,
    pub inputs: Vec<ScriptInput>,
}

impl Definition {
    #[inline]
    pub fn everyone(&self) -> Seats {
        ((1u16 << self.players) - 1) as Seats
    }

    pub fn seats(&self) -> impl Iterator<Item = Seat> + Clone + use<> {
        Seat::all(self.players)
    }

    pub fn card_name(&self, card: Card) -> &str {
        self.cards.get_index(card.into()).map_or("", |(name, _)| name)
    }

    /// The card that is written `name`, in any letter case.
    pub fn card_named(&self, name: &str) -> Option<Card> {
        let loosely =
            || self.cards.keys().position(|other| other.eq_ignore_ascii_case(name.trim()));
        self.cards.get_index_of(name).or_else(loosely).map(|card| card as Card)
    }

    /// The places of the copies of `card` in the pack.
    #[inline]
    pub fn copies_of(&self, card: Card) -> Bits {
        self.cards[usize::from(card)].places
    }

    #[inline]
    pub fn zone(&self, place: Place) -> &Zone {
        &self.zones[usize::from(place.zone)]
    }

    /// Each zone as a whole.
    pub fn places(&self) -> impl Iterator<Item = Place> + use<> {
        (0..self.zones.len() as u8).map(Place::whole)
    }

    /// Such as "slot 2 of `displays` of seat 1", without the backticks.
    pub fn describe(&self, place: Place) -> String {
        let zone = self.zone(place);
        let whole = match zone.owner {
            Some(owner) => format!("{} of seat {owner}", zone.label),
            None => zone.label.clone(),
        };
        match place.slot.filter(|_| zone.kind == ZoneKind::Slots) {
            Some(slot) => format!("slot {slot} of the {whole}"),
            None => format!("the {whole}"),
        }
    }

    /// The counters that last for the game.
    pub fn game_counters(&self) -> impl Iterator<Item = (usize, &Counter)> {
        self.counters.iter().enumerate().filter(|(_, counter)| counter.lasts_game)
    }
}

/// A definition, as the small `Copy` values of a game refer to it for their names. All values that
/// are compared are of one game, so it takes no part in that.
#[derive(Clone, Copy)]
pub struct Defined(pub &'static Definition);

impl Deref for Defined {
    type Target = Definition;

    #[inline]
    fn deref(&self) -> &Definition {
        self.0
    }
}

impl PartialEq for Defined {
    #[inline]
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Defined {}

impl Hash for Defined {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl fmt::Debug for Defined {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.source.name)
    }
}

//! The chance of a round, as its record holds it.

use std::borrow::Cow;
use std::collections::{BTreeMap, VecDeque};

use cardlab_engine::{InputError, PerSeat, excerpt};
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::{Map, Value};

use super::state::Carried;
use crate::definition::{Card, Defined, Definition};
use crate::limits::{MAX_ROUNDS, MAX_SCORE};

type Names = VecDeque<Cow<'static, str>>;

/// The cards that chance has picked in one round, and what the round took over.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Deal {
    /// By a zone's name, the cards that the deal gave to each seat.
    #[serde(flatten)]
    dealt: BTreeMap<Cow<'static, str>, Vec<Names>>,
    /// All others, in order.
    #[serde(skip_serializing_if = "VecDeque::is_empty")]
    drawn: Names,
    /// The totals of the earlier rounds, unless they are all 0.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    totals: Vec<i32>,
    /// The counters that last for the game as the round starts, unless they are all 0.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    counters: Vec<i32>,
}

/// A round's record has other keys too, so only lists of lists count as zones.
impl<'de> Deserialize<'de> for Deal {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut deal = Self::default();
        for (key, value) in Map::<String, Value>::deserialize(deserializer)? {
            let fault = |error: serde_json::Error| de::Error::custom(format!("`{key}`: {error}"));
            match key.as_str() {
                "drawn" => deal.drawn = Deserialize::deserialize(value).map_err(fault)?,
                "totals" => deal.totals = Deserialize::deserialize(value).map_err(fault)?,
                "counters" => deal.counters = Deserialize::deserialize(value).map_err(fault)?,
                _ if value.get(0).is_some_and(Value::is_array) => {
                    let lists = Deserialize::deserialize(value).map_err(fault)?;
                    deal.dealt.insert(key.into(), lists);
                }
                _ => {}
            }
        }
        Ok(deal)
    }
}

fn unless_zero(numbers: &[i32]) -> Vec<i32> {
    if numbers.iter().all(|&number| number == 0) { Vec::new() } else { numbers.to_vec() }
}

impl Deal {
    /// The deal of a round that took `carried` over, and in which chance picked these cards, each
    /// perhaps for a zone.
    pub(crate) fn new(
        definition: Defined,
        carried: &Carried,
        draws: impl Iterator<Item = (Option<u8>, Card)>,
    ) -> Self {
        let definition = definition.0;
        let mut deal = Self::default();
        deal.set_carried(definition, carried);
        for (zone, card) in draws {
            let list = match zone.map(|zone| &definition.zones[usize::from(zone)]) {
                Some(zone) => {
                    let lists = deal.dealt.entry(zone.name.as_str().into());
                    &mut lists.or_insert_with(|| vec![Names::new(); definition.players])
                        [zone.owner.unwrap_or_default().index()]
                }
                None => &mut deal.drawn,
            };
            list.push_back(definition.card_name(card).into());
        }
        deal
    }

    pub(crate) fn set_carried(&mut self, definition: &Definition, carried: &Carried) {
        self.totals = unless_zero(&carried.totals);
        self.counters = unless_zero(&carried.counters[..definition.game_counters().count()]);
    }

    /// Spells its cards as the file does. A position may be written by hand.
    pub(crate) fn respell(&mut self, definition: Defined) {
        for name in self.dealt.values_mut().flatten().flatten().chain(&mut self.drawn) {
            if let Some(card) = definition.card_named(name) {
                *name = definition.0.card_name(card).into();
            }
        }
    }

    pub(crate) fn carried(&self, definition: &Definition) -> Result<Carried, InputError> {
        let mut carried = Carried::nothing(definition.players);
        let is_total = |total: &i32| i64::from(*total).abs() <= MAX_SCORE * MAX_ROUNDS as i64;
        if !self.totals.is_empty() {
            if self.totals.len() != definition.players || !self.totals.iter().all(is_total) {
                return Err(InputError::new("`totals` does not hold a total for each seat"));
            }
            carried.totals = PerSeat::from_fn(definition.players, |seat| self.totals[seat.index()]);
        }
        if !self.counters.is_empty() {
            let mut pairs = definition.game_counters().zip(&self.counters);
            let are_valid = pairs.all(|((_, counter), &value)| counter.can_hold(definition, value));
            if !are_valid || self.counters.len() != definition.game_counters().count() {
                return Err(InputError::new("`counters` does not fit the counters of this game"));
            }
            carried.counters[..self.counters.len()].copy_from_slice(&self.counters);
        }
        Ok(carried)
    }

    /// Takes the next card off the list of a `zone`, or else off `drawn`.
    pub(super) fn next(
        &mut self,
        definition: &Definition,
        zone: Option<u8>,
    ) -> Result<Card, String> {
        let zone = zone.map(|zone| &definition.zones[usize::from(zone)]);
        let key = zone.map_or("drawn", |zone| &zone.name);
        let list = match zone.and_then(|zone| zone.owner) {
            Some(seat) => self.dealt.get_mut(key).and_then(|lists| lists.get_mut(seat.index())),
            None => Some(&mut self.drawn),
        };
        let name = list
            .and_then(Names::pop_front)
            .ok_or_else(|| format!("`{key}` has run out of cards"))?;
        definition
            .card_named(&name)
            .ok_or_else(|| format!("`{}` is not a card of this game", excerpt(&name)))
    }

    /// The name of a zone for which it has more cards than the deal has used.
    pub(crate) fn surplus(&self) -> Option<&str> {
        let has_cards = |lists: &Vec<Names>| lists.iter().any(|list| !list.is_empty());
        self.dealt.iter().find(|(_, lists)| has_cards(lists)).map(|(name, _)| &**name)
    }
}

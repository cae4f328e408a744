//! What is worked out once for a game's networks.

use std::sync::OnceLock;

use cardlab_learning::Inputs;

use super::outlook::Outlook;
use super::outputs::OutputLayout;
use super::touched::Touched;
use super::{Clues, inputs};
use crate::bits::Bits;
use crate::definition::{Card, Defined, Definition, Place};
use crate::game::ScriptedGame;
use crate::table::View;

/// The whole-number attributes that a network adds up.
const MOST_ATTRIBUTES: usize = 2;

/// The largest sizes at any player count, so that one network can play them all.
#[derive(Clone)]
pub struct Capacity {
    pub seats: usize,
    pub kinds: usize,
    /// For each declared zone, its slots.
    pub slots: Vec<usize>,
    /// For each verb, the values of each argument.
    pub arguments: Vec<Vec<usize>>,
}

/// Each declared zone: that of the table, or that of seat 0.
pub fn declared_zones(definition: &Definition) -> impl Iterator<Item = Place> {
    definition
        .places()
        .filter(|&place| definition.zone(place).owner.is_none_or(|owner| owner.index() == 0))
}

fn widen(sizes: &mut [usize], others: &[usize]) {
    sizes.iter_mut().zip(others).for_each(|(size, &other)| *size = other.max(*size));
}

impl Capacity {
    fn of(definition: &Definition) -> Self {
        Self {
            seats: definition.players,
            kinds: definition.cards.len(),
            slots: declared_zones(definition).map(|place| definition.zone(place).size).collect(),
            arguments: definition.verbs.iter().map(|verb| verb.sizes.clone()).collect(),
        }
    }

    fn with_room_for(mut self, other: Self) -> Self {
        self.seats = self.seats.max(other.seats);
        self.kinds = self.kinds.max(other.kinds);
        widen(&mut self.slots, &other.slots);
        self.arguments.iter_mut().zip(&other.arguments).for_each(|(own, other)| widen(own, other));
        self
    }
}

/// A whole-number attribute of the cards.
pub struct Attribute([f32; 256]);

impl Attribute {
    fn new(definition: &Definition, values: &[Option<i64>]) -> Self {
        let in_pack =
            Vec::from_iter(definition.pack.iter().filter_map(|&card| values[usize::from(card)]));
        let mean =
            in_pack.iter().map(|&value| value as f32).sum::<f32>() / in_pack.len().max(1) as f32;
        Self(std::array::from_fn(|card| {
            values.get(card).copied().flatten().map_or(mean, |value| value as f32)
        }))
    }

    /// It is the pack's mean for a hidden card, or one without the attribute.
    #[inline]
    pub fn of(&self, card: Card) -> f32 {
        self.0[usize::from(card)]
    }
}

pub struct Layout {
    pub capacity: Capacity,
    pub inputs: usize,
    pub outputs: OutputLayout,
    pub touched: Touched,
    pub attributes: Vec<Attribute>,
    /// For each card, the smallest of the file's sets that has it and others. As a rule it is its suit.
    pub groups: Vec<Bits>,
    /// For each slot, the first two others of its column.
    pub column_mates: Vec<Vec<u8>>,
    /// For each zone, the number of its first slot among all slots.
    first_slots: Vec<usize>,
}

fn group_of(definition: &Definition, card: Card) -> Bits {
    let sets = definition.sets.iter().filter(|set| set.contains(card) && set.len() > 1);
    sets.min_by_key(|set| set.len()).copied().unwrap_or(Bits::ALL)
}

fn column_mates(rows: &[Vec<u8>], slot: u8) -> Vec<u8> {
    let column = rows.iter().find_map(|row| row.iter().position(|&other| other == slot));
    let slots = rows.iter().filter_map(|row| row.get(column?).copied());
    slots.filter(|&other| other != slot).take(2).collect()
}

impl Layout {
    fn new(game: &ScriptedGame, others: &[&Definition]) -> Self {
        let definition = game.definition.0;
        let others = others.iter().map(|other| Capacity::of(other));
        let capacity = others.fold(Capacity::of(definition), Capacity::with_room_for);
        let attributes = definition.attributes.iter().filter(|(name, _)| name != "copies");
        let zones = &definition.zones;
        let mut layout = Self {
            inputs: 0,
            outputs: OutputLayout::new(definition, &capacity),
            capacity,
            touched: Touched::find(game),
            attributes: attributes
                .take(MOST_ATTRIBUTES)
                .map(|(_, values)| Attribute::new(definition, values))
                .collect(),
            groups: (0..definition.cards.len())
                .map(|card| group_of(definition, card as Card))
                .collect(),
            column_mates: zones
                .iter()
                .flat_map(|zone| (0..zone.size).map(|slot| column_mates(&zone.rows, slot as u8)))
                .collect(),
            first_slots: (0..zones.len())
                .map(|zone| zones[..zone].iter().map(|zone| zone.size).sum())
                .collect(),
        };
        layout.inputs = layout.count_inputs(game.definition);
        layout
    }

    fn count_inputs(&self, definition: Defined) -> usize {
        let mut derived = Inputs::default();
        let view = View::undealt(definition);
        inputs::describe_table(&Outlook::new(self, &view, &Clues::default()), &mut derived);
        derived.size() + definition.inputs.iter().map(|input| input.values).sum::<usize>()
    }

    /// The number of a slot among all slots.
    #[inline]
    pub fn slot_number(&self, place: Place) -> usize {
        self.first_slots[usize::from(place.zone)] + usize::from(place.slot.unwrap_or(0))
    }
}

/// A layout takes trial moves, so it is made only for a game that meets a network.
pub struct LazyLayout {
    /// The same file with each player count and its default options.
    others: &'static [&'static Definition],
    layout: OnceLock<Layout>,
}

impl LazyLayout {
    pub fn new(others: &'static [&'static Definition]) -> Self {
        Self { others, layout: OnceLock::new() }
    }

    /// The first call runs the script, so it must not come from within a move.
    #[inline]
    pub fn get(&self, game: &ScriptedGame) -> &Layout {
        self.layout.get_or_init(|| Layout::new(game, self.others))
    }
}

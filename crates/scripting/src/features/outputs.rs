//! The outputs that speak for an action. Beside its own it has some that it shares with all actions of
//! its verb that are alike in one way, such as those that give up a 9, or that play a suit's highest card.

use cardlab_learning::Situation;

use super::inputs::{BUCKETS, bucket, rounded};
use super::layout::Capacity;
use super::outlook::{Outlook, looks};
use super::touched::MOST_TOUCHED;
use crate::bits::Bits;
use crate::definition::{Argument, Card, Definition, Place, ZoneKind};
use crate::table::{Action, Token, Vacancy};

/// Counts of cards are told apart below this.
const COUNTS: usize = 6;
/// A slot has up to two others in its column.
const MATES: usize = 3;

/// Where the blocks of one verb's outputs start.
struct VerbOutputs {
    verb: usize,
    actions: usize,
    slots: Option<SlotOutputs>,
    card: Option<CardOutputs>,
}

/// For an action that touches slots.
struct SlotOutputs {
    /// What is in each, for the seat's own slots and for others.
    looks: usize,
    /// How the rest of an own slot's column matches its card, and the card at hand.
    columns: usize,
    /// How many own slots, and whether their cards are known to be equal, or to differ.
    counts: usize,
    /// By how much the own cards exceed those for which they would go.
    gains: usize,
    /// Whose other slot it is, and how that seat stands.
    rivals: usize,
    standings: usize,
}

/// For an action with a card. Cards are higher as they come later in the pack.
struct CardOutputs {
    /// The argument that is the card.
    argument: usize,
    /// How many higher and lower cards of its group are in the hand, and how many are unseen.
    held: usize,
    unseen: usize,
    /// How many cards are on the table, and whether its group is there with a higher one.
    table: usize,
    /// Its first attribute.
    values: usize,
}

pub struct OutputLayout {
    pub size: usize,
    verbs: Vec<VerbOutputs>,
}

impl OutputLayout {
    pub fn new(definition: &Definition, capacity: &Capacity) -> Self {
        let has_slots = definition.zones.iter().any(|zone| zone.kind == ZoneKind::Slots);
        let mut size = 0;
        let mut block = |length: usize| {
            size += length;
            size - length
        };
        let mut verbs = Vec::new();
        for (verb, sizes) in definition.verbs.iter().zip(&capacity.arguments) {
            let is_listed = |argument: &Argument| matches!(argument, Argument::OneOf(_));
            let card_argument =
                verb.arguments.iter().position(|argument| *argument == Argument::Card);
            verbs.push(VerbOutputs {
                verb: block(1),
                actions: block(sizes.iter().product()),
                slots: (has_slots && verb.arguments.iter().any(is_listed)).then(|| SlotOutputs {
                    looks: block(2 * looks(definition, capacity.kinds)),
                    columns: block(MATES * MATES * MATES),
                    counts: block(3 * MOST_TOUCHED),
                    gains: block(BUCKETS),
                    rivals: block(capacity.seats),
                    standings: block(BUCKETS),
                }),
                card: card_argument.map(|argument| CardOutputs {
                    argument,
                    held: block(COUNTS * COUNTS),
                    unseen: block(COUNTS * COUNTS),
                    table: block(3 * COUNTS),
                    values: block(BUCKETS),
                }),
            });
        }
        Self { size, verbs }
    }
}

impl SlotOutputs {
    fn add_column(&self, outlook: &Outlook<'_>, slot: Place, out: &mut Situation<Action>) {
        let mates = outlook.column_mates(slot).filter(|mate| *mate != Token::VACANT);
        if mates.clone().next().is_none() {
            return;
        }
        let equal = |card: Option<Card>| {
            mates.clone().filter(|mate| card.is_some() && mate.known() == card).count()
        };
        let unknown = mates.clone().filter(|mate| mate.known().is_none()).count();
        let present = outlook.tokens(slot)[0].known();
        out.add_output(
            self.columns + (equal(outlook.at_hand) * MATES + equal(present)) * MATES + unknown,
        );
    }

    fn add(&self, outlook: &Outlook<'_>, action: Action, out: &mut Situation<Action>) {
        let seat = outlook.view.seat;
        let value = |card: Card| {
            outlook.layout.attributes.first().map_or(0.0, |attribute| attribute.of(card))
        };
        let mut own = [Token::HIDDEN; MOST_TOUCHED];
        let mut count = 0;
        let mut other_card = None;
        for slot in outlook.layout.touched.by(action, seat) {
            let owner = outlook.definition.zone(slot).owner;
            let card = outlook.tokens(slot)[0].card;
            let is_own = owner == Some(seat);
            out.add_output(self.looks + 2 * outlook.look(slot) + usize::from(is_own));
            if is_own {
                self.add_column(outlook, slot, out);
                own[count] = card;
                count += 1;
                continue;
            }
            other_card = Some(card);
            if let Some(rival) = owner {
                out.add_output(self.rivals + outlook.distance(rival));
                out.add_output(
                    self.standings + bucket(outlook.standings[rival] - outlook.standings[seat]),
                );
            }
        }
        let own = &own[..count];
        let mut known = own.iter().filter(|&&card| card != Token::HIDDEN);
        let differ = known.next().is_some_and(|first| known.any(|card| card != first));
        let are_equal = !differ && !own.contains(&Token::HIDDEN);
        if count > 0 {
            out.add_output(
                self.counts + 3 * (count - 1) + if differ { 2 } else { usize::from(are_equal) },
            );
        }
        if let Some(other) = other_card.or(outlook.at_hand).filter(|_| count > 0 && !differ) {
            let gain = own.iter().map(|&card| value(card)).sum::<f32>() - value(other);
            out.add_output(self.gains + bucket(rounded(gain)));
        }
    }
}

impl CardOutputs {
    fn add(&self, outlook: &Outlook<'_>, card: Card, out: &mut Situation<Action>) {
        let group = outlook.layout.groups[usize::from(card)];
        let lower = group & Bits::below(card);
        let higher = group - lower - Bits::only(card);
        let count = |cards: Bits| cards.len().min(COUNTS - 1);
        let around = |cards: Bits| count(cards & higher) * COUNTS + count(cards & lower);
        out.add_output(self.held + around(outlook.held));
        out.add_output(self.unseen + around(outlook.unseen));
        let rivals = usize::from(outlook.on_table.meets(group))
            + usize::from(outlook.on_table.meets(higher));
        out.add_output(self.table + rivals * COUNTS + count(outlook.on_table));
        if let Some(attribute) = outlook.layout.attributes.first() {
            out.add_output(self.values + bucket(rounded(attribute.of(card))));
        }
    }
}

/// Makes `action` a candidate, with all its outputs.
#[inline]
pub fn offer(outlook: &Outlook<'_>, action: Action, out: &mut Situation<Action>) {
    let verb = usize::from(action.info().verb);
    let outputs = &outlook.layout.outputs.verbs[verb];
    let sizes = &outlook.layout.capacity.arguments[verb];
    let values = action.values_for(outlook.view.seat);
    let number = sizes
        .iter()
        .zip(values)
        .fold(0, |number, (size, value)| number * size + usize::from(value));
    out.offer(action, outputs.actions + number);
    if !sizes.is_empty() {
        out.add_output(outputs.verb);
    }
    if let Some(slots) = &outputs.slots {
        slots.add(outlook, action, out);
    }
    if let Some(card) = &outputs.card {
        card.add(outlook, values[card.argument] as Card, out);
    }
}

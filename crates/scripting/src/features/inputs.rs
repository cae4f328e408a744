//! A view as inputs that are on or off. Every group is there in every view, also for empty seats.

use cardlab_engine::{InputError, Seat, abandon};
use cardlab_learning::Inputs;

use super::layout::declared_zones;
use super::outlook::Outlook;
use crate::bits::Bits;
use crate::definition::{CounterType, Place, ZoneKind};
use crate::lua::with_machine;
use crate::table::{Mode, NOTED_SETS, RECENT, Round, View};

/// A network tells numbers apart up to these sizes.
const STEPS: [u32; 24] =
    [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 17, 20, 25, 30, 40, 50, 60, 70, 80, 90, 100, 200];
/// The values of [`bucket`].
pub const BUCKETS: usize = 2 * STEPS.len() + 1;
/// So many neighbouring buckets also share an input, so that what is learnt of one holds for the next.
const NEIGHBOURS: usize = 4;
/// The levels of the share of a card's copies that are in a zone.
const SHARES: usize = 4;
/// The sets whose cards in the seat's hand are counted, and up to how many.
const COUNTED_SETS: usize = 8;
const COUNTS: usize = 8;
const ROUNDS: usize = 8;

/// A number as an index that keeps its order, with 0 in the middle.
#[inline]
pub fn bucket(value: i32) -> usize {
    let size = STEPS.partition_point(|&step| step <= value.unsigned_abs());
    if value < 0 { STEPS.len() - size } else { STEPS.len() + size }
}

/// The nearest whole number, by a cast, which is quicker than `round` without newer instructions.
#[inline]
pub fn rounded(value: f32) -> i32 {
    (value + 0.5f32.copysign(value)) as i32
}

#[inline]
fn maybe(out: &mut Inputs, size: usize, index: Option<usize>) {
    let mut group = out.group(size);
    index.into_iter().for_each(|index| group.set(index));
}

/// Nothing is on for 0, which is common.
#[inline]
fn number(out: &mut Inputs, value: Option<i32>) {
    maybe(out, BUCKETS, value.filter(|&value| value != 0).map(bucket));
}

/// A number on which much depends.
#[inline]
fn key_number(out: &mut Inputs, value: Option<i32>) {
    let bucket = value.map(bucket);
    maybe(out, BUCKETS, bucket);
    maybe(out, BUCKETS.div_ceil(NEIGHBOURS), bucket.map(|bucket| bucket / NEIGHBOURS));
}

#[inline]
fn slots_of(outlook: &Outlook<'_>, zone: Option<Place>) -> impl Iterator<Item = Place> + use<> {
    let size = zone.map_or(0, |zone| outlook.definition.zone(zone).size as u8);
    (0..size).filter_map(move |slot| Some(Place { slot: Some(slot), ..zone? }))
}

/// Each slot on its own. A table's slots that are as many as the seats count from the deciding seat.
fn describe_positions(outlook: &Outlook<'_>, zone: Place, capacity: usize, out: &mut Inputs) {
    let info = outlook.definition.zone(zone);
    let is_by_seat = info.owner.is_none() && info.size == outlook.definition.players;
    let looks = outlook.looks();
    let mut group = out.group(capacity * looks);
    for (index, slot) in slots_of(outlook, Some(zone)).enumerate() {
        let position = if is_by_seat { outlook.distance(Seat::new(index)) } else { index };
        group.set(position * looks + outlook.look(slot));
    }
}

/// A zone's slots in any order: its cards, its pairs in a column, and how many lie face down.
fn describe_slots(outlook: &Outlook<'_>, zone: Option<Place>, out: &mut Inputs) {
    let mut looks = out.group(outlook.looks());
    // Of the face-down cards that nobody knows, the number below says all.
    let is_telling = |slot: &Place| outlook.tokens(*slot)[0].seen != 0;
    slots_of(outlook, zone).filter(is_telling).for_each(|slot| looks.set(outlook.look(slot)));
    let mut pairs = out.group(outlook.layout.capacity.kinds);
    for slot in slots_of(outlook, zone) {
        let mut mates = outlook.column_mates(slot).map(|mate| mate.known());
        let first = mates.next().flatten().filter(|&first| mates.all(|mate| mate == Some(first)));
        let wanted = first.filter(|&card| outlook.tokens(slot)[0].known() != Some(card));
        wanted.into_iter().for_each(|card| pairs.set(card.into()));
    }
    let zones = &outlook.view.known.zones;
    key_number(
        out,
        zone.map(|zone| zones.filled(zone).filter(|token| !token.is_face_up()).count() as i32),
    );
}

/// A hand or a pile: its known cards, and its size.
fn describe_cards(outlook: &Outlook<'_>, zone: Option<Place>, kind: ZoneKind, out: &mut Inputs) {
    let kinds = outlook.layout.capacity.kinds;
    let tokens = zone.map_or(&[][..], |zone| outlook.tokens(zone));
    let mut counts = [0u8; 256];
    let mut known = Bits::default();
    for card in tokens.iter().filter_map(|token| token.known()) {
        counts[usize::from(card)] += 1;
        known.insert(card);
    }
    let levels =
        if outlook.definition.pack.len() > outlook.definition.cards.len() { SHARES } else { 1 };
    let mut shares = out.group(kinds * levels);
    for card in known.iter().map(usize::from) {
        let others = usize::from(counts[card]) - 1;
        let copies = outlook.definition.cards[card].copies;
        // In a hand each copy matters, and in a heap only about how many are gone.
        let level = if kind == ZoneKind::Hand { others } else { others * SHARES / copies };
        shares.set(card * levels + level.min(levels - 1));
    }
    number(out, Some(tokens.len() as i32));
    if kind == ZoneKind::Pile {
        return maybe(out, kinds, tokens.last().and_then(|token| token.known()).map(usize::from));
    }
    let sets = outlook.definition.sets.len().min(NOTED_SETS);
    let lacks = zone.map_or(0, |zone| outlook.view.known.lacks[usize::from(zone.zone)]);
    let mut voids = out.group(sets);
    (0..sets).filter(|set| lacks >> set & 1 == 1).for_each(|set| voids.set(set));
}

/// How each seat's slots compare with the deciding seat's, also with the standings added.
fn describe_sums(
    outlook: &Outlook<'_>,
    of_seat: impl Fn(usize) -> Option<Place>,
    out: &mut Inputs,
) {
    let sign = outlook.definition.header.goal().sign();
    let standing = |step| outlook.seat(step).map(|seat| outlook.standings[seat]);
    for attribute in &outlook.layout.attributes {
        let sum = |step| of_seat(step).map(|zone| sign as f32 * outlook.sum(zone, attribute));
        let own = sum(0).unwrap_or(0.0);
        key_number(out, Some(rounded(own)));
        let [mut widest, mut widest_in_game] = [i32::MIN; 2];
        for step in 1..outlook.layout.capacity.seats {
            let gap = sum(step).map(|sum| rounded(sum - own));
            key_number(out, gap);
            if let Some((gap, standing)) = gap.zip(standing(step)) {
                widest = widest.max(gap);
                let in_game = gap.saturating_add(standing - outlook.standings[outlook.view.seat]);
                widest_in_game = widest_in_game.max(in_game);
            }
        }
        key_number(out, Some(widest));
        key_number(out, Some(widest_in_game));
    }
}

fn describe_zones(outlook: &Outlook<'_>, out: &mut Inputs) {
    let capacity = &outlook.layout.capacity;
    for (first, &slots) in declared_zones(outlook.definition).zip(&capacity.slots) {
        let zone = outlook.definition.zone(first);
        let owners = if zone.owner.is_some() { capacity.seats } else { 1 };
        let of_seat = |step| match zone.owner {
            Some(_) => outlook.seat(step).map(|seat| Place::whole(first.zone + seat.index() as u8)),
            None => Some(first),
        };
        if zone.kind != ZoneKind::Slots {
            (0..owners).for_each(|step| describe_cards(outlook, of_seat(step), zone.kind, out));
            continue;
        }
        describe_positions(
            outlook,
            of_seat(0).expect("the deciding seat is at the table"),
            slots,
            out,
        );
        (0..owners).for_each(|step| describe_slots(outlook, of_seat(step), out));
        if zone.owner.is_some() {
            describe_sums(outlook, of_seat, out);
        }
    }
    let has_hand = !outlook.held.is_empty();
    for &set in outlook.definition.sets.iter().take(COUNTED_SETS) {
        maybe(out, COUNTS, has_hand.then(|| (outlook.held & set).len().min(COUNTS - 1)));
    }
}

fn describe_counters(outlook: &Outlook<'_>, out: &mut Inputs) {
    let definition = outlook.definition;
    let capacity = &outlook.layout.capacity;
    let seats = (0..capacity.seats).map(|step| Some(outlook.seat(step)));
    for seat in [None].into_iter().chain(seats) {
        // An empty seat has the groups of seat 0.
        let owner = seat.map(Option::unwrap_or_default);
        let counters = definition.counters.iter().zip(outlook.view.known.counters);
        for (counter, value) in
            counters.filter(|(counter, _)| counter.owner == owner && counter.is_shown)
        {
            let value = if seat == Some(None) { 0 } else { value };
            let chosen = (value > 0).then(|| value as usize - 1);
            match &counter.holds {
                CounterType::Number => number(out, Some(value)),
                CounterType::Seat => {
                    maybe(out, capacity.seats, chosen.map(|seat| outlook.distance(Seat::new(seat))))
                }
                CounterType::Card => maybe(out, capacity.kinds, chosen),
                CounterType::Flag => maybe(out, 1, chosen),
                CounterType::Word(words) => maybe(out, words.len(), chosen),
            }
        }
    }
}

fn describe_progress(outlook: &Outlook<'_>, out: &mut Inputs) {
    let definition = outlook.definition;
    let known = &outlook.view.known;
    let seats = outlook.layout.capacity.seats;
    let verbs = definition.verbs.len();
    out.one_of(definition.header.decisions.len(), known.decision.into());
    out.one_of(seats, definition.players - 1);
    out.one_of(seats, outlook.distance(known.first));
    key_number(out, known.turns.map(|turns| (turns as usize / definition.players) as i32));
    let mut recent = out.group(RECENT * seats * verbs);
    for (age, &(seat, verb)) in known.recent.iter().flatten().enumerate() {
        recent.set((age * seats + outlook.distance(seat)) * verbs + usize::from(verb));
    }
    out.one_of(definition.phase_names.len().max(1), definition.phases[known.round]);
    out.one_of(ROUNDS, known.round % ROUNDS);
    out.one_of(ROUNDS, (definition.rounds - 1 - known.round).min(ROUNDS - 1));
}

fn describe_standings(outlook: &Outlook<'_>, out: &mut Inputs) {
    let known = &outlook.view.known;
    let seats = outlook.layout.capacity.seats;
    let own = outlook.standings[outlook.view.seat];
    let gap = |step| outlook.seat(step).map(|seat| outlook.standings[seat] - own);
    (0..seats).for_each(|step| number(out, outlook.seat(step).map(|seat| known.scores[seat])));
    (1..seats).for_each(|step| number(out, gap(step)));
    key_number(out, (1..seats).filter_map(gap).max());
    // These say how near the game is to a total that ends it.
    let total = |seat| known.carried.totals[seat] + known.scores[seat];
    let has_target = outlook.definition.ends_on_totals;
    number(out, has_target.then(|| total(outlook.view.seat)));
    key_number(out, outlook.definition.seats().map(total).max().filter(|_| has_target));
}

/// The inputs that every file has.
pub fn describe_table(outlook: &Outlook<'_>, out: &mut Inputs) {
    describe_zones(outlook, out);
    describe_counters(outlook, out);
    describe_progress(outlook, out);
    describe_standings(outlook, out);
}

/// The value of the file's own input with this `index`.
pub fn own_input(view: &View, index: usize) -> Option<usize> {
    let mut known = view.known;
    let events = &mut |_| {};
    let mut round = Round::new(&mut known, Mode::Bot(view.seat), events);
    let value =
        with_machine(round.definition, |machine| machine.input(index, &mut round, view.seat));
    value.unwrap_or_else(|error| abandon(InputError::new(format!("{error}\n  {}", view.moment()))))
}

pub fn describe(outlook: &Outlook<'_>, out: &mut Inputs) {
    describe_table(outlook, out);
    for (index, input) in outlook.definition.inputs.iter().enumerate() {
        maybe(out, input.values, own_input(outlook.view, index));
    }
}

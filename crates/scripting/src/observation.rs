//! A view as numbers, for the environments. Seats count from the observer's.

use cardlab_engine::{InputError, Rng, Seat};
use cardlab_learning::{Encoding, Knowledge, Part, Shape};

use crate::definition::{CounterType, Defined, Place, Zone, ZoneKind, bit};
use crate::game::ScriptedGame;
use crate::table::{Action, Event, NOTED_SETS, State, Token, Vacancy, View};
use crate::worlds::Worlds;

/// An observation has `x / (|x| + HALF)` for a number that has no bound.
const HALF: f32 = 10.0;
/// A forfeit costs so many times the widest gap of scores in the game's check, for each round.
const FORFEIT_MARGIN: i32 = 4;

/// Takes the values of a view in order.
trait Sink {
    /// Starts a part. The values that follow fill its last dimension, which is not among `shape`.
    fn part(&mut self, _name: &'static str, _shape: &[usize]) {}
    fn one_of(&mut self, size: usize, index: Option<usize>);
    fn number(&mut self, value: i32);
    /// So many cards of at `most` so many.
    fn share(&mut self, count: usize, most: usize);

    fn flag(&mut self, is_on: bool) {
        self.one_of(1, is_on.then_some(0));
    }
}

fn describe_zone(view: &View, place: Place, out: &mut impl Sink) {
    let definition = view.known.definition().0;
    let zone = definition.zone(place);
    let kinds = definition.cards.len();
    let tokens = view.known.zones.at(place);
    if zone.kind == ZoneKind::Slots {
        for token in tokens {
            out.one_of(
                kinds + 1,
                (*token != Token::VACANT).then(|| token.known().map_or(kinds, usize::from)),
            );
            out.flag(token.is_face_up());
            out.flag(zone.owner.is_some_and(|owner| token.seen & bit(owner) != 0));
        }
        return;
    }
    let mut counts = [0u8; 256];
    tokens.iter().for_each(|token| counts[usize::from(token.card)] += 1);
    definition
        .cards
        .values()
        .zip(counts)
        .for_each(|(info, count)| out.share(count.into(), info.copies));
    out.number(tokens.len() as i32);
    if zone.kind == ZoneKind::Pile {
        out.one_of(kinds, tokens.last().and_then(|token| token.known()).map(usize::from));
    } else {
        let lacks = view.known.lacks[usize::from(place.zone)];
        (0..definition.sets.len().min(NOTED_SETS)).for_each(|set| out.flag(lacks >> set & 1 == 1));
    }
}

fn describe(view: &View, out: &mut impl Sink) {
    let known = &view.known;
    let definition = known.definition().0;
    let players = definition.players;
    let seats = (0..players).map(|step| view.seat.ahead(step, players));
    let distance = |seat: Seat| seat.distance_from(view.seat, players);

    let is_first = |(_, zone): &(Place, &Zone)| zone.owner.is_none_or(|owner| owner.index() == 0);
    for (first, zone) in definition.places().zip(&definition.zones).filter(is_first) {
        let shape = [zone.owner.map(|_| players), (zone.size > 0).then_some(zone.size)];
        out.part(&zone.name, &Vec::from_iter(shape.into_iter().flatten()));
        match zone.owner {
            Some(_) => seats.clone().for_each(|seat| {
                describe_zone(view, Place::whole(first.zone + seat.index() as u8), out)
            }),
            None => describe_zone(view, first, out),
        }
    }
    out.part("counters", &[]);
    for owner in [None].into_iter().chain(seats.clone().map(Some)) {
        for (index, counter) in
            definition.counters.iter().enumerate().filter(|(_, counter)| counter.owner == owner)
        {
            let value = known.counters[index];
            let chosen = (value > 0).then(|| value as usize - 1);
            match counter.choices(definition) {
                Some(_) if counter.holds == CounterType::Seat => {
                    out.one_of(players, chosen.map(Seat::new).map(distance));
                }
                Some(choices) => out.one_of(choices, chosen),
                None => out.number(value),
            }
        }
    }
    out.number(known.turns.unwrap_or(0) as i32);
    out.part("to_act", &[]);
    out.one_of(players, known.to_act.map(distance));
    out.one_of(players, Some(distance(known.first)));
    out.one_of(definition.header.decisions.len(), known.to_act.map(|_| known.decision.into()));
    out.part("recent", &[known.recent.len()]);
    for recent in known.recent {
        out.one_of(players, recent.map(|(seat, _)| distance(seat)));
        out.one_of(definition.verbs.len(), recent.map(|(_, verb)| verb.into()));
    }
    out.part("points", &[]);
    seats.clone().for_each(|seat| out.number(known.scores[seat]));
    out.part("round", &[]);
    out.number(known.round as i32);
    out.one_of(definition.phase_names.len().max(1), Some(definition.phases[known.round]));
    out.part("totals", &[]);
    seats.for_each(|seat| out.number(known.carried.totals[seat]));
}

/// Counts the values of each part.
#[derive(Default)]
struct Sizes {
    parts: Vec<(&'static str, Vec<usize>, usize)>,
}

impl Sizes {
    fn of(definition: Defined) -> Self {
        let mut sizes = Self::default();
        describe(&View::undealt(definition), &mut sizes);
        sizes
    }

    fn add(&mut self, values: usize) {
        self.parts.last_mut().into_iter().for_each(|part| part.2 += values);
    }
}

impl Sink for Sizes {
    fn part(&mut self, name: &'static str, shape: &[usize]) {
        self.parts.push((name, shape.to_vec(), 0));
    }

    fn one_of(&mut self, size: usize, _: Option<usize>) {
        self.add(size);
    }

    fn number(&mut self, _: i32) {
        self.add(1);
    }

    fn share(&mut self, _: usize, _: usize) {
        self.add(1);
    }
}

/// The rest of an observation, which is all zeros.
struct Dense<'a>(&'a mut [f32]);

impl Dense<'_> {
    #[inline]
    fn next(&mut self, size: usize) -> &mut [f32] {
        self.0.split_off_mut(..size).expect("the shape has room for every value")
    }
}

impl Sink for Dense<'_> {
    #[inline]
    fn one_of(&mut self, size: usize, index: Option<usize>) {
        let values = self.next(size);
        index.into_iter().for_each(|index| values[index] = 1.0);
    }

    #[inline]
    fn number(&mut self, value: i32) {
        self.next(1)[0] = value as f32 / (value.unsigned_abs() as f32 + HALF);
    }

    #[inline]
    fn share(&mut self, count: usize, most: usize) {
        self.next(1)[0] = count as f32 / most.max(1) as f32;
    }
}

impl Encoding for ScriptedGame {
    type Memory = ();
    type Worlds = Worlds;

    fn worlds(&self) -> Worlds {
        Worlds::replaying(self)
    }

    fn memory(&self) {}

    fn remember((): &mut (), _event: &Event) {}

    fn shape(&self) -> Shape {
        let part = |(name, mut shape, values): (&'static str, Vec<usize>, usize)| {
            shape.push(values / shape.iter().product::<usize>());
            Part { name, shape }
        };
        Shape {
            parts: Sizes::of(self.definition).parts.into_iter().map(part).collect(),
            actions: self.definition.actions.len(),
        }
    }

    fn most_a_round(&self) -> i32 {
        FORFEIT_MARGIN * self.widest_gap.max(1)
    }

    fn encode(&self, known: Knowledge<'_, Self>, out: &mut [f32]) {
        describe(known.view, &mut Dense(out));
    }

    fn action_number(&self, action: Action, seat: Seat) -> usize {
        action.verb().action(&action.values_for(seat))
    }

    fn with_chance(&self, dealt: State, chance: Rng) -> Result<State, InputError> {
        Ok(State { chance, ..dealt })
    }
}

//! The table for people: as text, and as a page draws it.

use cardlab_engine::{Face, Seat, Spread};

use super::state::{State, Token};
use super::view::View;
use super::zones::Vacancy;
use crate::definition::{Counter, CounterType, Definition, Place, ZoneKind, bit};

/// A pile of at most so many cards is shown whole.
const SMALL_PILE: usize = 4;

/// The cards of all zones of `seat`.
pub fn cards_of(state: &State, seat: Seat) -> String {
    let definition = state.definition().0;
    let mut names = Vec::new();
    for place in definition.places().filter(|&place| definition.zone(place).owner == Some(seat)) {
        let mut tokens = Vec::from_iter(state.zones.filled(place));
        if definition.zone(place).kind == ZoneKind::Hand {
            tokens.sort();
        }
        names.extend(tokens.iter().map(|token| definition.card_name(token.card)));
    }
    names.join(" ")
}

/// The points and the shown counters of a seat or of the table, each with its name.
fn counters(view: &View, truth: Option<&State>, owner: Option<Seat>) -> Vec<String> {
    let definition = view.known.definition().0;
    let text = |(index, counter): (usize, &Counter)| {
        let value = truth.map(|state| state.counters[index]).or(view.counter(index))?;
        let is_worth_showing =
            counter.is_shown && (value != 0 || counter.holds == CounterType::Number);
        let text =
            || format!("{}: {}", counter.name.replace('_', " "), counter.text(definition, value));
        (counter.owner == owner && is_worth_showing).then(text)
    };
    let has_points = view.known.scores.iter().any(|&points| points != 0);
    let points =
        owner.filter(|_| has_points).map(|seat| format!("points: {}", view.known.scores[seat]));
    definition.counters.iter().enumerate().filter_map(text).chain(points).collect()
}

fn count_text(count: usize) -> String {
    if count == 1 { "1 card".to_owned() } else { format!("{count} cards") }
}

/// The lines of one zone. Cards that the seat must remember are there only with a `memory_aid`.
fn zone_lines(view: &View, place: Place, memory_aid: bool) -> Vec<String> {
    let definition = view.known.definition().0;
    let zone = definition.zone(place);
    let tokens = view.known.zones.at(place);
    let is_shown =
        |token: &Token| memory_aid || token.is_face_up() || zone.viewers & bit(view.seat) != 0;
    let name = |token: &Token| {
        token.known().filter(|_| is_shown(token)).map(|card| definition.card_name(card))
    };
    let text = |token: &Token| match name(token) {
        _ if *token == Token::VACANT => "-".to_owned(),
        Some(name) => format!("[{name}]"),
        None => "[?]".to_owned(),
    };
    let known = Vec::from_iter(tokens.iter().filter(|token| name(token).is_some()).map(text));
    let count = count_text(tokens.len());
    let line = match zone.kind {
        _ if view.known.zones.filled(place).next().is_none() => return Vec::new(),
        ZoneKind::Slots => {
            let width = tokens.iter().map(|token| text(token).chars().count()).max().unwrap_or(0);
            let digits = (zone.size - 1).to_string().len();
            let slot = |slot: &u8| {
                format!("{slot:>digits$}: {:width$}", text(&tokens[usize::from(*slot)]))
            };
            return zone
                .rows
                .iter()
                .map(|row| Vec::from_iter(row.iter().map(slot)).join("  "))
                .collect();
        }
        _ if known.is_empty() => count,
        ZoneKind::Hand if known.len() == tokens.len() => known.join(" "),
        ZoneKind::Hand => format!("{count}, among them {}", known.join(" ")),
        ZoneKind::Pile if tokens.len() == 1 => known.join(" "),
        ZoneKind::Pile if memory_aid || tokens.len() <= SMALL_PILE => {
            format!("from the top, {}", Vec::from_iter(tokens.iter().rev().map(text)).join(" "))
        }
        ZoneKind::Pile => format!("{} on top, {count}", text(&tokens[tokens.len() - 1])),
    };
    vec![line]
}

fn zones_of(definition: &Definition, owner: Option<Seat>) -> impl Iterator<Item = Place> {
    definition.places().filter(move |&place| definition.zone(place).owner == owner)
}

pub fn picture(view: &View, memory_aid: bool) -> String {
    let definition = view.known.definition().0;
    let width = definition.zones.iter().map(|zone| zone.label.chars().count()).max().unwrap_or(0);
    let others =
        (1..=definition.players).map(|step| Some(view.seat.ahead(step, definition.players)));
    let mut lines = Vec::new();
    for owner in [None].into_iter().chain(others) {
        let title = match owner {
            Some(seat) if seat == view.seat => format!("seat {seat} (you)"),
            Some(seat) => format!("seat {seat}"),
            None => "table".to_owned(),
        };
        lines.push(format!("{title}   {}", counters(view, None, owner).join(", ")));
        for place in zones_of(definition, owner) {
            for (row, line) in zone_lines(view, place, memory_aid).iter().enumerate() {
                let label = if row == 0 { &definition.zone(place).label } else { "" };
                lines.push(format!("  {label:width$}  {line}"));
            }
        }
    }
    Vec::from_iter(lines.iter().map(|line| line.trim_end())).join("\n")
}

fn spread(state: &State, place: Place) -> Option<Spread> {
    let definition = state.definition().0;
    let zone = definition.zone(place);
    let face = |token: &Token| match token.known().filter(|_| !token.is_shuffled()) {
        _ if *token == Token::VACANT => Face::gap(),
        Some(card) => Face::up(definition.card_name(card).replace('_', " "))
            .coloured(definition.cards[usize::from(card)].colour)
            .unseen_if(zone.owner.is_some_and(|owner| token.seen & bit(owner) == 0)),
        None => Face::down(),
    };
    let mut tokens = state.zones.at(place).to_vec();
    state.zones.filled(place).next()?;
    Some(match zone.kind {
        ZoneKind::Slots => {
            let columns = zone.rows.iter().map(Vec::len).max().unwrap_or(1);
            let cell = |row: &Vec<u8>, column| {
                row.get(column).map_or(Face::gap(), |&slot: &u8| {
                    face(&tokens[usize::from(slot)]).in_slot(slot.into())
                })
            };
            let faces =
                zone.rows.iter().flat_map(|row| (0..columns).map(|column| cell(row, column)));
            Spread::new(&zone.label, faces).in_rows_of(columns)
        }
        ZoneKind::Hand => {
            tokens.sort();
            Spread::new(&zone.label, tokens.iter().map(face))
        }
        ZoneKind::Pile if tokens.len() <= SMALL_PILE => {
            Spread::new(&zone.label, tokens.iter().map(face))
        }
        ZoneKind::Pile => Spread::new(
            format!("{}, {}", zone.label, count_text(tokens.len())),
            tokens.last().map(face),
        ),
    })
}

pub fn scene(view: &View, truth: Option<&State>) -> Vec<Spread> {
    let definition = view.known.definition().0;
    let mut spreads = Vec::new();
    for owner in [None].into_iter().chain(definition.seats().map(Some)) {
        let cards = zones_of(definition, owner)
            .filter_map(|place| spread(truth.unwrap_or(&view.known), place));
        let words = counters(view, truth, owner).join(", ");
        let all = cards.chain((!words.is_empty()).then(|| Spread::new(words, [])));
        spreads.extend(all.map(|spread| owner.into_iter().fold(spread, Spread::before)));
    }
    spreads
}

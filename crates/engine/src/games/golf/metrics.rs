//! What is counted of a seat's play.

use super::{Action, Golf, Slot};
use crate::{Cases, MAX_PLAYERS, Metric, PlayedRound, Scale, Seat};

const NAMES: [(&str, Scale); 5] = [
    ("pairs", Scale::Mean),
    ("closes", Scale::Share),
    ("close-wins", Scale::Share),
    ("close-score", Scale::Mean),
    ("takes", Scale::Share),
];
const DEFINITIONS: [&str; NAMES.len()] = [
    "Its columns with a pair, at the end of a round.",
    "The share of rounds that it closed, by being first with all cards face up.",
    "The share that it won of the rounds that it closed.",
    "Its points in a round that it closed.",
    "The share of its turns in which it took the top discard, and did not draw.",
];

pub(super) fn metrics() -> Vec<Metric<Golf>> {
    vec![Metric::several(NAMES, count).defined_as(DEFINITIONS)]
}

fn count(round: &PlayedRound<'_, Golf>, cases: &mut [Cases]) {
    let [pairs, closes, close_wins, close_score, takes] = cases else { return };
    let mut starts = [(0, 0); MAX_PLAYERS];
    for each in round.without_idle_turns().moves {
        let (took, drew) = &mut starts[each.seat.index()];
        *took += u32::from(matches!(each.action, Action::Take(_)));
        *drew += u32::from(each.action == Action::Draw);
    }
    let closer = round.end.board.closer;
    for seat in Seat::all(round.scores.len()) {
        let grid = round.end.grid(seat);
        let is_pair = |slot: &&Slot| grid[slot.index()] == grid[slot.partner().index()];
        let (took, drew) = starts[seat.index()];
        pairs.add_all(seat, Slot::UPPER.iter().filter(is_pair).count() as u32, 1);
        closes.add_all(seat, u32::from(closer == Some(seat)), 1);
        takes.add_all(seat, took, took + drew);
    }
    if let Some(seat) = closer {
        close_wins.add(seat, round.win_share(seat));
        close_score.add(seat, round.scores[seat]);
    }
}

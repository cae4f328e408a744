//! The metrics of every game.

use super::{Cases, Metric, Metrics, PlayedRound, Scale};
use crate::{Game, Goal, MAX_PLAYERS, PerSeat, Seat, win_shares};

const NAMES: [(&str, Scale); 5] = [
    ("round-wins", Scale::Share),
    ("choices", Scale::Mean),
    ("lead-changes", Scale::Mean),
    ("comebacks", Scale::Share),
    ("winning-margin", Scale::Mean),
];
const DEFINITIONS: [&str; NAMES.len()] = [
    "The share of rounds that it won. A tie shares a win.",
    "The legal actions that it had, for each decision.",
    "How often in a game it took the sole lead from another seat, round by round.",
    "The share that it won of the games in which it trailed after half the rounds.",
    "Its points ahead of the next seat, for each game that it won or shared.",
];

/// The metrics of every game, then those of `game`, then a user's `own`.
pub fn all_metrics<G: Game>(game: &G, own: &[Metric<G>]) -> Metrics<G> {
    Metrics(
        [&[Metric::several(NAMES, count).defined_as(DEFINITIONS)], &game.metrics()[..], own]
            .concat(),
    )
}

fn count<G: Game>(round: &PlayedRound<'_, G>, cases: &mut [Cases]) {
    let [round_wins, choices, lead_changes, comebacks, margin] = cases else { return };
    // The decisions are in the upper half, so that a move costs one addition.
    let mut sums = [0u64; MAX_PLAYERS];
    for each in round.without_idle_turns().moves {
        sums[each.seat.index()] += 1 << 32 | u64::from(each.choices);
    }
    for seat in Seat::all(round.game.players()) {
        let sum = sums[seat.index()];
        round_wins.add_units(seat, round.wins[seat].into(), 1);
        choices.add_all(seat, sum as u32, (sum >> 32) as u32);
    }
    if round.is_last() {
        count_lead_changes(round.game.info().goal, round.totals, lead_changes);
        count_ending(round.game.info().goal, round.totals, comebacks, margin);
    }
}

/// A bit for each seat with the best total.
fn leaders(goal: Goal, totals: &[i32]) -> u32 {
    let merits = totals.iter().map(|total| goal.sign() * total);
    let best = merits.clone().fold(i32::MIN, i32::max);
    merits.rfold(0, |bits, merit| bits << 1 | u32::from(merit == best))
}

/// A tie leaves the lead with the seat that last had it alone.
fn count_lead_changes(goal: Goal, totals: &[PerSeat<i32>], cases: &mut Cases) {
    let seats = Seat::all(totals[0].len());
    let mut changes = [0; MAX_PLAYERS];
    let mut leader = None;
    for totals in totals {
        let leaders = leaders(goal, totals);
        if leaders.is_power_of_two() {
            let seat = Seat::new(leaders.trailing_zeros() as usize);
            changes[seat.index()] += u32::from(leader.replace(seat).is_some_and(|old| old != seat));
        }
    }
    seats.for_each(|seat| cases.add_all(seat, changes[seat.index()], 1));
}

fn count_ending(goal: Goal, totals: &[PerSeat<i32>], comebacks: &mut Cases, margin: &mut Cases) {
    let last = &totals[totals.len() - 1];
    let wins = win_shares(last, goal);
    let halfway = totals[..totals.len() / 2].last().map(|totals| leaders(goal, totals));
    let seats = Seat::all(last.len());
    for seat in seats.clone() {
        if halfway.is_some_and(|leaders| leaders >> seat.index() & 1 == 0) {
            comebacks.add_units(seat, wins[seat].into(), 1);
        }
        let others = seats.clone().filter(|&other| other != seat && wins[seat] > 0);
        if let Some(gap) = others.map(|other| last[seat].abs_diff(last[other])).min() {
            margin.add_all(seat, gap, 1);
        }
    }
}

//! A study of one's own: how often does each bot knock in Beaver Gang, and what does it bring?
//!
//! ```text
//! cargo run --release --example own_study
//! ```
//!
//! cardlab plays the games on all cores, and hands each to a callback in order. The games of one
//! block share their deals, so each block's sum is one observation.

use std::collections::BTreeMap;

use cardlab::beaver_gang::{BeaverGang, Event};
use cardlab::{BlockMean, Error, GameRecord, Interval, Quiet, Registry, Run, Seat};

const BOTS: [&str; 4] = ["mc", "memory", "heuristic", "random"];

/// One bot's knocks in one block.
#[derive(Clone, Copy, Default)]
struct Knocks {
    all: i32,
    /// Those after which nobody scored less.
    won: i32,
}

/// The same, over all blocks.
#[derive(Default)]
struct Habit {
    all: BlockMean,
    won: BlockMean,
}

fn count_knocks(game: &GameRecord, block: &mut BTreeMap<String, Knocks>) -> Result<(), Error> {
    let mut knockers: Vec<(usize, Seat)> = Vec::new();
    let rounds = game.replay::<BeaverGang>(|step| {
        for event in step.events {
            if let Event::Knocked { seat } = *event {
                knockers.push((step.round, seat));
            }
        }
    })?;
    for (round, seat) in knockers {
        let scores = rounds[round];
        let knocks = block.entry(game.bots[seat.index()].clone()).or_default();
        knocks.all += 1;
        knocks.won += i32::from(scores.iter().all(|&score| scores[seat] <= score));
    }
    Ok(())
}

fn study(games: u64) -> Result<BTreeMap<&'static str, Habit>, Error> {
    let mut habits: BTreeMap<_, Habit> = BTreeMap::new();
    let mut block = BTreeMap::new();
    let run = Run::new("beaver-gang", BOTS).games(games);
    run.each_game(&Registry::new(), &mut Quiet, |game| {
        count_knocks(game, &mut block)?;
        let ends_block = (game.index + 1).is_multiple_of(BOTS.len() as u64);
        if ends_block {
            for bot in BOTS {
                let knocks = block.remove(bot).unwrap_or_default();
                let habit = habits.entry(bot).or_default();
                habit.all.add(knocks.all);
                habit.won.add(knocks.won);
            }
        }
        Ok(())
    })?;
    Ok(habits)
}

fn a_game(sums: &BlockMean) -> Interval {
    sums.interval().map(|sum| sum / BOTS.len() as f64)
}

fn text(interval: Interval) -> String {
    let bounds = interval.bounds.map(|(low, high)| format!(" ({low:.3} to {high:.3})"));
    format!("{:.3}{}", interval.estimate, bounds.unwrap_or_default())
}

fn main() -> Result<(), Error> {
    println!("In a game of four rounds, with 95% intervals:");
    for (bot, habit) in study(10_000)? {
        let all = text(a_game(&habit.all));
        let won = text(a_game(&habit.won));
        println!("{bot:>9} knocks in {all} rounds, and wins {won} of those");
    }
    Ok(())
}

#[test]
fn every_round_has_one_knocker_and_chance_is_a_poor_judge() {
    let habits = study(400).unwrap();
    let knocks: f64 = habits.values().map(|habit| a_game(&habit.all).estimate).sum();
    assert!((knocks - 4.0).abs() < 1e-9);
    let success = |bot| a_game(&habits[bot].won).estimate / a_game(&habits[bot].all).estimate;
    assert!(success("random") < 0.25 && success("memory") > 0.4);
}

//! `cardlab bench`.

use std::time::Duration;

use cardlab_bots::{VECTOR_VARIABLE, vector_level, vector_levels};
use cardlab_studies::bench::{Bench, BenchRow, cpu_name};
use cardlab_tournament::Error;
use cardlab_tournament::formats::Csv;
use cardlab_tournament::settings::count::{Count, PLAYERS, THREADS, grouped};
use cardlab_tournament::text::columns;
use clap::Command;

use crate::destination::Destination;
use crate::flags::{
    Call, flag, number, path, {self},
};
use crate::progress::Progress;

const SECONDS: Count = Count::new("number of seconds", 1..=3600);

pub fn define() -> Command {
    Command::new("bench")
        .about("Measure the speed of this machine")
        .after_help(
            "Example:\n  cardlab bench --game catching-farmers --bots random,mc --out bench.csv",
        )
        .arg(flag("game", "SPEC", "Only this game"))
        .arg(flag("bots", "SPEC,…", "Only these bots, each at a table of its own"))
        .arg(number(
            "players",
            "The number of seats [default: 4, or the nearest that the game allows]",
        ))
        .arg(number("threads", "Only on so many threads [default: one, and all]"))
        .arg(number("seconds", "About how long to measure at most [default: 18]"))
        .arg(path(flags::csv()))
}

pub fn run(call: &Call<'_>) -> Result<(), Error> {
    let bench = Bench {
        game: call.text("game").map(str::to_owned),
        bots: call.text("bots").map(str::to_owned),
        players: call.count("players", &PLAYERS)?.map(|players| players as usize),
        threads: call.count("threads", &THREADS)?.map(|threads| threads as usize),
        duration: Duration::from_secs(call.count("seconds", &SECONDS)?.unwrap_or(18)),
    };
    let out = Destination::claim(call.path("out"), &[])?;
    let measurements = bench.run(call.registry, &mut Progress::new(None))?;

    let levels = vector_levels().join(", ");
    let mut text =
        format!("{}, with {} ({VECTOR_VARIABLE} can be {levels})\n", cpu_name(), vector_level()?);
    for game in measurements.chunk_by(|a, b| a.game == b.game) {
        let names =
            ["work", "threads", "a second", "slowest", "fastest", "moves a second", "time a move"];
        text += &format!(
            "\n{}, {} players\n{}",
            game[0].game,
            game[0].players,
            columns(&names, 1, game.iter().map(row))
        );
    }
    text += "\nEach rate is the median of five repeats. A game has the bot in every seat, and the time\n\
             a move is its mean over all moves, forced ones and the engine's checks included.\n";
    out.deliver(Csv::of(&measurements).text.as_bytes(), &text)
}

fn row(measurement: &BenchRow) -> Vec<String> {
    let rate = |rate: f64| if rate < 100.0 { format!("{rate:.1}") } else { grouped(rate as u64) };
    let time = |micros: f64| match micros {
        ..1.0 => format!("{:.1} ns", micros * 1e3),
        ..1e3 => format!("{micros:.1} µs"),
        _ => format!("{:.1} ms", micros / 1e3),
    };
    vec![
        format!("{} {}", measurement.bot, measurement.work),
        measurement.threads.unwrap_or_default().to_string(),
        rate(measurement.per_second),
        rate(measurement.per_second_min),
        rate(measurement.per_second_max),
        measurement.moves_per_second.map(rate).unwrap_or_default(),
        measurement.microseconds_per_move.map(time).unwrap_or_default(),
    ]
}

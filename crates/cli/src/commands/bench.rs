//! `cardlab bench`.

use std::time::Duration;

use cardlab_bots::{VECTOR_VARIABLE, vector_level, vector_levels};
use cardlab_tournament::{Bench, Error, Measurement, Registry, cpu_name, grouped, parse_threads};

use crate::Progress;
use crate::args::BenchArgs;
use crate::console::Destination;
use crate::tables::columns;

pub fn bench(registry: &Registry, args: BenchArgs) -> Result<(), Error> {
    let BenchArgs { game, bots, players, threads, seconds, out } = args;
    let threads = threads.as_deref().map(parse_threads).transpose()?;
    let out = Destination::claim(out.as_deref())?;
    let bench = Bench { game, bots, players, threads, duration: Duration::from_secs(seconds) };
    let measurements = bench.run(registry, &mut Progress::new(None))?;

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
    out.deliver(&Measurement::to_csv(&measurements)?, &text)
}

fn row(measurement: &Measurement) -> Vec<String> {
    let rate = |rate: f64| if rate < 100.0 { format!("{rate:.1}") } else { grouped(rate as u64) };
    let time = |micros: f64| match micros {
        ..1.0 => format!("{:.1} ns", micros * 1e3),
        ..1e3 => format!("{micros:.1} µs"),
        _ => format!("{:.1} ms", micros / 1e3),
    };
    let work = format!(
        "{} {}",
        measurement.bot,
        if measurement.is_playouts { "playouts" } else { "games" }
    );
    let moves =
        measurement.moves().map(|(moves, micros)| [rate(moves), time(micros)]).unwrap_or_default();
    [&[work, measurement.threads.to_string()][..], &measurement.rate().map(rate), &moves].concat()
}

//! A game's scores as a table.

use cardlab_engine::{PerSeat, Seat, one_line};
use cardlab_tournament::text::columns;

/// A column for each seat, and a row for each round.
pub fn score_sheet(names: &[String], rounds: &[PerSeat<i32>]) -> String {
    let row = |name: String, score: &dyn Fn(Seat) -> i32| {
        [name]
            .into_iter()
            .chain(Seat::all(names.len()).map(|seat| score(seat).to_string()))
            .collect()
    };
    let rows = rounds
        .iter()
        .enumerate()
        .map(|(round, scores)| row(format!("round {}", round + 1), &|seat| scores[seat]));
    let total = row("total".to_owned(), &|seat| rounds.iter().map(|scores| scores[seat]).sum());
    let names: Vec<String> = names
        .iter()
        .enumerate()
        .map(|(seat, name)| format!("{seat}: {}", one_line(name)))
        .collect();
    columns(
        &[""].into_iter().chain(names.iter().map(String::as_str)).collect::<Vec<_>>(),
        1,
        rows.chain([total]),
    )
}

//! What it would cost to show a difference: as numbers, as the CSV of `--plan`, and in words.

use cardlab_engine::InputError;
use cardlab_report::document::{Chapter, Section, setting};
use cardlab_report::sheet::Sheet;
use cardlab_report::table::{Cell, Table};
use cardlab_tournament::formats::{CsvRow, DECIMALS};
use cardlab_tournament::settings::Measure;
use cardlab_tournament::settings::count::grouped;
use cardlab_tournament::text::{columns, rough_time};
use serde::{Deserialize, Serialize};

use super::rows::CompareRow;
use super::text::amount;

const COLUMNS: [&str; 12] = [
    "game",
    "players",
    "a",
    "b",
    "field",
    "on",
    "difference",
    "playouts",
    "games",
    "fixed_games",
    "seconds_a_game",
    "pilot_games",
];
const HEADER: [&str; 6] =
    ["--playouts", "games to a verdict", "time", "--games", "time", "pilot's games"];
const READING: [&str; 3] = [
    "A comparison that stops at its verdict takes about so many games of A, and often half or twice as many.",
    "One with that --games shows the difference 4 times in 5, and gives an estimate to publish.",
    "The times are for this machine and these threads.",
];

/// What it takes to show a difference with one number of playouts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cost {
    /// The difference, in the measure that decides.
    pub difference: f64,
    /// The pairs of playouts for a move.
    pub playouts: u64,
    /// About the median games of A until a verdict. It is `None` if the pilot could not tell.
    pub games: Option<u64>,
    /// The games of a comparison of a fixed size that shows it 4 times in 5.
    pub fixed_games: Option<u64>,
    /// The time for one game of A, with B's game or the playouts that go with it.
    pub seconds_a_game: f64,
    /// The games from which all this is estimated.
    pub pilot_games: u64,
}

/// A row of the CSV of `--plan`. Columns may be added, at the end.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct CostRow {
    game: String,
    players: usize,
    a: String,
    b: String,
    field: String,
    on: Option<Measure>,
    difference: f64,
    playouts: u64,
    games: Option<u64>,
    fixed_games: Option<u64>,
    seconds_a_game: f64,
    pilot_games: u64,
    alpha: f64,
    seed: u64,
    format: u64,
}

impl CsvRow for CostRow {
    fn decimals(column: &str) -> Option<usize> {
        (column == "seconds_a_game").then_some(DECIMALS + 3)
    }
}

impl CostRow {
    pub fn new(pilot: CompareRow, cost: &Cost) -> Self {
        let [a, b] = pilot.names();
        let CompareRow { game, players, field, on, alpha, seed, format, .. } = pilot;
        let Cost { difference, playouts, games, fixed_games, seconds_a_game, pilot_games } = *cost;
        Self {
            game,
            players,
            a,
            b,
            field,
            on,
            difference,
            playouts,
            games,
            fixed_games,
            seconds_a_game,
            pilot_games,
            alpha,
            seed,
            format,
        }
    }

    fn cells(&self) -> Vec<String> {
        let size = |games: Option<u64>| match games {
            Some(games) => [grouped(games), rough_time(games as f64 * self.seconds_a_game)],
            None => ["unknown".to_owned(), String::new()],
        };
        [
            &[grouped(self.playouts)][..],
            &size(self.games),
            &size(self.fixed_games),
            &[grouped(self.pilot_games)],
        ]
        .concat()
    }

    fn title(&self) -> String {
        let on = self.on.unwrap_or_default();
        let measure = if on == Measure::Wins { "win rate" } else { "lead" };
        format!(
            "To show a difference of {} in {measure} between {} and {}",
            amount(on, self.difference),
            self.a,
            self.b
        )
    }

    fn setting(&self) -> String {
        format!("{}. Field: {}.", setting(&self.game, self.players), self.field)
    }
}

/// Which flags are cheapest, and how to read the table.
fn sentences(rows: &[CostRow]) -> Vec<String> {
    let best = |price: fn(&CostRow) -> f64| {
        let priced = rows.iter().filter_map(|row| Some((row, row.games? as f64 * price(row))));
        let (row, _) = priced.min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(if row.playouts == 0 {
            "no playouts".to_owned()
        } else {
            format!("--playouts {}", row.playouts)
        })
    };
    let advice = match best(|row| row.seconds_a_game).zip(best(|_| 1.0)) {
        Some((time, games)) => {
            format!("Cheapest in time: {time}. Cheapest in games of A: {games}.")
        }
        None => {
            "The two differed too seldom in the pilot to tell how much the games vary.".to_owned()
        }
    };
    [advice].into_iter().chain(READING.map(str::to_owned)).collect()
}

/// There must be a row.
pub(super) fn text(rows: &[CostRow]) -> String {
    let table = columns(&HEADER, 0, rows.iter().map(CostRow::cells));
    format!(
        "{}\n{}:\n\n{table}\n{}\n",
        rows[0].setting(),
        rows[0].title(),
        sentences(rows).join("\n")
    )
}

pub(super) fn chapter(rows: &[CostRow]) -> Chapter {
    let section = |rows: &[CostRow]| {
        let table = Table {
            rows: rows.iter().map(|row| row.cells().iter().map(Cell::text).collect()).collect(),
            notes: [vec![rows[0].setting()], sentences(rows)].concat(),
            ..Table::new(rows[0].title(), &HEADER)
        };
        Section::of(None, table)
    };
    let plans = rows.chunk_by(|row, next| row.playouts < next.playouts);
    Chapter {
        title: "What a comparison would cost".to_owned(),
        sections: plans.map(section).collect(),
        ..Chapter::default()
    }
}

/// The chapter of a file, if it is that of `--plan`.
pub(super) fn read(sheet: &Sheet) -> Option<Result<Chapter, InputError>> {
    let rows = || {
        sheet.require("compare --plan", &COLUMNS)?;
        sheet.rows().map(|line| line.checked(&COLUMNS)).collect::<Result<Vec<CostRow>, _>>()
    };
    sheet.has("pilot_games").then(|| Ok(chapter(&rows()?)))
}

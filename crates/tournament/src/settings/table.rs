//! The settings that decide a table's results.

use cardlab_engine::InputError;

use super::count::{GAMES, SEED};
use super::types::{BotSpecs, GameSpec, Players, Text};
use super::words::{By, Deals, Seating};
use super::written::Written;

crate::shared_settings! {
    #[doc(hidden)]
    #[macro_export]
    macro table_settings;

    /// The settings that decide a table's results.
    pub struct TableSettings {
        /// The game, with any options: beaver-gang:rounds=4.
        game: GameSpec,
        /// One bot for each seat, each SPEC or LABEL=SPEC: mc:samples=200,heuristic.
        bots: BotSpecs,
        /// The number of seats. The last bot is repeated to fill them.
        players: Players,
        /// The games of each table, rounded up to whole blocks: 1000000, 1_000_000, 1e6, 1M or 50k.
        games: u64 in GAMES = "10k",
        /// Decides the deals. It is below 2^53, and each study has its own deals for one seed.
        seed: u64 in SEED = "1",
        /// Whether the games of a block share their deals.
        deals: Deals = "duplicate",
        /// Whether the bots take turns in the seats, or sit in the order given.
        seating: Seating = "rotate",
        /// What the results have a row for.
        by: By = "bot",
        /// Play each bot against a table of each other bot.
        league: bool = "false",
        /// What the table is called in the results.
        name: Text,
    }
}

/// The keys of a table that a sweep can set.
pub const SWEPT: [&str; 8] = ["game", "bots", "players", "games", "seed", "deals", "seating", "by"];

/// Repeats the last of `bots`, which is not empty, to fill the seats.
pub fn fill(bots: &[Written], players: usize) -> Result<Vec<Written>, InputError> {
    if bots.len() > players {
        return Err(bots[0].fault(format!("{} bots are too many for {players} seats", bots.len())));
    }
    Ok((0..players).map(|seat| bots[seat.min(bots.len() - 1)].clone()).collect())
}

//! A record that may stop early, and may be written by hand.

use cardlab_engine::{InputError, MAX_PLAYERS};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::RecordFile;
use super::file::search_as;
use super::game::{check_format, check_totals, parse};
use crate::catalogue::{Contestant, Review, Rules};
use crate::error::Error;
use crate::monitor::Monitor;

/// It needs only `game`, `rounds`, and `bots` or `players`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Position {
    format: Option<u64>,
    pub game: String,
    players: Option<usize>,
    table: Option<u64>,
    #[serde(default)]
    pub index: u64,
    #[serde(default)]
    bots: Vec<String>,
    scores: Option<Vec<i32>>,
    rounds: Vec<Value>,
}

impl Position {
    pub fn parse(line: &[u8]) -> Result<Self, InputError> {
        parse::<Self>(line)?.checked()
    }

    /// The game with this number at this table. Without either, the first that fits.
    pub fn find(
        file: &mut RecordFile,
        table: Option<u64>,
        index: Option<u64>,
        monitor: &mut dyn Monitor,
    ) -> Result<Self, Error> {
        let first: Self = file.first()?;
        if table.is_none_or(|table| table == first.table())
            && index.is_none_or(|index| index == first.index)
        {
            return Ok(first.checked().map_err(|error| error.within(file.path.display()))?);
        }
        search_as(file, table, index, monitor, Self::parse)
    }

    fn checked(self) -> Result<Self, InputError> {
        self.format.map_or(Ok(()), check_format)?;
        let named = self.bots.len();
        let cause = match self.players() {
            0 => {
                "it needs `bots`, with a name for each seat, or the number of `players`".to_owned()
            }
            players if players > MAX_PLAYERS => format!("no game has {players} players"),
            players if named > 0 && named != players => {
                format!("{named} bots for {players} players")
            }
            _ => return Ok(self),
        };
        Err(InputError::new(cause))
    }

    pub fn players(&self) -> usize {
        self.players.unwrap_or(self.bots.len())
    }

    pub fn table(&self) -> u64 {
        self.table.unwrap_or(1)
    }

    /// The name of whoever is in `seat`; empty if the record has none.
    pub fn bot(&self, seat: usize) -> &str {
        self.bots.get(seat).map_or("", String::as_str)
    }

    /// Checks it against its `rules`.
    pub fn review(
        &self,
        rules: &dyn Rules,
        adviser: &Contestant,
    ) -> Result<Box<dyn Review>, InputError> {
        let review = rules.review(&self.rounds, adviser)?;
        if let Some((totals, recorded)) = review.totals().zip(self.scores.as_ref()) {
            check_totals(&totals, recorded)?;
        }
        Ok(review)
    }
}

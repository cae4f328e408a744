//! A record that may start late and stop early, and may be written by hand.

use std::path::Path;
use std::sync::Arc;

use cardlab_engine::{InputError, MAX_PLAYERS, PerSeat, Spec, Start};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::RecordFile;
use super::file::search_as;
use super::game::{RecordedBot, check_format, check_totals, parse};
use crate::catalogue::{Participant, Review, Rules};
use crate::error::Error;
use crate::monitor::Monitor;

const KEYS: [&str; 15] = [
    "game",
    "rules_checksum",
    "players",
    "bots",
    "specs",
    "round",
    "standings",
    "rounds",
    "scores",
    "format",
    "seed",
    "table",
    "block",
    "index",
    "unfinished",
];
/// With totals up to this, no sum overflows.
const MAX_TOTAL: u32 = 1_000_000;

/// It needs only `game`, `rounds`, and `bots` or `players`. Shards hold a checksum of its JSON.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Position {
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
    /// The number of its first round, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    round: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    standings: Option<Vec<i32>>,
    #[serde(default, skip_serializing)]
    specs: Vec<RecordedBot>,
    #[serde(flatten, skip_serializing)]
    others: Map<String, Value>,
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
        // Users may annotate whole records, and no key can change a game that is over.
        let unknown = self.others.keys().find(|key| !KEYS.contains(&key.as_str()));
        if let Some(key) = unknown.filter(|_| self.scores.is_none()) {
            return Err(InputError::unknown("key", key, KEYS));
        }
        let named = self.bots.len();
        let standings = self.standings.as_deref().unwrap_or_default();
        let cause = match self.players() {
            0 => {
                "it needs `bots`, with a name for each seat, or the number of `players`".to_owned()
            }
            players if players > MAX_PLAYERS => format!("no game has {players} players"),
            players if named > 0 && named != players => {
                format!("{named} bots for {players} players")
            }
            players if self.standings.is_some() && standings.len() != players => {
                format!("{} standings for {players} players", standings.len())
            }
            _ if self.round.is_some_and(|round| !(1..=u32::MAX as usize).contains(&round)) => {
                "`round` is the number of its first round, from 1".to_owned()
            }
            _ if standings.iter().any(|total| total.unsigned_abs() > MAX_TOTAL) => {
                format!("a total in `standings` is beyond the limit of {MAX_TOTAL}")
            }
            _ if self.round.unwrap_or(1) == 1 && standings.iter().any(|&total| total != 0) => {
                "before round 1 the `standings` are all 0: give the position's `round` too"
                    .to_owned()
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

    /// Each seat's bot, if the record names one that `rules` have, in the same version.
    pub fn known_bots(&self, rules: &dyn Rules) -> Vec<Option<Participant>> {
        let known = |seat: usize| {
            let recorded = self.specs.get(seat);
            let spec: Spec = recorded.map_or(self.bot(seat), |bot| &bot.spec).parse().ok()?;
            // A record may be a stranger's, and reading a pipe or a device may never end.
            let is_special =
                |value| Path::new(value).metadata().is_ok_and(|found| !found.is_file());
            if spec.options().any(|(_, value)| is_special(value)) {
                return None;
            }
            let bot = rules.participant(&spec, &[], &Arc::default()).ok()?;
            recorded.is_none_or(|recorded| recorded.version == bot.id.version).then_some(bot)
        };
        (0..self.players()).map(known).collect()
    }

    /// Checks it against its `rules`.
    pub fn review(
        &self,
        rules: &dyn Rules,
        adviser: &Participant,
    ) -> Result<Box<dyn Review>, InputError> {
        let totals =
            |totals: &Vec<i32>| PerSeat::from_fn(totals.len(), |seat| totals[seat.index()]);
        let start = Start {
            round: self.round.unwrap_or(1) - 1,
            standings: self.standings.as_ref().map(totals),
        };
        let review = rules.review(&start, &self.rounds, adviser, &self.known_bots(rules))?;
        if let Some((totals, recorded)) = review.totals().zip(self.scores.as_ref()) {
            check_totals(&totals, recorded)?;
        }
        Ok(review)
    }
}

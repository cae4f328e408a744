//! One recorded game, and playing it again.

use std::sync::Arc;

use cardlab_engine::{Game, InputError, PerSeat, Replay};
use serde::Deserialize;
use serde_json::Value;

use crate::catalogue::{Catalogue, Registry, Rules, Viewer};
use crate::formats::streams::RECORD_FORMAT;

/// One game, as a line of a file of records holds it.
#[derive(Clone, Debug, Deserialize)]
pub struct GameRecord {
    /// The game's short spec.
    pub game: String,
    /// The run's seed.
    pub seed: Option<u64>,
    /// The table's number, from 1.
    pub table: Option<u64>,
    /// The block's number. The games of one block are correlated.
    pub block: Option<u64>,
    /// The game's number at its table, from 0.
    pub index: u64,
    /// The bots' names, in seat order.
    pub bots: Vec<String>,
    /// The totals, in seat order.
    pub scores: Vec<i32>,
    /// Whether a person left the game, so that it has only the rounds that were finished.
    #[serde(default)]
    pub unfinished: bool,
    rounds: Vec<Value>,
}

/// An entry of a record's `specs`.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub(super) struct RecordedBot {
    pub spec: String,
    #[serde(default)]
    pub version: String,
}

/// A replayed game after a deal or an action.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ReplayStep<'a, G: Game> {
    /// The rules.
    pub game: &'a G,
    /// The round's number, from 0.
    pub round: usize,
    /// The true state. It holds no later draws: those come from the record.
    pub state: &'a G::State,
    /// What has just happened, hidden events included.
    pub events: &'a [G::Event],
}

/// Which game a record is of. Files are in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Address {
    pub table: u64,
    pub index: u64,
}

impl Address {
    pub fn of(line: &[u8]) -> Result<Self, InputError> {
        #[derive(Deserialize)]
        struct Start {
            format: u64,
            table: Option<u64>,
            index: u64,
        }
        let Start { format, table, index } = parse(line)?;
        check_format(format)?;
        Ok(Self { table: table.unwrap_or(1), index })
    }
}

pub(super) fn check_format(format: u64) -> Result<(), InputError> {
    let cause =
        || format!("format {format} is not known; this release reads format {RECORD_FORMAT}");
    if format == RECORD_FORMAT { Ok(()) } else { Err(InputError::new(cause())) }
}

pub(super) fn check_totals(totals: &PerSeat<i32>, recorded: &[i32]) -> Result<(), InputError> {
    let cause = || format!("the game's scores are {totals:?}, not {recorded:?}");
    if **totals == *recorded { Ok(()) } else { Err(InputError::new(cause())) }
}

pub(super) fn parse<'a, T: Deserialize<'a>>(line: &'a [u8]) -> Result<T, InputError> {
    serde_json::from_slice(line).map_err(|error| match error.is_eof() {
        true => InputError::new("the line is cut off"),
        false => InputError::new(format!("it is no game record: {error} of its JSON")),
    })
}

impl GameRecord {
    /// Reads one line.
    pub fn parse(line: &[u8]) -> Result<Self, InputError> {
        Address::of(line).and_then(|_| parse(line))
    }

    /// Checks the game against the rules that it names.
    pub fn check(&self, registry: &Registry) -> Result<(), InputError> {
        narrate(self, rules_of(self, registry)?.as_ref(), None).map(drop)
    }

    /// Plays a game of `G` again, checks it, and returns each round's scores. `step` is called
    /// after each deal and each action.
    pub fn replay<G: Game>(
        &self,
        mut step: impl FnMut(ReplayStep<'_, G>),
    ) -> Result<Vec<PerSeat<i32>>, InputError> {
        let game = &G::from_spec(&self.game, self.bots.len())?;
        let rounds = Replay::new(game.clone()).game(
            &self.rounds,
            !self.unfinished,
            |round, state, events| {
                step(ReplayStep { game, round, state, events });
            },
        );
        self.check_totals(rounds?)
    }

    fn check_totals(&self, rounds: Vec<PerSeat<i32>>) -> Result<Vec<PerSeat<i32>>, InputError> {
        let mut totals = PerSeat::new(self.bots.len());
        rounds.iter().for_each(|&scores| totals += scores);
        check_totals(&totals, &self.scores).map(|()| rounds)
    }
}

/// The rules that `record` names.
pub fn rules_of(record: &GameRecord, registry: &Registry) -> Result<Arc<dyn Rules>, InputError> {
    Catalogue(registry).rules(&record.game, record.bots.len())
}

/// Checks `record` against its `rules`, shows it to any `viewer`, and returns each round's scores.
pub fn narrate(
    record: &GameRecord,
    rules: &dyn Rules,
    viewer: Option<Viewer<'_>>,
) -> Result<Vec<PerSeat<i32>>, InputError> {
    record.check_totals(rules.replay(&record.rounds, !record.unfinished, viewer)?)
}

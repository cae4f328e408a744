//! The keys of a run, and the one place where their values are read.

use std::path::PathBuf;
use std::time::Duration;

use cardlab_bots::Guest;
use cardlab_engine::{InputError, MAX_PLAYERS, excerpt, split_list};

use crate::runner::all_threads;
use crate::streams::Streams;
use crate::{By, Deals, Per, Seating, Shard, Start, parse_games, parse_seed, parse_threads};

/// The keys that a `[[table]]` may have, besides `sweep`.
pub(super) const TABLE_KEYS: [&str; 10] =
    ["game", "bots", "players", "games", "seed", "deals", "seating", "by", "league", "name"];

/// Every setting of a run.
pub const KEYS: [&str; 21] = [
    "game",
    "bots",
    "players",
    "games",
    "seed",
    "deals",
    "seating",
    "by",
    "league",
    "name",
    "title",
    "threads",
    "out",
    "record",
    "rows",
    "per",
    "resume",
    "restart",
    "shard",
    "exec",
    "move-timeout",
];

const DEFAULT_MOVE_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_MOVE_SECONDS: f64 = 86_400.0;

/// A value that is checked later, with where it was written.
#[derive(Clone, Debug, Default)]
pub(crate) struct Text {
    pub text: String,
    pub place: Option<String>,
    /// For a bot, what it is called throughout a sweep or a league.
    pub series: Option<String>,
}

impl Text {
    pub fn new(text: &str, place: Option<String>) -> Self {
        Self { text: text.to_owned(), place, series: None }
    }

    pub fn blame(&self, error: InputError) -> InputError {
        self.place.iter().fold(error, InputError::within)
    }

    /// The entries of a list with commas between.
    pub fn entries(&self) -> Result<Vec<Self>, InputError> {
        let entries = split_list(&self.text).map_err(|error| self.blame(error))?;
        Ok(entries
            .into_iter()
            .map(|entry| Self { text: entry.to_owned(), ..self.clone() })
            .collect())
    }
}

/// The settings that decide a table's results. `None` is not given.
#[derive(Clone, Debug, Default)]
pub struct TableSettings {
    pub(crate) game: Option<Text>,
    pub(crate) bots: Option<Vec<Text>>,
    pub(crate) players: Option<Text>,
    pub(crate) games: Option<u64>,
    pub(crate) seed: Option<u64>,
    pub(crate) deals: Option<Deals>,
    pub(crate) seating: Option<Seating>,
    pub(crate) by: Option<By>,
    pub(crate) league: Option<bool>,
    pub(crate) name: Option<String>,
}

impl TableSettings {
    /// Returns whether `key` is a table's. Only `bots` has more than one value.
    pub(crate) fn set(&mut self, key: &str, values: &[Text]) -> Result<bool, InputError> {
        let (value, text) = (&values[0], values[0].text.as_str());
        let blame = |error: InputError| value.blame(error.within(key));
        match key {
            "game" => self.game = Some(value.clone()),
            "bots" => {
                self.bots =
                    Some(values.iter().map(Text::entries).collect::<Result<Vec<_>, _>>()?.concat())
            }
            "players" => self.players = Some(value.clone()),
            "games" => self.games = Some(parse_games(text).map_err(blame)?),
            "seed" => self.seed = Some(parse_seed(text).map_err(blame)?),
            "deals" => self.deals = Some(text.parse().map_err(blame)?),
            "seating" => self.seating = Some(text.parse().map_err(blame)?),
            "by" => self.by = Some(text.parse().map_err(blame)?),
            "league" => self.league = Some(parse_switch(text).map_err(blame)?),
            "name" => self.name = Some(text.to_owned()),
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Whether a key that can be swept is given.
    pub(super) fn has(&self, key: &str) -> bool {
        match key {
            "game" => self.game.is_some(),
            "bots" => self.bots.is_some(),
            "players" => self.players.is_some(),
            "games" => self.games.is_some(),
            "seed" => self.seed.is_some(),
            "deals" => self.deals.is_some(),
            "seating" => self.seating.is_some(),
            "by" => self.by.is_some(),
            _ => false,
        }
    }

    /// These settings, and those of `other` where these are not given.
    pub(super) fn or(&self, other: &Self) -> Self {
        let (ours, other) = (self.clone(), other.clone());
        Self {
            game: ours.game.or(other.game),
            bots: ours.bots.or(other.bots),
            players: ours.players.or(other.players),
            games: ours.games.or(other.games),
            seed: ours.seed.or(other.seed),
            deals: ours.deals.or(other.deals),
            seating: ours.seating.or(other.seating),
            by: ours.by.or(other.by),
            league: ours.league.or(other.league),
            name: ours.name.or(other.name),
        }
    }

    pub(crate) fn players(&self) -> Result<Option<usize>, InputError> {
        let Some(players) = &self.players else { return Ok(None) };
        let count = parse_games(&players.text).ok().filter(|&count| count <= MAX_PLAYERS as u64);
        let fault = || {
            InputError::new(format!(
                "players: `{}` is no whole number from 1 to {MAX_PLAYERS}",
                excerpt(&players.text)
            ))
        };
        count.map(|count| Some(count as usize)).ok_or_else(|| players.blame(fault()))
    }
}

fn parse_switch(text: &str) -> Result<bool, InputError> {
    text.trim()
        .to_lowercase()
        .parse()
        .map_err(|_| InputError::unknown("value", text, ["true", "false"]))
}

/// The settings that change no result.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct RunOptions {
    pub out: Option<PathBuf>,
    pub record: Option<PathBuf>,
    pub rows: Option<PathBuf>,
    pub per: Option<Per>,
    pub start: Option<Start>,
    pub shard: Option<Shard>,
    threads: Option<usize>,
    /// Each program's name and command.
    exec: Vec<(String, String)>,
    move_timeout: Option<Duration>,
}

impl RunOptions {
    /// Returns whether `key` is an option. `exec` adds a program, in place of any of that name.
    pub fn set(&mut self, key: &str, text: &str) -> Result<bool, InputError> {
        let blame = |error: InputError| error.within(key);
        match key {
            "threads" => self.threads = Some(parse_threads(text).map_err(blame)?),
            "out" => self.out = Some(text.into()),
            "record" => self.record = Some(text.into()),
            "rows" => self.rows = Some(text.into()),
            "per" => self.per = Some(text.parse().map_err(blame)?),
            "resume" | "restart" if !parse_switch(text).map_err(blame)? => {}
            "resume" => self.start = Some(Start::Resume),
            "restart" => self.start = Some(Start::Restart),
            "shard" => self.shard = Some(text.parse()?),
            "exec" => {
                let fault = || {
                    InputError::new(format!(
                        "exec: `{}` is not of the form NAME=COMMAND",
                        excerpt(text)
                    ))
                };
                let (name, command) = text.split_once('=').ok_or_else(fault)?;
                let name = program(name, command, DEFAULT_MOVE_TIMEOUT).map_err(blame)?.name;
                self.exec.retain(|(other, _)| *other != name);
                self.exec.push((name, command.trim().to_owned()));
            }
            "move-timeout" => {
                let seconds = text
                    .trim()
                    .parse()
                    .ok()
                    .filter(|&seconds| seconds > 0.0 && seconds <= MAX_MOVE_SECONDS);
                let fault = || {
                    InputError::new(format!(
                        "{key}: `{}` is not above 0 and at most {MAX_MOVE_SECONDS} seconds",
                        excerpt(text)
                    ))
                };
                self.move_timeout = Some(Duration::from_secs_f64(seconds.ok_or_else(fault)?));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// The number of threads to use.
    pub fn threads(&self) -> usize {
        self.threads.unwrap_or_else(all_threads)
    }

    pub(crate) fn streams(&self) -> Streams {
        Streams {
            records: self.record.is_some(),
            rows: self.rows.as_ref().map(|_| self.per.unwrap_or_default()),
        }
    }

    pub(crate) fn programs(&self) -> Result<Vec<Guest>, InputError> {
        let timeout = self.move_timeout.unwrap_or(DEFAULT_MOVE_TIMEOUT);
        self.exec.iter().map(|(name, command)| program(name, command, timeout)).collect()
    }
}

fn program(name: &str, command: &str, timeout: Duration) -> Result<Guest, InputError> {
    match shlex::split(command) {
        Some(words) if !words.is_empty() => Guest::program(name, command, words, timeout),
        Some(_) => Err(InputError::new(format!("the command of `{}` is empty", excerpt(name)))),
        None => Err(InputError::new(format!("a quote is not closed in `{}`", excerpt(command)))),
    }
}

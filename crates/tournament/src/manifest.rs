//! All that decides a run's results, as checkpoints and shards store it.

use std::fmt;
use std::str::FromStr;

use cardlab_engine::InputError;
use serde::{Deserialize, Serialize};

/// An enum whose values are words in flags and files. The first is the default.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident, $noun:literal, $($(#[$about:meta])* $variant:ident = $word:literal),+) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "lowercase")]
        #[non_exhaustive]
        pub enum $name {
            #[default]
            $($(#[$about])* $variant),+
        }

        impl FromStr for $name {
            type Err = InputError;

            fn from_str(text: &str) -> Result<Self, InputError> {
                match text.trim().to_lowercase().as_str() {
                    $($word => Ok(Self::$variant),)+
                    _ => Err(InputError::unknown($noun, text, [$($word),+])),
                }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(match self {
                    $(Self::$variant => $word),+
                })
            }
        }
    };
}
pub(crate) use words;

words! {
    /// Whether the games of a block share their deals.
    Deals, "kind of deals",
    /// They do, so every bot holds every seat's cards.
    Duplicate = "duplicate",
    /// Each game has its own.
    Independent = "independent"
}

words! {
    /// Who sits where.
    Seating, "seating",
    /// A random order for each block, played in every rotation.
    Rotate = "rotate",
    /// The order given. A block is one game.
    Fixed = "fixed"
}

words! {
    /// What the results have a row for.
    By, "kind of rows",
    /// Each bot.
    Bot = "bot",
    /// Each seat.
    Seat = "seat",
    /// Each distance from the dealer or starter, counting rounds in place of games.
    Position = "position"
}

/// One bot of a table, which may hold several seats.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BotId {
    /// The label, or else the short spec.
    pub name: String,
    /// The label.
    pub label: Option<String>,
    /// The spec with every parameter spelled out.
    pub spec: String,
    /// The version of its play.
    pub version: String,
    /// What it is called throughout a sweep or a league.
    pub series: String,
}

/// One table of a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Header {
    /// The name of the experiment's `[[table]]` that it comes from.
    pub name: String,
    /// The number of that `[[table]]`, from 1. The tables of one sweep, league or name share it.
    pub group: usize,
    pub is_league: bool,
    /// The short spec.
    pub game: String,
    /// The full spec.
    pub game_spec: String,
    pub most_wins: bool,
    /// Each phase's name, and how many rounds it has.
    pub phases: Vec<(String, u64)>,
    pub bots: Vec<BotId>,
    /// An index into `bots` for each player.
    pub lineup: Vec<u8>,
    pub blocks: u64,
    pub seed: u64,
    pub deals: Deals,
    pub seating: Seating,
    pub by: By,
    /// The keys and values of the sweeps that made it.
    pub swept: Vec<(String, String)>,
}

impl Header {
    /// How many seats the bot at this index holds.
    pub(crate) fn seats(&self, bot: usize) -> u64 {
        self.lineup.iter().filter(|&&other| usize::from(other) == bot).count() as u64
    }

    /// The number of seats.
    pub fn players(&self) -> usize {
        self.lineup.len()
    }

    /// The games in one block.
    pub fn block_size(&self) -> u64 {
        match self.seating {
            Seating::Rotate => self.players() as u64,
            Seating::Fixed => 1,
        }
    }

    /// The games of all blocks.
    pub fn games(&self) -> u64 {
        self.blocks * self.block_size()
    }

    pub(crate) fn bot(&self, player: u8) -> &BotId {
        &self.bots[usize::from(self.lineup[usize::from(player)])]
    }

    /// One text for each player, with commas between.
    pub(crate) fn lineup_text(&self, text: impl Fn(&BotId) -> String) -> String {
        (0..self.players()).map(|player| text(self.bot(player as u8))).collect::<Vec<_>>().join(",")
    }

    /// How many rows the table has in the results.
    pub(crate) fn cells(&self) -> usize {
        match self.by {
            By::Bot => self.bots.len(),
            By::Seat => self.players(),
            By::Position => self.phases.len() * self.players(),
        }
    }
}

/// The tables of a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Manifest {
    /// The experiment's title.
    pub title: String,
    /// The tables in order. Their numbers start at 1.
    pub tables: Vec<Header>,
    /// The name and the command of each outside player.
    pub programs: Vec<(String, String)>,
}

impl Manifest {
    /// The blocks of all tables.
    pub fn blocks(&self) -> u64 {
        self.tables.iter().map(|table| table.blocks).sum()
    }

    /// Splits a range of all tables' blocks into each table's own.
    pub(crate) fn split(&self, blocks: std::ops::Range<u64>) -> Vec<(usize, std::ops::Range<u64>)> {
        let mut start = 0;
        let parts = self.tables.iter().enumerate().map(|(index, table)| {
            let own = |block: u64| block.saturating_sub(start).min(table.blocks);
            let part = own(blocks.start)..own(blocks.end);
            start += table.blocks;
            (index, part)
        });
        parts.filter(|(_, part)| !part.is_empty()).collect()
    }

    /// The games in a range of all tables' blocks.
    pub fn games_in(&self, blocks: std::ops::Range<u64>) -> u64 {
        let parts = self.split(blocks).into_iter();
        parts.map(|(table, part)| (part.end - part.start) * self.tables[table].block_size()).sum()
    }

    /// The outside players that are `wanted`, as shell words of the form `NAME=COMMAND`.
    pub(crate) fn programs_text(&self, wanted: impl Fn(&str) -> bool) -> String {
        let programs = self.programs.iter().filter(|(name, _)| wanted(name));
        let words: Vec<String> =
            programs.map(|(name, command)| format!("{name}={command}")).collect();
        shlex::Quoter::new()
            .allow_nul(true)
            .join(words.iter().map(String::as_str))
            .unwrap_or_default()
    }

    /// Whether a manifest that was read from a file can be used without a panic.
    pub(crate) fn is_sound(&self) -> bool {
        self.tables.iter().all(|table| {
            let has_its_bots = table.lineup.iter().all(|&bot| usize::from(bot) < table.bots.len())
                && (0..table.bots.len()).all(|bot| table.seats(bot) > 0);
            let has_rounds = table.phases.iter().all(|phase| phase.1 <= u32::MAX.into());
            has_its_bots
                && has_rounds
                && (1..=cardlab_engine::MAX_PLAYERS).contains(&table.players())
                && table.blocks <= crate::MAX_GAMES
        })
    }

    /// The first thing in which `other` differs, in words.
    pub(crate) fn difference(&self, other: &Self) -> Option<String> {
        if self.tables.len() != other.tables.len() {
            return Some(format!(
                "it has {} tables, not {}",
                other.tables.len(),
                self.tables.len()
            ));
        }
        for (index, (ours, theirs)) in self.tables.iter().zip(&other.tables).enumerate() {
            let facts = |table: &Header| {
                [
                    ("game is", table.game.clone()),
                    ("bots are", table.lineup_text(|bot| bot.name.clone())),
                    ("bots' versions are", table.lineup_text(|bot| bot.version.clone())),
                    ("bots' parameters are", table.lineup_text(|bot| bot.spec.clone())),
                    ("seating is", table.seating.to_string()),
                    ("deals are", table.deals.to_string()),
                    ("number of games is", table.games().to_string()),
                    ("seed is", table.seed.to_string()),
                    ("rows are by", table.by.to_string()),
                ]
            };
            let place = if self.tables.len() > 1 {
                format!("in table {} ", index + 1)
            } else {
                String::new()
            };
            if let Some((ours, theirs)) =
                facts(ours).into_iter().zip(facts(theirs)).find(|(a, b)| a != b)
            {
                return Some(format!("{place}its {} {}, not {}", ours.0, theirs.1, ours.1));
            }
        }
        if self.programs != other.programs {
            return Some(format!(
                "its outside programs are {:?}, not {:?}",
                other.programs, self.programs
            ));
        }
        (self != other).then(|| "its title, or its tables' names or sweeps, differ".to_owned())
    }
}

impl BotId {
    /// The entry of `--bots` that gives this bot in any release.
    pub(crate) fn entry(&self) -> String {
        match &self.label {
            Some(label) if label.contains([',', ':', '=', '[']) => {
                format!("[{label}]={}", self.spec)
            }
            Some(label) => format!("{label}={}", self.spec),
            None => self.spec.clone(),
        }
    }
}

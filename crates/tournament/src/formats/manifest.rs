//! All that decides a study's games, as checkpoints and shards store it.

use cardlab_engine::{Goal, MAX_PLAYERS, Scale};
use indexmap::IndexSet;
use serde::{Deserialize, Deserializer, Serialize};

use super::migration::spelled_out;
use crate::catalogue::BotId;
use crate::settings::count::MAX_GAMES;
use crate::settings::{By, Deals, Seating};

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
    /// The checksum of the game's rules file, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rules_checksum: Option<String>,
    pub most_wins: bool,
    /// Each phase's name, and how many rounds it has at most.
    pub phases: Vec<(String, u64)>,
    /// Whether a game may end before its last round.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ends_on_totals: bool,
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
    /// The metrics that are counted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub metrics: Vec<(String, Scale)>,
    /// What each of those means. They decide no game.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub metric_definitions: Vec<String>,
    /// Sentences on why its bots' results may mislead. They decide no game.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub caveats: Vec<String>,
}

impl Header {
    /// How many seats the bot at this index holds.
    pub fn seats(&self, bot: usize) -> u64 {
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

    /// The bot of the player with this number.
    pub fn bot(&self, player: usize) -> &BotId {
        &self.bots[usize::from(self.lineup[player])]
    }

    /// One text for each player, with commas between.
    pub fn lineup_text(&self, text: impl Fn(&BotId) -> String) -> String {
        (0..self.players()).map(|player| text(self.bot(player))).collect::<Vec<_>>().join(",")
    }

    fn metrics_text(&self) -> String {
        let names: Vec<&str> = self.metrics.iter().map(|(name, _)| name.as_str()).collect();
        if names.is_empty() { "none (no --metrics)".to_owned() } else { names.join(" ") }
    }

    /// The rounds of one game, or the most of them if it ends on its totals.
    pub fn rounds(&self) -> u64 {
        self.phases.iter().map(|(_, rounds)| rounds).sum()
    }

    /// Which way the score counts.
    #[inline]
    pub fn goal(&self) -> Goal {
        if self.most_wins { Goal::Most } else { Goal::Fewest }
    }
}

/// The tables of a run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Manifest {
    /// The experiment's title.
    pub title: String,
    /// The tables in order. Their numbers start at 1.
    #[serde(deserialize_with = "migrated")]
    pub tables: Vec<Header>,
    /// The name and the command of each outside player.
    pub programs: Vec<(String, String)>,
}

impl Manifest {
    /// The outside players that are `wanted`, as shell words of the form `NAME=COMMAND`.
    pub fn programs_text(&self, wanted: impl Fn(&str) -> bool) -> String {
        let programs = self.programs.iter().filter(|(name, _)| wanted(name));
        let words: Vec<String> =
            programs.map(|(name, command)| format!("{name}={command}")).collect();
        shlex::Quoter::new()
            .allow_nul(true)
            .join(words.iter().map(String::as_str))
            .unwrap_or_default()
    }

    /// The caveats of all tables, each once.
    pub fn caveats(&self) -> Vec<String> {
        distinct_caveats(&self.tables)
    }

    /// Whether a manifest that was read from a file can be used without a panic.
    pub fn is_sound(&self) -> bool {
        !self.tables.is_empty()
            && self.tables.iter().all(|table| {
                let has_its_bots =
                    table.lineup.iter().all(|&bot| usize::from(bot) < table.bots.len())
                        && (0..table.bots.len()).all(|bot| table.seats(bot) > 0);
                let has_rounds = table.phases.iter().all(|phase| phase.1 <= u32::MAX.into());
                has_its_bots
                    && has_rounds
                    && (1..=MAX_PLAYERS).contains(&table.players())
                    && table.blocks <= MAX_GAMES
            })
    }

    /// The first thing in which `other` differs, in words.
    pub fn difference(&self, other: &Self) -> Option<String> {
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
                    (
                        "rules file has the checksum",
                        table.rules_checksum.clone().unwrap_or_default(),
                    ),
                    ("bots are", table.lineup_text(|bot| bot.name.clone())),
                    ("bots' versions are", table.lineup_text(|bot| bot.version.clone())),
                    ("bots' parameters are", table.lineup_text(|bot| bot.spec.clone())),
                    ("seating is", table.seating.to_string()),
                    ("deals are", table.deals.to_string()),
                    ("number of games is", table.games().to_string()),
                    ("seed is", table.seed.to_string()),
                    ("rows are by", table.by.to_string()),
                    ("metrics are", table.metrics_text()),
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
        let without_prose = |manifest: &Self| {
            let mut manifest = manifest.clone();
            for table in &mut manifest.tables {
                table.caveats.clear();
                table.metric_definitions.clear();
            }
            manifest
        };
        (without_prose(self) != without_prose(other))
            .then(|| "its title, or its tables' names or sweeps, differ".to_owned())
    }
}

fn migrated<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Header>, D::Error> {
    let mut tables = Vec::<Header>::deserialize(deserializer)?;
    for Header { game_spec, bots, .. } in &mut tables {
        bots.iter_mut().for_each(|bot| bot.spec = spelled_out(game_spec, &bot.spec));
    }
    Ok(tables)
}

/// The caveats of `tables`, each once.
pub fn distinct_caveats(tables: &[Header]) -> Vec<String> {
    let caveats: IndexSet<_> = tables.iter().flat_map(|table| &table.caveats).collect();
    caveats.into_iter().cloned().collect()
}

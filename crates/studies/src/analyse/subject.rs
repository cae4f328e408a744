//! What an analysis is of: one game, or the games of one bot.

use std::fmt;

use cardlab_tournament::catalogue::{Decision, Review};
use cardlab_tournament::formats::Position;
use serde::{Deserialize, Serialize};

/// The game that is analysed.
pub(super) struct Subject {
    pub position: Position,
    pub review: Box<dyn Review>,
    /// The game's rules in words.
    pub rules: &'static str,
    pub decisions: Vec<Decision>,
    pub fits_a_page: bool,
}

impl fmt::Debug for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.position.fmt(f)
    }
}

/// The games of one bot in a file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct BotGames {
    pub bot: String,
    /// The file's name, without its folder.
    pub records: String,
    pub table: Option<u64>,
    pub index: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seat: Option<u64>,
    /// How many there are.
    pub population: u64,
}

//! What each declaration of a script is given, before it is checked.

use cardlab_engine::{Goal, MAX_PLAYERS};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Parameter, SeenBy, ZoneKind};

/// What `game` is given.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Header {
    pub format: i64,
    pub players: Value,
    pub wins: String,
    pub summary: String,
    pub rules: String,
    pub first_seat: String,
    pub decisions: Vec<String>,
    /// The verbs that leave the cards on the table as they are.
    pub idle: Vec<String>,
}

impl Header {
    /// The fewest and the most players.
    pub fn player_counts(&self) -> Option<[usize; 2]> {
        let one = usize::deserialize(&self.players).map(|count| [count, count]);
        let [fewest, most] = one.or(Deserialize::deserialize(&self.players)).ok()?;
        (2 <= fewest && fewest <= most && most <= MAX_PLAYERS).then_some([fewest, most])
    }

    pub fn goal(&self) -> Goal {
        if self.wins == "most" { Goal::Most } else { Goal::Fewest }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScriptBot {
    pub name: String,
    #[serde(default)]
    pub about: String,
    #[serde(default)]
    pub parameters: Vec<Parameter>,
    #[serde(default)]
    pub uses_chance: bool,
    pub line: Option<usize>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScriptMetric {
    pub name: String,
    #[serde(default)]
    pub about: String,
    #[serde(default)]
    pub share: bool,
    /// The verbs before which it is counted. Without any, it is counted at the end of a round.
    #[serde(default)]
    pub on: Vec<String>,
    pub line: Option<usize>,
}

/// A group of a network's inputs that the script works out.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScriptInput {
    pub name: String,
    pub values: usize,
    pub line: Option<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ZoneFields {
    pub name: String,
    pub kind: ZoneKind,
    pub label: Option<String>,
    #[serde(default)]
    pub each_seat: bool,
    pub seen_by: Option<SeenBy>,
    pub size: Option<usize>,
    pub rows: Option<Vec<Vec<u8>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CounterFields {
    pub types: Map<String, Value>,
    #[serde(default)]
    pub each_seat: bool,
    #[serde(default)]
    pub private: bool,
    pub lasts: Option<String>,
    pub shown: Option<bool>,
}

#[derive(Deserialize)]
pub struct VerbFields {
    pub name: String,
    pub arguments: Vec<Value>,
    pub secret: bool,
    pub line: Option<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EndFields {
    pub rounds: usize,
    pub on_totals: bool,
}

#[derive(Deserialize)]
pub struct PhaseFields {
    pub names: Vec<String>,
    pub of_rounds: Vec<String>,
}

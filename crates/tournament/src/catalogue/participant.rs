//! A bot that takes part in a study, with its game's type hidden.

use std::any::Any;
use std::sync::Arc;

use cardlab_bots::BotFactory;
use cardlab_engine::{Game, Settings};
use serde::{Deserialize, Serialize};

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

impl BotId {
    /// The entry of `--bots` that gives this bot in any release.
    pub fn entry(&self) -> String {
        match &self.label {
            Some(label) if label.contains([',', ':', '=', '[']) => {
                format!("[{label}]={}", self.spec)
            }
            Some(label) => format!("{label}={}", self.spec),
            None => self.spec.clone(),
        }
    }
}

/// What a training does with a bot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It only plays, as every bot does outside a training.
    Opponent,
    /// It plays by the network that is being trained.
    Learner,
    /// The network learns its choices.
    Teacher,
}

/// A checked bot, ready to be seated in the game that made it.
#[derive(Clone)]
pub struct Participant {
    /// What results call it.
    pub id: BotId,
    /// Its name and parameters.
    pub settings: Settings,
    /// Whether it uses no chance.
    pub is_deterministic: bool,
    /// Why its results may mislead in this game, if they may.
    pub caveat: Option<String>,
    /// Its part in a training.
    pub role: Role,
    factory: Arc<dyn Any + Send + Sync>,
}

impl Participant {
    pub(super) fn new<G: Game>(factory: BotFactory<G>) -> Self {
        let name = factory.settings.short_spec();
        let id = BotId {
            label: None,
            spec: factory.settings.full_spec(),
            version: factory.version.clone(),
            series: name.clone(),
            name,
        };
        Self {
            id,
            settings: factory.settings.clone(),
            is_deterministic: factory.is_deterministic,
            caveat: factory.caveat.clone(),
            role: Role::Opponent,
            factory: Arc::new(factory),
        }
    }

    /// Has results call it `label`.
    pub fn set_label(&mut self, label: String) {
        self.id.name.clone_from(&label);
        self.id.series.clone_from(&label);
        self.id.label = Some(label);
    }

    pub(super) fn factory<G: Game>(&self) -> &BotFactory<G> {
        self.factory.downcast_ref().expect("it was made for this game")
    }
}

//! Kinds of bot: a name, a version, parameters, and how to build one.

use std::cell::{Cell, RefCell};
use std::ops::Deref;
use std::sync::Arc;

use cardlab_engine::{Game, InputError, Param, Settings, Spec};

use super::{BotFactory, BotMaker, Maker, PolicyMaker};
use crate::api::{AnyBot, Bot, Policy, Rollout};

type Build<G> = dyn Fn(&Setup<'_, G>) -> Result<Box<dyn Maker<G>>, InputError> + Send + Sync;

/// A bot's entry in a [`Roster`](crate::Roster).
#[derive(Clone)]
pub struct BotKind<G: Game> {
    pub(crate) name: &'static str,
    pub(crate) version: u32,
    pub(crate) about: &'static str,
    pub(crate) params: Vec<Param>,
    pub(crate) is_rule_based: bool,
    pub(super) has_lanes: bool,
    pub(crate) is_deterministic: fn(&Settings) -> bool,
    pub(crate) build: Arc<Build<G>>,
}

impl<G: Game> BotKind<G> {
    /// A bot that `build` makes from its parameters. `name` is in lower case. Raise `version`
    /// whenever the bot's play changes: results carry it, and checkpoints are tied to it.
    pub fn new<B: Bot<G>>(
        name: &'static str,
        version: u32,
        build: impl Fn(&Setup<'_, G>) -> Result<B, InputError> + Send + Sync + 'static,
    ) -> Self {
        Self::of_maker(name, version, false, move |setup| {
            Ok(Box::new(BotMaker { bot: build(setup)?, rollout: None }))
        })
    }

    /// A rule-based bot, which can also serve as a search bot's `rollout`.
    pub fn rule<P: Policy<G>>(
        name: &'static str,
        version: u32,
        build: impl Fn(&Setup<'_, G>) -> Result<P, InputError> + Send + Sync + 'static,
    ) -> Self {
        Self::of_maker(name, version, true, move |setup| Ok(Box::new(PolicyMaker(build(setup)?))))
    }

    pub(crate) fn of_maker(
        name: &'static str,
        version: u32,
        is_rule_based: bool,
        build: impl Fn(&Setup<'_, G>) -> Result<Box<dyn Maker<G>>, InputError> + Send + Sync + 'static,
    ) -> Self {
        Self {
            name,
            version,
            about: "",
            params: Vec::new(),
            is_rule_based,
            has_lanes: false,
            is_deterministic: |_| false,
            build: Arc::new(build),
        }
    }

    /// Lets the fast paths play the bot's version for lanes in its place.
    pub(crate) fn with_lanes(mut self) -> Self {
        self.has_lanes = true;
        self
    }

    /// Adds the description that `cardlab list` shows.
    #[must_use]
    pub fn about(mut self, about: &'static str) -> Self {
        self.about = about;
        self
    }

    /// Adds a parameter.
    #[must_use]
    pub fn param(mut self, param: Param) -> Self {
        self.params.push(param);
        self
    }

    /// Declares that the bot uses no chance, which an exact best reply to it needs.
    #[must_use]
    pub fn deterministic(self) -> Self {
        self.deterministic_if(|_| true)
    }

    /// Declares with which parameters it uses no chance.
    #[must_use]
    pub fn deterministic_if(mut self, is_deterministic: fn(&Settings) -> bool) -> Self {
        self.is_deterministic = is_deterministic;
        self
    }

    /// The name in specs.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The version in results.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// The description.
    pub fn description(&self) -> &'static str {
        self.about
    }

    /// The parameters.
    pub fn params(&self) -> &[Param] {
        &self.params
    }
}

/// What a bot is built from. It derefs to the bot's [`Settings`].
pub struct Setup<'a, G: Game> {
    pub(crate) game: &'a G,
    pub(super) options: Option<&'a Settings>,
    pub(crate) settings: &'a Settings,
    pub(super) factory: &'a dyn Fn(&Spec) -> Result<BotFactory<G>, InputError>,
    pub(super) version: &'a RefCell<String>,
    pub(super) caveat: &'a RefCell<Option<String>>,
    pub(super) uses_chance: &'a Cell<bool>,
}

/// The options of the game that a bot is built for, if it was set up from a spec.
pub fn options_of<'a, G: Game>(setup: &Setup<'a, G>) -> Option<&'a Settings> {
    setup.options
}

impl<G: Game> Setup<'_, G> {
    /// The rules that the bot will play by.
    pub fn game(&self) -> &G {
        self.game
    }

    /// The bot that the [`Param::bot`] called `key` names.
    pub fn rollout(&self, key: &str) -> Result<Rollout<G>, InputError> {
        let rollout = self.nested(key)?.rollout();
        rollout.ok_or_else(|| InputError::new(format!("`{key}` is not rule-based")))
    }

    /// Builds another bot of the roster from its spec, such as `mc:samples=200`, so as to wrap it.
    pub fn build(&self, spec: &str) -> Result<AnyBot<G>, InputError> {
        let factory = (self.factory)(&spec.parse()?)?;
        factory.caveat.iter().for_each(|caveat| self.add_caveat(caveat));
        factory.bot()
    }

    /// Adds `text` to the bot's version in results, such as the checksum of a file that it reads.
    pub fn extend_version(&self, text: &str) {
        *self.version.borrow_mut() += &format!("-{text}");
    }

    /// Says why the bot's results may mislead in this game, such as that it was not trained for it.
    /// Results and reports carry this sentence.
    pub fn add_caveat(&self, caveat: &str) {
        self.caveat.replace(Some(caveat.to_owned()));
    }

    /// Says that this bot uses chance although its kind is declared deterministic, such as by a file
    /// that it reads.
    pub fn declare_chance(&self) {
        self.uses_chance.set(true);
    }

    pub(crate) fn nested(&self, key: &str) -> Result<BotFactory<G>, InputError> {
        (self.factory)(&self.settings.bot(key).short_spec().parse()?)
    }
}

impl<G: Game> Deref for Setup<'_, G> {
    type Target = Settings;

    fn deref(&self) -> &Settings {
        self.settings
    }
}

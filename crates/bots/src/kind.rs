//! Kinds of bot: a name, a version, parameters, and how to build one.

use std::ops::Deref;
use std::sync::Arc;

use cardlab_engine::{Game, InputError, Param, Settings};

use crate::player::{BotPlayer, PolicyPlayer};
use crate::table::Seated;
use crate::{Bot, Player, Policy, Rollout, Roster, Table};

type Build<G> = dyn Fn(&Setup<'_, G>) -> Result<Box<dyn Maker<G>>, InputError> + Send + Sync;

/// A bot's entry in a [`Roster`].
#[derive(Clone)]
pub struct BotKind<G: Game> {
    pub(crate) name: &'static str,
    pub(crate) version: u32,
    pub(crate) about: &'static str,
    pub(crate) params: Vec<Param>,
    pub(crate) is_rule_based: bool,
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
            Ok(Box::new(BotMaker(build(setup)?, None)))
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
        let (params, build) = (Vec::new(), Arc::new(build));
        Self { name, version, about: "", params, is_rule_based, is_deterministic: |_| false, build }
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

    /// Declares that the bot uses no chance.
    #[must_use]
    pub fn deterministic(mut self) -> Self {
        self.is_deterministic = |_| true;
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
    pub(crate) settings: &'a Settings,
    pub(crate) roster: &'a Roster<G>,
}

impl<G: Game> Setup<'_, G> {
    /// The rules that the bot will play by.
    pub fn game(&self) -> &G {
        self.game
    }

    /// The bot that the [`Param::bot`] called `key` names.
    pub fn rollout(&self, key: &str) -> Result<Rollout<G>, InputError> {
        let recipe = self.roster.build(self.game, self.settings.bot(key).clone())?;
        recipe.rollout().ok_or_else(|| InputError::new(format!("`{key}` is not rule-based")))
    }
}

impl<G: Game> Deref for Setup<'_, G> {
    type Target = Settings;

    fn deref(&self) -> &Settings {
        self.settings
    }
}

/// A bot with all parameters settled, from which each thread makes its own players.
#[derive(Clone)]
pub struct Recipe<G: Game> {
    /// The bot's name and parameters.
    pub settings: Settings,
    /// Its version, and that of any bot among its parameters: `1` or `1+2`.
    pub version: String,
    /// Whether it uses no chance.
    pub is_deterministic: bool,
    pub(crate) maker: Arc<dyn Maker<G>>,
}

impl<G: Game> Recipe<G> {
    /// One player.
    pub fn player(&self) -> Box<dyn Player<G>> {
        self.maker.player()
    }

    /// A table of any `players`.
    pub fn mixed_table(game: &G, players: Vec<Box<dyn Player<G>>>) -> Box<dyn Table> {
        Box::new(Seated::new(game.clone(), players))
    }

    /// The bot as a policy, if it is rule-based.
    pub fn rollout(&self) -> Option<Rollout<G>> {
        self.maker.rollout()
    }
}

pub(crate) trait Maker<G: Game>: Send + Sync {
    fn player(&self) -> Box<dyn Player<G>>;

    fn rollout(&self) -> Option<Rollout<G>>;

    fn full_table(&self, game: &G) -> Box<dyn Table> {
        Recipe::mixed_table(game, (0..game.players()).map(|_| self.player()).collect())
    }
}

/// A bot, and what stands in for it in playouts.
pub(crate) struct BotMaker<G: Game, B>(pub B, pub Option<Rollout<G>>);

impl<G: Game, B: Bot<G>> Maker<G> for BotMaker<G, B> {
    fn player(&self) -> Box<dyn Player<G>> {
        Box::new(BotPlayer::new(self.0.clone()))
    }

    fn rollout(&self) -> Option<Rollout<G>> {
        self.1.clone()
    }
}

pub(crate) struct PolicyMaker<P>(pub P);

impl<G: Game, P: Policy<G>> Maker<G> for PolicyMaker<P> {
    fn player(&self) -> Box<dyn Player<G>> {
        Box::new(PolicyPlayer::new(self.0.clone()))
    }

    fn rollout(&self) -> Option<Rollout<G>> {
        Some(Rollout::new(self.0.clone()))
    }

    fn full_table(&self, game: &G) -> Box<dyn Table> {
        let players = (0..game.players()).map(|_| PolicyPlayer::new(self.0.clone()));
        Box::new(Seated::new(game.clone(), players.collect()))
    }
}

/// The `memory` bot of a game: `policy` at full recall and in playouts, else `forgetful`.
pub(crate) fn memory<G: Game, P: Policy<G>, B: Bot<G>>(
    version: u32,
    policy: fn(f64) -> P,
    forgetful: fn(f64) -> B,
) -> BotKind<G> {
    let mut kind = BotKind::of_maker("memory", version, true, move |setup| {
        let recall = setup.number("recall");
        Ok(if recall == 1.0 {
            Box::new(PolicyMaker(policy(recall)))
        } else {
            Box::new(BotMaker(forgetful(recall), Some(Rollout::new(policy(recall)))))
        })
    });
    kind.is_deterministic = |settings| [0.0, 1.0].contains(&settings.number("recall"));
    kind.about("Rules of thumb on all that the seat has seen; no search.").param(
        Param::number("recall", 1.0, 0.0..=1.0).about("The chance of remembering each thing seen."),
    )
}

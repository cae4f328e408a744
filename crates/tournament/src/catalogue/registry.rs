//! The built-in games and bots, with a user's own beside them.

use std::any::Any;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cardlab_bots::{AnyBot, BotFactory, BotKind, Roster};
use cardlab_engine::{Game, GameInfo, InputError, Metric, Settings, Spec};
use cardlab_learning::Features;

use super::listing::Listing;
#[cfg(feature = "lua")]
use super::rules_files;
use super::{AnyGame, Rules, games};

/// The games and bots that the commands offer. Add your own, and hand it to `cardlab::main`.
pub struct Registry {
    games: Vec<Box<dyn AnyGame>>,
    is_extended: bool,
    /// Where the relative paths of weights and programs start, if not in the working folder.
    folder: Option<PathBuf>,
    /// The texts of rules files that another process has sent, by their paths.
    #[cfg_attr(not(feature = "lua"), expect(dead_code))]
    texts: BTreeMap<String, String>,
}

impl Default for Registry {
    fn default() -> Self {
        Self::new()
    }
}

impl Registry {
    /// The built-in games and bots.
    pub fn new() -> Self {
        Self {
            games: games::built_in(None),
            is_extended: false,
            folder: None,
            texts: BTreeMap::new(),
        }
    }

    /// Adds a game with its bots. It hides any shipped rules file of its name.
    ///
    /// # Panics
    /// If a Rust game has one of its names.
    #[must_use]
    pub fn with_game<G: Game>(self, roster: Roster<G>) -> Self {
        self.with_loaded_game(G::INFO, G::new, roster)
    }

    /// Adds a game that is not known until the program runs, such as one that is read from a file.
    /// `new` sets it up for a player count and checked options, and its games answer
    /// [`Game::info`] with `info`. Several games may share the type `G`: a later
    /// [`with_bot`](Self::with_bot), [`with_metric`](Self::with_metric) or
    /// [`with_learning`](Self::with_learning) is for the latest of them.
    ///
    /// # Panics
    /// If one of its names is taken.
    #[must_use]
    pub fn with_loaded_game<G: Game>(
        mut self,
        info: GameInfo,
        new: impl Fn(usize, &Settings) -> Result<G, InputError> + Send + Sync + 'static,
        roster: Roster<G>,
    ) -> Self {
        for name in info.names() {
            assert!(
                Catalogue(&self).registered(name).is_none(),
                "there is already a game called `{name}`"
            );
        }
        self.games.push(Box::new(Listing::plain(info, Box::new(new), roster)));
        self.is_extended = true;
        self
    }

    /// Adds a bot to a game, as [`Roster::with`] does.
    ///
    /// # Panics
    /// If the game is not in the registry, or as [`Roster::with`].
    #[must_use]
    pub fn with_bot<G: Game>(mut self, kind: BotKind<G>) -> Self {
        let listing = self.listing();
        listing.roster = std::mem::take(&mut listing.roster).with(kind);
        self.is_extended = true;
        self
    }

    /// Adds a metric to those that `--metrics` counts in a game. It hides any other of its name, so
    /// that a metric which a later release adds cannot break your program.
    ///
    /// # Panics
    /// If the game is not in the registry.
    #[must_use]
    pub fn with_metric<G: Game>(mut self, metric: Metric<G>) -> Self {
        self.listing().metrics.push(metric);
        self.is_extended = true;
        self
    }

    /// Lets `train` and `exploit` learn a game of your own, and adds the bot `net` to it. That plays
    /// `weights`, a file from `train`, unless it is given another.
    ///
    /// # Panics
    /// If the game is not in the registry.
    #[must_use]
    pub fn with_learning<G: Features>(mut self, weights: Option<&'static [u8]>) -> Self {
        let built_in = weights.map(|weights| (cardlab_learning::SHIPPED, weights));
        self.listing::<G>().add_networks(built_in.as_slice(), None);
        self
    }

    fn listing<G: Game>(&mut self) -> &mut Listing<G> {
        let mut games = self.games.iter_mut().rev();
        let listing = games.find_map(|game| (game.as_mut() as &mut dyn Any).downcast_mut());
        listing.unwrap_or_else(|| panic!("add the game `{}` before its bots", G::INFO.name))
    }

    /// Builds the bot with this spec for `game`, so as to wrap it or to ask it for its
    /// [`values`](cardlab_bots::Bot::values).
    pub fn bot<G: Game>(&self, game: &G, spec: &str) -> Result<AnyBot<G>, InputError> {
        let name = game.info().name;
        let listing = Catalogue(self).game(name)? as &dyn Any;
        let other = || InputError::new(format!("another game is called `{name}`"));
        let listing: &Listing<G> = listing.downcast_ref().ok_or_else(other)?;
        BotFactory::new(&listing.roster, game, &spec.parse()?)?.bot()
    }
}

/// The built-in games and bots, for a study that was asked for in another process. That has sent the
/// `texts` of its rules files, and its other paths start in `folder`.
pub fn registry_in(folder: Option<PathBuf>, texts: BTreeMap<String, String>) -> Registry {
    Registry { games: games::built_in(folder.as_deref()), is_extended: false, folder, texts }
}

/// Looks games up in a registry.
#[derive(Clone, Copy)]
pub struct Catalogue<'a>(pub &'a Registry);

impl<'a> Catalogue<'a> {
    /// The names of all games: the Rust games in the order added, and then the shipped rules files.
    pub fn names(self) -> Vec<&'static str> {
        let names = self.0.games.iter().map(|game| game.info().name);
        #[cfg(feature = "lua")]
        let names = names
            .chain(rules_files::shipped_names().filter(|name| self.registered(name).is_none()));
        names.collect()
    }

    fn registered(self, name: &str) -> Option<&'a dyn AnyGame> {
        self.0
            .games
            .iter()
            .map(AsRef::as_ref)
            .find(|game| game.info().names().any(|other| other == name))
    }

    /// The rules file that `spec` names. For a built-in Rust game it is the twin of that.
    #[cfg(feature = "lua")]
    pub fn rules_file(
        self,
        spec: &Spec,
    ) -> Result<&'static cardlab_scripting::RulesFile, InputError> {
        let name = self.registered(spec.name()).map_or(spec.name(), |game| game.info().name);
        rules_files::read(name, self.folder(), self.0.texts.get(name).map(String::as_str))
    }

    /// The game that `spec` names.
    pub fn game(self, spec: &str) -> Result<&'a dyn AnyGame, InputError> {
        let spec: Spec = spec.parse()?;
        let name = spec.name();
        if let Some(game) = self.registered(name) {
            return Ok(game);
        }
        #[cfg(feature = "lua")]
        if cardlab_engine::is_rules_file(name) || self.names().contains(&name) {
            return Ok(rules_files::listing(self.rules_file(&spec)?, self.folder()));
        }
        let aliases = self.0.games.iter().flat_map(|game| game.info().names().skip(1));
        Err(InputError::unknown("game", name, self.names().into_iter().chain(aliases)))
    }

    /// Sets a game up from its spec.
    pub fn rules(self, spec: &str, players: usize) -> Result<Arc<dyn Rules>, InputError> {
        let game = self.game(spec)?;
        let spec: Spec = spec.parse()?;
        let info = game.info();
        let is_unknown = |(key, _)| info.params(players).iter().all(|param| param.name() != key);
        game.set_up(&spec, players).map_err(|error| {
            let has_unknown_option = info.players.contains(&players) && spec.options().any(is_unknown);
            match has_unknown_option && Catalogue(&Registry::new()).names().contains(&info.name) {
                true => InputError::new(format!(
                    "{error}. For a rule of your own, `cardlab rules {} > mine.lua` writes a file that you can change",
                    info.name
                )),
                false => error,
            }
        })
    }

    /// Where relative paths start, if not in the working folder.
    pub fn folder(self) -> Option<&'a Path> {
        self.0.folder.as_deref()
    }

    /// Whether it holds a user's own code, which no version number of ours vouches for.
    pub(crate) fn is_extended(self) -> bool {
        self.0.is_extended
    }
}

//! The games and bots that a program knows by name.

use std::any::Any;
use std::sync::Arc;

use cardlab_bots::{BotKind, Roster, beaver_gang, catching_farmers};
use cardlab_engine::{Game, GameInfo, InputError, Param, Spec};

use crate::Rules;
use crate::rules::GameRules;

/// The games and bots that the commands offer. Add your own, and hand it to `cardlab::main`.
pub struct Registry {
    games: Vec<Box<dyn AnyGame>>,
    is_extended: bool,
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
            games: vec![Box::new(catching_farmers::roster()), Box::new(beaver_gang::roster())],
            is_extended: false,
        }
    }

    /// Adds a game with its bots.
    ///
    /// # Panics
    /// If one of its names is taken.
    #[must_use]
    pub fn with_game<G: Game>(mut self, roster: Roster<G>) -> Self {
        for name in G::INFO.names() {
            assert!(self.game(name).is_err(), "there is already a game called `{name}`");
        }
        self.games.push(Box::new(roster));
        self.is_extended = true;
        self
    }

    /// Adds a bot to a game, as [`Roster::with`] does.
    ///
    /// # Panics
    /// If the game is not in the registry, or as [`Roster::with`].
    #[must_use]
    pub fn with_bot<G: Game>(mut self, kind: BotKind<G>) -> Self {
        let roster = self
            .games
            .iter_mut()
            .find_map(|game| (game.as_mut() as &mut dyn Any).downcast_mut::<Roster<G>>());
        let roster =
            roster.unwrap_or_else(|| panic!("add the game `{}` before its bots", G::INFO.name));
        *roster = std::mem::take(roster).with(kind);
        self.is_extended = true;
        self
    }

    #[doc(hidden)]
    pub fn games(&self) -> impl Iterator<Item = &dyn AnyGame> {
        self.games.iter().map(AsRef::as_ref)
    }

    #[doc(hidden)]
    pub fn game(&self, name: &str) -> Result<&dyn AnyGame, InputError> {
        let game = self.games().find(|game| game.info().names().any(|known| known == name));
        game.ok_or_else(|| {
            InputError::unknown("game", name, self.games().flat_map(|game| game.info().names()))
        })
    }

    /// Sets a game up from its spec.
    #[doc(hidden)]
    pub fn rules(&self, spec: &str, players: usize) -> Result<Arc<dyn Rules>, InputError> {
        let spec: Spec = spec.parse()?;
        self.game(spec.name())?.set_up(&spec, players)
    }

    /// Whether it holds a user's own code, which no version number of ours vouches for.
    pub(crate) fn is_extended(&self) -> bool {
        self.is_extended
    }
}

/// A bot's entry in `cardlab list`.
#[allow(missing_docs)]
pub struct BotInfo<'a> {
    pub name: &'static str,
    pub version: u32,
    pub about: &'static str,
    pub params: &'a [Param],
}

/// A game and its bots, with the game's type hidden.
pub trait AnyGame: Any + Send + Sync {
    /// The game's entry.
    fn info(&self) -> GameInfo;

    /// Its bots.
    fn bots(&self) -> Vec<BotInfo<'_>>;

    /// Checks the options and the player count.
    fn set_up(&self, spec: &Spec, players: usize) -> Result<Arc<dyn Rules>, InputError>;
}

impl<G: Game> AnyGame for Roster<G> {
    fn info(&self) -> GameInfo {
        G::INFO
    }

    fn bots(&self) -> Vec<BotInfo<'_>> {
        let kinds = self.kinds().iter();
        kinds
            .map(|kind| BotInfo {
                name: kind.name(),
                version: kind.version(),
                about: kind.description(),
                params: kind.params(),
            })
            .collect()
    }

    fn set_up(&self, spec: &Spec, players: usize) -> Result<Arc<dyn Rules>, InputError> {
        let options = G::INFO.settings(spec, players)?;
        Ok(Arc::new(GameRules {
            game: G::new(players, &options)?,
            options,
            roster: self.clone(),
            replay: Default::default(),
        }))
    }
}

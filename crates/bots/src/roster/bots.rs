//! The bots of one game, by name.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use cardlab_engine::{Declaration, Game, InputError, Settings, Spec};

use super::{BotFactory, BotKind, Setup};
use crate::api::{AnyTracker, Random, Tracker, Tracking};

/// How many bots deep one may be built inside another.
const MAX_DEPTH: usize = 16;

/// The bots that can play the game `G`.
#[derive(Clone)]
pub struct Roster<G: Game> {
    kinds: Vec<BotKind<G>>,
    tracking: Option<Tracking<G>>,
    /// Specs of rule-based bots that play as some people do, beside those with default parameters.
    styles: &'static [&'static str],
    /// The game's options, once it is set up.
    options: Option<Settings>,
}

/// `roster` for the game with these `options`.
pub fn with_options<G: Game>(roster: &Roster<G>, options: &Settings) -> Roster<G> {
    Roster { options: Some(options.clone()), ..roster.clone() }
}

/// The rule-based bots by which the play of an unknown player is read.
pub fn styles_of<G: Game>(roster: &Roster<G>, game: &G) -> Vec<BotFactory<G>> {
    let rules = roster.kinds.iter().filter(|kind| kind.is_rule_based && kind.name != "random");
    let specs = rules.map(BotKind::name).chain(roster.styles.iter().copied());
    specs.filter_map(|spec| BotFactory::new(roster, game, &spec.parse().ok()?).ok()).collect()
}

/// The game's card tracking, if `roster` has search bots.
pub fn tracking_of<G: Game>(roster: &Roster<G>) -> Option<Tracking<G>> {
    roster.tracking.clone()
}

impl<G: Game> Default for Roster<G> {
    fn default() -> Self {
        Self::new()
    }
}

impl<G: Game> Roster<G> {
    /// A roster with `random` alone.
    pub fn new() -> Self {
        let random =
            BotKind::rule("random", 1, |_| Ok(Random)).about("Any legal action, uniformly.");
        Self { kinds: vec![random.with_lanes()], tracking: None, styles: &[], options: None }
    }

    /// Adds a bot. It takes the place of any bot of that name, so that a bot which a later release
    /// adds cannot break your program.
    ///
    /// # Panics
    /// If its name is `random`, or `heuristic` where there is one, or is not of
    /// lower-case letters, digits and hyphens.
    #[must_use]
    pub fn with(mut self, kind: BotKind<G>) -> Self {
        let name = kind.name;
        let is_plain = name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
        assert!(is_plain && !name.is_empty(), "`{name}` must be of a-z, 0-9 and hyphens");
        let is_fixed = ["random", "heuristic"].contains(&name) && self.kind(name).is_some();
        assert!(!is_fixed, "`{name}` is a fixed baseline, and cannot be replaced");
        self.kinds.retain(|other| other.name != name);
        self.kinds.push(kind);
        self
    }

    /// Sets the tracker of `analyse`, hints and `net`.
    #[doc(hidden)]
    pub fn with_tracker<T: Tracker<G>>(self, tracker: fn(&G) -> T) -> Self {
        Self { tracking: Some(Arc::new(move |game| AnyTracker::new(tracker(game)))), ..self }
    }

    pub(crate) fn with_styles(self, styles: &'static [&'static str]) -> Self {
        Self { styles, ..self }
    }

    /// The bots, in the order added.
    pub fn kinds(&self) -> &[BotKind<G>] {
        &self.kinds
    }

    fn kind(&self, name: &str) -> Option<&BotKind<G>> {
        self.kinds.iter().find(|kind| kind.name == name)
    }

    fn known(&self, name: &str) -> Result<&BotKind<G>, InputError> {
        self.kind(name)
            .ok_or_else(|| InputError::unknown("bot", name, self.kinds.iter().map(BotKind::name)))
    }

    fn settings(&self, spec: &Spec) -> Result<Settings, InputError> {
        let kind = self.known(spec.name())?;
        let declaration = Declaration { name: kind.name, noun: "parameter", params: &kind.params };
        declaration.resolve(spec, &|nested| {
            let rules: Vec<_> =
                self.kinds.iter().filter(|kind| kind.is_rule_based).map(BotKind::name).collect();
            match self.kind(nested.name()) {
                Some(kind) if kind.is_rule_based => self.settings(nested),
                Some(kind) => Err(InputError::new(format!(
                    "`{}` is not rule-based. Choose from: {}",
                    kind.name,
                    rules.join(", ")
                ))),
                None => Err(InputError::unknown("bot", nested.name(), rules)),
            }
        })
    }

    fn factory(&self, game: &G, spec: &Spec, depth: usize) -> Result<BotFactory<G>, InputError> {
        if depth > MAX_DEPTH {
            return Err(InputError::new("a bot is built from itself"));
        }
        let settings = self.settings(spec)?;
        let kind = self.known(settings.name())?;
        let factory = &|inner: &Spec| self.factory(game, inner, depth + 1);
        let version = RefCell::new(kind.version.to_string());
        let caveat = RefCell::new(None);
        let uses_chance = Cell::new(false);
        let setup = Setup {
            game,
            options: self.options.as_ref(),
            settings: &settings,
            factory,
            version: &version,
            caveat: &caveat,
            uses_chance: &uses_chance,
        };
        let maker = (kind.build)(&setup);
        let maker = maker.map_err(|error| error.within(kind.name))?;
        let mut version = version.into_inner();
        for nested in settings.bots() {
            version += &format!("+{}", self.known(nested.name())?.version);
        }
        Ok(BotFactory {
            is_deterministic: (kind.is_deterministic)(&settings) && !uses_chance.get(),
            caveat: caveat.into_inner(),
            has_lanes: kind.has_lanes,
            maker: Arc::from(maker),
            settings,
            version,
        })
    }
}

impl<G: Game> BotFactory<G> {
    /// Checks the spec of a bot of `roster`, and prepares the bot.
    pub fn new(roster: &Roster<G>, game: &G, spec: &Spec) -> Result<Self, InputError> {
        roster.factory(game, spec, 0)
    }
}

//! The bots of one game, by name.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use cardlab_engine::{Game, InputError, Match, Rng, Seed, Settings, Spec};

use crate::{BotKind, Policy, Random, Recipe, Setup, Table, Tracker, ismcts, monte_carlo};

/// A batch of playouts from a fresh deal, by the code that `mc` runs.
#[derive(Clone)]
pub struct PlayoutBench<G> {
    /// The bot that plays them.
    pub rollout: &'static str,
    /// Plays a batch, and returns its size.
    pub run: fn(&G, &mut Rng) -> u64,
}

/// What a best reply gains over a bot's own play with one hand, summed over the others' deals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gain {
    /// The points gained in all deals together.
    pub points: i64,
    /// The number of deals, which is the same for every hand.
    pub deals: i64,
}

/// Finds the [`Gain`] at a table of a bot, for a round, a position and a hand drawn from the
/// generator. It gives up if the flag is raised.
pub type BestReply<G> = fn(&G, &Recipe<G>, (usize, usize), Rng, &AtomicBool) -> Option<Gain>;

/// Gives a table of the bots with these names a faster way to play the same games, if there is one.
type SpeedUp<G> = fn(&G, &[&str], Box<dyn Table>) -> Box<dyn Table>;

/// The bots that can play the game `G`.
#[derive(Clone)]
pub struct Roster<G: Game> {
    kinds: Vec<BotKind<G>>,
    pub(crate) playouts: Vec<PlayoutBench<G>>,
    pub(crate) best_reply: Option<BestReply<G>>,
    pub(crate) speed_up: SpeedUp<G>,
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
        Self {
            kinds: vec![random],
            playouts: vec![PlayoutBench { rollout: "random", run: plain_playouts }],
            best_reply: None,
            speed_up: |_, _, plain| plain,
        }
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

    /// Adds `mc` and `ismcts`, for any game whose worlds a [`Tracker`] can sample.
    #[must_use]
    pub fn with_search<T: Tracker<G>>(self, tracker: fn(&G) -> T) -> Self {
        self.with(monte_carlo::kind(tracker)).with(ismcts::kind(tracker, "random"))
    }

    /// The bots, in the order added.
    pub fn kinds(&self) -> &[BotKind<G>] {
        &self.kinds
    }

    #[doc(hidden)]
    pub fn playout_benches(&self) -> &[PlayoutBench<G>] {
        &self.playouts
    }

    #[doc(hidden)]
    pub fn best_reply(&self) -> Option<BestReply<G>> {
        self.best_reply
    }

    /// Seats a player of each of `bots`.
    #[doc(hidden)]
    pub fn table(&self, game: &G, bots: &[&Recipe<G>]) -> Box<dyn Table> {
        let plain = match bots.iter().all(|bot| bot.settings == bots[0].settings) {
            true => bots[0].maker.full_table(game),
            false => Recipe::mixed_table(game, bots.iter().map(|bot| bot.player()).collect()),
        };
        (self.speed_up)(
            game,
            &bots.iter().map(|bot| bot.settings.name()).collect::<Vec<_>>(),
            plain,
        )
    }

    /// Checks a bot's spec, and prepares the bot.
    #[doc(hidden)]
    pub fn recipe(&self, game: &G, spec: &Spec) -> Result<Recipe<G>, InputError> {
        self.build(game, self.settings(spec)?)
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
        Settings::resolve(kind.name, "parameter", &kind.params, spec, &|nested| {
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

    pub(crate) fn build(&self, game: &G, settings: Settings) -> Result<Recipe<G>, InputError> {
        let kind = self.known(settings.name())?;
        let setup = Setup { game, settings: &settings, roster: self };
        let maker = (kind.build)(&setup).map_err(|error| error.within(kind.name))?;
        let mut version = kind.version.to_string();
        for nested in settings.bots() {
            version += &format!("+{}", self.known(nested.name())?.version);
        }
        let is_deterministic = (kind.is_deterministic)(&settings);
        Ok(Recipe { settings, version, is_deterministic, maker: Arc::from(maker) })
    }
}

fn plain_playouts<G: Game>(game: &G, rng: &mut Rng) -> u64 {
    const BATCH: u64 = 64;
    let dealt = *Match::new(game.clone(), Seed::new(rng.bits()), |_| {}).state();
    for _ in 0..BATCH {
        std::hint::black_box(Random.play_out(game, &mut { dealt }, rng));
    }
    BATCH
}

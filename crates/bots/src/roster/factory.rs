//! Bots with all parameters settled.

use std::any::Any;
use std::sync::Arc;

use cardlab_engine::{Game, InputError, Settings, Spec, undeclared};

use crate::api::{AnyBot, Bot, Policy, Rollout};
use crate::table::{BotPlayer, Player, PolicyPlayer, Seated, Table, mixed_table};

/// A bot with all parameters settled, from which each thread makes its own players.
#[derive(Clone)]
pub struct BotFactory<G: Game> {
    /// The bot's name and parameters.
    pub settings: Settings,
    /// Its version, and that of any bot among its parameters: `1` or `1+2`.
    pub version: String,
    /// Whether it is declared to use no chance.
    pub is_deterministic: bool,
    /// Why its results may mislead in this game, if they may.
    pub caveat: Option<String>,
    pub(super) has_lanes: bool,
    pub(super) maker: Arc<dyn Maker<G>>,
}

impl<G: Game> BotFactory<G> {
    /// The factory of a `bot` that is in no roster, and was made for this `spec`.
    pub fn of_bot(spec: &Spec, version: &str, bot: impl Bot<G>) -> Self {
        Self::of_maker(spec, version, BotMaker { bot, rollout: None })
    }

    /// A factory for a bot with a `player` of its own, and perhaps a `bot` that plays alike.
    pub fn of_player(
        spec: &Spec,
        version: &str,
        player: impl Fn() -> Box<dyn Player<G>> + Send + Sync + 'static,
        bot: Option<AnyBot<G>>,
    ) -> Self {
        Self::of_maker(spec, version, PlayerMaker { player, bot })
    }

    pub(crate) fn of_maker(spec: &Spec, version: &str, maker: impl Maker<G> + 'static) -> Self {
        Self {
            settings: undeclared(spec),
            version: version.to_owned(),
            is_deterministic: false,
            caveat: None,
            has_lanes: false,
            maker: Arc::new(maker),
        }
    }

    /// One player.
    pub fn player(&self) -> Box<dyn Player<G>> {
        self.maker.player()
    }

    /// The bot on its own.
    pub fn bot(&self) -> Result<AnyBot<G>, InputError> {
        let name = self.settings.name();
        self.maker.bot().ok_or_else(|| InputError::new(format!("`{name}` plays only at a table")))
    }

    /// The bot as a policy, if it is rule-based.
    pub fn rollout(&self) -> Option<Rollout<G>> {
        self.maker.rollout()
    }

    /// The bot as a policy, if it keeps nothing from one choice to the next.
    pub(crate) fn policy(&self) -> Option<Rollout<G>> {
        self.rollout().filter(|_| self.maker.is_policy())
    }

    /// The same, if it is built in. Many games can then share it, and it cannot fail.
    pub fn built_in_policy(&self) -> Option<Rollout<G>> {
        self.policy().filter(|_| self.has_lanes)
    }

    /// The bot, if it is a `B`.
    pub fn downcast<B: Any>(&self) -> Option<&B> {
        self.maker.inner()?.downcast_ref()
    }

    /// The bot, if it is a built-in `B` that can play in lanes. A user's bot never is, whatever
    /// its name.
    pub(crate) fn in_lanes<B: Any>(&self) -> Option<&B> {
        self.downcast().filter(|_| self.has_lanes)
    }
}

pub(crate) trait Maker<G: Game>: Send + Sync {
    fn player(&self) -> Box<dyn Player<G>>;

    fn bot(&self) -> Option<AnyBot<G>> {
        None
    }

    fn rollout(&self) -> Option<Rollout<G>> {
        None
    }

    fn is_policy(&self) -> bool {
        false
    }

    fn inner(&self) -> Option<&dyn Any> {
        None
    }

    fn full_table(&self, game: &G) -> Box<dyn Table> {
        mixed_table(game, (0..game.players()).map(|_| self.player()).collect())
    }
}

struct PlayerMaker<G: Game, F> {
    player: F,
    bot: Option<AnyBot<G>>,
}

impl<G: Game, F: Fn() -> Box<dyn Player<G>> + Send + Sync> Maker<G> for PlayerMaker<G, F> {
    fn player(&self) -> Box<dyn Player<G>> {
        (self.player)()
    }

    fn bot(&self) -> Option<AnyBot<G>> {
        self.bot.clone()
    }
}

pub(crate) struct BotMaker<G: Game, B> {
    pub bot: B,
    /// What stands in for it in playouts.
    pub rollout: Option<Rollout<G>>,
}

impl<G: Game, B: Bot<G>> Maker<G> for BotMaker<G, B> {
    fn player(&self) -> Box<dyn Player<G>> {
        Box::new(BotPlayer::new(self.bot.clone()))
    }

    fn bot(&self) -> Option<AnyBot<G>> {
        Some(AnyBot::new(self.bot.clone()))
    }

    fn rollout(&self) -> Option<Rollout<G>> {
        self.rollout.clone()
    }

    fn inner(&self) -> Option<&dyn Any> {
        Some(&self.bot)
    }
}

pub(crate) struct PolicyMaker<P>(pub P);

impl<G: Game, P: Policy<G>> Maker<G> for PolicyMaker<P> {
    fn player(&self) -> Box<dyn Player<G>> {
        Box::new(PolicyPlayer::new(self.0.clone()))
    }

    fn bot(&self) -> Option<AnyBot<G>> {
        Some(AnyBot::of_policy(self.0.clone()))
    }

    fn rollout(&self) -> Option<Rollout<G>> {
        Some(Rollout::new(self.0.clone()))
    }

    fn is_policy(&self) -> bool {
        true
    }

    fn inner(&self) -> Option<&dyn Any> {
        Some(&self.0)
    }

    fn full_table(&self, game: &G) -> Box<dyn Table> {
        let players = (0..game.players()).map(|_| PolicyPlayer::new(self.0.clone()));
        Box::new(Seated::new(game.clone(), players.collect()))
    }
}

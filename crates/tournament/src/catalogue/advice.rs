//! What `analyse` and hints need of a game.

use std::sync::Arc;

use cardlab_bots::{
    Adviser, Advising, BotFactory, Continuation, WorldSource, styles_of, tracking_of,
};
use cardlab_engine::{Game, InputError, Start};
use cardlab_learning::NET;
use serde_json::Value;

use super::bot_source::BotSource;
use super::game_rules::GameRules;
use super::participant::Participant;
use super::review::{GameReview, Review};

/// Values moves.
pub trait Advice: BotSource {
    /// A bot whose values are those of `bot` as an adviser, in so many worlds. `players` has each
    /// seat's bot, where that is known.
    fn advising(
        &self,
        bot: &Participant,
        players: &[Option<Participant>],
        samples: usize,
    ) -> Result<Participant, InputError>;

    /// Whether an adviser infers hidden cards from the others' play.
    fn reads_play(&self) -> bool;

    /// Replays a game that may start and stop anywhere, for `adviser` to value its moves. `players`
    /// has each seat's bot, where that is known.
    fn review(
        &self,
        start: &Start,
        rounds: &[Value],
        adviser: &Participant,
        players: &[Option<Participant>],
    ) -> Result<Box<dyn Review>, InputError>;

    /// The spec of the best adviser there is. `net` is one only at the tables of its training.
    fn usual_adviser(&self) -> &'static str {
        let advises = |name: &&str| {
            let bot = name.parse().and_then(|spec| self.participant(&spec, &[], &Arc::default()));
            bot.is_ok_and(|bot| bot.caveat.is_none() && self.advising(&bot, &[], 1).is_ok())
        };
        [NET, "memory"].into_iter().find(advises).unwrap_or(self.baseline())
    }
}

impl<G: Game> Advice for GameRules<G> {
    fn advising(
        &self,
        bot: &Participant,
        players: &[Option<Participant>],
        samples: usize,
    ) -> Result<Participant, InputError> {
        let advising = Advising::new(self.adviser(bot, players)?, samples);
        let spec = bot.settings.short_spec().parse()?;
        Ok(Participant::new(BotFactory::of_bot(&spec, &bot.id.version, advising)))
    }

    fn reads_play(&self) -> bool {
        self.inference(&[]).is_some()
    }

    fn review(
        &self,
        start: &Start,
        rounds: &[Value],
        adviser: &Participant,
        players: &[Option<Participant>],
    ) -> Result<Box<dyn Review>, InputError> {
        let adviser = self.adviser(adviser, players)?;
        let moments = self.replayer().moments(start, rounds)?;
        Ok(Box::new(GameReview { game: self.game.clone(), moments, adviser }))
    }
}

impl<G: Game> GameRules<G> {
    fn continuation(&self, bot: &Participant) -> Result<Arc<dyn Continuation<G>>, InputError> {
        let factory = bot.factory::<G>();
        if let Some(rollout) = factory.rollout() {
            return Ok(Arc::new(rollout));
        }
        self.trainable
            .as_ref()
            .and_then(|trainable| trainable.networks.continuation(factory))
            .ok_or_else(|| {
                InputError::new(format!(
                    "`{}` cannot play all seats on in a sampled world: an adviser is a rule-based \
                 bot, such as `{}`, or `net` without `samples`",
                    bot.settings.short_spec(),
                    self.baseline()
                ))
            })
    }

    fn inference(&self, players: &[Option<Participant>]) -> Option<Arc<dyn WorldSource<G>>> {
        let tracker = tracking_of(&self.roster)?(&self.game);
        let styles = self.styles.get_or_init(|| {
            let net = NET.parse().and_then(|spec| BotFactory::new(&self.roster, &self.game, &spec));
            styles_of(&self.roster, &self.game).into_iter().chain(net).collect()
        });
        let players: Vec<_> =
            players.iter().map(|bot| bot.as_ref().map(Participant::factory).cloned()).collect();
        self.trainable.as_ref()?.networks.inference(&self.game, tracker, &players, styles)
    }

    fn adviser(
        &self,
        bot: &Participant,
        players: &[Option<Participant>],
    ) -> Result<Adviser<G>, InputError> {
        let Some(tracking) = tracking_of(&self.roster) else {
            return Err(InputError::new(format!(
                "moves are valued in sampled worlds, and {} has no `Tracker` to sample them",
                self.game.info().name
            )));
        };
        let continuation = self.continuation(bot)?;
        let worlds = self.inference(players).unwrap_or_else(|| Arc::new(tracking(&self.game)));
        Ok(Adviser { worlds, continuation })
    }
}

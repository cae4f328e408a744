//! The [`Rules`] of any game: where its type is hidden.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use cardlab_bots::{
    Adviser, Advising, Continuation, FastPaths, Hand, LaneTable, Meter, Person, Recipe, Roster,
    Table, WorldSource, mixed_table, seat_person, styles_of, tracking_of,
};
use cardlab_engine::{
    Colour, Game, GameInfo, InputError, Metrics, Param, PerSeat, Replay, Rng, Scale, Seat,
    Settings, Spec, Start,
};
use cardlab_learning::{
    Batch, BatchError, Illegal, Learning, NET, Poll, Reward, Sandbox, Single, Terms,
};
use serde_json::Value;

use super::review::{GameReview, picture};
use super::school::GameSchool;
use super::{Contestant, Interface, Narration, Review, Rules, School, Viewer, Visitor};

pub(super) struct GameRules<G: Game> {
    pub game: G,
    pub options: Settings,
    pub roster: Roster<G>,
    pub fast_paths: FastPaths<G>,
    pub metrics: Metrics<G>,
    pub learning: Option<&'static dyn Learning<G>>,
    pub school: Option<GameSchool<G>>,
    pub replay: OnceLock<Replay<G>>,
    /// The bots by which the play of an unknown player is read.
    pub styles: OnceLock<Vec<Recipe<G>>>,
}

pub(super) fn recipe<G: Game>(contestant: &Contestant) -> &Recipe<G> {
    contestant.recipe.downcast_ref().expect("these rules made the contestant")
}

impl<G: Game> GameRules<G> {
    fn learning(&self) -> Result<&'static dyn Learning<G>, InputError> {
        let name = G::INFO.name;
        self.learning.ok_or_else(|| InputError::new(format!("{name} has no encoding for learners")))
    }

    fn welcome(
        &self,
        visitor: &Visitor,
        spec: &Spec,
        stop: &Arc<AtomicBool>,
    ) -> Result<Recipe<G>, InputError> {
        let mut recipe = match visitor.interface_for(spec)? {
            Interface::Messages(guest) => guest.recipe(spec, &self.options, stop),
            Interface::Observations(chooser) => {
                let bot = self.learning()?.observer(&self.game, chooser);
                Recipe::of_bot(spec, "1", bot)
            }
            Interface::Batches(chooser) => {
                self.learning()?.batch_observer(&self.game, spec, chooser)
            }
            Interface::Worlds(searcher) => {
                Recipe::of_bot(spec, "1", self.learning()?.searching(&self.roster, searcher))
            }
        };
        if let Some(version) = &visitor.version {
            recipe.version.clone_from(version);
        }
        Ok(recipe)
    }

    fn continuation(&self, bot: &Contestant) -> Result<Arc<dyn Continuation<G>>, InputError> {
        let recipe = recipe::<G>(bot);
        if let Some(rollout) = recipe.rollout() {
            return Ok(Arc::new(rollout));
        }
        self.school.as_ref().and_then(|school| school.networks.continuation(recipe)).ok_or_else(
            || {
                InputError::new(format!(
                    "`{}` cannot play all seats on in a sampled world: an adviser is a rule-based \
                 bot, such as `{}`, or `net` without `samples`",
                    bot.settings.short_spec(),
                    self.baseline()
                ))
            },
        )
    }

    fn inference(&self, players: &[Option<Contestant>]) -> Option<Arc<dyn WorldSource<G>>> {
        let tracker = tracking_of(&self.roster)?(&self.game);
        let styles = self.styles.get_or_init(|| {
            let net = NET.parse().and_then(|spec| Recipe::new(&self.roster, &self.game, &spec));
            styles_of(&self.roster, &self.game).into_iter().chain(net).collect()
        });
        let players: Vec<_> = players.iter().map(|bot| bot.as_ref().map(recipe).cloned()).collect();
        self.school.as_ref()?.networks.inference(&self.game, tracker, &players, styles)
    }

    fn adviser(
        &self,
        bot: &Contestant,
        players: &[Option<Contestant>],
    ) -> Result<Adviser<G>, InputError> {
        let Some(tracking) = tracking_of(&self.roster) else {
            return Err(InputError::new(format!(
                "moves are valued in sampled worlds, and {} has no `Tracker` to sample them",
                G::INFO.name
            )));
        };
        let continuation = self.continuation(bot)?;
        let worlds = self.inference(players).unwrap_or_else(|| Arc::new(tracking(&self.game)));
        Ok(Adviser { worlds, continuation })
    }

    fn replayer(&self) -> &Replay<G> {
        self.replay.get_or_init(|| Replay::new(self.game.clone()))
    }

    fn narrate(&self, state: &G::State, events: &[G::Event], viewer: Option<Seat>) -> Narration {
        let seen = events.iter().filter(|event| viewer.is_none_or(|seat| G::sees(seat, event)));
        let sentences = seen.map(ToString::to_string).collect();
        Narration { sentences, picture: picture(&self.game, state, viewer) }
    }
}

impl<G: Game> Rules for GameRules<G> {
    fn info(&self) -> GameInfo {
        G::INFO
    }

    fn options(&self) -> &Settings {
        &self.options
    }

    fn players(&self) -> usize {
        self.game.players()
    }

    fn phases(&self) -> Vec<usize> {
        (0..self.game.rounds()).map(|round| self.game.phase(round)).collect()
    }

    fn opening_seat(&self) -> Option<Seat> {
        self.game.opening_seat()
    }

    fn colour(&self, word: &str) -> Option<Colour> {
        G::colour(word)
    }

    fn bot_names(&self) -> Vec<&'static str> {
        self.roster.kinds().iter().map(|kind| kind.name()).collect()
    }

    fn params(&self, bot: &str) -> &[Param] {
        let kind = self.roster.kinds().iter().find(|kind| kind.name() == bot);
        kind.map_or(&[], |kind| kind.params())
    }

    fn contestant(
        &self,
        spec: &Spec,
        visitors: &[Visitor],
        stop: &Arc<AtomicBool>,
    ) -> Result<Contestant, InputError> {
        let name = spec.name();
        let own = self.bot_names();
        let others = || visitors.iter().map(|visitor| visitor.name.as_str());
        if let Some(name) = others().find(|name| self.reserves(name)) {
            return Err(InputError::new(format!(
                "`{name}` is a built-in bot; give yours another name"
            )));
        }
        let recipe = match visitors.iter().find(|visitor| visitor.name == name) {
            Some(visitor) => self.welcome(visitor, spec, stop)?,
            None if own.contains(&name) => Recipe::new(&self.roster, &self.game, spec)?,
            None => {
                return Err(InputError::unknown("bot", name, own.iter().copied().chain(others())));
            }
        };
        Ok(Contestant::new(recipe))
    }

    fn table(&self, lineup: &[Contestant]) -> Box<dyn Table> {
        self.fast_paths.table(&self.game, &lineup.iter().map(recipe).collect::<Vec<_>>())
    }

    fn lane_table(&self, lineup: &[Contestant]) -> Option<Box<dyn LaneTable>> {
        self.fast_paths.lane_table(&self.game, &lineup.iter().map(recipe).collect::<Vec<_>>())
    }

    fn table_with(
        &self,
        lineup: &[Contestant],
        seat: usize,
        person: Box<dyn Person>,
        adviser: Option<&Contestant>,
    ) -> Box<dyn Table> {
        let player = |contestant: &Contestant| recipe(contestant).player();
        let mut players: Vec<_> = lineup.iter().map(player).collect();
        players[seat] = seat_person(person, adviser.map(player));
        mixed_table(&self.game, players)
    }

    fn metrics(&self) -> Vec<(String, Scale)> {
        self.metrics.names().cloned().collect()
    }

    fn meter(&self) -> Meter {
        Meter::new(self.metrics.clone())
    }

    fn advising(
        &self,
        bot: &Contestant,
        players: &[Option<Contestant>],
        samples: usize,
    ) -> Result<Contestant, InputError> {
        let advising = Advising::new(self.adviser(bot, players)?, samples);
        let spec = bot.settings.short_spec().parse()?;
        Ok(Contestant::new(Recipe::of_bot(&spec, &bot.version, advising)))
    }

    fn reads_play(&self) -> bool {
        self.inference(&[]).is_some()
    }

    fn review(
        &self,
        start: &Start,
        rounds: &[Value],
        adviser: &Contestant,
        players: &[Option<Contestant>],
    ) -> Result<Box<dyn Review>, InputError> {
        let adviser = self.adviser(adviser, players)?;
        let moments = self.replayer().moments(start, rounds)?;
        Ok(Box::new(GameReview { game: self.game.clone(), moments, adviser }))
    }

    fn playout_benches(&self) -> Vec<&'static str> {
        self.fast_paths.playouts.iter().map(|bench| bench.rollout).collect()
    }

    fn playouts(&self, bench: usize, rng: &mut Rng) -> u64 {
        (self.fast_paths.playouts[bench].run)(&self.game, rng)
    }

    fn best_reply_deals(&self, bot: &Contestant) -> Result<i64, InputError> {
        let name = bot.settings.short_spec();
        let cause = match &self.fast_paths.best_reply {
            None => format!(
                "{} has no exact best reply: that needs a game whose deals can all be listed",
                G::INFO.name
            ),
            Some(_) if !bot.is_deterministic => format!(
                "`{name}` uses chance, so a deal does not settle its play, and listing the deals \
                 would not be exact. If it is your own and uses none, add `.deterministic()` to \
                 its `BotKind`"
            ),
            Some(_) if recipe::<G>(bot).rollout().is_none() => format!(
                "`{name}` is not rule-based: it may remember earlier rounds or use the standings, \
                 so a round cannot be solved on its own"
            ),
            Some(reply) => return Ok((reply.deals)(&self.game)),
        };
        Err(InputError::new(cause))
    }

    fn best_reply(&self, bot: &Contestant, hand: Hand, stop: &AtomicBool) -> Option<i64> {
        (self.fast_paths.best_reply.as_ref()?.gain)(&self.game, recipe(bot), hand, stop)
    }

    fn school(&self) -> Result<&dyn School, InputError> {
        let name = G::INFO.name;
        let cause = format!(
            "no network can learn {name}: implement `Features`, and add `Registry::with_learning`"
        );
        Ok(self.school.as_ref().ok_or_else(|| InputError::new(cause))?)
    }

    fn single(&self, reward: Reward, illegal: Illegal) -> Result<Box<dyn Single>, InputError> {
        Ok(self.learning()?.single(&self.game, reward, illegal))
    }

    fn batch(
        &self,
        bots: &[Contestant],
        terms: Terms,
        poll: Poll<'_>,
    ) -> Result<Box<dyn Batch>, BatchError> {
        let others = self.players() - 1;
        if bots.len() > others {
            let given = bots.len();
            let cause = format!("{given} bots are too many for the {others} other seats");
            return Err(BatchError::Refused(InputError::new(cause)));
        }
        let filled = bots.iter().chain(bots.last().into_iter().cycle()).take(others);
        let recipes: Vec<_> = filled.map(|bot| recipe(bot).clone()).collect();
        self.learning().map_err(BatchError::Refused)?.batch(&self.game, &recipes, terms, poll)
    }

    fn sandbox(&self, seed: u64) -> Result<Box<dyn Sandbox>, InputError> {
        Ok(self.learning()?.sandbox(&self.game, &self.roster, seed))
    }

    fn replay(
        &self,
        rounds: &[Value],
        is_whole: bool,
        mut viewer: Option<Viewer<'_>>,
    ) -> Result<Vec<PerSeat<i32>>, InputError> {
        self.replayer().game(rounds, is_whole, |round, state, events| {
            if let Some(Viewer { seat, show }) = &mut viewer {
                show(round, self.narrate(state, events, *seat));
            }
        })
    }
}

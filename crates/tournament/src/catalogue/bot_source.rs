//! What the runner needs of a game: its bots, and tables of them.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use cardlab_bots::{BotFactory, LaneTable, Person, Table, mixed_table, seat_person};
use cardlab_engine::{Game, InputError, Param, Spec};

use super::game_rules::GameRules;
use super::outside_bot::{Interface, OutsideBot};
use super::participant::Participant;

/// Checks bots, and seats them.
pub trait BotSource {
    /// The names of the game's own bots.
    fn bot_names(&self) -> Vec<&'static str>;

    /// The parameters of the game's own bot with this name.
    fn params(&self, bot: &str) -> &[Param];

    /// Checks a bot's spec. `stop` tells an outside bot to give up.
    fn participant(
        &self,
        spec: &Spec,
        outside_bots: &[OutsideBot],
        stop: &Arc<AtomicBool>,
    ) -> Result<Participant, InputError>;

    /// Makes a player of each participant.
    fn table(&self, lineup: &[Participant]) -> Box<dyn Table>;

    /// Seats them in vector lanes, if they can play there.
    fn lane_table(&self, lineup: &[Participant]) -> Option<Box<dyn LaneTable>>;

    /// A table with `person` in place of the player at `seat`.
    fn table_with(
        &self,
        lineup: &[Participant],
        seat: usize,
        person: Box<dyn Person>,
        adviser: Option<&Participant>,
    ) -> Box<dyn Table>;

    /// The bot that stands for plain play, and that no user can replace.
    fn baseline(&self) -> &'static str {
        baseline_among(self.bot_names())
    }
}

pub(super) fn baseline_among(names: impl IntoIterator<Item = &'static str>) -> &'static str {
    names.into_iter().find(|&name| name == "heuristic").unwrap_or("random")
}

impl<G: Game> BotSource for GameRules<G> {
    fn bot_names(&self) -> Vec<&'static str> {
        self.roster.kinds().iter().map(|kind| kind.name()).collect()
    }

    fn params(&self, bot: &str) -> &[Param] {
        let kind = self.roster.kinds().iter().find(|kind| kind.name() == bot);
        kind.map_or(&[], |kind| kind.params())
    }

    fn participant(
        &self,
        spec: &Spec,
        outside_bots: &[OutsideBot],
        stop: &Arc<AtomicBool>,
    ) -> Result<Participant, InputError> {
        let name = spec.name();
        let own = self.bot_names();
        let others = || outside_bots.iter().map(|outside_bot| outside_bot.name.as_str());
        if let Some(name) = others().find(|name| own.contains(name)) {
            return Err(InputError::new(format!(
                "`{name}` is a built-in bot; give yours another name"
            )));
        }
        let factory = match outside_bots.iter().find(|outside_bot| outside_bot.name == name) {
            Some(outside_bot) => self.outside_factory(outside_bot, spec, stop)?,
            None if own.contains(&name) => BotFactory::new(&self.roster, &self.game, spec)?,
            None => {
                return Err(InputError::unknown("bot", name, own.iter().copied().chain(others())));
            }
        };
        Ok(Participant::new(factory))
    }

    fn table(&self, lineup: &[Participant]) -> Box<dyn Table> {
        self.fast_paths
            .table(&self.game, &lineup.iter().map(Participant::factory).collect::<Vec<_>>())
    }

    fn lane_table(&self, lineup: &[Participant]) -> Option<Box<dyn LaneTable>> {
        self.fast_paths
            .lane_table(&self.game, &lineup.iter().map(Participant::factory).collect::<Vec<_>>())
    }

    fn table_with(
        &self,
        lineup: &[Participant],
        seat: usize,
        person: Box<dyn Person>,
        adviser: Option<&Participant>,
    ) -> Box<dyn Table> {
        let player = |participant: &Participant| participant.factory().player();
        let mut players: Vec<_> = lineup.iter().map(player).collect();
        players[seat] = seat_person(person, adviser.map(player));
        mixed_table(&self.game, players)
    }
}

impl<G: Game> GameRules<G> {
    fn outside_factory(
        &self,
        outside_bot: &OutsideBot,
        spec: &Spec,
        stop: &Arc<AtomicBool>,
    ) -> Result<BotFactory<G>, InputError> {
        let mut factory = match outside_bot.interface_for(spec)? {
            Interface::Messages(protocol_bot) => protocol_bot.factory(spec, &self.options, stop),
            Interface::Observations(chooser) => {
                let bot = self.learning()?.observer(&self.game, chooser);
                BotFactory::of_bot(spec, "1", bot)
            }
            Interface::Batches(chooser) => {
                self.learning()?.batch_observer(&self.game, spec, chooser)
            }
            Interface::Worlds(searcher) => {
                BotFactory::of_bot(spec, "1", self.learning()?.searching(&self.roster, searcher))
            }
        };
        if let Some(version) = &outside_bot.version {
            factory.version.clone_from(version);
        }
        Ok(factory)
    }
}

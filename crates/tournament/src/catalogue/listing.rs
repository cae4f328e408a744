//! One game with all that it brings: its bots, its fast paths and its encoding.

use std::any::Any;
use std::path::Path;
use std::sync::Arc;

use cardlab_bots::{BotKind, FastPaths, Roster, tracking_of, with_options};
use cardlab_engine::{Game, GameInfo, InputError, Metric, Param, Settings, Spec, all_metrics};
use cardlab_learning::{Encoded, Encoding, Features, Learning, MAX_FILE_MIB, Networks, Sources};

use super::bot_source::baseline_among;
use super::game_rules::GameRules;
use super::rules::Rules;
use super::trainable::GameTrainable;
use crate::storage::{in_folder, read_bytes};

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

    /// The bot that stands for plain play.
    fn baseline(&self) -> &'static str {
        baseline_among(self.bots().iter().map(|bot| bot.name))
    }

    /// The player count where none is given: four, or the nearest that the game allows.
    fn usual_players(&self) -> usize {
        let allowed = self.info().players;
        4.clamp(*allowed.start(), *allowed.end())
    }
}

/// Sets a game up for a player count and checked options.
pub(super) type Constructor<G> = dyn Fn(usize, &Settings) -> Result<G, InputError> + Send + Sync;

pub(super) struct Listing<G: Game> {
    info: GameInfo,
    new: Box<Constructor<G>>,
    pub roster: Roster<G>,
    /// A user's own.
    pub metrics: Vec<Metric<G>>,
    fast_paths: FastPaths<G>,
    learning: Option<&'static dyn Learning<G>>,
    networks: Option<(&'static dyn Networks<G>, Sources)>,
}

impl<G: Game> Listing<G> {
    pub fn plain(info: GameInfo, new: Box<Constructor<G>>, roster: Roster<G>) -> Self {
        let fast_paths = FastPaths::default();
        Self { info, new, roster, metrics: Vec::new(), fast_paths, learning: None, networks: None }
    }
}

impl<G: Features> Listing<G> {
    /// Offers `train` and `net`. Each `built_in` file of weights has the word that names it.
    pub fn add_networks(
        &mut self,
        built_in: &[(&'static str, &'static [u8])],
        folder: Option<&Path>,
    ) {
        let sources = Sources {
            built_in: built_in.to_vec(),
            folder: folder.map(Path::to_owned),
            read: |folder, path| read_bytes(&in_folder(folder, path), MAX_FILE_MIB),
        };
        self.networks = Some((&Encoded, sources.clone()));
        let net = Encoded.kind(sources, tracking_of(&self.roster));
        self.roster = std::mem::take(&mut self.roster).with(net);
    }
}

impl<G: Encoding + Features> Listing<G> {
    /// Offers Python's environments, where those are built.
    pub fn with_encoding(self) -> Self {
        #[cfg(feature = "environments")]
        let learning: Option<&'static dyn Learning<G>> = Some(&Encoded);
        #[cfg(not(feature = "environments"))]
        let learning = None;
        Self { learning, ..self }
    }

    pub fn full(
        roster: Roster<G>,
        fast_paths: FastPaths<G>,
        weights: &[(&'static str, &'static [u8])],
        folder: Option<&Path>,
    ) -> Box<dyn AnyGame> {
        let mut listing =
            Self { fast_paths, ..Self::plain(G::INFO, Box::new(G::new), roster).with_encoding() };
        listing.add_networks(weights, folder);
        Box::new(listing)
    }
}

impl<G: Game> AnyGame for Listing<G> {
    fn info(&self) -> GameInfo {
        self.info.clone()
    }

    fn bots(&self) -> Vec<BotInfo<'_>> {
        self.roster.kinds().iter().map(describe).collect()
    }

    fn set_up(&self, spec: &Spec, players: usize) -> Result<Arc<dyn Rules>, InputError> {
        let options = self.info.settings(spec, players)?;
        let game = (self.new)(players, &options)?;
        let trainable =
            |(networks, sources)| GameTrainable { game: game.clone(), networks, sources };
        Ok(Arc::new(GameRules {
            trainable: self.networks.clone().map(trainable),
            roster: with_options(&self.roster, &options),
            metrics: all_metrics(&game, &self.metrics),
            game,
            options,
            fast_paths: self.fast_paths.clone(),
            learning: self.learning,
            replay: Default::default(),
            styles: Default::default(),
        }))
    }
}

fn describe<G: Game>(kind: &BotKind<G>) -> BotInfo<'_> {
    BotInfo {
        name: kind.name(),
        version: kind.version(),
        about: kind.description(),
        params: kind.params(),
    }
}

//! The bot `net`, which plays by a network.

mod action_likelihood;
mod belief;
mod handicap;
mod latest_network;
mod search;
mod table;
#[cfg(test)]
mod tests;
mod training_range;

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError, Weak};

use cardlab_bots::{
    Bot, BotError, BotFactory, BotKind, Continuation, PlayOn, Tracking, Turn, options_of,
};
use cardlab_engine::{Actions, InputError, Param, Rng};
pub use handicap::Handicap;
pub(crate) use handicap::Handicapped;
pub(crate) use latest_network::LatestNet;
pub use latest_network::LatestNetwork;

use self::action_likelihood::ActionLikelihood;
use self::search::Search;
pub(crate) use self::table::with_network_table;
use crate::evaluator::{Evaluator, draw, mixed_strategy};
use crate::features::{Features, overhear};
use crate::network::{Dimensions, Network, Origin, Weights};
use crate::playouts::{Nobody, Others};
use crate::reward::{Aim, RewardModel};

/// Its name in specs.
pub const NET: &str = "net";
/// The value of `weights` that stands for a game's usual built-in weights.
pub const SHIPPED: &str = "shipped";
/// The value that stands for the stronger ones, which only some games have.
pub const LARGE: &str = "large";
/// The worlds behind the values of a `net` that does not search.
const HINT_SAMPLES: usize = 256;

/// Where `net` gets its weights.
#[derive(Clone)]
pub struct Sources {
    /// Where relative paths start, if not in the working folder.
    pub folder: Option<PathBuf>,
    /// The files that are built in, each with the word that stands for it in place of a path.
    pub built_in: Vec<(&'static str, &'static [u8])>,
    /// Reads a user's file, from that folder.
    pub read: fn(Option<&Path>, &Path) -> Result<Vec<u8>, InputError>,
}

impl Sources {
    /// The built-in file with this `name`, or else the file at that path.
    pub fn bytes(&self, name: &Path) -> Result<Cow<'static, [u8]>, InputError> {
        match self.built_in.iter().find(|(word, _)| name.as_os_str() == *word) {
            Some(&(_, bytes)) => Ok(bytes.into()),
            None if name.as_os_str() == SHIPPED => Err(InputError::new(
                "no weights are shipped for this game: make some with `train`, and give weights=[FILE]",
            )),
            None if name.as_os_str() == LARGE => {
                let bytes = (self.read)(self.folder.as_deref(), name);
                Ok(bytes
                    .map_err(|error| error.within("no large weights are shipped for this game"))?
                    .into())
            }
            None => Ok((self.read)(self.folder.as_deref(), name)?.into()),
        }
    }
}

pub(crate) fn kind<G: Features>(sources: Sources, tracking: Option<Tracking<G>>) -> BotKind<G> {
    let shipped_checksum = OnceLock::new();
    BotKind::<G>::new(NET, 1, move |setup| {
        let game = setup.game();
        let samples = setup.integer("samples") as usize;
        if samples > 0 && tracking.is_none() {
            return Err(InputError::new("`samples` needs worlds, and this game has no `Tracker`"));
        }
        let name = setup.word("weights");
        let bytes = sources.bytes(Path::new(name))?;
        let checksum = match name {
            SHIPPED => *shipped_checksum.get_or_init(|| crc32fast::hash(&bytes)),
            _ => crc32fast::hash(&bytes),
        };
        setup.extend_version(&format!("{checksum:08x}"));
        let loaded = shared(Dimensions::of(game)?, &bytes, checksum);
        let (network, origin) = loaded.map_err(|error| error.within(name))?;
        if network.mixes {
            setup.declare_chance();
        }
        let caveat = |options| training_range::caveat(game, &setup.short_spec(), &origin, options);
        if let Some(caveat) = options_of(setup).and_then(caveat) {
            setup.add_caveat(&caveat);
        }
        Ok(Net {
            action_likelihood: tracking
                .as_ref()
                .map(|tracker| ActionLikelihood::new(tracker(game))),
            depth: (samples > 0).then(|| (samples, RewardModel::new(game, Aim::Win))),
            ..Net::new(game, network)
        })
    })
    .about("A trained network: about as strong as search, and many times faster.")
    .deterministic_if(|settings| settings.integer("samples") == 0)
    .param(Param::path("weights", SHIPPED).about("A file that `train` wrote, or in Catching Farmers and Beaver Gang `large`, which is stronger."),)
    .param(
        Param::integer("samples", 0, 0..=100_000)
            .about("The most worlds in which it searches a close decision."),
    )
}

/// All seats and tables that play one file share one copy, which stays in the processor's cache.
fn shared(
    dimensions: Dimensions,
    bytes: &[u8],
    checksum: u32,
) -> Result<(Arc<Network>, Origin), InputError> {
    type Loaded = HashMap<(Dimensions, u32), (Weak<Network>, Origin)>;
    static LOADED: LazyLock<Mutex<Loaded>> = LazyLock::new(Mutex::default);
    let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
    let known = loaded.entry((dimensions, checksum)).or_default();
    if let Some(network) = known.0.upgrade() {
        return Ok((network, known.1.clone()));
    }
    let Weights { layers, mixes, origin, .. } = Weights::parse(bytes, dimensions)?;
    let network = Arc::new(Network::new(&layers, mixes));
    *known = (Arc::downgrade(&network), origin.clone());
    Ok((network, origin))
}

pub(crate) struct Net<G: Features> {
    game: G,
    evaluator: Evaluator<G>,
    history: G::History,
    /// Without one it has no worlds to search.
    action_likelihood: Option<ActionLikelihood<G>>,
    /// The worlds for each choice, and what it plays for in them.
    depth: Option<(usize, RewardModel)>,
}

impl<G: Features> Clone for Net<G> {
    fn clone(&self) -> Self {
        Self {
            game: self.game.clone(),
            evaluator: Evaluator::new(Arc::clone(&self.evaluator.network)),
            history: self.history.clone(),
            action_likelihood: self.action_likelihood.clone(),
            depth: self.depth,
        }
    }

    /// Each game starts with this, and keeps the working space of the last.
    fn clone_from(&mut self, source: &Self) {
        self.game.clone_from(&source.game);
        self.evaluator.network.clone_from(&source.evaluator.network);
        self.history.clone_from(&source.history);
        self.action_likelihood.clone_from(&source.action_likelihood);
        self.depth = source.depth;
    }
}

impl<G: Features> Net<G> {
    pub fn new(game: &G, network: Arc<Network>) -> Self {
        Self {
            game: game.clone(),
            evaluator: Evaluator::new(network),
            history: Default::default(),
            action_likelihood: None,
            depth: None,
        }
    }

    pub fn network(&self) -> Arc<Network> {
        Arc::clone(&self.evaluator.network)
    }

    /// Its choice among the allowed candidates of the decision that it has just made, if there are any.
    fn choose_again(
        &mut self,
        is_allowed: impl Fn(&G::Action) -> bool,
        rng: &mut Rng,
    ) -> Option<G::Action> {
        let Evaluator { network, situation, logits, .. } = &mut self.evaluator;
        situation.actions.iter().any(&is_allowed).then_some(())?;
        network.evaluate(&mut [situation.query(logits)]);
        for (logit, _) in
            logits.iter_mut().zip(&situation.actions).filter(|(_, action)| !is_allowed(action))
        {
            *logit = f32::NEG_INFINITY;
        }
        Some(situation.actions[Others::<G>::pick(&mut Nobody::beside(network, rng), logits)])
    }

    fn search<'a>(&'a mut self, turn: &'a Turn<'a, G>, samples: usize) -> Option<Search<'a, G>> {
        let Self { evaluator, history, action_likelihood, .. } = self;
        Some(Search {
            turn,
            history,
            evaluator,
            action_likelihood: action_likelihood.as_mut()?,
            samples,
        })
    }
}

impl<G: Features> Bot<G> for Net<G> {
    fn choose(&mut self, turn: &Turn<'_, G>, rng: &mut Rng) -> Result<G::Action, BotError> {
        if let Some((samples, reward_model)) = self.depth
            && let Some(search) = self.search(turn, samples)
        {
            return search.choose(reward_model, rng);
        }
        let evaluator = &mut self.evaluator;
        let favourite = evaluator.consider(turn, &self.history);
        if !evaluator.network.mixes {
            return Ok(favourite);
        }
        mixed_strategy(&mut evaluator.logits);
        Ok(evaluator.situation.actions[draw(&evaluator.logits, rng)])
    }

    fn probabilities(&mut self, turn: &Turn<'_, G>) -> Option<Vec<f64>> {
        if self.depth.is_some() || !self.evaluator.network.mixes {
            return None;
        }
        self.evaluator.consider(turn, &self.history);
        let Evaluator { situation, logits, .. } = &mut self.evaluator;
        mixed_strategy(logits);
        let probability = |action| {
            let candidates = situation.actions.iter().zip(&*logits);
            candidates.filter(|(own, _)| **own == action).map(|(_, &share)| f64::from(share)).sum()
        };
        Some(turn.legal.iter().map(probability).collect())
    }

    #[inline]
    fn observe(&mut self, event: &G::Event) {
        overhear(&self.game, &mut self.history, event);
        if let Some(action_likelihood) = &mut self.action_likelihood {
            action_likelihood.observe(event);
        }
    }

    fn values(&mut self, turn: &Turn<'_, G>, rng: &mut Rng) -> Vec<(G::Action, f64)> {
        let samples = self.depth.map_or(HINT_SAMPLES, |(samples, _)| samples);
        let actions: Vec<_> = turn.legal.iter().collect();
        let search = self.search(turn, samples);
        let appraisal = search.and_then(|search| search.appraise(&actions, rng).ok());
        appraisal.map(|all| actions.into_iter().zip(all.values()).collect()).unwrap_or_default()
    }
}

impl<G: Features> Continuation<G> for Net<G> {
    fn playouts<'a>(&'a self, turn: &'a Turn<'a, G>, seen: &[G::Event]) -> PlayOn<'a, G> {
        let mut evaluator = Evaluator::new(self.network());
        let mut history = G::History::default();
        seen.iter().for_each(|event| overhear(turn.game, &mut history, event));
        Box::new(move |worlds, actions| {
            let alone = |&(world, mut rng)| (world, Nobody::beside(&evaluator.network, &mut rng));
            let worlds = Vec::from_iter(worlds.iter().map(alone));
            evaluator.play_on(turn, &history, &worlds, actions)
        })
    }
}

/// The bot of `factory`, if it is a `net` that does not search: in playouts no seat can.
pub(crate) fn continuation<G: Features>(
    factory: &BotFactory<G>,
) -> Option<Arc<dyn Continuation<G>>> {
    let net = factory.downcast::<Net<G>>().filter(|net| net.depth.is_none())?;
    Some(Arc::new(net.clone()))
}

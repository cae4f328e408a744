//! The bot `net`, which plays by a network.

mod belief;
mod pupil;
mod search;
#[cfg(test)]
mod tests;
mod training_range;
mod witness;

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError, Weak};

use cardlab_bots::{
    Bot, BotError, BotKind, Continuation, PlayOn, Recipe, Tracking, Turn, options_of,
};
use cardlab_engine::{Actions, InputError, Param, Rng};

use self::search::Search;
use self::witness::Witness;
use crate::features::{Features, overhear};
use crate::mind::{Mind, Nobody};
use crate::network::{Dimensions, Network, Tables, Weights};
use crate::reward::{Aim, Stakes};

pub(crate) use pupil::Examinee;
pub use pupil::Pupil;

/// Its name in specs.
pub const NET: &str = "net";
/// The value of `weights` that stands for no file.
const SHIPPED: &str = "shipped";
/// The worlds behind the values of a `net` that does not search.
const HINT_SAMPLES: usize = 256;

/// Where `net` gets its weights.
#[derive(Clone)]
pub struct Sources {
    /// Where relative paths start, if not in the working folder.
    pub folder: Option<PathBuf>,
    /// The file that is built in, if there is one.
    pub shipped: Option<&'static [u8]>,
    /// Reads a user's file, from that folder.
    pub read: fn(Option<&Path>, &Path) -> Result<Vec<u8>, InputError>,
}

impl Sources {
    /// The file at `path`, or else the shipped one.
    pub fn bytes(&self, path: Option<&Path>) -> Result<Cow<'static, [u8]>, InputError> {
        match (path, self.shipped) {
            (Some(path), _) => Ok((self.read)(self.folder.as_deref(), path)?.into()),
            (None, Some(shipped)) => Ok(shipped.into()),
            (None, None) => Err(InputError::new(
                "no weights are shipped for this game: make some with `train`, and give weights=[FILE]",
            )),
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
        let path = Some(setup.word("weights")).filter(|&path| path != SHIPPED);
        let bytes = sources.bytes(path.map(Path::new))?;
        let checksum = match path {
            Some(_) => crc32fast::hash(&bytes),
            None => *shipped_checksum.get_or_init(|| crc32fast::hash(&bytes)),
        };
        setup.extend_version(&format!("{checksum:08x}"));
        let loaded = shared::<G>(&bytes, checksum);
        let (network, tables) = loaded.map_err(|error| error.within(path.unwrap_or(SHIPPED)))?;
        let caveat = |options| {
            training_range::caveat::<G>(&setup.short_spec(), &tables, options, game.players())
        };
        if let Some(caveat) = options_of(setup).and_then(caveat) {
            setup.add_caveat(&caveat);
        }
        Ok(Net {
            witness: tracking.as_ref().map(|tracker| Witness::new(tracker(game))),
            depth: (samples > 0).then(|| (samples, Stakes::new(game, Aim::Win))),
            ..Net::new(game, network)
        })
    })
    .about("A trained network: about as strong as search, and many times faster.")
    .deterministic_if(|settings| settings.integer("samples") == 0)
    .param(Param::path("weights", SHIPPED).about("A file that `train` wrote."))
    .param(
        Param::integer("samples", 0, 0..=100_000)
            .about("The most worlds in which it searches a close decision."),
    )
}

/// All seats and tables that play one file share one copy, which stays in the processor's cache.
fn shared<G: Features>(bytes: &[u8], checksum: u32) -> Result<(Arc<Network>, Tables), InputError> {
    type Loaded = HashMap<(&'static str, u32, u32), (Weak<Network>, Tables)>;
    static LOADED: LazyLock<Mutex<Loaded>> = LazyLock::new(Mutex::default);
    let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
    let known = loaded.entry((G::INFO.name, G::LAYOUT, checksum)).or_default();
    if let Some(network) = known.0.upgrade() {
        return Ok((network, known.1.clone()));
    }
    let Weights { layers, tables, .. } = Weights::parse(bytes, Dimensions::of::<G>())?;
    let network = Arc::new(Network::new(&layers));
    *known = (Arc::downgrade(&network), tables.clone());
    Ok((network, tables))
}

pub(crate) struct Net<G: Features> {
    game: G,
    mind: Mind<G>,
    history: G::History,
    /// Without one it has no worlds to search.
    witness: Option<Witness<G>>,
    /// The worlds for each choice, and what it plays for in them.
    depth: Option<(usize, Stakes)>,
}

impl<G: Features> Clone for Net<G> {
    fn clone(&self) -> Self {
        Self {
            game: self.game.clone(),
            mind: Mind::new(Arc::clone(&self.mind.network)),
            history: self.history.clone(),
            witness: self.witness.clone(),
            depth: self.depth,
        }
    }

    /// Each game starts with this, and keeps the working space of the last.
    fn clone_from(&mut self, source: &Self) {
        self.game.clone_from(&source.game);
        self.mind.network.clone_from(&source.mind.network);
        self.history.clone_from(&source.history);
        self.witness.clone_from(&source.witness);
        self.depth = source.depth;
    }
}

impl<G: Features> Net<G> {
    pub fn new(game: &G, network: Arc<Network>) -> Self {
        Self {
            game: game.clone(),
            mind: Mind::new(network),
            history: Default::default(),
            witness: None,
            depth: None,
        }
    }

    pub fn network(&self) -> Arc<Network> {
        Arc::clone(&self.mind.network)
    }

    fn search<'a>(&'a mut self, turn: &'a Turn<'a, G>, samples: usize) -> Option<Search<'a, G>> {
        let Self { mind, history, witness, .. } = self;
        Some(Search { turn, history, mind, witness: witness.as_mut()?, samples })
    }
}

impl<G: Features> Bot<G> for Net<G> {
    fn choose(&mut self, turn: &Turn<'_, G>, rng: &mut Rng) -> Result<G::Action, BotError> {
        if let Some((samples, stakes)) = self.depth
            && let Some(search) = self.search(turn, samples)
        {
            return search.choose(stakes, rng);
        }
        Ok(self.mind.consider(turn, &self.history))
    }

    #[inline]
    fn observe(&mut self, event: &G::Event) {
        overhear(&self.game, &mut self.history, event);
        if let Some(witness) = &mut self.witness {
            witness.observe(event);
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
        let mut mind = Mind::new(self.network());
        let mut history = G::History::default();
        seen.iter().for_each(|event| overhear(turn.game, &mut history, event));
        Box::new(move |world, action, _| mind.play_on(turn, &history, world, action, &mut Nobody))
    }
}

/// The bot of `recipe`, if it is a `net` that does not search: in playouts no seat can.
pub(crate) fn continuation<G: Features>(recipe: &Recipe<G>) -> Option<Arc<dyn Continuation<G>>> {
    let net = recipe.downcast::<Net<G>>().filter(|net| net.depth.is_none())?;
    Some(Arc::new(net.clone()))
}

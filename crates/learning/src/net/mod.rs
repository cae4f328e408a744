//! The bot `net`, which plays by a network.

mod pupil;

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, LazyLock, Mutex, PoisonError, Weak};

use cardlab_bots::{Bot, BotError, BotKind, Turn};
use cardlab_engine::{InputError, Param, Rng};

use crate::features::{Features, Situation, overhear};
use crate::network::{Dimensions, Network, Weights};

pub(crate) use pupil::Examinee;
pub use pupil::Pupil;

/// Its name in specs.
pub const NET: &str = "net";
/// The value of `weights` that stands for no file.
const SHIPPED: &str = "shipped";

/// Where `net` gets its weights.
#[derive(Clone, Copy)]
pub struct Sources {
    /// The file that is built in, if there is one.
    pub shipped: Option<&'static [u8]>,
    /// Reads a user's file.
    pub read: fn(&Path) -> Result<Vec<u8>, InputError>,
}

impl Sources {
    /// The file at `path`, or else the shipped one.
    pub fn bytes(&self, path: Option<&Path>) -> Result<Vec<u8>, InputError> {
        let none = || {
            InputError::new(
                "no weights are shipped for this game: make some with `train`, and give weights=[FILE]",
            )
        };
        path.map_or_else(|| self.shipped.map(<[u8]>::to_vec).ok_or_else(none), self.read)
    }
}

pub(crate) fn kind<G: Features>(sources: Sources) -> BotKind<G> {
    BotKind::new(NET, 1, move |setup| {
        let path = Some(setup.word("weights")).filter(|&path| path != SHIPPED);
        let bytes = sources.bytes(path.map(Path::new))?;
        let checksum = crc32fast::hash(&bytes);
        setup.extend_version(&format!("{checksum:08x}"));
        let network = shared::<G>(&bytes, checksum);
        Ok(Net::new(setup.game(), network.map_err(|error| error.within(path.unwrap_or(SHIPPED)))?))
    })
    .about("A trained network: about as strong as search, and many times faster.")
    .deterministic()
    .param(Param::path("weights", SHIPPED).about("A file that `train` wrote."))
}

/// All seats and tables that play one file share one copy, which stays in the processor's cache.
fn shared<G: Features>(bytes: &[u8], checksum: u32) -> Result<Arc<Network>, InputError> {
    type Loaded = HashMap<(&'static str, u32, u32), Weak<Network>>;
    static LOADED: LazyLock<Mutex<Loaded>> = LazyLock::new(Mutex::default);
    let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
    let known = loaded.entry((G::INFO.name, G::LAYOUT, checksum)).or_default();
    if let Some(network) = known.upgrade() {
        return Ok(network);
    }
    let network = Arc::new(Network::new(&Weights::parse(bytes, Dimensions::of::<G>())?.layers));
    *known = Arc::downgrade(&network);
    Ok(network)
}

#[derive(Clone)]
pub(crate) struct Net<G: Features> {
    game: G,
    network: Arc<Network>,
    history: G::History,
    situation: Situation<G::Action>,
    logits: Vec<f32>,
}

impl<G: Features> Net<G> {
    pub fn new(game: &G, network: Arc<Network>) -> Self {
        Self {
            game: game.clone(),
            network,
            history: Default::default(),
            situation: Situation::default(),
            logits: Vec::new(),
        }
    }
}

impl<G: Features> Bot<G> for Net<G> {
    fn choose(&mut self, turn: &Turn<'_, G>, _rng: &mut Rng) -> Result<G::Action, BotError> {
        let situation = &mut self.situation;
        situation.read(turn, &self.history);
        if !situation.has_choice() {
            return Ok(situation.actions[0]);
        }
        self.network.evaluate(&situation.inputs.on, &situation.outputs, &mut self.logits);
        let logits = &self.logits;
        let best = (1..logits.len())
            .fold(0, |best, next| if logits[next] > logits[best] { next } else { best });
        Ok(situation.actions[best])
    }

    #[inline]
    fn observe(&mut self, event: &G::Event) {
        overhear(&self.game, &mut self.history, event);
    }
}

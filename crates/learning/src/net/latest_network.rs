//! A seat for a network that is not yet trained when its table is checked.

use std::sync::{Arc, PoisonError, RwLock};

use cardlab_bots::{Bot, BotError, Turn};
use cardlab_engine::Rng;

use super::Net;
use crate::features::Features;
use crate::network::{Network, Weights};

/// Holds the latest network of a training. Its clones share that.
#[derive(Clone, Default)]
pub struct LatestNetwork(Arc<RwLock<Option<Arc<Network>>>>);

impl LatestNetwork {
    /// From the next game on, it plays as the file of `weights` would.
    pub fn adopt(&self, weights: &Weights) {
        *self.0.write().unwrap_or_else(PoisonError::into_inner) = Some(Arc::new(weights.network()));
    }

    fn network(&self) -> Option<Arc<Network>> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

#[derive(Clone)]
pub(crate) struct LatestNet<G: Features> {
    game: G,
    latest_network: LatestNetwork,
    net: Option<Net<G>>,
}

impl<G: Features> LatestNet<G> {
    pub fn new(game: &G, latest_network: &LatestNetwork) -> Self {
        Self { game: game.clone(), latest_network: latest_network.clone(), net: None }
    }

    pub(super) fn net(&mut self) -> &mut Net<G> {
        let network = || self.latest_network.network().expect("it is trained before it plays");
        self.net.get_or_insert_with(|| Net::new(&self.game, network()))
    }
}

impl<G: Features> Bot<G> for LatestNet<G> {
    fn choose(&mut self, turn: &Turn<'_, G>, rng: &mut Rng) -> Result<G::Action, BotError> {
        self.net().choose(turn, rng)
    }

    fn observe(&mut self, event: &G::Event) {
        self.net().observe(event);
    }
}

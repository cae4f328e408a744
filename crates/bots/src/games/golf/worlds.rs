//! Worlds that agree with a view.

use cardlab_engine::Rng;
use cardlab_engine::golf::{Golf, State, View};

use crate::api::Tracker;

/// Draws the face-down cards uniformly. Nobody has seen them, so no play can tell anything of them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Worlds;

impl Tracker<Golf> for Worlds {
    fn sample(&self, _game: &Golf, view: &View, rng: &mut Rng) -> State {
        State::sample(view, rng)
    }
}

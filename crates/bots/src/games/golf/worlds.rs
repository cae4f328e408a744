//! Worlds that agree with a view.

use cardlab_engine::golf::{Card, Golf, MAX_SEATS, Slot, State, View};
use cardlab_engine::{Rng, Seat};

use crate::api::Tracker;

/// Draws the face-down cards uniformly. Nobody has seen them, so no play can tell anything of them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Worlds;

impl Tracker<Golf> for Worlds {
    fn sample(&self, _game: &Golf, view: &View, rng: &mut Rng) -> State {
        let mut pool = view.face_down_pool();
        let mut grids = [[Card::default(); Slot::NUM]; MAX_SEATS];
        let grids = &mut grids[..view.players()];
        for (seat, grid) in Seat::all(view.players()).zip(grids.iter_mut()) {
            *grid =
                Slot::ALL.map(|slot| view.grid(seat).card(slot).unwrap_or_else(|| pool.draw(rng)));
        }
        State::from_view(view, grids, Rng::new(rng.bits())).expect("the view is of the seat to act")
    }
}

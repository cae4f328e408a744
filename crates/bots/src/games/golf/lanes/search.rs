//! The playouts of `mc` in lanes, which draw the very worlds of [`Worlds`](crate::golf::Worlds).

use cardlab_engine::golf::{Action, Golf, MAX_SEATS, Slot, View};
use cardlab_engine::{Game, Rng, Seat};

use super::turns::Start;
use super::{Bytes, LANES, NO_SLOT, Tables};
use crate::roster::BotFactory;
use crate::search::adviser::Appraisal;
use crate::search::vectors;

/// One decision, with a world and an action in each lane.
pub(super) struct Search<'a> {
    pub view: &'a View,
    pub lanes: usize,
    /// For each face-down card, its place among those of the pool that are left.
    pub places: [Bytes; MAX_SEATS * Slot::NUM],
    /// What the seat does with the top discard, or with the card that it holds.
    pub slots: Bytes,
}

impl Tables {
    /// Tables of one `rollout`. One that uses chance has none, as all seats of a playout share its generator.
    pub fn of_rollout(game: &Golf, rollout: &BotFactory<Golf>) -> Option<Self> {
        let tables = Self::new(game, &vec![rollout; game.players()], vectors::level());
        tables.filter(|_| rollout.is_deterministic && !vectors::is_plain())
    }

    /// How each of `actions` fares in so many `worlds`. None of them is a flip.
    pub fn appraise(
        &mut self,
        view: &View,
        actions: &[Action],
        worlds: usize,
        rng: &mut Rng,
    ) -> Appraisal {
        let players = view.players();
        let face_down = Seat::all(players).map(|seat| view.grid(seat).face_down()).sum();
        let pool = view.face_down_pool().len();
        let at_once = LANES / actions.len();
        let mut appraisal = Appraisal::new(actions.len(), worlds);
        let mut search =
            Search { view, lanes: 0, places: [[0; LANES]; _], slots: [NO_SLOT; LANES] };
        for (slot, action) in search.slots.iter_mut().zip(actions.iter().cycle()) {
            if let Action::Take(aim) | Action::Keep(aim) = action {
                *slot = aim.index() as u8;
            }
        }
        self.chairs.give_all_to_the_first();
        for done in (0..worlds).step_by(at_once) {
            search.lanes = actions.len() * at_once.min(worlds - done);
            for first in (0..search.lanes).step_by(actions.len()) {
                let lanes = first..first + actions.len();
                for (drawn, places) in search.places[..face_down].iter_mut().enumerate() {
                    let place = rng.below(pool - drawn) as u8;
                    // A store of fixed size needs no call. The next world overwrites what is too much.
                    match places[first..].first_chunk_mut::<{ Slot::NUM + 2 }>() {
                        Some(places) => places.fill(place),
                        None => places[first..].fill(place),
                    }
                }
                self.chance.0[lanes].fill(Rng::new(rng.bits()));
                // The plain loop seeds the rollout's generator with this.
                rng.bits();
            }
            let endings = self.play_round(Start::Search(&search));
            let scores =
                (0..search.lanes).map(|lane| endings.scores(lane, Seat::default(), players));
            appraisal.add(Golf::INFO.goal, view.seat(), &Vec::from_iter(scores));
        }
        appraisal.weights.resize(worlds, 1.0);
        appraisal
    }
}

//! The playouts of `mc` in lanes.

use std::sync::Arc;

use cardlab_engine::golf::{Event, Golf};
use cardlab_engine::{Game, MAX_PLAYERS, PerSeat};

use super::{LANES, Tables};
use crate::api::{Policy, Rollout, Turn};
use crate::roster::BotFactory;
use crate::search::adviser::{Continuation, PlayOn};
use crate::search::vectors;
use crate::table::{LanePlayouts, Playout};

/// Playouts by the `rollout` of `factory`, in lanes if it has them. One that uses chance has none,
/// since all seats of a playout share its generator.
pub fn continuation(
    game: &Golf,
    factory: &BotFactory<Golf>,
    rollout: Rollout<Golf>,
) -> Arc<dyn Continuation<Golf>> {
    let tables = Tables::new(game, &vec![factory; game.players()], vectors::level());
    match tables.filter(|_| factory.is_deterministic && !vectors::is_plain()) {
        Some(tables) => Arc::new(InLanes { rollout, tables }),
        None => Arc::new(rollout),
    }
}

pub(super) struct InLanes {
    pub rollout: Rollout<Golf>,
    pub tables: Tables,
}

impl Continuation<Golf> for InLanes {
    fn playouts<'a>(&'a self, turn: &'a Turn<'a, Golf>, _seen: &[Event]) -> PlayOn<'a, Golf> {
        let game = turn.game;
        let order = PerSeat::new(game.players());
        let mut tables = self.tables.clone();
        Box::new(move |worlds, actions| {
            let mut playouts = Vec::with_capacity(worlds.len() * actions.len());
            for &(world, mut rng) in worlds {
                for &action in actions {
                    let mut state = world;
                    let mut next = Some(action);
                    while let Some(action) = next {
                        game.play_unchecked(&mut state, action, |_| {});
                        let seat = game.to_act(&state).filter(|_| !tables.can_start(&state));
                        next = seat.map(|seat| self.rollout.act_in(game, &state, seat, &mut rng));
                    }
                    playouts.push(Playout { state, rngs: [rng; MAX_PLAYERS] });
                }
            }
            let mut scores = Vec::with_capacity(playouts.len());
            for playouts in playouts.chunks_mut(LANES) {
                let known = tables.finish(&order, playouts);
                for (known, Playout { state, rngs }) in known.into_iter().zip(playouts) {
                    scores.push(
                        known.unwrap_or_else(|| self.rollout.play_out(game, state, &mut rngs[0])),
                    );
                }
            }
            Ok(scores)
        })
    }
}

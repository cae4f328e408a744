//! Playouts that stop at the end of the round, for bots that keep nothing between their choices.
//!
//! If the game's rounds are independent too, the later ones go as they would after any move. So they add
//! nothing to an advantage in points, and all playouts of a game can share some [`Futures`] for the wins.

use std::sync::atomic::AtomicBool;

use cardlab_engine::{Game, PerSeat, Seed};

use super::copies::{ask, seat_rngs};
use super::futures::Futures;
use super::{Advantage, Decision};
use crate::api::{Policy, Rollout};
use crate::roster::{BotFactory, FastPaths};
use crate::table::{Fault, GAMES_AT_ONCE, LanePlayouts, Playout, check};

/// Fewer playouts than this take less time in the plain loop than in lanes.
const FEWEST_LANES: usize = 12;

pub(super) struct RoundPlayouts<G: Game> {
    game: G,
    /// By player.
    policies: Vec<Rollout<G>>,
    pub(super) lanes: Option<Box<dyn LanePlayouts<G>>>,
    futures: Futures,
}

impl<G: Game> RoundPlayouts<G> {
    /// It is `None` unless the game and the bots allow them.
    pub fn new(game: &G, paths: &FastPaths<G>, lineup: &[&BotFactory<G>]) -> Option<Self> {
        paths.has_independent_rounds.then_some(())?;
        Some(Self {
            game: game.clone(),
            policies: lineup.iter().map(|factory| factory.policy()).collect::<Option<_>>()?,
            lanes: paths.lane_playouts(game, lineup),
            futures: Futures::new(paths.table(game, lineup), paths.lane_table(game, lineup)),
        })
    }

    /// Forgets the last game.
    pub fn next_game(&mut self) {
        self.futures.clear();
    }

    /// Adds the advantage in each of `worlds`, whose seeds decide the bots' chance.
    pub fn value(
        &mut self,
        decision: &Decision<'_, G>,
        worlds: &[(G::State, Seed)],
        stop: &AtomicBool,
        sums: &mut Advantage,
    ) -> Result<(), Fault> {
        let &Decision { ticket, table, seat, actions, .. } = decision;
        let goal = self.game.info().goal;
        let mut outcomes = Vec::new();
        for worlds in worlds.chunks(GAMES_AT_ONCE) {
            check(stop)?;
            let of_a = self.scores(&ticket.order, worlds, actions[0])?;
            let of_b = self.scores(&ticket.order, worlds, actions[1])?;
            outcomes.extend(of_a.into_iter().zip(of_b).filter(|(a, b)| a != b).map(<[_; 2]>::from));
        }
        outcomes.iter().for_each(|scores| sums.add_points(goal, seat, scores));
        if !outcomes.is_empty() {
            self.futures.play(&self.game, ticket, stop)?;
            sums.wins += self.futures.wins_gained(&table.play, seat, &outcomes);
        }
        Ok(())
    }

    /// The round's scores after `action` in each of `worlds`.
    pub(super) fn scores(
        &mut self,
        order: &PerSeat<u8>,
        worlds: &[(G::State, Seed)],
        action: G::Action,
    ) -> Result<Vec<PerSeat<i32>>, Fault> {
        let start = |&(mut state, seed): &(G::State, Seed)| {
            self.game.play_unchecked(&mut state, action, |_| {});
            Playout { state, rngs: seat_rngs(seed) }
        };
        let mut playouts = Vec::from_iter(worlds.iter().map(start));
        let mut known = vec![None; playouts.len()];
        if let Some(lanes) = self.lanes.as_deref().filter(|_| playouts.len() >= FEWEST_LANES) {
            for playout in &mut playouts {
                self.play_on(order, playout, |state| lanes.can_start(state))?;
            }
            known = self.lanes.as_mut().map_or(known, |lanes| lanes.finish(order, &playouts));
        }
        let finish = |(mut playout, known): (Playout<G>, Option<PerSeat<i32>>)| match known {
            Some(scores) => Ok(scores),
            None => {
                self.play_on(order, &mut playout, |_| false)?;
                Ok(self.game.scores(&playout.state))
            }
        };
        playouts.into_iter().zip(known).map(finish).collect()
    }

    /// Plays in the plain loop until the round is over, or has gone far enough.
    fn play_on(
        &self,
        order: &PerSeat<u8>,
        Playout { state, rngs }: &mut Playout<G>,
        is_far_enough: impl Fn(&G::State) -> bool,
    ) -> Result<(), Fault> {
        let game = &self.game;
        while let Some(seat) = game.to_act(state).filter(|_| !is_far_enough(state)) {
            let policy = &self.policies[usize::from(order[seat])];
            let legal = game.legal(state);
            let rng = &mut rngs[seat.index()];
            let action = ask::<G>(seat, legal, || {
                Ok(policy.act(game, &game.view(state, seat), legal, rng))
            })?;
            game.play_unchecked(state, action, |_| {});
        }
        Ok(())
    }
}

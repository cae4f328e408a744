//! A table at which one network decides for several games at once.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use cardlab_bots::{
    BotError, BotFactory, FastPaths, LaneTable, Outcome, Rollout, RoundOutcome, Ticket,
};
use cardlab_engine::{Actions, Game, MAX_PLAYERS, Match, PerSeat, Rng, Seat};

use super::Net;
use crate::evaluator::{Evaluator, highest};
use crate::features::{Features, overhear};
use crate::playouts::{Others, Playout, Position};

/// Gives a game of a fixed number of rounds such tables.
pub(crate) fn with_network_table<G: Features>(mut paths: FastPaths<G>) -> FastPaths<G> {
    paths.network_table = |game, bots| Some(Box::new(NetworkTable::new(game, bots)?));
    paths
}

struct NetworkTable<G: Features> {
    game: G,
    evaluator: Evaluator<G>,
    /// By player. The network has none.
    policies: Vec<Option<Rollout<G>>>,
}

/// The players of one game.
struct Players<'a, G: Game> {
    policies: &'a [Option<Rollout<G>>],
    order: PerSeat<u8>,
    rngs: [Rng; MAX_PLAYERS],
    /// Those of the present round.
    moves: u32,
}

impl<G: Game> Others<G> for Players<'_, G> {
    #[inline(always)]
    fn choose(
        &mut self,
        position: &Position<'_, G>,
        seat: Seat,
    ) -> Result<Option<G::Action>, BotError> {
        let policy = self.policies[usize::from(self.order[seat])].as_ref();
        let rng = &mut self.rngs[seat.index()];
        Ok(policy.map(|policy| policy.act_in(position.game, &position.world, seat, rng)))
    }

    #[inline(always)]
    fn pick(&mut self, logits: &mut [f32]) -> usize {
        highest(logits)
    }

    #[inline(always)]
    fn allow(&mut self, position: &Position<'_, G>, action: G::Action) -> Result<(), BotError> {
        self.moves += 1;
        let is_legal = position.game.legal(&position.world).contains(action);
        is_legal.then_some(()).ok_or_else(|| BotError::new("the action is not legal"))
    }
}

impl<G: Features> NetworkTable<G> {
    /// It is `None` unless `bots` are built-in policies and one network, which neither searches nor mixes.
    fn new(game: &G, bots: &[&BotFactory<G>]) -> Option<Self> {
        let network = bots.iter().find_map(|bot| bot.downcast::<Net<G>>())?.network();
        let policy = |bot: &&BotFactory<G>| match bot.downcast::<Net<G>>() {
            Some(net) => {
                (net.depth.is_none() && Arc::ptr_eq(&net.network(), &network)).then_some(None)
            }
            None => bot.built_in_policy().map(Some),
        };
        let policies = bots.iter().map(policy).collect::<Option<_>>().filter(|_| !network.mixes)?;
        Some(Self { game: game.clone(), evaluator: Evaluator::new(network), policies })
    }
}

impl<G: Features> LaneTable for NetworkTable<G> {
    fn play(&mut self, tickets: &[Ticket], stop: &AtomicBool, outcomes: &mut [Outcome]) {
        let Self { game, evaluator, policies } = self;
        let game = &*game;
        let sit_down = |ticket: &Ticket| {
            let mut history = G::History::default();
            let play = Match::new(game.clone(), ticket.chance, |event| {
                overhear(game, &mut history, &event)
            });
            let rngs = std::array::from_fn(|seat| ticket.bots.child(seat as u64).rng());
            let others = Players { policies, order: ticket.order, rngs, moves: 0 };
            let position = position(game, &play);
            (play, Playout { position, history, action: None, others })
        };
        let (mut plays, mut playouts): (Vec<_>, Vec<_>) = tickets.iter().map(sit_down).unzip();
        outcomes.iter_mut().for_each(|outcome| outcome.rounds.clear());
        for _ in 0..game.rounds() {
            if stop.load(Ordering::Relaxed) || evaluator.finish(&mut playouts).is_err() {
                return outcomes.iter_mut().for_each(|outcome| outcome.rounds.clear());
            }
            for ((play, playout), outcome) in
                plays.iter_mut().zip(&mut playouts).zip(&mut *outcomes)
            {
                *play = play.clone().with_state(playout.position.world);
                outcome
                    .rounds
                    .push(RoundOutcome::of(play, std::mem::take(&mut playout.others.moves)));
                play.next_round(|event| overhear(game, &mut playout.history, &event));
                playout.position = position(game, play);
            }
        }
    }
}

fn position<'a, G: Game>(game: &'a G, play: &Match<G>) -> Position<'a, G> {
    Position { game, round: play.round(), standings: *play.standings(), world: *play.state() }
}

//! A network plays rounds to their end, several at a time, so that their decisions share its weights.

use cardlab_bots::{BotError, Turn};
use cardlab_engine::{Game, PerSeat, Rng, Seat};

use crate::evaluator::{Evaluator, draw, highest, mixed_strategy};
use crate::features::{Features, Situation, overhear};
use crate::network::{GROUP, Network};

/// A round of a game, as far as it has come.
pub(crate) struct Position<'a, G: Game> {
    pub game: &'a G,
    pub round: usize,
    pub standings: PerSeat<i32>,
    pub world: G::State,
}

impl<'a, G: Game> Position<'a, G> {
    /// The decision of `seat`, which is to act.
    #[inline(always)]
    pub fn turn(&self, seat: Seat) -> Turn<'a, G> {
        cardlab_bots::turn_of(self.game, &self.world, seat, self.round, self.standings)
    }

    /// The round's scores, once it is over.
    pub fn scores(&self) -> PerSeat<i32> {
        self.game.scores(&self.world)
    }
}

/// The players of a playout beside the network.
pub(crate) trait Others<G: Game> {
    /// Gets every event, hidden ones too.
    fn observe(&mut self, _event: &G::Event) {}

    /// `None` if the seat is the network's.
    fn choose(
        &mut self,
        _position: &Position<'_, G>,
        _seat: Seat,
    ) -> Result<Option<G::Action>, BotError> {
        Ok(None)
    }

    /// The candidate that the network then takes, given its `logits`.
    fn pick(&mut self, logits: &mut [f32]) -> usize;

    /// Gets every action before it is played.
    fn allow(&mut self, _position: &Position<'_, G>, _action: G::Action) -> Result<(), BotError> {
        Ok(())
    }
}

/// The network has every seat. If it mixes, this holds its generator.
#[derive(Clone, Copy)]
pub(crate) struct Nobody(Option<Rng>);

impl Nobody {
    /// A network that does not mix takes nothing from `rng`.
    pub fn beside(network: &Network, rng: &mut Rng) -> Self {
        Self(network.mixes.then(|| Rng::new(rng.bits())))
    }
}

impl<G: Game> Others<G> for Nobody {
    #[inline]
    fn pick(&mut self, logits: &mut [f32]) -> usize {
        let Some(rng) = &mut self.0 else { return highest(logits) };
        mixed_strategy(logits);
        draw(logits, rng)
    }
}

/// A round in which the network plays each seat that the `others` leave to it, from that seat's view.
pub(crate) struct Playout<'a, G: Features, O> {
    pub position: Position<'a, G>,
    pub history: G::History,
    /// The next action, if it is decided.
    pub action: Option<G::Action>,
    pub others: O,
}

impl<'a, G: Features, O: Others<G>> Playout<'a, G, O> {
    /// The playout in which `turn` is answered with `action` in `world`.
    pub fn after(
        turn: &Turn<'a, G>,
        history: &G::History,
        world: G::State,
        action: G::Action,
        others: O,
    ) -> Self {
        let position =
            Position { game: turn.game, round: turn.round, standings: turn.standings, world };
        Self { position, history: history.clone(), action: Some(action), others }
    }

    /// Plays on until the network has a choice, which becomes the `situation`. Returns whether one came.
    #[inline(never)]
    fn advance(&mut self, situation: &mut Situation<G::Action>) -> Result<bool, BotError> {
        let Self { position, history, others, .. } = self;
        let game = position.game;
        let mut next = self.action.take();
        loop {
            if let Some(action) = next {
                others.allow(position, action)?;
                game.play_unchecked(
                    &mut position.world,
                    action,
                    #[inline(always)]
                    |event| {
                        overhear(game, history, &event);
                        others.observe(&event);
                    },
                );
            }
            let Some(seat) = game.to_act(&position.world) else { return Ok(false) };
            next = others.choose(position, seat)?;
            if next.is_none() {
                situation.read(&position.turn(seat), history);
                if situation.has_choice() {
                    return Ok(true);
                }
                next = Some(situation.actions[others.pick(&mut [0.0])]);
            }
        }
    }
}

/// The decisions that wait for the network, each with its logits.
pub(crate) type Pending<A> = [(Situation<A>, Vec<f32>); GROUP];

impl<G: Features> Evaluator<G> {
    /// Plays each of `playouts` to the end of its round.
    pub fn finish<O: Others<G>>(
        &mut self,
        playouts: &mut [Playout<'_, G, O>],
    ) -> Result<(), BotError> {
        let pending = &mut **self.pending.get_or_insert_default();
        let mut unbegun = 0..playouts.len();
        // The playouts that have the pending decisions.
        let mut group = [0; GROUP];
        let mut size = 0;
        loop {
            let before = group;
            let mut candidates = before[..size].iter().copied().chain(&mut unbegun);
            size = 0;
            while size < GROUP
                && let Some(index) = candidates.next()
            {
                group[size] = index;
                size += usize::from(playouts[index].advance(&mut pending[size].0)?);
            }
            if size == 0 {
                return Ok(());
            }
            let mut queries = pending.each_mut().map(|(situation, logits)| situation.query(logits));
            self.network.evaluate(&mut queries[..size]);
            for (&index, (situation, logits)) in group[..size].iter().zip(&mut *pending) {
                let playout = &mut playouts[index];
                playout.action = Some(situation.actions[playout.others.pick(logits)]);
            }
        }
    }

    /// The scores after each of `actions` in each of `worlds`, by world and then by action.
    pub fn play_on(
        &mut self,
        turn: &Turn<'_, G>,
        history: &G::History,
        worlds: &[(G::State, Nobody)],
        actions: &[G::Action],
    ) -> Result<Vec<PerSeat<i32>>, BotError> {
        let mut playouts = Vec::with_capacity(worlds.len() * actions.len());
        for &(world, nobody) in worlds {
            playouts.extend(
                actions.iter().map(|&action| Playout::after(turn, history, world, action, nobody)),
            );
        }
        self.finish(&mut playouts)?;
        Ok(playouts.iter().map(|playout| playout.position.scores()).collect())
    }
}

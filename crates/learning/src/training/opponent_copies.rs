//! Copies of the learner's opponents, which answer its candidates in playouts.

use cardlab_bots::{AnyBot, Bot, BotError};
use cardlab_engine::{Actions, Game, IllegalAction, Rng, Seat};

use crate::evaluator::{draw, highest};
use crate::features::Features;
use crate::playouts::{Others, Position};
use crate::reward::softmax;

/// One of the players at a training table.
#[derive(Clone)]
pub enum Opponent<G: Game> {
    /// The learner.
    Learner,
    /// A bot that can be copied in mid-game.
    Bot(AnyBot<G>),
    /// An outside program, which cannot. The network plays for it in playouts.
    Outsider,
}

#[derive(Clone)]
pub(super) struct OpponentCopies<G: Game> {
    bots: Vec<(Seat, AnyBot<G>)>,
    pub rng: Rng,
}

impl<G: Game> OpponentCopies<G> {
    /// For a new game, in which each seat has the opponent that `order` names.
    pub fn new(opponents: &[Opponent<G>], order: &[u8]) -> Self {
        let copy = |(seat, &player): (Seat, &u8)| match &opponents[usize::from(player)] {
            Opponent::Bot(bot) => Some((seat, bot.clone())),
            Opponent::Learner | Opponent::Outsider => None,
        };
        let bots = Seat::all(order.len()).zip(order).filter_map(copy).collect();
        Self { bots, rng: Rng::new(0) }
    }
}

impl<G: Features> Others<G> for OpponentCopies<G> {
    #[inline]
    fn observe(&mut self, event: &G::Event) {
        let witnesses = self.bots.iter_mut().filter(|(seat, _)| G::sees(*seat, event));
        witnesses.for_each(|(_, bot)| bot.observe(event));
    }

    #[inline]
    fn choose(
        &mut self,
        position: &Position<'_, G>,
        seat: Seat,
    ) -> Result<Option<G::Action>, BotError> {
        let Some((_, bot)) = self.bots.iter_mut().find(|(own, _)| *own == seat) else {
            return Ok(None);
        };
        let turn = &position.turn(seat);
        let blame = |cause: String| BotError::new(format!("in a playout, seat {seat}: {cause}"));
        let action = bot.choose(turn, &mut self.rng).map_err(|error| blame(error.to_string()))?;
        if !turn.legal.contains(action) {
            return Err(blame(
                IllegalAction::new(&action.to_string(), turn.legal.iter()).to_string(),
            ));
        }
        Ok(Some(action))
    }

    #[inline]
    fn pick(&mut self, logits: &mut [f32]) -> usize {
        if !G::NEEDS_MIXING {
            return highest(logits);
        }
        softmax(logits);
        draw(logits, &mut self.rng)
    }
}

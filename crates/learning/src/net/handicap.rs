//! A network that plays worse on purpose, to show what care or a kind of action is worth.

use cardlab_bots::{Bot, BotError, Turn};
use cardlab_engine::{Actions, Game, Rng};

use super::LatestNet;
use crate::features::Features;

/// How a seat departs from its network's play.
#[derive(Clone, Debug, PartialEq)]
pub enum Handicap {
    /// It does not.
    None,
    /// It makes this share of its choices uniformly at random.
    Careless(f64),
    /// It avoids the actions of this [verb](Game::verb) whenever it can.
    Without(String),
}

#[derive(Clone)]
pub(crate) struct Handicapped<G: Features> {
    latest_net: LatestNet<G>,
    carelessness: f64,
    avoided: Vec<G::Action>,
}

impl<G: Features> Handicapped<G> {
    pub fn new(game: &G, latest_net: LatestNet<G>, handicap: &Handicap) -> Self {
        let mut bot = Self { latest_net, carelessness: 0.0, avoided: Vec::new() };
        match handicap {
            Handicap::None => {}
            Handicap::Careless(share) => bot.carelessness = *share,
            Handicap::Without(verb) => bot.avoided = actions_of(game, verb),
        }
        bot
    }
}

fn actions_of<G: Game>(game: &G, verb: &str) -> Vec<G::Action> {
    game.all_actions().into_iter().filter(|&action| game.verb(action) == verb).collect()
}

impl<G: Features> Bot<G> for Handicapped<G> {
    fn choose(&mut self, turn: &Turn<'_, G>, rng: &mut Rng) -> Result<G::Action, BotError> {
        if self.carelessness > 0.0 && rng.fraction() < self.carelessness {
            return Ok(turn.legal.get(rng.below(turn.legal.len())));
        }
        let net = self.latest_net.net();
        let action = net.choose(turn, rng)?;
        if !self.avoided.contains(&action) {
            return Ok(action);
        }
        let is_allowed = |action: &G::Action| !self.avoided.contains(action);
        // The network rates only its candidates, and all of those may be avoided.
        Ok(net.choose_again(is_allowed, rng).unwrap_or_else(|| {
            let allowed = Vec::from_iter(turn.legal.iter().filter(is_allowed));
            allowed.get(rng.below(allowed.len())).copied().unwrap_or(action)
        }))
    }

    fn observe(&mut self, event: &G::Event) {
        self.latest_net.observe(event);
    }
}

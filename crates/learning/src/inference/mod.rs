//! What the others' play says about their cards, for `analyse` and `hint`.
//!
//! A world's chance is its chance by the rules, times the likelihood of the others' actions in it.
//! Few worlds explain a long round, so they are drawn by Metropolis-Hastings chains (Hastings,
//! 1970), which change a few cards at a time.

mod likelihood;
mod opponent_model;

use cardlab_bots::{AnyTracker, BotError, BotFactory, NextWorld, Tracker, Turn, WorldSource};
use cardlab_engine::{InputError, Match, Rng, Seed};

use self::likelihood::Likelihood;
use self::opponent_model::OpponentModel;
use crate::features::Features;

/// The steps of a chain from one world to the next, for each other seat.
const STEPS_A_SEAT: usize = 8;
/// The worlds that a chain passes over at its start.
const BURN_IN: usize = 16;
/// Several chains show, by their differences, whether one has missed a part of the worlds.
const MAX_CHAINS: usize = 8;
const WORLDS_A_CHAIN: usize = 32;

pub(crate) struct Inference<G: Features> {
    tracker: AnyTracker<G>,
    /// A model for each seat.
    models: Vec<OpponentModel<G>>,
}

impl<G: Features> Inference<G> {
    /// `players` has each seat's bot, where that is known, and the other seats are read by `styles`.
    /// It is `None` for a game whose play tells nothing, or that cannot retrace a round.
    pub fn new(
        game: &G,
        tracker: AnyTracker<G>,
        players: &[Option<BotFactory<G>>],
        styles: &[BotFactory<G>],
    ) -> Option<Self> {
        let mut events = Vec::new();
        let dealt = Match::new(game.clone(), Seed::new(0), |event| events.push(event));
        let seat = dealt.to_act()?;
        events.retain(|event| G::sees(seat, event));
        game.retrace(dealt.state(), &events).filter(|_| G::PLAY_TELLS)?;

        let models = players.iter().map(|bot| OpponentModel::new(bot.as_ref(), styles)).collect();
        Some(Self { tracker, models })
    }
}

impl<G: Features> WorldSource<G> for Inference<G> {
    fn worlds<'a>(
        &'a self,
        turn: &'a Turn<'a, G>,
        seen: &'a [G::Event],
        count: usize,
    ) -> NextWorld<'a, G> {
        if !turn.game.play_tells(&turn.view) {
            return self.tracker.worlds(turn, seen, count);
        }
        let chains = (count / WORLDS_A_CHAIN).clamp(1, MAX_CHAINS);
        let mut sampler = Sampler {
            turn,
            tracker: self.tracker.after(seen),
            likelihood: Likelihood::new(turn, seen, &self.models),
            chain_length: count.div_ceil(chains),
            drawn: 0,
            present: None,
        };
        Box::new(move |rng| match sampler.next(rng) {
            Ok(world) => Ok((world, 1.0)),
            Err(error) => Err(BotError::new(format!("the game's `retrace` is wrong: {error}"))),
        })
    }

    fn is_correlated(&self) -> bool {
        true
    }
}

/// Where a chain stands.
struct Link<G: Features> {
    world: G::State,
    /// The weight that the tracker gave the last world that it drew afresh.
    odds: f64,
    log_likelihood: f64,
}

/// Runs one chain after another for one decision.
struct Sampler<'a, G: Features> {
    turn: &'a Turn<'a, G>,
    tracker: AnyTracker<G>,
    likelihood: Likelihood<'a, G>,
    chain_length: usize,
    drawn: usize,
    present: Option<Link<G>>,
}

impl<G: Features> Sampler<'_, G> {
    fn next(&mut self, rng: &mut Rng) -> Result<G::State, InputError> {
        let Turn { game, view, .. } = self.turn;
        let mut steps = STEPS_A_SEAT * (game.players() - 1).max(1);
        let going_on =
            self.present.take().filter(|_| !self.drawn.is_multiple_of(self.chain_length));
        let mut link = match going_on {
            Some(link) => link,
            None => {
                steps *= BURN_IN;
                let (world, odds) = self.tracker.sample_weighted(game, view, rng);
                Link { world, odds, log_likelihood: self.likelihood.log_of(&world)? }
            }
        };
        for _ in 0..steps {
            self.step(&mut link, rng)?;
        }
        self.drawn += 1;
        Ok(self.present.insert(link).world)
    }

    fn step(&mut self, link: &mut Link<G>, rng: &mut Rng) -> Result<(), InputError> {
        let Turn { game, view, .. } = self.turn;
        let (world, odds, ratio) = match self.tracker.resample(game, view, &link.world, rng) {
            Some((world, ratio)) => (world, link.odds, ratio),
            None => {
                let (world, odds) = self.tracker.sample_weighted(game, view, rng);
                (world, odds, odds / link.odds)
            }
        };
        if world == link.world {
            return Ok(());
        }
        let log_likelihood = self.likelihood.log_of(&world)?;
        if rng.fraction() < ratio * libm::exp(log_likelihood - link.log_likelihood) {
            *link = Link { world, odds, log_likelihood };
        }
        Ok(())
    }
}

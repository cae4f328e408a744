//! What `bench`, `compare` and `exploit` need of a game: the code that it brings for special cases.

use std::sync::atomic::AtomicBool;

use cardlab_bots::{Appraiser, Hand, TreeReply, appraiser, check_tree, reply_in_tree};
use cardlab_engine::{Game, InputError, Rng, catch_faults};

use super::game_rules::GameRules;
use super::participant::Participant;

/// Playouts, and the exact best reply.
pub trait Solvers {
    /// The rollouts whose playouts can be timed.
    fn playout_benches(&self) -> Vec<&'static str>;

    /// Plays a batch with one of the [`playout_benches`](Self::playout_benches), and returns its size.
    fn playouts(&self, bench: usize, rng: &mut Rng) -> u64;

    /// What values moves by so many `pairs` of playouts with this `lineup`, or why nothing can.
    fn appraiser(
        &self,
        lineup: &[Participant],
        pairs: usize,
    ) -> Result<Box<dyn Appraiser>, InputError>;

    /// The deals behind each hand of an exact best reply to `bot`, or why there is no such reply.
    fn best_reply_deals(&self, bot: &Participant) -> Result<i64, InputError>;

    /// The best reply's gain with one hand in all those deals together, unless it is stopped.
    fn best_reply(&self, bot: &Participant, hand: Hand, stop: &AtomicBool) -> Option<i64>;

    /// Whether the game brings its own solver for single hands. Others need their whole tree walked.
    fn solves_hands(&self) -> bool;

    /// Says why the tree of a round cannot be walked against `bot`, if that can be told beforehand.
    fn check_tree(&self, bot: &Participant) -> Result<(), InputError>;

    /// The best reply's gain in that tree, unless it is stopped.
    fn reply_in_tree(
        &self,
        bot: &Participant,
        stop: &AtomicBool,
    ) -> Result<Option<TreeReply>, InputError>;
}

impl<G: Game> Solvers for GameRules<G> {
    fn playout_benches(&self) -> Vec<&'static str> {
        self.fast_paths.playouts.iter().map(|bench| bench.rollout).collect()
    }

    fn playouts(&self, bench: usize, rng: &mut Rng) -> u64 {
        (self.fast_paths.playouts[bench].run)(&self.game, rng)
    }

    fn appraiser(
        &self,
        lineup: &[Participant],
        pairs: usize,
    ) -> Result<Box<dyn Appraiser>, InputError> {
        let lineup = Vec::from_iter(lineup.iter().map(Participant::factory));
        appraiser(&self.game, &self.fast_paths, &lineup, pairs)
    }

    fn best_reply_deals(&self, bot: &Participant) -> Result<i64, InputError> {
        let name = bot.settings.short_spec();
        let cause = match &self.fast_paths.best_reply {
            None => format!(
                "{} has no exact best reply: that needs a game whose deals can all be listed",
                self.game.info().name
            ),
            Some(_) if !bot.is_deterministic => format!(
                "`{name}` uses chance, so a deal does not settle its play, and listing the deals \
                 would not be exact. If it is your own and uses none, add `.deterministic()` to \
                 its `BotKind`"
            ),
            Some(_) if bot.factory::<G>().rollout().is_none() => format!(
                "`{name}` is not rule-based: it may remember earlier rounds or use the standings, \
                 so a round cannot be solved on its own"
            ),
            Some(reply) => return Ok((reply.deals)(&self.game)),
        };
        Err(InputError::new(cause))
    }

    fn best_reply(&self, bot: &Participant, hand: Hand, stop: &AtomicBool) -> Option<i64> {
        (self.fast_paths.best_reply.as_ref()?.gain)(&self.game, bot.factory(), hand, stop)
    }

    fn solves_hands(&self) -> bool {
        self.fast_paths.best_reply.is_some()
    }

    fn check_tree(&self, bot: &Participant) -> Result<(), InputError> {
        catch_faults(|| check_tree(&self.game, bot.factory()))?
    }

    fn reply_in_tree(
        &self,
        bot: &Participant,
        stop: &AtomicBool,
    ) -> Result<Option<TreeReply>, InputError> {
        catch_faults(|| reply_in_tree(&self.game, bot.factory(), stop))?
    }
}

//! What a game's own bots can do beyond the plain loop.

use std::sync::atomic::AtomicBool;

use cardlab_engine::{Game, Match, Rng, Seat, Seed};
use fearless_simd::Level;

use super::BotFactory;
use crate::api::{Policy, Random};
use crate::search::vectors;
use crate::table::{LanePlayouts, LaneTable, Table, mixed_table};

/// A batch of playouts from a fresh deal, by the code that `mc` runs.
#[derive(Clone)]
pub struct PlayoutBench<G> {
    /// The bot that plays them.
    pub rollout: &'static str,
    /// Plays a batch, and returns its size.
    pub run: fn(&G, &mut Rng) -> u64,
}

/// One hand for which a best reply is wanted.
#[derive(Clone, Copy, Debug)]
pub struct Hand {
    /// The round, from 0.
    pub round: usize,
    /// The seat's distance from the dealer.
    pub position: usize,
    /// Decides the cards.
    pub chance: Rng,
}

/// The exact best reply to a table of one bot.
#[derive(Clone)]
pub struct BestReply<G: Game> {
    /// In how many ways the other cards can be dealt beside one hand.
    pub deals: fn(&G) -> i64,
    /// The points that it gains over the bot's own play with one hand, in all those deals
    /// together. It gives up if the flag is raised.
    pub gain: fn(&G, &BotFactory<G>, Hand, &AtomicBool) -> Option<i64>,
}

/// These bots in lanes, if each has a version for lanes.
type Lanes<G, T> = fn(&G, &[&BotFactory<G>], Level) -> Option<Box<T>>;

type NetworkTable<G> = fn(&G, &[&BotFactory<G>]) -> Option<Box<dyn LaneTable>>;

/// Another deal of the round that has led to a state, which differs only in cards that a seat has
/// not seen. It must be as likely to lead from one deal to another as back.
pub(crate) type Redeal<G> = fn(&G, &<G as Game>::State, Seat, &mut Rng) -> <G as Game>::Deal;

/// The code that a game brings for special cases. The default has none.
#[derive(Clone)]
pub struct FastPaths<G: Game> {
    /// The playouts that can be timed.
    pub playouts: Vec<PlayoutBench<G>>,
    /// The exact best reply, if the game's deals can be listed.
    pub best_reply: Option<BestReply<G>>,
    /// A table whose network decides for several games at once, if the bots allow it.
    pub network_table: NetworkTable<G>,
    pub(crate) lanes: Lanes<G, dyn LaneTable>,
    pub(crate) lane_playouts: Lanes<G, dyn LanePlayouts<G>>,
    pub(crate) redeal: Option<Redeal<G>>,
    /// Whether the rounds are fixed in number, and none depends on how an earlier one went.
    pub(crate) has_independent_rounds: bool,
}

impl<G: Game> Default for FastPaths<G> {
    fn default() -> Self {
        Self {
            playouts: vec![PlayoutBench { rollout: "random", run: plain_playouts }],
            best_reply: None,
            network_table: |_, _| None,
            lanes: |_, _, _| None,
            lane_playouts: |_, _, _| None,
            redeal: None,
            has_independent_rounds: false,
        }
    }
}

impl<G: Game> FastPaths<G> {
    /// Seats a player of each of `bots`.
    pub fn table(&self, game: &G, bots: &[&BotFactory<G>]) -> Box<dyn Table> {
        match bots.iter().all(|bot| bot.settings == bots[0].settings) {
            true => bots[0].maker.full_table(game),
            false => mixed_table(game, bots.iter().map(|bot| bot.player()).collect()),
        }
    }

    /// Seats `bots` for many games at once, if each has a version for that.
    pub fn lane_table(&self, game: &G, bots: &[&BotFactory<G>]) -> Option<Box<dyn LaneTable>> {
        let lanes = (self.lanes)(game, bots, vectors::level()).filter(|_| !vectors::is_plain());
        lanes.or_else(|| (self.network_table)(game, bots))
    }

    /// Seats `bots` for playouts in lanes, if each has a version for lanes and the CPU has vectors.
    pub(crate) fn lane_playouts(
        &self,
        game: &G,
        bots: &[&BotFactory<G>],
    ) -> Option<Box<dyn LanePlayouts<G>>> {
        (self.lane_playouts)(game, bots, vectors::level()).filter(|_| !vectors::is_plain())
    }
}

fn plain_playouts<G: Game>(game: &G, rng: &mut Rng) -> u64 {
    const BATCH: u64 = 64;
    let dealt = *Match::new(game.clone(), Seed::new(rng.bits()), |_| {}).state();
    for _ in 0..BATCH {
        std::hint::black_box(Random.play_out(game, &mut { dealt }, rng));
    }
    BATCH
}

//! Determinized Monte Carlo, with playouts in lanes where the rollout has them.

pub(super) mod candidates;
pub(super) mod search;

use std::hint::black_box;

use cardlab_engine::beaver_gang::{Action, BeaverGang, Event, MAX_SEATS};
use cardlab_engine::{Actions, Game, Match, Rng, Seed};

use self::search::{Aim, Budget, Search};
use super::heuristic::Heuristic;
use super::lanes::lane_policies::LanePolicy;
use super::memory::{Memory, Thumb};
use super::worlds::Worlds;
use crate::api::{Bot, BotError, Rollout, Tracker, Turn};
use crate::roster::BotKind;
use crate::search::monte_carlo::{
    inference_param, rollout_param, samples_param, {self},
};

const SAMPLES: usize = 512;
/// How many standard errors behind the leader a candidate is dropped.
const CUT: f32 = 2.0;

pub(super) fn kind() -> BotKind<BeaverGang> {
    BotKind::new("mc", 1, |setup| {
        let rollout = setup.nested("rollout")?;
        let playouts = if !super::lanes::know(setup.game()) {
            Playouts::Plain(setup.rollout("rollout")?)
        } else if let Some(heuristic) = rollout.in_lanes::<Heuristic>() {
            Playouts::Heuristic(*heuristic)
        } else if let Some(memory) = rollout.in_lanes::<Memory>() {
            Playouts::Memory(memory.thumb)
        } else {
            Playouts::Plain(setup.rollout("rollout")?)
        };
        let tracker = if setup.word("inference") == "choices" {
            Worlds::reading_choices
        } else {
            Worlds::uniform
        };
        Ok(MonteCarlo::new(setup.integer("samples") as usize, playouts, tracker(setup.game())))
    })
    .about(monte_carlo::ABOUT)
    .param(samples_param(SAMPLES as i64))
    .param(rollout_param("memory"))
    .param(inference_param(&["choices", "none"]))
}

#[derive(Clone)]
enum Playouts {
    Heuristic(Heuristic),
    Memory(Thumb),
    Plain(Rollout<BeaverGang>),
}

#[derive(Clone)]
pub(super) struct MonteCarlo {
    samples: usize,
    playouts: Playouts,
    search: Search,
}

impl MonteCarlo {
    fn new(samples: usize, playouts: Playouts, worlds: Worlds) -> Self {
        Self { samples, playouts, search: Search::new(worlds) }
    }

    /// The bot with its default parameters.
    #[cfg(feature = "trials")]
    pub fn standard(game: &BeaverGang) -> Self {
        Self::new(
            SAMPLES,
            Playouts::Memory(Thumb::new(game, game.pack())),
            Worlds::reading_choices(game),
        )
    }

    /// Values the search's actions. With `race`, it drops those that fall clearly behind.
    fn evaluate(
        &mut self,
        turn: &Turn<'_, BeaverGang>,
        race: bool,
        rng: &mut Rng,
    ) -> &[(Action, f64)] {
        let lane_policy = match &self.playouts {
            Playouts::Heuristic(heuristic) => LanePolicy::Heuristic(*heuristic),
            Playouts::Memory(thumb) => {
                self.search.thumb = Thumb { unknown: self.search.thumb.unknown, ..*thumb };
                LanePolicy::Thumb(self.search.thumb)
            }
            Playouts::Plain(rollout) => {
                return self.search.run_plain(turn, rollout, self.samples, rng);
            }
        };
        let budget = Budget { samples: self.samples, cut: race.then_some(CUT) };
        self.search.run(turn, [lane_policy; MAX_SEATS], &Aim::Lead, budget, rng)
    }
}

impl Bot<BeaverGang> for MonteCarlo {
    fn choose(&mut self, turn: &Turn<'_, BeaverGang>, rng: &mut Rng) -> Result<Action, BotError> {
        self.search.prepare(turn);
        self.search.shortlist(turn, 0.0);
        Ok(match self.search.actions[..] {
            [only] => only,
            _ => monte_carlo::best(self.evaluate(turn, true, rng)),
        })
    }

    fn observe(&mut self, event: &Event) {
        self.search.worlds.observe(event);
    }

    fn values(&mut self, turn: &Turn<'_, BeaverGang>, rng: &mut Rng) -> Vec<(Action, f64)> {
        self.search.prepare(turn);
        self.search.actions = turn.legal.iter().collect();
        self.evaluate(turn, false, rng).to_vec()
    }
}

/// Plays each first action of a fresh round out in 256 sampled worlds.
pub(super) fn heuristic_playouts(game: &BeaverGang, rng: &mut Rng) -> u64 {
    const WORLDS: usize = 256;
    let mut events = Vec::new();
    let play = Match::new(*game, Seed::new(rng.bits()), |event| events.push(event));
    let turn = Turn::of(&play).expect("the round has just begun");
    let mut bot =
        MonteCarlo::new(WORLDS, Playouts::Heuristic(Heuristic::default()), Worlds::uniform(game));
    events
        .iter()
        .filter(|event| BeaverGang::sees(turn.seat, event))
        .for_each(|event| bot.observe(event));
    (black_box(bot.values(&turn, rng)).len() * WORLDS) as u64
}

//! One decision's search: candidates race each other through batches of 64 worlds.

use cardlab_engine::beaver_gang::{Action, BeaverGang, MAX_SEATS};
use cardlab_engine::{Rng, Seed};
use fearless_simd::Simd;

use super::candidates::Outlook;
use crate::api::{Rollout, Tracker, Turn};
use crate::dispatch;
use crate::games::beaver_gang::lanes::lane_policies::LanePolicy;
use crate::games::beaver_gang::lanes::playout::Root;
use crate::games::beaver_gang::memory::{POINT, Thumb, seen_displays, unseen};
use crate::games::beaver_gang::worlds::Worlds;
use crate::games::beaver_gang::worlds::sampler::{Bytes, Dice, LANES, Sampler};
use crate::search::{monte_carlo, vectors};

/// The widest gap between two seats' scores in a round, in quarter points.
pub(crate) const WIDEST_GAP: usize = 36 * POINT as usize;

/// What a playout's scores are worth to the searching seat.
pub(crate) enum Aim<'a> {
    /// Its lead over the others' mean.
    Lead,
    /// Its chance of winning the game. For each seat, the odds that it finishes ahead, by how much
    /// more it scores in this round, from `-WIDEST_GAP` up; zero for the searching seat.
    /// `spread` is the points that change such odds by a factor of e.
    Win { odds: &'a [[f32; 2 * WIDEST_GAP + 1]], spread: f32 },
}

impl Aim<'_> {
    /// `bonus` is in points of lead.
    #[inline(always)]
    fn rewards(&self, scores: &[Bytes], seat: usize, bonus: f32) -> [f32; LANES] {
        let mut rewards = [0.0; LANES];
        let own = &scores[seat];
        match self {
            Self::Lead => {
                for theirs in scores {
                    (0..LANES).for_each(|lane| {
                        rewards[lane] += f32::from(theirs[lane]) - f32::from(own[lane])
                    });
                }
                let scale = 1.0 / (f32::from(POINT) * (scores.len() - 1) as f32);
                rewards.iter_mut().for_each(|reward| *reward = *reward * scale + bonus);
            }
            Self::Win { odds, spread } => {
                for (theirs, odds) in scores.iter().zip(*odds) {
                    (0..LANES).for_each(|lane| {
                        rewards[lane] +=
                            odds[WIDEST_GAP + usize::from(theirs[lane]) - usize::from(own[lane])]
                    });
                }
                let shift = bonus / spread;
                for reward in &mut rewards {
                    let chance = 1.0 / (1.0 + *reward);
                    *reward = chance + shift * chance * (1.0 - chance);
                }
            }
        }
        rewards
    }
}

/// How long a search goes on.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    /// The most worlds.
    pub samples: usize,
    /// How many standard errors behind the leader an action is dropped, if any is.
    pub cut: Option<f32>,
}

/// A candidate's rewards so far.
#[derive(Clone)]
struct Candidate {
    action: Action,
    bonus: f32,
    total: f32,
    /// The rewards of the latest batch.
    rewards: [f32; LANES],
    /// The sum of squared differences from each batch's leader, and their number.
    squares: f32,
    pairs: f32,
}

#[derive(Clone)]
pub(crate) struct Search {
    pub worlds: Worlds,
    pub actions: Vec<Action>,
    /// Points that `run` adds to each action's playouts, if there are any.
    pub bonuses: Vec<f32>,
    pub outlook: Outlook,
    /// `memory`'s rules for the present count of unseen cards.
    pub thumb: Thumb,
    pub sampler: Sampler,
    runners: Vec<Candidate>,
    values: Vec<(Action, f64)>,
}

impl Search {
    pub fn new(worlds: Worlds) -> Self {
        Self {
            worlds,
            actions: Vec::new(),
            bonuses: Vec::new(),
            outlook: Outlook::default(),
            thumb: Thumb::default(),
            sampler: Sampler::default(),
            runners: Vec::new(),
            values: Vec::new(),
        }
    }

    /// Takes stock of the unseen cards, before a decision.
    pub fn prepare(&mut self, turn: &Turn<'_, BeaverGang>) {
        let game = turn.game;
        let view = &turn.view;
        self.thumb = Thumb::new(game, unseen(game, view, &seen_displays(view), view.buried()));
        self.sampler.prepare(&self.worlds, view);
        self.update_outlook(turn);
    }

    pub fn update_outlook(&mut self, turn: &Turn<'_, BeaverGang>) {
        self.outlook = Outlook::new(turn, &self.worlds, &self.sampler.hidden, self.thumb.unknown);
    }

    /// Lists the candidates in `actions`.
    pub fn shortlist(&mut self, turn: &Turn<'_, BeaverGang>, slack: f32) {
        self.outlook.candidates(turn, slack, &mut self.actions);
        self.bonuses.clear();
    }

    /// Values `actions` one world at a time.
    pub fn run_plain(
        &mut self,
        turn: &Turn<'_, BeaverGang>,
        rollout: &Rollout<BeaverGang>,
        samples: usize,
        rng: &mut Rng,
    ) -> &[(Action, f64)] {
        self.values.clear();
        self.values.extend(self.actions.iter().map(|&action| (action, 0.0)));
        let draws = Rng::new(rng.bits());
        let worlds = (0..samples).map(|_| (self.worlds.sample(turn.game, &turn.view, rng), 1));
        monte_carlo::evaluate(turn, rollout, worlds, &mut self.values, draws);
        &self.values
    }

    /// Values `actions` in lanes.
    pub fn run(
        &mut self,
        turn: &Turn<'_, BeaverGang>,
        lane_policies: [LanePolicy; MAX_SEATS],
        aim: &Aim<'_>,
        budget: Budget,
        rng: &mut Rng,
    ) -> &[(Action, f64)] {
        let Budget { samples, cut } = budget;
        let root = Root::new(turn.game, &turn.view, lane_policies, self.thumb);
        self.runners.clear();
        let runner = |(index, &action)| Candidate {
            action,
            bonus: self.bonuses.get(index).copied().unwrap_or(0.0),
            total: 0.0,
            rewards: [0.0; LANES],
            squares: 0.0,
            pairs: 0.0,
        };
        self.runners.extend(self.actions.iter().enumerate().map(runner));
        let mut done = 0;
        while done < samples && (cut.is_none() || self.runners.len() > 1) {
            let dice = Dice::new(Seed::new(rng.bits()));
            let used = LANES.min(samples - done);
            dispatch!(vectors::level(), simd => self.run_batch(simd, turn, &root, aim, &dice, used));
            done += used;
            if let Some(cut) = cut {
                self.drop_laggards(cut, done);
            }
        }
        self.values.clear();
        self.values.extend(
            self.runners
                .iter()
                .map(|runner| (runner.action, f64::from(runner.total) / done.max(1) as f64)),
        );
        &self.values
    }

    #[inline(always)]
    fn run_batch<S: Simd>(
        &mut self,
        simd: S,
        turn: &Turn<'_, BeaverGang>,
        root: &Root<'_>,
        aim: &Aim<'_>,
        dice: &Dice,
        used: usize,
    ) {
        let batch = self.sampler.sample(&self.worlds, dice);
        for runner in &mut self.runners {
            let scores = root.play_out(simd, &batch, runner.action, dice, |_, _| {});
            runner.rewards =
                aim.rewards(&scores[..turn.view.players()], turn.seat.index(), runner.bonus);
            runner.rewards[used..].fill(0.0);
            runner.total += sum(|lane| runner.rewards[lane]);
        }
    }

    fn drop_laggards(&mut self, cut: f32, done: usize) {
        let leader = self.runners.iter().rev().max_by(|a, b| a.total.total_cmp(&b.total)).cloned();
        let Some(leader) = leader else { return };
        self.runners.retain_mut(|runner| {
            if runner.action == leader.action {
                return true;
            }
            runner.squares += sum(|lane| {
                (runner.rewards[lane] - leader.rewards[lane])
                    * (runner.rewards[lane] - leader.rewards[lane])
            });
            runner.pairs += LANES as f32;
            let gap = leader.total - runner.total;
            let count = done as f32;
            let variance = runner.squares / runner.pairs - (gap / count) * (gap / count);
            gap * gap < cut * cut * variance * count
        });
    }
}

/// Adds over the lanes, in a fixed order that vectorises.
#[inline(always)]
fn sum(term: impl Fn(usize) -> f32) -> f32 {
    let mut parts = [0.0; 8];
    (0..LANES).for_each(|lane| parts[lane % 8] += term(lane));
    parts.iter().sum()
}

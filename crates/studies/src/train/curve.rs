//! The learning curve: the same games against a fixed field, at even stages of a training.

use cardlab_tournament::error::Error;
use cardlab_tournament::execute::{Layout, Runner, Tallies, Work};
use cardlab_tournament::formats::{Header, Streams};
use cardlab_tournament::monitor::{Monitor, Unmetered};
use cardlab_tournament::tables::Plan;
use serde::{Deserialize, Serialize};

use crate::run::{Blocks, Results};

const STAGES: u64 = 20;
/// With a game at each stage for so many steps, the curve costs a few percent of a training.
const STEPS_A_GAME: u64 = 20_000;
const STEPS_A_GAME_IN_LUA: u64 = 160_000;

/// The games at each stage of a training of so many `steps`.
pub(super) fn games_a_stage(steps: u64, is_rules_file: bool) -> u64 {
    let steps_a_game = if is_rules_file { STEPS_A_GAME_IN_LUA } else { STEPS_A_GAME };
    (steps / steps_a_game).clamp(200, 10_000)
}

/// How the learner did at one stage.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Point {
    pub steps: u64,
    /// The bits of the win rate and its bounds, which JSON might round.
    bits: [u64; 3],
    #[serde(default)]
    pub rounds_at_limit: Option<u64>,
}

impl Point {
    /// The win rate, and its low and high bound.
    pub fn win_rate(&self) -> [f64; 3] {
        self.bits.map(f64::from_bits)
    }
}

pub(crate) struct Evaluation {
    /// One table, with the learner first.
    pub(super) plan: Plan,
    /// The steps of the whole training.
    pub(super) steps: u64,
}

impl Evaluation {
    pub(super) fn table(&self) -> &Header {
        &self.plan.manifest.tables[0]
    }

    /// Whether a stage has begun since the last point of `curve`.
    pub(super) fn is_due(&self, curve: &[Point], steps: u64) -> bool {
        let stage = |steps: u64| steps * STAGES / self.steps;
        curve.last().is_none_or(|last| stage(last.steps) < stage(steps))
    }

    pub(super) fn take(
        &self,
        steps: u64,
        threads: usize,
        monitor: &mut dyn Monitor,
    ) -> Result<Point, Error> {
        let layout = Layout(Blocks.segments(&self.plan.manifest));
        let runner = Runner { work: &Blocks, plan: &self.plan, layout: &layout, threads };
        let mut tallies = Tallies::new(&layout, 0);
        let monitor = &mut Unmetered(monitor);
        runner.advance(
            &mut tallies,
            layout.units(),
            Streams::default(),
            monitor,
            &mut |_, _| Ok(()),
        )?;
        let results = Results::new(&self.plan.manifest, &tallies);
        let learner = results.rows().into_iter().find(|row| row.bot == self.table().bot(0).name);
        let win_rate = learner.expect("each bot has a row").win_rate;
        let (low, high) = win_rate.bounds.unwrap_or((0.0, 1.0));
        Ok(Point {
            steps,
            bits: [win_rate.estimate, low, high].map(f64::to_bits),
            rounds_at_limit: Some(results.rounds_at_limit(0)),
        })
    }
}

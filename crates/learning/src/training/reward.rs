//! What a round's scores are worth to a learner.

use cardlab_bots::{Policy, Random, RoundOutcome};
use cardlab_engine::{Game, Goal, Match, PerSeat, Rng, Seat, Seed};

/// The scale of Gumbel noise whose standard deviation is 1.
const GUMBEL: f32 = 0.78;
/// The spread after the last round, in standard deviations of one: a near miss counts a little.
const LAST_SPREAD: f32 = 0.1;
/// The standard deviation of a seat's share of a win, at a table of four.
const WIN_NOISE: f32 = 0.43;
/// How much points count when the aim is to win. Without them, a settled game would teach nothing.
const POINTS_SHARE: f32 = 0.15;

/// What a learner plays for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Aim {
    /// The game.
    #[default]
    Win,
    /// Its lead in each round.
    Points,
}

/// The standard deviation of a seat's score in a round of random play, beside the others'.
pub(crate) fn round_noise<G: Game>(game: &G) -> f32 {
    const ROUNDS: u64 = 1000;
    let mut rng = Rng::new(0);
    let mut squares = 0.0;
    for seed in 0..ROUNDS {
        let mut world = *Match::new(game.clone(), Seed::new(seed), |_| {}).state();
        let scores = Random.play_out(game, &mut world, &mut rng);
        squares += beside_mean(&scores).iter().map(|gap| gap * gap).sum::<f32>();
    }
    let noise = (squares / (ROUNDS as usize * (game.players() - 1).max(1)) as f32).sqrt();
    if noise > 0.0 { noise } else { 1.0 }
}

/// Each score less the mean of all. A lone seat keeps its own.
fn beside_mean(scores: &PerSeat<i32>) -> PerSeat<f32> {
    let mean = if scores.len() > 1 {
        scores.iter().sum::<i32>() as f32 / scores.len() as f32
    } else {
        0.0
    };
    PerSeat::from_fn(scores.len(), |seat| scores[seat] as f32 - mean)
}

/// Turns `logits` into the chances that go with their exponentials.
pub(super) fn softmax(logits: &mut [f32]) {
    let top = logits.iter().copied().fold(f32::MIN, f32::max);
    logits.iter_mut().for_each(|logit| *logit = libm::expf(*logit - top));
    let total: f32 = logits.iter().sum();
    logits.iter_mut().for_each(|odds| *odds /= total);
}

/// Each seat's reward for each of a game's `rounds`, in units of about one standard deviation.
///
/// To win, a round pays the change in the chance of winning by Luce's model. That has far less
/// noise than the win itself, which the later rounds' cards decide.
pub(super) fn rewards(
    rounds: &[RoundOutcome],
    goal: Goal,
    noise: f32,
    aim: Aim,
) -> Vec<PerSeat<f32>> {
    let players = rounds[0].scores.len();
    let scale = goal.sign() as f32 / noise;
    let points_share = if aim == Aim::Points || players == 1 { 1.0 } else { POINTS_SHARE };
    let win_scale = (1.0 - points_share) * (rounds.len() as f32).sqrt() / WIN_NOISE;
    let mut totals = PerSeat::new(players);
    let mut chances = PerSeat::from_fn(players, |_| 1.0 / players as f32);
    let reward = |(index, round): (usize, &RoundOutcome)| {
        totals += round.scores;
        let to_come = (rounds.len() - 1 - index) as f32;
        let spread = (GUMBEL * to_come.sqrt()).max(LAST_SPREAD);
        let before = chances;
        chances = PerSeat::from_fn(players, |seat| totals[seat] as f32 * scale / spread);
        softmax(&mut chances);
        let leads = beside_mean(&round.scores);
        let of = |seat: Seat| {
            win_scale * (chances[seat] - before[seat]) + points_share * scale * leads[seat]
        };
        PerSeat::from_fn(players, of)
    };
    rounds.iter().enumerate().map(reward).collect()
}

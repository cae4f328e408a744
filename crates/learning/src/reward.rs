//! What a round's scores are worth to a learner, or to a search.

use cardlab_bots::{Policy, Random, Turn};
use cardlab_engine::{Game, Match, PerSeat, Rng, Seat, Seed};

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
fn round_noise<G: Game>(game: &G) -> f32 {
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
pub(crate) fn softmax(logits: &mut [f32]) {
    let top = logits.iter().copied().fold(f32::MIN, f32::max);
    logits.iter_mut().for_each(|logit| *logit = libm::expf(*logit - top));
    let total: f32 = logits.iter().sum();
    logits.iter_mut().for_each(|odds| *odds /= total);
}

/// What the rounds of one game are worth, in units of about one standard deviation.
///
/// To win, a round pays the chance of winning after it, by Luce's model. That has far less noise
/// than the win itself, which the later rounds' cards decide.
#[derive(Clone, Copy, Debug)]
pub struct RewardModel {
    /// The worth of a point of lead, and of a whole win.
    point: f32,
    win: f32,
    /// A point in standard deviations of a round, signed so that more is better.
    scale: f32,
}

impl RewardModel {
    pub(crate) fn new<G: Game>(game: &G, aim: Aim) -> Self {
        let scale = game.info().goal.sign() as f32 / round_noise(game);
        let points_share =
            if aim == Aim::Points || game.players() == 1 { 1.0 } else { POINTS_SHARE };
        let win = (1.0 - points_share) * (game.rounds() as f32).sqrt() / WIN_NOISE;
        Self { point: points_share * scale, win, scale }
    }

    /// What the deciding seat plays for in this round.
    pub(crate) fn round_reward<G: Game>(self, turn: &Turn<'_, G>) -> RoundReward {
        let to_come = (turn.game.rounds() - 1 - turn.round) as f32;
        let spread = (GUMBEL * to_come.sqrt()).max(LAST_SPREAD);
        RoundReward { reward_model: self, seat: turn.seat, standings: turn.standings, spread }
    }
}

/// What one round is worth to one seat.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RoundReward {
    reward_model: RewardModel,
    seat: Seat,
    standings: PerSeat<i32>,
    /// The scale of the noise in the later rounds.
    spread: f32,
}

impl RoundReward {
    /// The seat's reward if the round ends with `scores`.
    pub fn worth(&self, scores: &PerSeat<i32>) -> f32 {
        let RewardModel { point, win, scale } = self.reward_model;
        let strength = |seat| (self.standings[seat] + scores[seat]) as f32 * scale / self.spread;
        let mut chances = PerSeat::from_fn(scores.len(), strength);
        softmax(&mut chances);
        win * chances[self.seat] + point * beside_mean(scores)[self.seat]
    }
}

#[test]
fn the_last_round_pays_its_lead_or_the_win() {
    use cardlab_engine::beaver_gang::BeaverGang;

    let game = BeaverGang::from_spec("beaver-gang", 3).unwrap();
    let play = Match::new(game, Seed::new(1), |_| {});
    let of_three = |points: [i32; 3]| PerSeat::from_fn(3, |seat| points[seat.index()]);
    let mut turn = Turn::of(&play).unwrap();
    turn.seat = Seat::new(0);
    turn.round = 2;
    turn.standings = of_three([40, 20, 60]);
    let gain = |aim, better, worse| {
        let round_reward = RewardModel::new(&game, aim).round_reward(&turn);
        round_reward.worth(&of_three([better, 30, 30]))
            - round_reward.worth(&of_three([worse, 30, 30]))
    };
    // Fewer than 10 points win the game.
    let ten_points = gain(Aim::Points, 5, 15);
    assert!((ten_points - 10.0 * 2.0 / 3.0 / round_noise(&game)).abs() < 1e-4);
    assert!((gain(Aim::Points, 20, 30) - ten_points).abs() < 1e-4);
    assert!((gain(Aim::Win, 20, 30) - POINTS_SHARE * ten_points).abs() < 1e-3);
    assert!(gain(Aim::Win, 5, 15) > 3.0);
}

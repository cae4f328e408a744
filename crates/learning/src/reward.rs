//! What a round's scores are worth to a learner, or to a search.

use cardlab_bots::{Policy, Random, Turn};
use cardlab_engine::{Ending, Game, Match, PerSeat, Rng, Seat, Seed};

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

/// What some rounds of random play show.
struct RandomRounds {
    /// The standard deviation of a seat's score beside the others'.
    noise: f32,
    mean_score: f32,
    are_zero_sum: bool,
}

impl RandomRounds {
    fn of<G: Game>(game: &G) -> Self {
        const ROUNDS: usize = 1000;
        let mut rng = Rng::new(0);
        let mut squares = 0.0;
        let mut points = 0.0;
        let mut are_zero_sum = true;
        for seed in 0..ROUNDS as u64 {
            let mut world = *Match::new(game.clone(), Seed::new(seed), |_| {}).state();
            let scores = Random.play_out(game, &mut world, &mut rng);
            squares += beside_mean(&scores).iter().map(|gap| gap * gap).sum::<f32>();
            points += scores.iter().sum::<i32>() as f32;
            are_zero_sum &= scores.iter().sum::<i32>() == 0;
        }
        let noise = (squares / (ROUNDS * (game.players() - 1).max(1)) as f32).sqrt();
        Self {
            noise: if noise > 0.0 { noise } else { 1.0 },
            mean_score: points / (ROUNDS * game.players()) as f32,
            are_zero_sum,
        }
    }
}

/// How many rounds would follow the first `played` ones, if the `totals` went on growing as they have.
fn rounds_to_come<G: Game>(game: &G, played: usize, totals: &PerSeat<i32>) -> usize {
    let most = game.rounds() - played;
    let ending = |more: usize| {
        let growth = (played + more) as f32 / played as f32;
        game.ending(&PerSeat::from_fn(totals.len(), |seat| (totals[seat] as f32 * growth) as i32))
    };
    if ending(0) == Ending::Fixed {
        return most;
    }
    // The spread goes with the root of this, so a few sizes are enough.
    let sizes = [0, 1, 2, 3, 5, 8, 12, 20, 40].into_iter().take_while(|&more| more < most);
    sizes.into_iter().find(|&more| ending(more) == Ending::Now).unwrap_or(most)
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
    are_zero_sum: bool,
}

impl RewardModel {
    pub(crate) fn new<G: Game>(game: &G, aim: Aim) -> Self {
        let RandomRounds { noise, mean_score, are_zero_sum } = RandomRounds::of(game);
        let scale = game.info().goal.sign() as f32 / noise;
        let usual_totals = PerSeat::from_fn(game.players(), |_| mean_score.ceil() as i32);
        let rounds = 1 + rounds_to_come(game, 1, &usual_totals);
        let points_share =
            if aim == Aim::Points || game.players() == 1 { 1.0 } else { POINTS_SHARE };
        let win = (1.0 - points_share) * (rounds as f32).sqrt() / WIN_NOISE;
        Self { point: points_share * scale, win, scale, are_zero_sum }
    }

    /// Whether what one seat gains in a round the others lose, as in poker.
    pub fn is_zero_sum(&self) -> bool {
        self.are_zero_sum
    }

    /// What the deciding seat plays for in this round.
    pub(crate) fn round_reward<G: Game>(self, turn: &Turn<'_, G>) -> RoundReward {
        RoundReward {
            reward_model: self,
            seat: turn.seat,
            standings: turn.standings,
            round: turn.round,
        }
    }
}

/// What one round is worth to one seat.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RoundReward {
    reward_model: RewardModel,
    seat: Seat,
    standings: PerSeat<i32>,
    round: usize,
}

impl RoundReward {
    /// The seat's reward if the round ends with `scores`.
    pub fn worth<G: Game>(&self, game: &G, scores: &PerSeat<i32>) -> f32 {
        let RewardModel { point, win, .. } = self.reward_model;
        let mut totals = self.standings;
        totals += *scores;
        win * self.win_chance(game, self.round + 1, &totals)
            + point * beside_mean(scores)[self.seat]
    }

    /// About the reward that the standings alone lead one to expect.
    pub fn baseline<G: Game>(&self, game: &G) -> f32 {
        let chance = match self.round {
            0 => 1.0 / game.players() as f32,
            played => self.win_chance(game, played, &self.standings),
        };
        self.reward_model.win * chance
    }

    fn win_chance<G: Game>(&self, game: &G, played: usize, totals: &PerSeat<i32>) -> f32 {
        let to_come = rounds_to_come(game, played, totals) as f32;
        // The scale of the noise in the later rounds.
        let spread = (GUMBEL * to_come.sqrt()).max(LAST_SPREAD);
        let strength = |seat| totals[seat] as f32 * self.reward_model.scale / spread;
        let mut chances = PerSeat::from_fn(totals.len(), strength);
        softmax(&mut chances);
        chances[self.seat]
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
        round_reward.worth(&game, &of_three([better, 30, 30]))
            - round_reward.worth(&game, &of_three([worse, 30, 30]))
    };
    // Fewer than 10 points win the game.
    let ten_points = gain(Aim::Points, 5, 15);
    assert!((ten_points - 10.0 * 2.0 / 3.0 / RandomRounds::of(&game).noise).abs() < 1e-4);
    assert!((gain(Aim::Points, 20, 30) - ten_points).abs() < 1e-4);
    assert!((gain(Aim::Win, 20, 30) - POINTS_SHARE * ten_points).abs() < 1e-3);
    assert!(gain(Aim::Win, 5, 15) > 3.0);
}

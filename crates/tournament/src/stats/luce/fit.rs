//! The most likely strengths, and how they would vary.

use nalgebra::{DMatrix, DVector};

use super::lineup::{Lineup, covariance};

/// The wins that each bot is lent where the likelihood has no peak.
const LENT_WINS: f64 = 0.5;
const MAX_STEPS: usize = 200;
/// Logarithms of strength that are so close are equal.
pub(super) const TOLERANCE: f64 = 1e-9;

pub(super) struct Fit<'a> {
    lineups: &'a [Lineup],
    /// Their logarithms. Only differences mean anything.
    pub strengths: DVector<f64>,
    /// For each bot, the first that it both beats and loses to, through any others. The games
    /// bound the difference of two strengths only within such a circle.
    pub circles: Vec<usize>,
    /// The games that each line-up is lent, which all its seats share.
    lent_games: f64,
}

impl<'a> Fit<'a> {
    pub fn new(bots: usize, lineups: &'a [Lineup]) -> Self {
        let circles = circles(bots, lineups);
        let has_peak = circles.iter().all(|&circle| circle == 0);
        let lent_games = f64::from(!has_peak) * LENT_WINS * bots as f64 / lineups.len() as f64;
        let mut fit = Self { lineups, strengths: DVector::zeros(bots), circles, lent_games };
        for _ in 0..MAX_STEPS {
            let Some(inverse) = fit.inverse_information() else { break };
            let step = inverse * fit.gradient();
            let reach = step.max() - step.min();
            if reach < TOLERANCE / 100.0 {
                break;
            }
            // Newton's step, shortened so that it cannot overshoot.
            fit.strengths += step * (libm::log1p(reach) / reach);
        }
        fit
    }

    pub fn chances(&self, lineup: &Lineup) -> Vec<f64> {
        lineup.chances(self.strengths.as_slice())
    }

    fn gradient(&self) -> DVector<f64> {
        let mut gradient = DVector::zeros(self.strengths.len());
        for lineup in self.lineups {
            let chances = self.chances(lineup);
            let games = lineup.games() + self.lent_games;
            for (place, bot) in lineup.places() {
                let lent = self.lent_games * lineup.seats[place] as f64 / lineup.players();
                gradient[bot] += lineup.wins(place) + lent - games * chances[place];
            }
        }
        gradient
    }

    /// Adds a `term` of each line-up's pairs of places up by bot.
    fn gather(&self, term: impl Fn(&Lineup, usize, usize, &[f64]) -> f64) -> DMatrix<f64> {
        let bots = self.strengths.len();
        let mut sums = DMatrix::zeros(bots, bots);
        for lineup in self.lineups {
            let chances = self.chances(lineup);
            for (a, row) in lineup.places() {
                for (b, column) in lineup.places() {
                    sums[(row, column)] += term(lineup, a, b, &chances);
                }
            }
        }
        sums
    }

    /// It serves for differences. There is none if the line-ups fall apart.
    fn inverse_information(&self) -> Option<DMatrix<f64>> {
        let mut information = self.gather(|lineup, a, b, chances| {
            (lineup.games() + self.lent_games) * covariance(a, b, chances)
        });
        // Tying the best-known bot down removes the freedom to shift all strengths.
        let (tied, _) = information.diagonal().argmax();
        information[(tied, tied)] *= 2.0;
        Some(information.cholesky()?.inverse())
    }

    /// The sandwich estimate of the strengths' covariance, with a block as a cluster. At a line-up
    /// that `shows_no_spread`, a block counts as one game, which is the most that it can vary.
    pub fn covariance(&self, shows_no_spread: impl Fn(&Lineup) -> bool) -> Option<DMatrix<f64>> {
        let blocks: u64 = self.lineups.iter().map(|lineup| lineup.blocks).sum();
        let fitted = self.strengths.len() as u64 - 1;
        let freedom = blocks.checked_sub(fitted).filter(|&freedom| freedom > 0)?;
        let correction = blocks as f64 / freedom as f64;
        let filling = self.gather(|lineup, a, b, chances| {
            let of_a_game = covariance(a, b, chances);
            let of_blocks = match shows_no_spread(lineup) {
                true => lineup.games() * lineup.players() * of_a_game,
                false => correction * lineup.scatter(a, b, chances),
            };
            of_blocks + self.lent_games * of_a_game
        });
        let bread = self.inverse_information()?;
        Some(&bread * filling * &bread)
    }
}

fn circles(bots: usize, lineups: &[Lineup]) -> Vec<usize> {
    let mut beats = DMatrix::from_fn(bots, bots, |a, b| a == b);
    for lineup in lineups {
        for (_, winner) in lineup.places().filter(|&(place, _)| lineup.wins(place) > 0.0) {
            lineup.bots.iter().for_each(|&other| beats[(winner, other)] = true);
        }
    }
    for via in 0..bots {
        beats = DMatrix::from_fn(bots, bots, |a, b| {
            beats[(a, b)] || (beats[(a, via)] && beats[(via, b)])
        });
    }
    let first = |bot| (0..bot).find(|&other| beats[(bot, other)] && beats[(other, bot)]);
    (0..bots).map(|bot| first(bot).unwrap_or(bot)).collect()
}

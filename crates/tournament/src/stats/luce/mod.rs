//! Ratings by Luce's model, in which a seat's chance to win goes with its bot's strength.
//!
//! The fit is by maximum likelihood, with a tie as a shared win. Its errors are clustered on blocks,
//! so they need neither independent games nor a true model.

mod fit;
mod lineup;
#[cfg(test)]
mod tests;

use std::f64::consts::LN_10;
use std::ops::RangeInclusive;

use nalgebra::{DMatrix, DVector};

use self::fit::{Fit, TOLERANCE};
pub use self::lineup::Lineup;
use self::lineup::covariance;
use super::interval::{normal_quantile, t_quantile, wilson_around};
use super::{ALPHA, Interval, Moments};

/// The points of Elo for a factor of e in strength.
const ELO: f64 = 400.0 / LN_10;
/// A smaller miss in a win rate is not worth a warning, however sure it is.
const LEAST_MISFIT: f64 = 0.01;

/// How one bot did.
#[derive(Clone, Debug)]
pub struct Standing {
    pub bot: usize,
    pub games: u64,
    /// Its mean number of seats in those.
    pub seats: f64,
    pub win_rate: Interval,
    pub elo: Interval,
    pub rank: usize,
    pub ranks: RangeInclusive<usize>,
    /// Whether the games bound its distance from the bots that set the scale's zero.
    pub is_linked: bool,
    pub misfit: Option<Misfit>,
}

/// Where the model is most wrong about a bot.
#[derive(Clone, Copy, Debug)]
pub struct Misfit {
    pub beside: usize,
    /// Its win rate at the tables with that bot, minus the model's.
    pub miss: f64,
}

/// One bot's sums over some line-ups.
#[derive(Clone, Default)]
struct Record {
    blocks: u64,
    games: f64,
    seat_games: f64,
    wins: f64,
    surplus: Moments,
    predicted: f64,
    /// The variance of its wins by its blocks, and by the model with independent games.
    scatter: f64,
    model_variance: f64,
}

impl Record {
    fn add(&mut self, lineup: &Lineup, place: usize, chances: &[f64]) {
        self.blocks += lineup.blocks;
        self.games += lineup.games();
        self.seat_games += lineup.games() * lineup.seats[place] as f64;
        self.wins += lineup.wins(place);
        self.surplus.merge(lineup.surplus(place));
        self.predicted += lineup.games() * chances[place];
        self.scatter += lineup.scatter(place, place, chances);
        self.model_variance += lineup.games() * covariance(place, place, chances);
    }

    fn shows_spread(&self) -> bool {
        self.surplus.shows_spread(self.blocks)
    }

    fn seats(&self) -> f64 {
        self.seat_games / self.games
    }

    /// As in a run, it is the joint share of a bot's seats that is like a proportion.
    fn win_rate(&self) -> Interval {
        let share = self.wins / self.games;
        let blocks = self.blocks as f64;
        let variance = self.scatter * blocks / (blocks - 1.0) / (self.games * self.games);
        let is_known = self.shows_spread() && variance > 0.0 && 0.0 < share && share < 1.0;
        let joint = match self.blocks {
            0 | 1 => Interval::new(share, None),
            _ => wilson_around(share, is_known.then_some(variance), self.blocks, ALPHA),
        };
        joint.map(|share| share / self.seats())
    }

    /// The win rate minus the model's, if that is beyond `critical` standard errors, and large.
    fn miss(&self, critical: f64) -> Option<f64> {
        let excess = self.wins - self.predicted;
        let is_sure = excess.abs() > critical * self.scatter.max(self.model_variance).sqrt();
        Some(excess / self.seat_games).filter(|miss| is_sure && miss.abs() >= LEAST_MISFIT)
    }
}

/// The errors of differences in strength.
struct Errors {
    covariance: DMatrix<f64>,
    /// The critical values for one difference, and for all of one bot's at once.
    alone: f64,
    together: f64,
}

impl Errors {
    /// The standard error of a sum of strengths with these weights, which add up to zero.
    fn of(&self, weights: &DVector<f64>) -> f64 {
        (&self.covariance * weights).dot(weights).max(0.0).sqrt()
    }

    fn margin(&self, a: usize, b: usize) -> f64 {
        let entry = |a, b| self.covariance[(a, b)];
        self.together * (entry(a, a) + entry(b, b) - 2.0 * entry(a, b)).max(0.0).sqrt()
    }
}

/// The standing of each of so many `bots` that has played. The rating of `anchor` is zero, or
/// else their mean.
pub fn standings(bots: usize, lineups: &[Lineup], anchor: Option<usize>) -> Vec<Standing> {
    let fit = Fit::new(bots, lineups);
    let mut records = vec![Record::default(); bots];
    for lineup in lineups {
        let chances = fit.chances(lineup);
        lineup.places().for_each(|(place, bot)| records[bot].add(lineup, place, &chances));
    }
    let played: Vec<usize> = (0..bots).filter(|&bot| records[bot].blocks > 0).collect();
    let circle_of = |bot: usize| -> Vec<usize> {
        (0..bots).filter(|&other| fit.circles[other] == fit.circles[bot]).collect()
    };
    let largest = || (0..bots).rev().map(circle_of).max_by_key(Vec::len).unwrap_or_default();
    let core = anchor.map_or_else(largest, circle_of);
    let errors = errors(&fit, &records, &core);

    let mean_of = |some: &[usize]| {
        DVector::from_fn(bots, |bot, _| f64::from(some.contains(&bot)) / some.len() as f64)
    };
    let zero = mean_of(anchor.as_ref().map_or(&played, std::slice::from_ref)).dot(&fit.strengths);
    let base = mean_of(anchor.as_ref().map_or(&core, std::slice::from_ref));
    let misfits = misfits(&fit, lineups);
    let standing = |&bot: &usize| {
        let estimate = fit.strengths[bot] - zero;
        let is_linked = core.contains(&bot) && (core.len() > 1 || anchor.is_some());
        let elo = match errors.as_ref().filter(|_| is_linked) {
            Some(errors) => {
                Interval::around(estimate, errors.alone * errors.of(&(mean_of(&[bot]) - &base)))
            }
            None => Interval::new(estimate, None),
        };
        let gap = |other: usize| fit.strengths[other] - fit.strengths[bot];
        let margin = |other| errors.as_ref().map_or(f64::INFINITY, |all| all.margin(bot, other));
        let count = |excess: &dyn Fn(usize) -> f64| {
            played.iter().filter(|&&other| excess(other) > TOLERANCE).count()
        };
        let surely_better = count(&|other| gap(other) - margin(other));
        let surely_worse = count(&|other| -gap(other) - margin(other));
        Standing {
            bot,
            games: records[bot].games as u64,
            seats: records[bot].seats(),
            win_rate: records[bot].win_rate(),
            elo: elo.map(|strength| ELO * strength),
            rank: 1 + count(&gap),
            ranks: 1 + surely_better..=played.len() - surely_worse,
            is_linked,
            misfit: misfits[bot],
        }
    };
    played.iter().map(standing).collect()
}

fn errors(fit: &Fit<'_>, records: &[Record], core: &[usize]) -> Option<Errors> {
    let blocks = records.iter().map(|record| record.blocks).filter(|&blocks| blocks > 0);
    let freedom = Some(blocks.min()? - 1).filter(|&freedom| freedom > 0)?;
    // A bot that never wins shows no spread either, but that says nothing about the others.
    let is_flat = |bot| core.len() > 1 && core.contains(&bot) && !records[bot].shows_spread();
    let flat: Vec<bool> = (0..records.len()).map(is_flat).collect();
    Some(Errors {
        covariance: fit.covariance(|lineup| lineup.bots.iter().any(|&bot| flat[bot]))?,
        alone: t_quantile(ALPHA, freedom),
        together: t_quantile(ALPHA / (records.len() - 1) as f64, freedom),
    })
}

/// For each bot, its largest miss in the company of some other, if any is sure among all pairs.
fn misfits(fit: &Fit<'_>, lineups: &[Lineup]) -> Vec<Option<Misfit>> {
    let bots = fit.strengths.len();
    let mut records = vec![vec![Record::default(); bots]; bots];
    for lineup in lineups {
        let chances = fit.chances(lineup);
        // With fewer bots than seats all are at every table, so it is a further seat that counts.
        let usual_seats = lineup.players() as u64 / bots as u64;
        for (place, bot) in lineup.places() {
            let company = lineup.places().filter(|&(other, _)| lineup.seats[other] > usual_seats);
            for (_, other) in company.filter(|&(other, _)| other != place) {
                records[bot][other].add(lineup, place, &chances);
            }
        }
    }
    let critical = normal_quantile(ALPHA / (bots * (bots - 1)) as f64);
    let largest = |records: &Vec<Record>| {
        let misfit = |beside: usize| Some(Misfit { beside, miss: records[beside].miss(critical)? });
        (0..bots).filter_map(misfit).max_by(|a, b| a.miss.abs().total_cmp(&b.miss.abs()))
    };
    records.iter().map(largest).collect()
}

//! How candidates are chosen: SPSA for numbers, and a race where the values are few.
//!
//! Spall, "Multivariate stochastic approximation using a simultaneous perturbation gradient
//! approximation" (1992). The race is the sequential halving of Karnin, Koren and Somekh, "Almost
//! optimal exploration in multi-armed bandits" (2013).

use std::cmp::Reverse;

use cardlab_engine::{Rng, real_number};
use cardlab_tournament::error::Error;

use super::axis::{Axis, NumberScale, Values};

/// With at most so many settings in all, numbers race too.
const FEW: f64 = 64.0;
/// Beside numbers, choices race twice, each time for one of so many parts of the budget.
const PARTS: u64 = 5;

const STEPS: u64 = 100;
/// The pairs of opposite candidates in one step.
const PAIRS: usize = 4;
/// How far candidates lie from the centre at first and at last, as parts of the range.
const FIRST_REACH: f64 = 0.25;
const LAST_REACH: f64 = 0.07;
/// How far a typical difference moves the centre, as a part of the reach.
const GAIN: f64 = 0.2;
/// How much of the typical difference stays from one step to the next.
const MEMORY: f64 = 0.8;
/// The result is the mean centre from this part of the steps on.
const SETTLED: f64 = 0.6;

/// A value for each axis.
pub(super) type Point = Vec<String>;

/// Plays each point in the same so many fresh blocks, and returns the sums of what they gained. The
/// first argument is the best guess so far, from which the points differ little.
pub(super) type Objective<'a> =
    &'a mut dyn FnMut(&Point, &[Point], u64) -> Result<Vec<i128>, Error>;

pub(super) struct Space<'a> {
    axes: &'a [Axis],
    /// The indices of the axes that race, and the others with their scales.
    racing: Vec<usize>,
    scales: Vec<(usize, &'a NumberScale)>,
}

impl<'a> Space<'a> {
    pub fn new(axes: &'a [Axis]) -> Self {
        let are_few = axes.iter().map(Axis::size).product::<f64>() <= FEW;
        let mut space = Self { axes, racing: Vec::new(), scales: Vec::new() };
        for (index, axis) in axes.iter().enumerate() {
            match &axis.values {
                Values::Numbers(scale) if !are_few => space.scales.push((index, scale)),
                _ => space.racing.push(index),
            }
        }
        space
    }

    /// How many settings race.
    pub fn runners(&self) -> f64 {
        self.racing.iter().map(|&index| self.axes[index].size()).product()
    }

    /// The fewest blocks in which each candidate gets one.
    pub fn least_blocks(&self) -> u64 {
        let runners = self.runners() as usize;
        let race = runners as u64 * rounds(runners);
        if self.scales.is_empty() { race } else { PARTS * race.max(4 * PAIRS as u64) }
    }

    /// Improves `best` in at most so many `blocks`. After an error it holds the best guess so far.
    pub fn search(
        &self,
        best: &mut Point,
        blocks: u64,
        rng: &mut Rng,
        objective: Objective<'_>,
    ) -> Result<(), Error> {
        if self.scales.is_empty() {
            return self.race(best, blocks, objective);
        }
        let for_a_race = if self.racing.is_empty() { 0 } else { blocks / PARTS };
        self.race(best, for_a_race, objective)?;
        self.climb(best, blocks - 2 * for_a_race, rng, objective)?;
        self.race(best, for_a_race, objective)
    }

    /// Each round has an equal part of the blocks, and drops the worse half.
    fn race(
        &self,
        best: &mut Point,
        mut blocks: u64,
        objective: Objective<'_>,
    ) -> Result<(), Error> {
        let mut points = vec![best.clone()];
        for &index in &self.racing {
            let values = self.axes[index].all();
            points = points.iter().flat_map(|point| variants(point, index, &values)).collect();
        }
        // Among equals the first wins, so what makes no difference stays as it was.
        points.sort_by_cached_key(|point| {
            point.iter().zip(&*best).filter(|(new, old)| new != old).count()
        });
        let mut totals = vec![0; points.len()];
        while points.len() > 1 {
            let each = blocks / rounds(points.len()) / points.len() as u64;
            blocks -= each * points.len() as u64;
            let sums = objective(best, &points, each)?;
            let totals_now = totals.iter().zip(sums).map(|(total, sum)| total + sum);
            let mut standings: Vec<(i128, Point)> = totals_now.zip(points).collect();
            standings.sort_by_key(|&(total, _)| Reverse(total));
            standings.truncate(standings.len().div_ceil(2));
            (totals, points) = standings.into_iter().unzip();
            best.clone_from(&points[0]);
        }
        Ok(())
    }

    /// SPSA. Differences count in units of their recent size, so no gain has to be set.
    fn climb(
        &self,
        best: &mut Point,
        mut blocks: u64,
        rng: &mut Rng,
        objective: Objective<'_>,
    ) -> Result<(), Error> {
        let position = |&(index, scale): &(usize, &NumberScale)| {
            real_number(&best[index]).map_or(0.5, |number| scale.position_of(number))
        };
        let mut centre: Vec<f64> = self.scales.iter().map(position).collect();
        let mut mean = centre.clone();
        let candidates = 2 * PAIRS as u64;
        let steps = STEPS.min(blocks / candidates);
        let first_settled = (SETTLED * steps as f64) as u64;
        let mut squares = 0.0;
        let mut weight = 0.0;
        for step in 0..steps {
            let shrinking = libm::pow(LAST_REACH / FIRST_REACH, step as f64 / steps as f64);
            let reach = FIRST_REACH * shrinking;
            let sign = |_| if rng.below(2) == 0 { -1.0 } else { 1.0 };
            let signs: Vec<f64> = (0..PAIRS * centre.len()).map(sign).collect();
            let directions = || signs.chunks(self.scales.len());
            let pair = |signs| self.opposites(best, &centre, signs, reach, rng);
            let points: Vec<Point> = directions().flat_map(pair).collect();
            let each = blocks / (steps - step) / candidates;
            blocks -= each * candidates;
            let sums = objective(best, &points, each)?;

            let gains: Vec<f64> =
                sums.chunks(2).map(|pair| (pair[0] - pair[1]) as f64 / each as f64).collect();
            squares = MEMORY * squares + gains.iter().map(|gain| gain * gain).sum::<f64>();
            weight = MEMORY * weight + PAIRS as f64;
            let typical = (squares / weight).sqrt().max(f64::MIN_POSITIVE);
            let averaged = (step.saturating_sub(first_settled) + 1) as f64;
            for (at, &(index, scale)) in self.scales.iter().enumerate() {
                let slope: f64 =
                    directions().zip(&gains).map(|(signs, gain)| signs[at] * gain).sum();
                let stride = GAIN * reach * slope / typical / PAIRS as f64;
                centre[at] = (centre[at] + stride).clamp(0.0, 1.0);
                mean[at] += (centre[at] - mean[at]) / averaged;
                best[index] = scale.text(scale.number_at(mean[at]));
            }
        }
        Ok(())
    }

    /// The candidates that lie `reach` from `centre` along `signs`, and against them.
    fn opposites(
        &self,
        model: &Point,
        centre: &[f64],
        signs: &[f64],
        reach: f64,
        rng: &mut Rng,
    ) -> [Point; 2] {
        let mut pair = [model.clone(), model.clone()];
        for (at, &(index, scale)) in self.scales.iter().enumerate() {
            // The two are at least a step apart, and rounding them at random is fair on average.
            let middle = scale.number_at(centre[at]);
            let dither = (rng.fraction() - 0.5) * scale.step;
            let above = scale.number_at(centre[at] + reach).max(middle + scale.step / 2.0);
            let below = scale.number_at(centre[at] - reach).min(middle - scale.step / 2.0);
            let numbers = if signs[at] > 0.0 { [above, below] } else { [below, above] };
            for (point, number) in pair.iter_mut().zip(numbers) {
                point[index] = scale.text(number + dither);
            }
        }
        pair
    }
}

/// `point` with each of `values` at `index`.
pub(super) fn variants(point: &Point, index: usize, values: &[String]) -> Vec<Point> {
    let variant = |value: &String| {
        let mut point = point.clone();
        point[index].clone_from(value);
        point
    };
    values.iter().map(variant).collect()
}

/// How often so many must be halved to leave one.
fn rounds(runners: usize) -> u64 {
    runners.next_power_of_two().ilog2().into()
}

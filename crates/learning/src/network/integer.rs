//! The network in integers, whose sums are the same in any order, and so on every CPU.

use std::cell::RefCell;

use cardlab_bots::{dispatch, simd_level};
use fearless_simd::prelude::*;
use fearless_simd::{Level, i16x32, i32x16};

use super::kernels::{self, GROUP, NARROW, Pairs, Row, WIDE};
use super::{CEILING, Layers, Widths};
use crate::features::Candidates;

/// The integer that stands for 1 in a level, and in a weight of the second or third layer.
const LEVEL: f32 = 512.0;
const WEIGHT_BITS: u32 = 10;
const WEIGHT: f32 = (1 << WEIGHT_BITS) as f32;
const TOP: i16 = (CEILING * LEVEL) as i16;

/// One decision: the `inputs` that are on, and the `logits` that its `candidates` get.
pub(crate) struct Query<'a> {
    pub inputs: &'a [u16],
    pub candidates: &'a Candidates,
    pub logits: &'a mut Vec<f32>,
}

thread_local! {
    /// All bots of a thread share it, since a batch of games has thousands of them.
    static LEVELS: RefCell<Levels> = const { RefCell::new(Levels { wide: Vec::new(), narrow: Vec::new() }) };
}

/// The hidden layers' levels, by block and then by decision. It is kept to spare allocations.
struct Levels {
    wide: Vec<[Pairs; GROUP]>,
    narrow: Vec<[Row<NARROW>; GROUP]>,
}

/// A network that is ready to play.
pub struct Network {
    /// Whether it draws its actions with its probabilities, and does not take its favourite.
    pub(crate) mixes: bool,
    /// For each wide block, a row for each input.
    first: Vec<Vec<Row<WIDE>>>,
    narrow_blocks: Vec<NarrowBlock>,
    third_bias: Vec<f32>,
    /// For each input, its largest weight in the first layer.
    reaches: Vec<u16>,
    /// So many of the largest of those fit 16 bits.
    safe_inputs: usize,
    /// Whether no sum after the first layer can overflow 32 bits.
    head_fits: bool,
    vector_level: Level,
}

struct NarrowBlock {
    /// For each pair of wide units, their weights side by side for each narrow unit.
    second: Vec<Row<{ 2 * NARROW }>>,
    bias: [i32; NARROW],
    /// A row for each output.
    third: Vec<Row<NARROW>>,
}

/// The nearest integer. Adding a large number rounds in vectors, where a cast would not.
#[inline(always)]
fn round(value: f32) -> i16 {
    const SHIFT: f32 = 12_582_912.0;
    (value.clamp(-32_767.0, 32_767.0) + SHIFT).to_bits() as i16
}

/// The columns from `start` of each row of `weights`, times `scale`.
#[inline(always)]
fn block<const N: usize>(weights: &[f32], columns: usize, start: usize, scale: f32) -> Vec<Row<N>> {
    let mut rows = vec![Row([0; N]); weights.len() / columns];
    for (row, weights) in rows.iter_mut().zip(weights.chunks_exact(columns)) {
        let pairs = row.0.iter_mut().zip(&weights[start..]);
        pairs.for_each(|(whole, real)| *whole = round(real * scale));
    }
    rows
}

impl NarrowBlock {
    fn new(layers: &Layers, start: usize) -> Self {
        let Widths { wide, narrow } = layers.widths;
        let head = layers.head();
        let mut rows = block::<NARROW>(head.second, narrow, start, WEIGHT);
        rows.resize(wide.next_multiple_of(WIDE), Row([0; NARROW]));
        let pair = |rows: &[Row<NARROW>]| Row(std::array::from_fn(|at| rows[at % 2].0[at / 2]));
        let bias =
            |unit| head.second_bias.get(start + unit).map_or(0.0, |bias| bias * LEVEL * WEIGHT);
        Self {
            second: rows.chunks_exact(2).map(pair).collect(),
            bias: std::array::from_fn(|unit| bias(unit) as i32),
            third: block(head.third, narrow, start, WEIGHT),
        }
    }
}

fn head_fits(layers: &Layers) -> bool {
    let narrow = layers.widths.narrow;
    let head = layers.head();
    let second = |unit: usize| {
        let weights = head.second[unit..].iter().step_by(narrow);
        CEILING * weights.map(|weight| weight.abs()).sum::<f32>() + head.second_bias[unit].abs()
    };
    let third = |row: &[f32]| CEILING * row.iter().map(|weight| weight.abs()).sum::<f32>();
    let mut largest_sums =
        (0..narrow).map(second).chain(head.third.chunks_exact(narrow).map(third));
    largest_sums.all(|sum| sum * LEVEL * WEIGHT < 0.99 * i32::MAX as f32)
}

impl Network {
    pub(crate) fn new(layers: &Layers, mixes: bool) -> Self {
        let Widths { wide, narrow } = layers.widths;
        let mut first = Vec::new();
        let mut reaches = vec![0; layers.inputs()];
        dispatch!(simd_level(), _simd => {
            for start in (0..wide).step_by(WIDE) {
                let rows = block::<WIDE>(&layers.first, wide, start, LEVEL);
                for (reach, row) in reaches.iter_mut().zip(&rows) {
                    *reach = row.0.iter().map(|weight| weight.unsigned_abs()).fold(*reach, u16::max);
                }
                first.push(rows);
            }
        });
        Self {
            mixes,
            first,
            narrow_blocks: (0..narrow)
                .step_by(NARROW)
                .map(|at| NarrowBlock::new(layers, at))
                .collect(),
            third_bias: layers.head().third_bias.to_vec(),
            safe_inputs: i16::MAX as usize / usize::from(reaches.iter().copied().fold(1, u16::max)),
            reaches,
            head_fits: head_fits(layers),
            vector_level: simd_level(),
        }
    }

    /// Sets the logits of up to a [`GROUP`] of `queries`.
    pub(crate) fn evaluate(&self, queries: &mut [Query<'_>]) {
        LEVELS.with_borrow_mut(|levels| self.evaluate_in(queries, levels));
    }

    fn evaluate_in(&self, queries: &mut [Query<'_>], levels: &mut Levels) {
        if !self.head_fits {
            return queries.iter_mut().for_each(|query| self.evaluate_in_64_bits(query));
        }
        if (levels.wide.len(), levels.narrow.len()) != (self.first.len(), self.narrow_blocks.len())
        {
            levels.wide.resize(self.first.len(), [Row([0; WIDE / 2]); GROUP]);
            levels.narrow.resize(self.narrow_blocks.len(), [Row([0; NARROW]); GROUP]);
        }
        dispatch!(self.vector_level, simd => {
            self.sum_inputs(simd, queries, levels);
            self.sum_wide_levels(simd, queries.len(), levels);
            self.sum_outputs(simd, queries, levels);
        });
    }

    #[cfg(test)]
    pub(crate) fn logits(&self, inputs: &[u16], candidates: &Candidates) -> Vec<f32> {
        let mut logits = Vec::new();
        self.evaluate(&mut [Query { inputs, candidates, logits: &mut logits }]);
        logits
    }

    /// Evaluates the network with wide sums, for weights whose sums may be too large for the vector lanes.
    #[cold]
    fn evaluate_in_64_bits(&self, Query { inputs, candidates, logits }: &mut Query<'_>) {
        let wide_level = |rows: &[Row<WIDE>], unit: usize| {
            let weights = inputs.iter().map(|&input| i64::from(rows[usize::from(input)].0[unit]));
            weights.sum::<i64>().clamp(0, TOP.into())
        };
        let wide = self.first.iter().flat_map(|rows| (0..WIDE).map(|unit| wide_level(rows, unit)));
        let wide = Vec::from_iter(wide);
        let narrow_level = |block: &NarrowBlock, unit: usize| {
            let weight = |from: usize| i64::from(block.second[from / 2].0[2 * unit + from % 2]);
            let sum: i64 = wide.iter().enumerate().map(|(from, level)| level * weight(from)).sum();
            ((sum + i64::from(block.bias[unit])) >> WEIGHT_BITS).clamp(0, TOP.into())
        };
        let blocks = self.narrow_blocks.iter();
        let narrow = blocks.flat_map(|block| (0..NARROW).map(|unit| narrow_level(block, unit)));
        let narrow = Vec::from_iter(narrow);
        candidates.add_up(logits, |output| {
            let weights = self.narrow_blocks.iter().flat_map(|block| block.third[output].0);
            let sum: i64 =
                weights.zip(&narrow).map(|(weight, level)| level * i64::from(weight)).sum();
            sum as f32 / (LEVEL * WEIGHT) + self.third_bias[output]
        });
    }

    #[inline(always)]
    fn sum_inputs<S: Simd>(&self, simd: S, queries: &[Query<'_>], levels: &mut Levels) {
        for (rows, group) in self.first.iter().zip(&mut levels.wide) {
            for (query, pairs) in queries.iter().zip(group) {
                match self.sums_fit(query.inputs) {
                    true => kernels::cut_off(
                        simd,
                        &kernels::add_rows(simd, rows, query.inputs),
                        TOP,
                        pairs,
                    ),
                    false => kernels::cut_off(
                        simd,
                        &self.add_rows_in_runs(simd, rows, query.inputs),
                        TOP,
                        pairs,
                    ),
                }
            }
        }
    }

    /// Whether no sum of the first layer can overflow 16 bits.
    #[inline(always)]
    fn sums_fit(&self, inputs: &[u16]) -> bool {
        let reaches = inputs.iter().map(|&input| usize::from(self.reaches[usize::from(input)]));
        inputs.len() <= self.safe_inputs || reaches.sum::<usize>() <= i16::MAX as usize
    }

    #[inline(always)]
    fn sum_wide_levels<S: Simd>(&self, simd: S, decisions: usize, levels: &mut Levels) {
        for (block, group) in self.narrow_blocks.iter().zip(&mut levels.narrow) {
            let mut bias = [i32x16::splat(simd, 0); NARROW / 16];
            for (bias, numbers) in bias.iter_mut().zip(block.bias.chunks_exact(16)) {
                *bias = i32x16::from_slice(simd, numbers);
            }
            let wide_blocks = levels.wide.iter().zip(block.second.as_chunks().0);
            if kernels::group_pays::<S>(decisions) {
                let mut sums = [bias; GROUP];
                for (pairs, weights) in wide_blocks {
                    kernels::add_group_products(simd, pairs, weights, &mut sums);
                }
                for (sums, narrow) in sums.into_iter().zip(group) {
                    narrow_levels(sums, narrow);
                }
                continue;
            }
            for (decision, narrow) in group.iter_mut().enumerate().take(decisions) {
                let mut sums = bias;
                for (pairs, weights) in wide_blocks.clone() {
                    kernels::add_products(simd, &pairs[decision], weights, &mut sums);
                }
                narrow_levels(sums, narrow);
            }
        }
    }

    #[inline(always)]
    fn sum_outputs<S: Simd>(&self, simd: S, queries: &mut [Query<'_>], levels: &Levels) {
        for (decision, query) in (0..GROUP).zip(queries) {
            query.candidates.add_up(
                query.logits,
                #[inline(always)]
                |output| {
                    let mut sums = i32x16::splat(simd, 0);
                    for (group, block) in levels.narrow.iter().zip(&self.narrow_blocks) {
                        let weights = block.third[output].0.chunks_exact(32);
                        for (levels, weights) in group[decision].0.chunks_exact(32).zip(weights) {
                            let levels = i16x32::from_slice(simd, levels);
                            sums += levels.pairwise_dot_product(i16x32::from_slice(simd, weights));
                        }
                    }
                    sums.reduce_sum() as f32 / (LEVEL * WEIGHT) + self.third_bias[output]
                },
            );
        }
    }

    /// Adds the rows in runs whose sums cannot overflow 16 bits, and cuts the total off at that size.
    #[inline(always)]
    fn add_rows_in_runs<S: Simd>(
        &self,
        simd: S,
        rows: &[Row<WIDE>],
        mut inputs: &[u16],
    ) -> Row<WIDE> {
        let mut totals = [0i32; WIDE];
        while !inputs.is_empty() {
            let mut reach = 0;
            let fits = |input: &&u16| {
                reach += i32::from(self.reaches[usize::from(**input)]);
                reach <= i16::MAX.into()
            };
            let (run, rest) = inputs.split_at(inputs.iter().take_while(fits).count());
            let sums = kernels::add_rows(simd, rows, run);
            totals.iter_mut().zip(&sums.0).for_each(|(total, &sum)| *total += i32::from(sum));
            inputs = rest;
        }
        let mut row = Row([0; WIDE]);
        row.0
            .iter_mut()
            .zip(&totals)
            .for_each(|(sum, total)| *sum = (*total).clamp(0, TOP.into()) as i16);
        row
    }
}

#[inline(always)]
fn narrow_levels<S: Simd>(sums: kernels::Sums<S>, levels: &mut Row<NARROW>) {
    for (&[low, high], out) in sums.as_chunks().0.iter().zip(levels.0.chunks_exact_mut(32)) {
        (low >> WEIGHT_BITS)
            .saturating_narrow(high >> WEIGHT_BITS)
            .max(0)
            .min(TOP)
            .store_slice(out);
    }
}

#[test]
fn groups_of_any_size_and_large_sums_are_exact_at_any_width_and_level() {
    let candidates = &Candidates { own: vec![0, 1], shared: vec![(0, 2), (1, 0)] };
    let all: Vec<u16> = (0..8).collect();
    let check = |layers: &Layers| {
        let mut network = Network::new(layers, false);
        for level in cardlab_bots::simd_levels() {
            network.vector_level = level;
            for size in 1..=GROUP {
                let mut fast = vec![Vec::new(); size];
                let query = |(first, logits)| Query { inputs: &all[first..], candidates, logits };
                let mut queries = Vec::from_iter(fast.iter_mut().enumerate().map(query));
                network.evaluate(&mut queries);
                for Query { inputs, logits, .. } in queries {
                    let mut exact = Vec::new();
                    network.evaluate_in_64_bits(&mut Query {
                        inputs,
                        candidates,
                        logits: &mut exact,
                    });
                    assert_eq!(*logits, exact);
                }
            }
        }
        network.logits(&all, candidates)
    };
    for (wide, narrow) in [(256, 64), (64, 8), (576, 136)] {
        let mut layers =
            Layers::random(8, Widths { wide, narrow }, 3, &mut cardlab_engine::Rng::new(1));
        check(&layers);
        layers.first.iter_mut().for_each(|weight| *weight *= 500.0);
        check(&layers);
        // Both cut every unit off at its ceiling, but only the first fits 16 bits.
        layers.first.fill(4.0);
        let within = check(&layers);
        layers.first.fill(12.0);
        assert_eq!(check(&layers), within);
    }
}

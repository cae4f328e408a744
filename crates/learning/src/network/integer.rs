//! The network in integers, whose sums are the same in any order, and so on every CPU.

use cardlab_bots::{dispatch, simd_level};
use fearless_simd::prelude::*;
use fearless_simd::{i16x32, i32x16};

use super::layers::MAX_NARROW;
use super::{CEILING, Layers, Widths};
use crate::features::Candidates;

/// The integer that stands for 1 in a level, and in a weight of the second or third layer.
const LEVEL: f32 = 512.0;
const WEIGHT_BITS: u32 = 10;
const WEIGHT: f32 = (1 << WEIGHT_BITS) as f32;
const TOP: i16 = (CEILING * LEVEL) as i16;
/// The layers are worked out in blocks of so many units. Units of zeros fill the last one.
const WIDE: usize = 256;
const NARROW: usize = 64;
const MAX_NARROW_BLOCKS: usize = MAX_NARROW / NARROW;

/// A row that starts on a cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row<const N: usize>([i16; N]);

/// The levels of a wide block, two in each number.
type Pairs = [i32; WIDE / 2];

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
    /// Whether no sum after the first layer can overflow 32 bits.
    head_fits: bool,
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
            reaches,
            head_fits: head_fits(layers),
        }
    }

    /// Sets `logits` to those of the `candidates`, when `inputs` are on.
    pub(crate) fn evaluate(&self, inputs: &[u16], candidates: &Candidates, logits: &mut Vec<f32>) {
        if !self.head_fits {
            return self.evaluate_in_64_bits(inputs, candidates, logits);
        }
        dispatch!(simd_level(), simd => self.evaluate_with(simd, inputs, candidates, logits));
    }

    /// Evaluates the network with wide sums, for weights whose sums may be too large for the vector lanes.
    #[cold]
    fn evaluate_in_64_bits(&self, inputs: &[u16], candidates: &Candidates, logits: &mut Vec<f32>) {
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
    pub(crate) fn evaluate_with<S: Simd>(
        &self,
        simd: S,
        inputs: &[u16],
        candidates: &Candidates,
        logits: &mut Vec<f32>,
    ) {
        let reach: i32 =
            inputs.iter().map(|&input| i32::from(self.reaches[usize::from(input)])).sum();
        let mut sums = [[0; NARROW]; MAX_NARROW_BLOCKS];
        sums.iter_mut().zip(&self.narrow_blocks).for_each(|(sums, block)| *sums = block.bias);
        for (number, rows) in self.first.iter().enumerate() {
            let pairs = match reach <= i16::MAX.into() {
                true => levels(simd, &add_rows(simd, rows, inputs)),
                false => levels(simd, &self.add_rows_in_runs(simd, rows, inputs)),
            };
            for (sums, block) in sums.iter_mut().zip(&self.narrow_blocks) {
                add_products(simd, &pairs, &block.second[number * WIDE / 2..], sums);
            }
        }
        let mut narrow = [[0i16; NARROW]; MAX_NARROW_BLOCKS];
        for (levels, sums) in narrow.iter_mut().zip(&sums[..self.narrow_blocks.len()]) {
            for (level, sum) in levels.iter_mut().zip(sums) {
                *level = (sum >> WEIGHT_BITS).clamp(0, TOP.into()) as i16;
            }
        }
        candidates.add_up(
            logits,
            #[inline(always)]
            |output| {
                let mut sums = i32x16::splat(simd, 0);
                for (levels, block) in narrow.iter().zip(&self.narrow_blocks) {
                    let weights = block.third[output].0.chunks_exact(32);
                    for (levels, weights) in levels.chunks_exact(32).zip(weights) {
                        let levels = i16x32::from_slice(simd, levels);
                        sums += levels.pairwise_dot_product(i16x32::from_slice(simd, weights));
                    }
                }
                let sum = sums.as_slice().iter().fold(0i32, |sum, &part| sum.wrapping_add(part));
                sum as f32 / (LEVEL * WEIGHT) + self.third_bias[output]
            },
        );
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
            let sums = add_rows(simd, rows, run);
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
fn add_rows<S: Simd>(simd: S, rows: &[Row<WIDE>], inputs: &[u16]) -> Row<WIDE> {
    // Only the widest vectors hold all sums in registers, so that a row is read in one go.
    match S::i16s::LEN {
        32.. => add_rows_by::<S, 8>(simd, rows, inputs),
        _ => add_rows_by::<S, 4>(simd, rows, inputs),
    }
}

/// So many `VECTORS` of sums grow at a time.
#[inline(always)]
fn add_rows_by<S: Simd, const VECTORS: usize>(
    simd: S,
    rows: &[Row<WIDE>],
    inputs: &[u16],
) -> Row<WIDE> {
    let mut total = Row([0; WIDE]);
    for start in (0..WIDE).step_by(32 * VECTORS) {
        let mut sums = [i16x32::splat(simd, 0); VECTORS];
        for &input in inputs {
            let row = &rows[usize::from(input)].0[start..][..32 * VECTORS];
            for (sum, weights) in sums.iter_mut().zip(row.chunks_exact(32)) {
                *sum += i16x32::from_slice(simd, weights);
            }
        }
        for (sum, out) in sums.into_iter().zip(total.0[start..].chunks_exact_mut(32)) {
            sum.store_slice(out);
        }
    }
    total
}

#[inline(always)]
fn levels<S: Simd>(simd: S, sums: &Row<WIDE>) -> Pairs {
    let mut pairs = [0; WIDE / 2];
    for (sums, out) in sums.0.chunks_exact(32).zip(pairs.chunks_exact_mut(16)) {
        i16x32::from_slice(simd, sums).max(0).min(TOP).bitcast::<i32x16<S>>().store_slice(out);
    }
    pairs
}

/// Adds to the `totals` of a narrow block what a wide block gives them.
#[inline(always)]
fn add_products<S: Simd>(
    simd: S,
    pairs: &Pairs,
    rows: &[Row<{ 2 * NARROW }>],
    totals: &mut [i32; NARROW],
) {
    let mut sums = [i32x16::splat(simd, 0); NARROW / 16];
    for (sum, total) in sums.iter_mut().zip(totals.chunks_exact(16)) {
        *sum = i32x16::from_slice(simd, total);
    }
    for (pairs, rows) in pairs.chunks_exact(64).zip(rows.chunks_exact(64)) {
        // Most units are at zero, and add nothing.
        let mut active = 0u64;
        for (index, part) in pairs.chunks_exact(16).enumerate() {
            active |= i32x16::from_slice(simd, part).simd_ne(0).to_bitmask() << (16 * index);
        }
        while active != 0 {
            let pair = active.trailing_zeros() as usize;
            active &= active - 1;
            let levels: i16x32<S> = i32x16::splat(simd, pairs[pair]).bitcast();
            for (sum, weights) in sums.iter_mut().zip(rows[pair].0.chunks_exact(32)) {
                *sum += levels.pairwise_dot_product(i16x32::from_slice(simd, weights));
            }
        }
    }
    for (sum, out) in sums.into_iter().zip(totals.chunks_exact_mut(16)) {
        sum.store_slice(out);
    }
}

#[test]
fn large_sums_do_not_wrap_at_any_width() {
    for (wide, narrow) in [(256, 64), (64, 8), (576, 136)] {
        let mut layers =
            Layers::random(8, Widths { wide, narrow }, 3, &mut cardlab_engine::Rng::new(1));
        let inputs: Vec<u16> = (0..8).collect();
        let candidates = Candidates { own: vec![0, 1], shared: vec![(0, 2), (1, 0)] };
        let logits = |layers: &Layers| {
            let [mut fast, mut exact] = [Vec::new(), Vec::new()];
            Network::new(layers, false).evaluate(&inputs, &candidates, &mut fast);
            Network::new(layers, false).evaluate_in_64_bits(&inputs, &candidates, &mut exact);
            assert_eq!(fast, exact);
            exact
        };
        logits(&layers);
        layers.first.iter_mut().for_each(|weight| *weight *= 500.0);
        logits(&layers);
        // Both cut every unit off at its ceiling, but only the first fits 16 bits.
        layers.first.fill(4.0);
        let within = logits(&layers);
        layers.first.fill(12.0);
        assert_eq!(logits(&layers), within);
    }
}

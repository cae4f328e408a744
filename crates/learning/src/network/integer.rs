//! The network in integers, whose sums are the same in any order, and so on every CPU.

use cardlab_bots::{dispatch, simd_level};
use fearless_simd::prelude::*;
use fearless_simd::{i16x32, i32x16};

use super::{CEILING, Layers, NARROW, WIDE};

/// The integer that stands for 1 in a level, and in a weight of the second or third layer.
const LEVEL: f32 = 512.0;
const WEIGHT_BITS: u32 = 10;
const WEIGHT: f32 = (1 << WEIGHT_BITS) as f32;
const TOP: i16 = (CEILING * LEVEL) as i16;

/// A row that starts on a cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row<const N: usize>([i16; N]);

/// A network that is ready to play.
pub struct Network {
    first: Vec<Row<WIDE>>,
    /// For each pair of wide units, their weights side by side for each narrow unit.
    second: Vec<Row<{ 2 * NARROW }>>,
    second_bias: [i32; NARROW],
    third: Vec<Row<NARROW>>,
    third_bias: Vec<f32>,
    /// For each input, its largest weight in the first layer.
    reaches: Vec<u16>,
    /// The most that the inputs' reaches may add up to, if no sum is to overflow its vector lane.
    room: i32,
}

/// The nearest integer. Adding a large number rounds in vectors, where a cast would not.
#[inline(always)]
fn round(value: f32) -> i16 {
    const SHIFT: f32 = 12_582_912.0;
    (value.clamp(-32_767.0, 32_767.0) + SHIFT).to_bits() as i16
}

impl Network {
    pub(crate) fn new(layers: &Layers) -> Self {
        let head = layers.head();
        let mut first = vec![Row([0; WIDE]); layers.inputs()];
        dispatch!(simd_level(), _simd => {
            for (row, weights) in first.iter_mut().zip(layers.first.chunks_exact(WIDE)) {
                row.0.iter_mut().zip(weights).for_each(|(whole, real)| *whole = round(real * LEVEL));
            }
        });
        let pair = |rows: &[f32]| {
            Row(std::array::from_fn(|at| round(rows[at % 2 * NARROW + at / 2] * WEIGHT)))
        };
        let output = |row: &[f32]| Row(std::array::from_fn(|unit| round(row[unit] * WEIGHT)));
        let reach =
            |row: &Row<WIDE>| row.0.iter().map(|weight| weight.unsigned_abs()).fold(0, u16::max);
        let second = |unit: usize| {
            let weights = head.second[unit..].iter().step_by(NARROW);
            CEILING * weights.map(|weight| weight.abs()).sum::<f32>() + head.second_bias[unit].abs()
        };
        let third = |row: &[f32]| CEILING * row.iter().map(|weight| weight.abs()).sum::<f32>();
        let mut largest_sums =
            (0..NARROW).map(second).chain(head.third.chunks_exact(NARROW).map(third));
        let head_fits = largest_sums.all(|sum| sum * LEVEL * WEIGHT < 0.99 * i32::MAX as f32);
        Self {
            reaches: first.iter().map(reach).collect(),
            room: if head_fits { i16::MAX.into() } else { -1 },
            first,
            second: head.second.chunks_exact(2 * NARROW).map(pair).collect(),
            second_bias: std::array::from_fn(|unit| {
                (head.second_bias[unit] * LEVEL * WEIGHT) as i32
            }),
            third: head.third.chunks_exact(NARROW).map(output).collect(),
            third_bias: head.third_bias.to_vec(),
        }
    }

    /// Sets `logits` to the levels of `outputs`, when `inputs` are on.
    pub(crate) fn evaluate(&self, inputs: &[u16], outputs: &[u16], logits: &mut Vec<f32>) {
        let reach: i32 =
            inputs.iter().map(|&input| i32::from(self.reaches[usize::from(input)])).sum();
        if reach > self.room {
            return self.evaluate_in_64_bits(inputs, outputs, logits);
        }
        dispatch!(simd_level(), simd => self.evaluate_with(simd, inputs, outputs, logits));
    }

    /// Evaluates the network with wide sums, for weights whose sums may be too large for the vector lanes.
    #[cold]
    fn evaluate_in_64_bits(&self, inputs: &[u16], outputs: &[u16], logits: &mut Vec<f32>) {
        let mut wide = [0i32; WIDE];
        for &input in inputs {
            let weights = &self.first[usize::from(input)].0;
            wide.iter_mut().zip(weights).for_each(|(sum, &weight)| *sum += i32::from(weight));
        }
        let mut narrow = self.second_bias.map(i64::from);
        for (unit, sum) in wide.into_iter().enumerate().filter(|&(_, sum)| sum > 0) {
            let level = i64::from(sum.min(TOP.into()));
            let weights = self.second[unit / 2].0[unit % 2..].iter().step_by(2);
            narrow
                .iter_mut()
                .zip(weights)
                .for_each(|(sum, &weight)| *sum += level * i64::from(weight));
        }
        let levels = narrow.map(|sum| (sum >> WEIGHT_BITS).clamp(0, TOP.into()));
        logits.clear();
        for output in outputs.iter().map(|&output| usize::from(output)) {
            let terms = levels.iter().zip(&self.third[output].0);
            let sum: i64 = terms.map(|(level, &weight)| level * i64::from(weight)).sum();
            logits.push(sum as f32 / (LEVEL * WEIGHT) + self.third_bias[output]);
        }
    }

    #[inline(always)]
    pub(crate) fn evaluate_with<S: Simd>(
        &self,
        simd: S,
        inputs: &[u16],
        outputs: &[u16],
        logits: &mut Vec<f32>,
    ) {
        // Only the widest vectors hold all sums in registers, so that a row is read in one go.
        let wide = match S::i16s::LEN {
            32.. => self.wide::<S, 8>(simd, inputs),
            _ => self.wide::<S, 4>(simd, inputs),
        };
        let narrow = self.narrow(simd, &wide);
        logits.clear();
        for &output in outputs {
            let weights = &self.third[usize::from(output)].0;
            let mut sum = 0i32;
            for (level, &weight) in narrow.iter().zip(weights) {
                sum = sum.wrapping_add(level * i32::from(weight));
            }
            logits.push(sum as f32 / (LEVEL * WEIGHT) + self.third_bias[usize::from(output)]);
        }
    }

    /// The wide units' levels, in pairs. So many `VECTORS` of sums grow at a time.
    #[inline(always)]
    fn wide<S: Simd, const VECTORS: usize>(&self, simd: S, inputs: &[u16]) -> [i32; WIDE / 2] {
        let mut pairs = [0; WIDE / 2];
        for start in (0..WIDE).step_by(32 * VECTORS) {
            let mut sums = [i16x32::splat(simd, 0); VECTORS];
            for &input in inputs {
                let row = &self.first[usize::from(input)].0[start..][..32 * VECTORS];
                for (sum, weights) in sums.iter_mut().zip(row.chunks_exact(32)) {
                    *sum += i16x32::from_slice(simd, weights);
                }
            }
            for (sum, out) in sums.into_iter().zip(pairs[start / 2..].chunks_exact_mut(16)) {
                sum.max(0).min(TOP).bitcast::<i32x16<S>>().store_slice(out);
            }
        }
        pairs
    }

    #[inline(always)]
    fn narrow<S: Simd>(&self, simd: S, pairs: &[i32; WIDE / 2]) -> [i32; NARROW] {
        let mut sums = [i32x16::splat(simd, 0); NARROW / 16];
        for (sum, bias) in sums.iter_mut().zip(self.second_bias.chunks_exact(16)) {
            *sum = i32x16::from_slice(simd, bias);
        }
        for (pairs, rows) in pairs.chunks_exact(64).zip(self.second.chunks_exact(64)) {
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
        let mut levels = [0; NARROW];
        for (sum, out) in sums.into_iter().zip(levels.chunks_exact_mut(16)) {
            (sum >> WEIGHT_BITS).max(0).min(i32::from(TOP)).store_slice(out);
        }
        levels
    }
}

#[test]
fn large_sums_do_not_wrap() {
    let mut layers = Layers::random(8, 2, &mut cardlab_engine::Rng::new(1));
    let inputs: Vec<u16> = (0..8).collect();
    let logits = |layers: &Layers| {
        let [mut fast, mut exact] = [Vec::new(), Vec::new()];
        Network::new(layers).evaluate(&inputs, &[0, 1], &mut fast);
        Network::new(layers).evaluate_in_64_bits(&inputs, &[0, 1], &mut exact);
        assert_eq!(fast, exact);
        exact
    };
    logits(&layers);
    // Both cut every unit off at its ceiling, but only the first fits 16 bits.
    layers.first.fill(4.0);
    let within = logits(&layers);
    layers.first.fill(12.0);
    assert_eq!(logits(&layers), within);
}

//! One network's forward and backward pass over some cases.

use cardlab_bots::{dispatch, simd_level};
use ndarray::linalg::general_mat_mul;
use ndarray::{ArrayView2, ArrayViewMut2};

use super::cases::Cases;
use crate::network::{CEILING, Head, Layers, WIDE_STEP, Widths};

/// So many sums stay in registers.
const PART: usize = WIDE_STEP;

/// The working space of a pass, which is kept from one batch to the next.
#[derive(Default)]
pub(super) struct Pass {
    /// All cases' logits after the forward pass. The backward pass takes them for the loss's gradients.
    pub logits: Vec<f32>,
    pub head_gradient: Vec<f32>,
    wide: Vec<f32>,
    narrow: Vec<f32>,
    wide_deltas: Vec<f32>,
    narrow_deltas: Vec<f32>,
    /// The cases in which each input is on, and where each input's list ends.
    cases_by_input: Vec<u32>,
    ends: Vec<u32>,
}

fn matrix(values: &[f32], columns: usize) -> ArrayView2<'_, f32> {
    ArrayView2::from_shape((values.len() / columns, columns), values).expect("it has whole rows")
}

/// Sets `out` to `a` times `b`.
fn multiply(a: ArrayView2<'_, f32>, b: ArrayView2<'_, f32>, out: &mut [f32]) {
    let mut out = ArrayViewMut2::from_shape((a.nrows(), b.ncols()), out).expect("it has that size");
    general_mat_mul(1.0, &a, &b, 0.0, &mut out);
}

#[inline(always)]
pub(super) fn add_to(sums: &mut [f32], terms: &[f32], factor: f32) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += factor * term);
}

/// Adds in a fixed order that vectorises.
#[inline(always)]
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut parts = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        (0..8).for_each(|lane| parts[lane] += a[lane] * b[lane]);
    }
    parts.iter().sum()
}

/// A unit that is cut off has no gradient.
#[inline(always)]
fn gate(deltas: &mut [f32], levels: &[f32]) {
    for (delta, &level) in deltas.iter_mut().zip(levels) {
        *delta = if level > 0.0 && level < CEILING { *delta } else { 0.0 };
    }
}

impl Pass {
    pub fn forward(&mut self, layers: &Layers, cases: &Cases) {
        let Widths { wide, narrow } = layers.widths;
        self.wide.resize(cases.len() * wide, 0.0);
        self.narrow.resize(cases.len() * narrow, 0.0);
        dispatch!(simd_level(), _simd => self.sum_inputs(layers, cases));
        multiply(matrix(&self.wide, wide), matrix(layers.head().second, narrow), &mut self.narrow);
        self.logits.clear();
        self.logits.resize(cases.logits(), 0.0);
        dispatch!(simd_level(), _simd => self.sum_outputs(layers, cases));
    }

    #[inline(always)]
    fn sum_inputs(&mut self, layers: &Layers, cases: &Cases) {
        let parts = layers.widths.wide / PART;
        let rows = layers.first.as_chunks::<PART>().0;
        for (levels, case) in self.wide.chunks_exact_mut(layers.widths.wide).zip(cases.iter()) {
            for (part, levels) in levels.as_chunks_mut::<PART>().0.iter_mut().enumerate() {
                let mut sums = [0.0; PART];
                for &input in case.inputs {
                    add_to(&mut sums, &rows[usize::from(input) * parts + part], 1.0);
                }
                (0..PART).for_each(|unit| levels[unit] = sums[unit].clamp(0.0, CEILING));
            }
        }
    }

    #[inline(always)]
    fn sum_outputs(&mut self, layers: &Layers, cases: &Cases) {
        let narrow = layers.widths.narrow;
        let head = layers.head();
        for (levels, case) in self.narrow.chunks_exact_mut(narrow).zip(cases.iter()) {
            for (level, bias) in levels.iter_mut().zip(head.second_bias) {
                *level = (*level + bias).clamp(0.0, CEILING);
            }
            for &(logit, output) in case.terms {
                let output = usize::from(output);
                self.logits[case.logits.start + usize::from(logit)] +=
                    dot(levels, &head.third[output * narrow..][..narrow]) + head.third_bias[output];
            }
        }
    }

    pub fn backward(&mut self, layers: &Layers, cases: &Cases) {
        let Widths { wide, narrow } = layers.widths;
        self.head_gradient.clear();
        self.head_gradient.resize(layers.head.len(), 0.0);
        self.narrow_deltas.clear();
        self.narrow_deltas.resize(self.narrow.len(), 0.0);
        self.wide_deltas.resize(self.wide.len(), 0.0);
        dispatch!(simd_level(), _simd => self.spread_outputs(layers, cases));
        let deltas = matrix(&self.narrow_deltas, narrow);
        let gradient = Head::of_mut(&mut self.head_gradient, layers.widths);
        multiply(matrix(&self.wide, wide).t(), deltas, gradient.second);
        multiply(deltas, matrix(layers.head().second, narrow).t(), &mut self.wide_deltas);
        dispatch!(simd_level(), _simd => gate(&mut self.wide_deltas, &self.wide));
        self.index_inputs(layers.inputs(), cases);
    }

    #[inline(always)]
    fn spread_outputs(&mut self, layers: &Layers, cases: &Cases) {
        let narrow = layers.widths.narrow;
        let third = layers.head().third;
        let gradient = Head::of_mut(&mut self.head_gradient, layers.widths);
        let units =
            self.narrow.chunks_exact(narrow).zip(self.narrow_deltas.chunks_exact_mut(narrow));
        for ((levels, deltas), case) in units.zip(cases.iter()) {
            for &(logit, output) in case.terms {
                let output = usize::from(output);
                let delta = self.logits[case.logits.start + usize::from(logit)];
                if delta != 0.0 {
                    add_to(deltas, &third[output * narrow..][..narrow], delta);
                    add_to(&mut gradient.third[output * narrow..][..narrow], levels, delta);
                    gradient.third_bias[output] += delta;
                }
            }
            gate(deltas, levels);
            add_to(gradient.second_bias, deltas, 1.0);
        }
    }

    /// A counting sort. With it each row's gradient is summed where it is used, and never stored.
    fn index_inputs(&mut self, inputs: usize, cases: &Cases) {
        self.ends.clear();
        self.ends.resize(inputs, 0);
        cases
            .iter()
            .flat_map(|case| case.inputs)
            .for_each(|&input| self.ends[usize::from(input)] += 1);
        let mut start = 0;
        self.ends.iter_mut().for_each(|end| start += std::mem::replace(end, start));
        self.cases_by_input.resize(start as usize, 0);
        for (number, case) in (0..).zip(cases.iter()) {
            for &input in case.inputs {
                let end = &mut self.ends[usize::from(input)];
                self.cases_by_input[*end as usize] = number;
                *end += 1;
            }
        }
    }

    /// Adds the gradient of the first layer's row for `input` to `sums`, and says whether it has any.
    #[inline(always)]
    pub fn add_row_gradient(&self, input: usize, sums: &mut [f32]) -> bool {
        let start = input.checked_sub(1).map_or(0, |before| self.ends[before]);
        let cases = &self.cases_by_input[start as usize..self.ends[input] as usize];
        if cases.is_empty() {
            return false;
        }
        let parts = sums.len() / PART;
        let deltas = self.wide_deltas.as_chunks::<PART>().0;
        for (part, out) in sums.as_chunks_mut::<PART>().0.iter_mut().enumerate() {
            let mut sums = *out;
            for &case in cases {
                add_to(&mut sums, &deltas[case as usize * parts + part], 1.0);
            }
            *out = sums;
        }
        true
    }
}

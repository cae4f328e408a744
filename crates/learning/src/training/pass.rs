//! One network's forward and backward pass over some cases.

use std::ops::Range;

use cardlab_bots::{dispatch, simd_level};
use ndarray::linalg::general_mat_mul;
use ndarray::{ArrayView2, ArrayViewMut2};

use crate::network::{CEILING, Head, Layers, NARROW, WIDE};

/// So many sums stay in registers. It divides the wide layer.
pub(super) const PART: usize = 64;

/// For each case, the inputs that are on and the outputs that are wanted.
#[derive(Default)]
pub(super) struct Cases {
    inputs: Vec<u16>,
    outputs: Vec<u16>,
    spans: Vec<Span>,
}

struct Span {
    inputs: Range<usize>,
    outputs: Range<usize>,
}

impl Cases {
    pub fn clear(&mut self) {
        self.inputs.clear();
        self.outputs.clear();
        self.spans.clear();
    }

    #[inline]
    pub fn push(&mut self, inputs: &[u16], outputs: &[u16]) {
        let first_input = self.inputs.len();
        let first_output = self.outputs.len();
        self.inputs.extend_from_slice(inputs);
        self.outputs.extend_from_slice(outputs);
        self.spans.push(Span {
            inputs: first_input..self.inputs.len(),
            outputs: first_output..self.outputs.len(),
        });
    }

    /// Where a case's outputs are in [`Pass::outputs`].
    pub fn outputs_of(&self, case: usize) -> Range<usize> {
        self.spans[case].outputs.clone()
    }
}

/// The working space of a pass, which is kept from one batch to the next.
#[derive(Default)]
pub(super) struct Pass {
    /// All cases' outputs after the forward pass. The backward pass takes them for the loss's gradients.
    pub outputs: Vec<f32>,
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
        let head = layers.head();
        self.wide.resize(cases.spans.len() * WIDE, 0.0);
        self.narrow.resize(cases.spans.len() * NARROW, 0.0);
        dispatch!(simd_level(), _simd => self.sum_inputs(layers, cases));
        multiply(matrix(&self.wide, WIDE), matrix(head.second, NARROW), &mut self.narrow);
        self.outputs.clear();
        dispatch!(simd_level(), _simd => self.sum_outputs(&head, cases));
    }

    #[inline(always)]
    fn sum_inputs(&mut self, layers: &Layers, cases: &Cases) {
        let parts = WIDE / PART;
        let rows = layers.first.as_chunks::<PART>().0;
        for (levels, span) in self.wide.chunks_exact_mut(WIDE).zip(&cases.spans) {
            for (part, levels) in levels.as_chunks_mut::<PART>().0.iter_mut().enumerate() {
                let mut sums = [0.0; PART];
                for &input in &cases.inputs[span.inputs.clone()] {
                    add_to(&mut sums, &rows[usize::from(input) * parts + part], 1.0);
                }
                (0..PART).for_each(|unit| levels[unit] = sums[unit].clamp(0.0, CEILING));
            }
        }
    }

    #[inline(always)]
    fn sum_outputs(&mut self, head: &Head<&[f32]>, cases: &Cases) {
        for (levels, span) in self.narrow.chunks_exact_mut(NARROW).zip(&cases.spans) {
            for (level, bias) in levels.iter_mut().zip(head.second_bias) {
                *level = (*level + bias).clamp(0.0, CEILING);
            }
            for &output in &cases.outputs[span.outputs.clone()] {
                let output = usize::from(output);
                self.outputs.push(
                    dot(levels, &head.third[output * NARROW..][..NARROW]) + head.third_bias[output],
                );
            }
        }
    }

    pub fn backward(&mut self, layers: &Layers, cases: &Cases) {
        let head = layers.head();
        self.head_gradient.clear();
        self.head_gradient.resize(layers.head.len(), 0.0);
        self.narrow_deltas.resize(self.narrow.len(), 0.0);
        self.wide_deltas.resize(self.wide.len(), 0.0);
        dispatch!(simd_level(), _simd => self.spread_outputs(layers, cases));
        let deltas = matrix(&self.narrow_deltas, NARROW);
        let gradient = Head::of_mut(&mut self.head_gradient);
        multiply(matrix(&self.wide, WIDE).t(), deltas, gradient.second);
        multiply(deltas, matrix(head.second, NARROW).t(), &mut self.wide_deltas);
        dispatch!(simd_level(), _simd => gate(&mut self.wide_deltas, &self.wide));
        self.index_inputs(layers.inputs(), cases);
    }

    #[inline(always)]
    fn spread_outputs(&mut self, layers: &Layers, cases: &Cases) {
        let third = layers.head().third;
        let gradient = Head::of_mut(&mut self.head_gradient);
        for (case, span) in cases.spans.iter().enumerate() {
            let levels = &self.narrow[case * NARROW..][..NARROW];
            let mut deltas = [0.0; NARROW];
            for at in span.outputs.clone() {
                let output = usize::from(cases.outputs[at]);
                let delta = self.outputs[at];
                add_to(&mut deltas, &third[output * NARROW..][..NARROW], delta);
                add_to(&mut gradient.third[output * NARROW..][..NARROW], levels, delta);
                gradient.third_bias[output] += delta;
            }
            gate(&mut deltas, levels);
            add_to(gradient.second_bias, &deltas, 1.0);
            self.narrow_deltas[case * NARROW..][..NARROW].copy_from_slice(&deltas);
        }
    }

    /// A counting sort. With it each row's gradient is summed where it is used, and never stored.
    fn index_inputs(&mut self, inputs: usize, cases: &Cases) {
        self.ends.clear();
        self.ends.resize(inputs, 0);
        cases.inputs.iter().for_each(|&input| self.ends[usize::from(input)] += 1);
        let mut start = 0;
        self.ends.iter_mut().for_each(|end| start += std::mem::replace(end, start));
        self.cases_by_input.resize(cases.inputs.len(), 0);
        for (case, span) in (0..).zip(&cases.spans) {
            for &input in &cases.inputs[span.inputs.clone()] {
                let end = &mut self.ends[usize::from(input)];
                self.cases_by_input[*end as usize] = case;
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

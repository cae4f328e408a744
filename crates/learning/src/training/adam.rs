//! A network that learns, by Adam (Kingma and Ba, 2015) with decoupled weight decay.

use cardlab_bots::{dispatch, simd_level};

use super::pass::{Pass, add_to};
use crate::network::{Layers, Tensor, WIDE};

/// How much of the running means of the gradient and of its square stays at each update.
const BETA_1: f32 = 0.9;
const BETA_2: f32 = 0.995;
/// Gradients are sums over a batch, so this is tiny beside any that matters.
const EPSILON: f32 = 1e-4;
const WEIGHT_DECAY: f32 = 0.02;
/// The first layer's rows in one piece of work.
const ROWS: usize = 64;

pub(super) struct Adam {
    pub layers: Layers,
    means: Layers,
    squares: Layers,
}

/// Some weights with their running means.
pub(super) struct Stretch<'a> {
    weights: &'a mut [f32],
    means: &'a mut [f32],
    squares: &'a mut [f32],
}

/// A part of a network that one thread updates.
pub(super) struct Update<'a> {
    stretch: Stretch<'a>,
    /// The stretch's first row in the first layer; `None` for the head.
    first_row: Option<usize>,
    passes: &'a [&'a Pass],
}

impl Adam {
    pub fn new(layers: Layers) -> Self {
        let zeros = Layers::zeros(layers.inputs(), layers.outputs);
        Self { layers, means: zeros.clone(), squares: zeros }
    }

    /// The updates for the gradient that `passes` hold together.
    pub fn updates<'a>(
        &'a mut self,
        passes: &'a [&'a Pass],
    ) -> impl Iterator<Item = Update<'a>> + Send {
        let Self { layers, means, squares } = self;
        let head = Stretch {
            weights: &mut layers.head,
            means: &mut means.head,
            squares: &mut squares.head,
        };
        let moments =
            means.first.chunks_mut(ROWS * WIDE).zip(squares.first.chunks_mut(ROWS * WIDE));
        let rows = layers.first.chunks_mut(ROWS * WIDE).zip(moments).enumerate();
        let rows = rows.map(move |(index, (weights, (means, squares)))| Update {
            stretch: Stretch { weights, means, squares },
            first_row: Some(index * ROWS),
            passes,
        });
        [Update { stretch: head, first_row: None, passes }].into_iter().chain(rows)
    }

    /// All that it must keep to go on.
    pub fn tensors(&mut self) -> Vec<Tensor<&mut [f32]>> {
        let mut tensors = Vec::new();
        for (kind, layers) in [
            ("weights", &mut self.layers),
            ("means", &mut self.means),
            ("squares", &mut self.squares),
        ] {
            for (part, values) in [("first", &mut layers.first), ("head", &mut layers.head)] {
                tensors.push(Tensor {
                    name: format!("{kind}.{part}"),
                    shape: vec![values.len()],
                    values: &mut values[..],
                });
            }
        }
        tensors
    }
}

impl Update<'_> {
    pub fn apply(mut self, rate: f32) {
        dispatch!(simd_level(), _simd => self.apply_inline(rate));
    }

    #[inline(always)]
    fn apply_inline(&mut self, rate: f32) {
        let size = self.stretch.weights.len();
        let Some(first) = self.first_row else {
            let mut gradient = vec![0.0; size];
            for pass in self.passes {
                add_to(&mut gradient, &pass.head_gradient, 1.0);
            }
            return self.stretch.descend(0, &gradient, rate);
        };
        let mut gradient = [0.0; WIDE];
        for row in 0..size / WIDE {
            let mut was_on = false;
            for pass in self.passes {
                was_on |= pass.add_row_gradient(first + row, &mut gradient);
            }
            // A row whose input was never on stays as it is, with its means.
            if was_on {
                self.stretch.descend(row * WIDE, &gradient, rate);
                gradient.fill(0.0);
            }
        }
    }
}

impl Stretch<'_> {
    /// The means are not corrected for their start at zero: the rate starts low instead.
    #[inline(always)]
    fn descend(&mut self, start: usize, gradient: &[f32], rate: f32) {
        /// Keeps the means of a unit that is always off from becoming subnormal, which is slow.
        const TRACE: f32 = 1e-12;
        let moments = self.means[start..].iter_mut().zip(&mut self.squares[start..]);
        for ((weight, (mean, square)), gradient) in
            self.weights[start..].iter_mut().zip(moments).zip(gradient)
        {
            let gradient = gradient + TRACE;
            *mean = BETA_1 * *mean + (1.0 - BETA_1) * gradient;
            *square = BETA_2 * *square + (1.0 - BETA_2) * gradient * gradient;
            *weight -= rate * (*mean / (square.sqrt() + EPSILON) + WEIGHT_DECAY * *weight);
        }
    }
}

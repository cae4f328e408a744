//! A network that learns, by Adam (Kingma and Ba, 2015) with decoupled weight decay.

use cardlab_bots::{dispatch, simd_level};

use super::pass::{Pass, add_to};
use crate::network::{Layers, Tensor};

/// How much of the running mean of the gradient's square stays at each update.
const BETA_2: f32 = 0.995;
/// Gradients are sums over a batch, so this is tiny beside any that matters.
const EPSILON: f32 = 1e-4;
const WEIGHT_DECAY: f32 = 0.02;
/// The first layer's rows in one piece of work.
const ROWS: usize = 64;
/// The weights of the head in one piece of work.
const HEAD_PIECE: usize = 8192;

/// The settings of one update.
#[derive(Clone, Copy)]
pub(super) struct StepSize {
    pub learning_rate: f32,
    /// How much of the running mean of the gradient stays.
    pub momentum: f32,
}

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

/// Where a stretch lies.
#[derive(Clone, Copy)]
enum Place {
    Head { start: usize },
    FirstLayer { row: usize, width: usize },
}

/// A part of a network that one thread updates.
pub(super) struct Update<'a> {
    stretch: Stretch<'a>,
    place: Place,
    passes: &'a [&'a Pass],
}

fn stretches(
    [weights, means, squares]: [&mut Vec<f32>; 3],
    size: usize,
) -> impl Iterator<Item = Stretch<'_>> {
    let moments = means.chunks_mut(size).zip(squares.chunks_mut(size));
    let parts = weights.chunks_mut(size).zip(moments);
    parts.map(|(weights, (means, squares))| Stretch { weights, means, squares })
}

impl Adam {
    pub fn new(layers: Layers) -> Self {
        let zeros = Layers::zeros(layers.inputs(), layers.widths, layers.outputs);
        Self { layers, means: zeros.clone(), squares: zeros }
    }

    /// The updates for the gradient that `passes` hold together.
    pub fn updates<'a>(
        &'a mut self,
        passes: &'a [&'a Pass],
    ) -> impl Iterator<Item = Update<'a>> + Send {
        let Self { layers, means, squares } = self;
        let width = layers.widths.wide;
        let head = stretches([&mut layers.head, &mut means.head, &mut squares.head], HEAD_PIECE);
        let head = head.zip((0..).step_by(HEAD_PIECE).map(|start| Place::Head { start }));
        let rows =
            stretches([&mut layers.first, &mut means.first, &mut squares.first], ROWS * width);
        let rows = rows.zip((0..).step_by(ROWS).map(move |row| Place::FirstLayer { row, width }));
        head.chain(rows).map(move |(stretch, place)| Update { stretch, place, passes })
    }

    /// All that it must keep to go on.
    pub fn tensors(&mut self) -> Vec<Tensor<&mut [f32]>> {
        let parts = [
            ("weights", &mut self.layers),
            ("means", &mut self.means),
            ("squares", &mut self.squares),
        ];
        parts.into_iter().flat_map(|(kind, layers)| flat_tensors(kind, layers)).collect()
    }
}

/// The tensors of `layers` in a checkpoint.
pub(super) fn flat_tensors<'a>(kind: &str, layers: &'a mut Layers) -> [Tensor<&'a mut [f32]>; 2] {
    [("first", &mut layers.first), ("head", &mut layers.head)].map(|(part, values)| Tensor {
        name: format!("{kind}.{part}"),
        shape: vec![values.len()],
        values: &mut values[..],
    })
}

impl Update<'_> {
    pub fn apply(mut self, step: StepSize) {
        dispatch!(simd_level(), _simd => self.apply_inline(step));
    }

    #[inline(always)]
    fn apply_inline(&mut self, step: StepSize) {
        let size = self.stretch.weights.len();
        let (first, width) = match self.place {
            Place::FirstLayer { row, width } => (row, width),
            Place::Head { start } => {
                let mut gradient = vec![0.0; size];
                for pass in self.passes {
                    add_to(&mut gradient, &pass.head_gradient[start..], 1.0);
                }
                return self.stretch.descend(0, &gradient, step);
            }
        };
        let mut gradient = vec![0.0; width];
        for row in 0..size / width {
            let mut was_on = false;
            for pass in self.passes {
                was_on |= pass.add_row_gradient(first + row, &mut gradient);
            }
            // A row whose input was never on stays as it is, with its means.
            if was_on {
                self.stretch.descend(row * width, &gradient, step);
                gradient.fill(0.0);
            }
        }
    }
}

impl Stretch<'_> {
    /// The means are not corrected for their start at zero: the rate starts low instead.
    #[inline(always)]
    fn descend(&mut self, start: usize, gradient: &[f32], step: StepSize) {
        /// Keeps the means of a unit that is always off from becoming subnormal, which is slow.
        const TRACE: f32 = 1e-12;

        let moments = self.means[start..].iter_mut().zip(&mut self.squares[start..]);
        for ((weight, (mean, square)), gradient) in
            self.weights[start..].iter_mut().zip(moments).zip(gradient)
        {
            let gradient = gradient + TRACE;
            *mean = step.momentum * *mean + (1.0 - step.momentum) * gradient;
            *square = BETA_2 * *square + (1.0 - BETA_2) * gradient * gradient;
            *weight -=
                step.learning_rate * (*mean / (square.sqrt() + EPSILON) + WEIGHT_DECAY * *weight);
        }
    }
}

//! A network's weights as real numbers: inputs, a wide layer, a narrow layer and outputs.

use cardlab_engine::Rng;

/// The units of the two layers.
pub(crate) const WIDE: usize = 256;
pub(crate) const NARROW: usize = 64;
/// A unit's level is cut off at 0 and at this, so that it fits 16 bits.
pub(crate) const CEILING: f32 = 16.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Layers {
    pub outputs: usize,
    /// A row for each input.
    pub first: Vec<f32>,
    /// The parts of a [`Head`], one after the other.
    pub head: Vec<f32>,
}

/// All weights after the first layer's.
pub(crate) struct Head<T> {
    /// A row for each wide unit.
    pub second: T,
    pub second_bias: T,
    /// A row for each output.
    pub third: T,
    pub third_bias: T,
}

impl Layers {
    pub fn zeros(inputs: usize, outputs: usize) -> Self {
        let head = vec![0.0; (WIDE + 1) * NARROW + outputs * (NARROW + 1)];
        Self { outputs, first: vec![0.0; inputs * WIDE], head }
    }

    /// Its outputs are all near zero.
    pub fn random(inputs: usize, outputs: usize, rng: &mut Rng) -> Self {
        let mut fill = |weights: &mut [f32], reach: f32| {
            weights.fill_with(|| reach * (2.0 * rng.fraction() as f32 - 1.0));
        };
        let mut layers = Self::zeros(inputs, outputs);
        fill(&mut layers.first, 0.1);
        let head = Head::of_mut(&mut layers.head);
        // He's scale, which keeps the levels' spread from layer to layer.
        fill(head.second, (6.0 / WIDE as f32).sqrt());
        fill(head.third, 0.05);
        layers
    }

    pub fn inputs(&self) -> usize {
        self.first.len() / WIDE
    }

    pub fn head(&self) -> Head<&[f32]> {
        let (second, rest) = self.head.split_at(WIDE * NARROW);
        let (second_bias, rest) = rest.split_at(NARROW);
        let (third, third_bias) = rest.split_at(self.outputs * NARROW);
        Head { second, second_bias, third, third_bias }
    }
}

impl<'a> Head<&'a mut [f32]> {
    /// The parts of a head, or of its gradient.
    pub fn of_mut(head: &'a mut [f32]) -> Self {
        let (second, rest) = head.split_at_mut(WIDE * NARROW);
        let (second_bias, rest) = rest.split_at_mut(NARROW);
        let (third, third_bias) = rest.split_at_mut(rest.len() / (NARROW + 1) * NARROW);
        Self { second, second_bias, third, third_bias }
    }
}

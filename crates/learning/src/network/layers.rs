//! A network's weights as real numbers: inputs, a wide layer, a narrow layer and outputs.

use std::fmt;

use cardlab_engine::{InputError, Rng};
use serde::{Deserialize, Serialize};

/// A unit's level is cut off at 0 and at this, so that it fits 16 bits.
pub(crate) const CEILING: f32 = 16.0;
/// The layers' sizes are multiples of these, which fill whole vectors.
pub(crate) const WIDE_STEP: usize = 64;
const NARROW_STEP: usize = 8;
const MAX_WIDE: usize = 2048;
const MAX_NARROW: usize = 256;

/// The numbers of units in the two hidden layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<usize>", into = "Vec<usize>")]
pub struct Widths {
    pub(crate) wide: usize,
    pub(crate) narrow: usize,
}

impl Default for Widths {
    fn default() -> Self {
        Self { wide: 256, narrow: 64 }
    }
}

impl Widths {
    /// Whether these are the default ones.
    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }

    /// Whether neither layer of `other` is larger.
    pub fn holds(&self, other: Self) -> bool {
        self.wide >= other.wide && self.narrow >= other.narrow
    }
}

impl TryFrom<Vec<usize>> for Widths {
    type Error = InputError;

    fn try_from(sizes: Vec<usize>) -> Result<Self, InputError> {
        let fits =
            |size: usize, step, most| (step..=most).contains(&size) && size.is_multiple_of(step);
        match sizes[..] {
            [wide, narrow]
                if fits(wide, WIDE_STEP, MAX_WIDE) && fits(narrow, NARROW_STEP, MAX_NARROW) =>
            {
                Ok(Self { wide, narrow })
            }
            _ => Err(InputError::new(format!(
                "a network has two layers, such as 512,64: a multiple of {WIDE_STEP} up to {MAX_WIDE}, \
                 and a multiple of {NARROW_STEP} up to {MAX_NARROW}"
            ))),
        }
    }
}

impl From<Widths> for Vec<usize> {
    fn from(widths: Widths) -> Self {
        vec![widths.wide, widths.narrow]
    }
}

impl fmt::Display for Widths {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.wide, self.narrow)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Layers {
    pub widths: Widths,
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
    pub fn zeros(inputs: usize, widths: Widths, outputs: usize) -> Self {
        let Widths { wide, narrow } = widths;
        let head = vec![0.0; (wide + 1) * narrow + outputs * (narrow + 1)];
        Self { widths, outputs, first: vec![0.0; inputs * wide], head }
    }

    /// Its outputs are all near zero.
    pub fn random(inputs: usize, widths: Widths, outputs: usize, rng: &mut Rng) -> Self {
        let mut fill = |weights: &mut [f32], reach: f32| {
            weights.fill_with(|| reach * (2.0 * rng.fraction() as f32 - 1.0));
        };
        let mut layers = Self::zeros(inputs, widths, outputs);
        fill(&mut layers.first, 0.05);
        let head = Head::of_mut(&mut layers.head, widths);
        // He's scale, which keeps the levels' spread from layer to layer.
        fill(head.second, (6.0 / widths.wide as f32).sqrt());
        fill(head.third, 0.05);
        layers
    }

    /// Takes over the weights of `smaller`, and cuts the further units off from what follows them.
    /// Its outputs are then those of `smaller`, until it learns.
    pub fn adopt(&mut self, smaller: &Self) {
        let copy_rows = |to: &mut [f32], columns: usize, from: &[f32], fewer: usize| {
            for (to, from) in to.chunks_exact_mut(columns).zip(from.chunks_exact(fewer)) {
                to[..fewer].copy_from_slice(from);
            }
        };
        let Widths { wide, narrow } = self.widths;
        let fewer = smaller.widths;
        let from = smaller.head();
        let to = Head::of_mut(&mut self.head, self.widths);
        copy_rows(&mut self.first, wide, &smaller.first, fewer.wide);
        to.second.chunks_exact_mut(narrow).for_each(|row| row[..fewer.narrow].fill(0.0));
        copy_rows(to.second, narrow, from.second, fewer.narrow);
        copy_rows(to.second_bias, narrow, from.second_bias, fewer.narrow);
        to.third.fill(0.0);
        copy_rows(to.third, narrow, from.third, fewer.narrow);
        to.third_bias.copy_from_slice(from.third_bias);
    }

    pub fn inputs(&self) -> usize {
        self.first.len() / self.widths.wide
    }

    pub fn head(&self) -> Head<&[f32]> {
        let Widths { wide, narrow } = self.widths;
        let (second, rest) = self.head.split_at(wide * narrow);
        let (second_bias, rest) = rest.split_at(narrow);
        let (third, third_bias) = rest.split_at(self.outputs * narrow);
        Head { second, second_bias, third, third_bias }
    }
}

impl<'a> Head<&'a mut [f32]> {
    /// The parts of a head, or of its gradient.
    pub fn of_mut(head: &'a mut [f32], Widths { wide, narrow }: Widths) -> Self {
        let (second, rest) = head.split_at_mut(wide * narrow);
        let (second_bias, rest) = rest.split_at_mut(narrow);
        let (third, third_bias) = rest.split_at_mut(rest.len() / (narrow + 1) * narrow);
        Self { second, second_bias, third, third_bias }
    }
}

#[test]
fn a_network_that_has_grown_gives_the_same_logits() {
    let random =
        |wide, narrow| Layers::random(8, Widths { wide, narrow }, 3, &mut Rng::new(wide as u64));
    let logits = |layers: &Layers| {
        let candidates = crate::features::Candidates { own: vec![0, 1, 2], shared: Vec::new() };
        super::Network::new(layers, false).logits(&[0, 3, 7], &candidates)
    };
    let small = random(64, 8);
    let mut large = random(320, 72);
    assert_ne!(logits(&large), logits(&small));
    large.adopt(&small);
    assert_eq!(logits(&large), logits(&small));
}

//! A small fitted network: one hidden layer of rectifiers.

use crate::dispatch;
use crate::search::vectors::level;

/// The most units. Those that a fit leaves out have no weight.
const UNITS: usize = 64;

pub(super) struct Network<const IN: usize, const OUT: usize> {
    /// By input, so that the units' sums grow side by side in vectors.
    weights: [[f32; UNITS]; IN],
    biases: [f32; UNITS],
    shares: [[f32; OUT]; UNITS],
}

impl<const IN: usize, const OUT: usize> Network<IN, OUT> {
    /// Reads built-in weights. A line is a unit: its input weights, its bias and its output weights.
    pub fn new(text: &str) -> Self {
        let mut network =
            Self { weights: [[0.0; UNITS]; IN], biases: [0.0; UNITS], shares: [[0.0; OUT]; UNITS] };
        for (unit, line) in text.lines().enumerate() {
            let numbers: Vec<f32> =
                line.split_whitespace().filter_map(|word| word.parse().ok()).collect();
            assert_eq!(numbers.len(), IN + 1 + OUT, "the fit must match the inputs");
            (0..IN).for_each(|input| network.weights[input][unit] = numbers[input]);
            network.biases[unit] = numbers[IN];
            network.shares[unit].copy_from_slice(&numbers[IN + 1..]);
        }
        network
    }

    /// It adds in a fixed order, so every CPU gets the same bits.
    pub fn outputs(&self, inputs: &[f32; IN]) -> [f32; OUT] {
        dispatch!(level(), _simd => self.outputs_inline(inputs))
    }

    #[inline(always)]
    fn outputs_inline(&self, inputs: &[f32; IN]) -> [f32; OUT] {
        let mut sums = [0.0; UNITS];
        let mut outputs = [0.0; OUT];
        for (input, weights) in inputs.iter().zip(&self.weights).filter(|pair| *pair.0 != 0.0) {
            (0..UNITS).for_each(|unit| sums[unit] += input * weights[unit]);
        }
        for ((sum, bias), shares) in sums.iter().zip(self.biases).zip(&self.shares) {
            let level = (sum + bias).max(0.0);
            (0..OUT).for_each(|output| outputs[output] += level * shares[output]);
        }
        outputs
    }
}

#[test]
fn a_unit_below_zero_adds_nothing() {
    let network = Network::<2, 2>::new("1 2 0.5 1 -2\n-1 0 0.5 8 8\n");
    assert_eq!(network.outputs(&[1.0, 3.0]), [7.5, -15.0]);
}

//! A small fitted network: one hidden layer of rectifiers.

/// A unit's input weights, its bias and its output weights.
type Unit<const IN: usize, const OUT: usize> = ([f32; IN], f32, [f32; OUT]);

pub(crate) struct Network<const IN: usize, const OUT: usize>(Vec<Unit<IN, OUT>>);

impl<const IN: usize, const OUT: usize> Network<IN, OUT> {
    /// Reads built-in weights, a unit to a line. With none, every output is zero.
    pub fn new(text: &str) -> Self {
        let unit = |line: &str| -> Option<Unit<IN, OUT>> {
            let weights: Vec<f32> =
                line.split_whitespace().map(|word| word.parse().ok()).collect::<Option<_>>()?;
            let (inputs, rest) = weights.split_first_chunk()?;
            let (bias, outputs) = rest.split_first()?;
            Some((*inputs, *bias, outputs.try_into().ok()?))
        };
        Self(text.lines().map(unit).collect::<Option<_>>().expect("the fit matches the inputs"))
    }

    /// It adds in a fixed order, so every CPU gets the same bits.
    pub fn outputs(&self, inputs: &[f32; IN]) -> [f32; OUT] {
        let mut outputs = [0.0; OUT];
        for (weights, bias, shares) in &self.0 {
            let sum: f32 = inputs.iter().zip(weights).map(|(input, weight)| input * weight).sum();
            let level = (sum + bias).max(0.0);
            outputs.iter_mut().zip(shares).for_each(|(output, share)| *output += level * share);
        }
        outputs
    }
}

#[test]
fn a_unit_below_zero_adds_nothing() {
    let network = Network::<2, 2>::new("1 2 0.5 1 -2\n-1 0 0.5 8 8\n");
    assert_eq!(network.outputs(&[1.0, 3.0]), [7.5, -15.0]);
}

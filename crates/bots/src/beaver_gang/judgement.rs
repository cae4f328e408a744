//! What playouts by rules of thumb miss about an action, against seats that search.
//!
//! Such seats read the play, so decoys and what a move gives away count for more than playouts
//! show. A small network, fitted by `fit/judgement.py`, gives the difference in points.

use std::sync::{Arc, LazyLock};

use super::features::{FEATURES, Features};

static FITTED: LazyLock<Judgement> = LazyLock::new(|| {
    Judgement::parse(include_str!("../../fit/judgement.txt")).expect("the fit matches the features")
});

/// One hidden layer of rectifiers. Each has its input weights, its bias and its output weight.
#[derive(Clone, Debug)]
pub(super) struct Judgement(Arc<[[f32; FEATURES + 2]]>);

impl Judgement {
    pub fn fitted() -> Self {
        FITTED.clone()
    }

    /// A line is a unit.
    pub fn parse(text: &str) -> Option<Self> {
        let unit = |line: &str| {
            let weights = line.split_whitespace().map(|word| word.parse().ok());
            weights.collect::<Option<Vec<f32>>>()?.try_into().ok()
        };
        text.lines().map(unit).collect::<Option<_>>().map(Self)
    }

    /// Only differences between the actions of one decision have a meaning.
    pub fn points(&self, features: &Features) -> f32 {
        let output = |unit: &[f32; FEATURES + 2]| {
            let input: f32 = features.iter().zip(unit).map(|(value, weight)| value * weight).sum();
            (input + unit[FEATURES]).max(0.0) * unit[FEATURES + 1]
        };
        self.0.iter().map(output).sum()
    }
}

//! What a comparison asks.

use std::ops::RangeInclusive;

use cardlab_engine::InputError;
use cardlab_tournament::catalogue::Rules;
use cardlab_tournament::settings::count::PLAYOUTS;
use cardlab_tournament::settings::{Measure, Written};
use cardlab_tournament::shared_settings;

use super::appraisal::Appraisal;
use super::looks::Looks;

const ALPHAS: RangeInclusive<f64> = 1e-9..=0.5;

shared_settings! {
    macro question_settings;

    /// The settings that decide a verdict.
    pub(crate) struct Question {
        /// What decides: the share of games won, or the lead, which is the points ahead of the
        /// other seats' mean.
        on: Measure = "wins",
        /// Ask whether the difference is more than this, which may be negative: 0.005 is half a
        /// point of win rate.
        above: f64,
        /// The largest difference that counts as equivalent. Unless it is given, that is 0.005 in
        /// win rate, or 0.1 points of lead.
        margin: f64,
        /// The chance of a false verdict.
        alpha: f64 = "0.05",
        /// Play only A's games, and value each move in which B would differ by so many pairs of
        /// playouts. That takes much of the luck out, so it needs fewer games.
        playouts: u64 in PLAYOUTS = "0",
    }
}
pub(crate) use question_settings;

impl Question {
    /// The looks of a comparison of a fixed size, in a game with these `rules`.
    pub fn looks(&self, rules: &dyn Rules) -> Result<Looks, InputError> {
        let (usual_margin, most) = match self.on() {
            Measure::Wins => (0.005, 1.0),
            Measure::Lead => (0.1, 1e9),
        };
        if let (Some(_), Some(above)) = (&self.margin, &self.above) {
            return Err(
                above.fault("--above has no verdict `equivalent`, so --margin cannot go with it")
            );
        }
        let margin = self.margin.clone().unwrap_or(Written::new(usual_margin));
        let above = |above| within("above", above, -most..=most);
        Ok(Looks {
            alpha: within("alpha", &self.alpha(), ALPHAS)?,
            margin: within("margin", &margin, 0.0..=most)?,
            above: self.above.as_ref().map(above).transpose()?,
            on: self.on(),
            is_sequential: false,
            reach: None,
            playouts: Appraisal::new(rules, self.playouts()),
        })
    }
}

/// The `number` that was given for `key`, which must be in `range`.
pub(super) fn within(
    key: &str,
    number: &Written<f64>,
    range: RangeInclusive<f64>,
) -> Result<f64, InputError> {
    let (value, low, high) = (number.value, range.start(), range.end());
    let fault = || number.fault(format!("{key}: `{value}` is no number from {low} to {high}"));
    range.contains(&value).then_some(value).ok_or_else(fault)
}

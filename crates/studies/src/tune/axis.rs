//! One parameter that is varied, and the values that it can take.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use cardlab_engine::{
    InputError, Param, Span, excerpt, join_choices, normal_key, real_number, split_choices,
    whole_number,
};

/// Up to here, whole numbers are exact with room to spare.
const MAX_BOUND: f64 = 1e14;
/// The narrowest range, as a part of its larger bound.
const LEAST_WIDTH: f64 = 1e-9;
/// A positive range that spans this factor is searched by ratios.
const LOGARITHMIC: f64 = 100.0;

#[derive(Clone, Debug)]
pub(super) struct Axis {
    pub name: String,
    pub values: Values,
}

#[derive(Clone, Debug)]
pub(super) enum Values {
    Numbers(NumberScale),
    Choices(Vec<String>),
}

/// The multiples of a step within a range. A *position* on it is from 0 to 1.
#[derive(Clone, Debug)]
pub(super) struct NumberScale {
    low: f64,
    high: f64,
    pub step: f64,
}

impl NumberScale {
    /// Without a `step`, it gets a power of ten that is too fine to matter.
    pub fn new(range: RangeInclusive<f64>, step: Option<f64>) -> Result<Self, String> {
        let (low, high) = range.into_inner();
        let size = low.abs().max(high.abs());
        if low >= high {
            return Err("the lower bound must come first, and be below the upper".to_owned());
        } else if size > MAX_BOUND {
            return Err(format!("give a range within the limit of ±{MAX_BOUND:e}"));
        } else if high - low < LEAST_WIDTH * size.max(1e-100) {
            return Err("the range is too narrow".to_owned());
        }
        let scale = Self { low, high, step: 0.0 };
        let unit = if scale.is_logarithmic() { low } else { (high - low) / 5.0 };
        let fine = libm::pow(10.0, libm::log10(unit).floor() - 2.0);
        Ok(Self { step: step.unwrap_or(fine), ..scale })
    }

    fn is_logarithmic(&self) -> bool {
        self.low > 0.0 && self.high >= LOGARITHMIC * self.low
    }

    pub fn number_at(&self, position: f64) -> f64 {
        let position = position.clamp(0.0, 1.0);
        match self.is_logarithmic() {
            true => self.low * libm::pow(self.high / self.low, position),
            false => self.low + (self.high - self.low) * position,
        }
    }

    pub fn position_of(&self, number: f64) -> f64 {
        let number = number.clamp(self.low, self.high);
        match self.is_logarithmic() {
            true => libm::log(number / self.low) / libm::log(self.high / self.low),
            false => (number - self.low) / (self.high - self.low),
        }
    }

    /// The nearest value.
    pub fn text(&self, number: f64) -> String {
        let nearest = ((number / self.step).round() * self.step).clamp(self.low, self.high);
        // Fifteen digits hide the error of multiplying by 0.1.
        (format!("{nearest:.14e}").parse().unwrap_or(nearest) + 0.0).to_string()
    }
}

impl Axis {
    /// Reads `NAME`, `NAME=LOW..HIGH` or `NAME=A/B`. `params` are the bot's, if it declares any.
    pub fn parse(text: &str, params: Option<&[Param]>) -> Result<Self, InputError> {
        let (name, given) =
            text.split_once('=').map_or((text, None), |(name, given)| (name, Some(given)));
        let name = normal_key(name);
        if name.is_empty() || !name.chars().all(|letter| letter.is_alphanumeric() || letter == '-')
        {
            let text = excerpt(text);
            return Err(InputError::new(format!(
                "`{text}` is not NAME, NAME=LOW..HIGH or NAME=A/B"
            )));
        }
        let declared = |params: &[Param]| {
            let unknown =
                || InputError::unknown("parameter", &name, params.iter().map(Param::name));
            params.iter().find(|param| param.name() == name).map(Span::of).ok_or_else(unknown)
        };
        let values = values(given, params.map(declared).transpose()?.flatten());
        let fault = |cause| InputError::new(format!("in `{}`: {cause}", excerpt(text)));
        Ok(Self { values: values.map_err(fault)?, name })
    }

    /// How many values it has.
    pub fn size(&self) -> f64 {
        match &self.values {
            Values::Numbers(scale) => ((scale.high - scale.low) / scale.step).round() + 1.0,
            Values::Choices(choices) => choices.len() as f64,
        }
    }

    /// All values, of which there must be few.
    pub fn all(&self) -> Vec<String> {
        match &self.values {
            Values::Numbers(scale) => {
                let value = |index| scale.text(scale.low + f64::from(index) * scale.step);
                (0..self.size() as u32).map(value).collect()
            }
            Values::Choices(choices) => choices.clone(),
        }
    }

    /// The values that show whether the bot takes all.
    pub fn extremes(&self) -> Vec<String> {
        match &self.values {
            Values::Numbers(scale) => vec![scale.low.to_string(), scale.high.to_string()],
            Values::Choices(choices) => choices.clone(),
        }
    }

    /// Where a bot starts that has no value of its own.
    pub fn middle(&self) -> String {
        match &self.values {
            Values::Numbers(scale) => scale.text(scale.number_at(0.5)),
            Values::Choices(choices) => choices[0].clone(),
        }
    }

    /// As `--vary` takes it.
    pub fn entry(&self) -> String {
        match &self.values {
            Values::Numbers(scale) if scale.step == 1.0 => {
                format!("{}={}..{}", self.name, scale.low, scale.high)
            }
            Values::Numbers(scale) => format!("{}={:?}..{:?}", self.name, scale.low, scale.high),
            Values::Choices(choices) => format!("{}={}", self.name, join_choices(choices)),
        }
    }
}

fn values(given: Option<&str>, declared: Option<Span>) -> Result<Values, String> {
    let span = match given {
        None => declared.ok_or("it has no range of its own: write NAME=LOW..HIGH or NAME=A/B")?,
        Some(given) => match given.split_once("..").filter(|_| !given.contains('/')) {
            Some((low, high)) => numbers([low, high], declared)?,
            None => Span::Choices(split_choices(given).map_err(|error| error.to_string())?),
        },
    };
    match span {
        Span::Numbers(range, step) => NumberScale::new(range, step).map(Values::Numbers),
        Span::Choices(choices) => {
            let distinct: HashSet<&String> =
                choices.iter().filter(|word| !word.is_empty()).collect();
            if distinct.len() < choices.len().max(2) {
                return Err("write a range as LOW..HIGH, or different choices as A/B".to_owned());
            }
            Ok(Values::Choices(choices))
        }
    }
}

fn numbers(bounds: [&str; 2], declared: Option<Span>) -> Result<Span, String> {
    let number = |text| real_number(text).ok_or(format!("`{}` is no number", excerpt(text)));
    let is_whole = |text: &&str| !text.contains('.') && whole_number(text).is_ok();
    let step = match declared {
        Some(Span::Numbers(_, step)) => step,
        Some(Span::Choices(_)) => return Err("it takes words, so write A/B".to_owned()),
        None => bounds.iter().all(is_whole).then_some(1.0),
    };
    Ok(Span::Numbers(number(bounds[0])?..=number(bounds[1])?, step))
}

//! The width of plots.

use cardlab_engine::{InputError, excerpt, real_number};

/// Each with its pixels.
const UNITS: [(&str, f64); 5] =
    [("mm", 96.0 / 25.4), ("cm", 96.0 / 2.54), ("in", 96.0), ("pt", 96.0 / 72.0), ("px", 1.0)];
const LEAST: f64 = 200.0;
const MOST: f64 = 4000.0;

/// The pixels of a length such as `8.5cm`.
pub(crate) fn pixels(length: &str) -> Result<f64, InputError> {
    let fault = |cause: &str| InputError::new(format!("width: `{}` {cause}", excerpt(length)));
    let text = length.trim().to_lowercase();
    let in_unit = |(unit, size): (&str, f64)| Some((text.strip_suffix(unit)?.trim(), size));
    let (number, size) = UNITS.into_iter().find_map(in_unit).unwrap_or((&text, 1.0));
    let number = real_number(number)
        .ok_or_else(|| fault("is no length such as 8.5cm, 85mm, 3.3in, 240pt or 640px"))?;
    match number * size {
        pixels if (LEAST..=MOST).contains(&pixels) => Ok(pixels),
        _ => Err(fault(&format!("is not from {LEAST}px (5.3cm) to {MOST}px (105cm)"))),
    }
}

//! Sweeps: one table for each value of a setting, or of a `{placeholder}` in a spec.

use cardlab_engine::{InputError, LabelledSpec};

use super::setting::{Values, find_setting};
use super::table::SWEPT;
use crate::settings::{TableSettings, Written, placeholder};

/// The most tables of one run.
pub(super) const MAX_TABLES: usize = 10_000;

#[derive(Clone, Debug)]
pub(super) struct Sweep {
    pub key: String,
    /// Never empty.
    pub values: Vec<Written>,
}

impl Sweep {
    /// Whether it sweeps a setting. Otherwise it fills a placeholder.
    fn is_of_setting(&self) -> bool {
        SWEPT.contains(&self.key.as_str())
    }

    pub fn is_set_in(&self, values: &Values) -> bool {
        self.is_of_setting() && values.has(&self.key)
    }

    /// Whether it changes a table with these values.
    pub fn applies(&self, values: &Values) -> bool {
        let mut specs = values.texts("game").iter().chain(values.texts("bots"));
        self.is_of_setting()
            || specs.any(|spec| placeholder::all(&spec.value).any(|(_, key)| key == self.key))
    }

    pub fn unused(&self) -> InputError {
        let key = &self.key;
        let error = InputError::unknown("setting to sweep", key, SWEPT);
        self.values[0].fault(format!(
            "{error}. To sweep an option or a parameter, write {{{key}}} as its value in a spec"
        ))
    }
}

/// One point of a grid.
pub(super) struct Point {
    pub settings: TableSettings,
    /// Each sweep's key and value.
    pub swept: Vec<(String, String)>,
}

/// The point with this `index`. The last sweep runs fastest. `declared` also has the keys of
/// sweeps that do not apply, which a misspelt placeholder may mean.
pub(super) fn point(
    values: &Values,
    sweeps: &[&Sweep],
    declared: &[&str],
    mut index: usize,
) -> Result<Point, InputError> {
    let mut values = values.clone();
    let mut chosen = Vec::new();
    for &sweep in sweeps.iter().rev() {
        chosen.insert(0, (sweep, &sweep.values[index % sweep.values.len()]));
        index /= sweep.values.len();
    }
    for &(sweep, value) in chosen.iter().filter(|(sweep, _)| sweep.is_of_setting()) {
        values.set(find_setting(&TableSettings::settings(), &sweep.key)?, vec![value.clone()])?;
    }
    let mut settings = TableSettings::read(&values)?;
    for spec in settings.game.iter_mut().chain(settings.bots.iter_mut().flatten()) {
        fill_in(spec, &chosen, declared)?;
    }
    let swept = chosen.iter().map(|(sweep, value)| (sweep.key.clone(), value.value.clone()));
    Ok(Point { settings, swept: swept.collect() })
}

fn fill_in(
    spec: &mut Written,
    chosen: &[(&Sweep, &Written)],
    declared: &[&str],
) -> Result<(), InputError> {
    let template = spec.value.clone();
    for (placeholder, key) in placeholder::all(&template) {
        let parsed = template.parse::<LabelledSpec>().ok();
        let Some((_, value)) = chosen.iter().find(|(sweep, _)| sweep.key == key) else {
            // Braces in a label are only text.
            if parsed.is_some_and(|parsed| !parsed.spec.to_string().contains('{')) {
                continue;
            }
            return Err(spec.blame(InputError::unknown("sweep", &key, declared)));
        };
        spec.value = spec.value.replace(placeholder, &value.value);
        let line = value.source.as_ref().and_then(|source| source.line);
        if let Some((source, line)) = spec.source.as_mut().zip(line) {
            source.remark += &format!(" (with {key} = {} from line {line})", value.value);
        }
        let label = parsed.and_then(|parsed| parsed.label).filter(|label| !label.contains('{'));
        spec.series = Some(label.unwrap_or_else(|| template.clone()));
    }
    Ok(())
}

/// The values from `from` to `to`, both included.
pub fn range(from: f64, to: f64, step: f64) -> Result<Vec<String>, InputError> {
    let steps = ((to - from) / step + 1e-9).floor();
    if !step.is_finite() || !(0.0..MAX_TABLES as f64).contains(&steps) {
        return Err(InputError::new(format!(
            "from {from} to {to} in steps of {step} gives no value, or more than {MAX_TABLES}"
        )));
    }
    // Ten decimals hide the error of adding up 0.1.
    let text = |value: f64| (format!("{value:.10}").parse().unwrap_or(value) + 0.0).to_string();
    Ok((0..=steps as u32).map(|index| text(from + f64::from(index) * step)).collect())
}

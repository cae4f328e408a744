//! Sweeps: one table for each value of a setting, or of a `{placeholder}` in a spec.

use cardlab_engine::{Entry, InputError};

use super::{MAX_TABLES, TableSettings, Text};

/// The settings that a sweep can set directly.
pub(super) const SWEPT_SETTINGS: [&str; 8] =
    ["game", "bots", "players", "games", "seed", "deals", "seating", "by"];

#[derive(Clone, Debug)]
pub(super) struct Sweep {
    pub key: String,
    /// Never empty.
    pub values: Vec<Text>,
}

impl Sweep {
    /// Whether it changes a table with these settings.
    pub fn applies(&self, settings: &TableSettings) -> bool {
        let mut specs = settings.game.iter().chain(settings.bots.iter().flatten());
        SWEPT_SETTINGS.contains(&self.key.as_str())
            || specs.any(|spec| placeholders(&spec.text).any(|(_, key)| key == self.key))
    }

    pub fn unused(&self) -> InputError {
        let key = &self.key;
        let error = InputError::unknown("setting to sweep", key, SWEPT_SETTINGS);
        self.values[0].blame(InputError::new(format!(
            "{error}. To sweep an option or a parameter, write {{{key}}} as its value in a spec"
        )))
    }
}

pub(super) fn normal_key(key: &str) -> String {
    key.trim().to_lowercase().replace('_', "-")
}

/// Each `{key}` in `text`, as written and as a key.
fn placeholders(text: &str) -> impl Iterator<Item = (&str, String)> {
    text.match_indices('{').filter_map(|(start, _)| {
        let written = &text[start..=start + text[start..].find('}')?];
        Some((written, normal_key(&written[1..written.len() - 1])))
    })
}

/// The settings at one point of the grid, and its swept values. The last sweep runs fastest.
/// `declared` also has the keys of sweeps that do not apply, which a misspelt placeholder may mean.
pub(super) fn at(
    settings: &TableSettings,
    sweeps: &[&Sweep],
    declared: &[&str],
    mut point: usize,
) -> Result<(TableSettings, Vec<(String, String)>), InputError> {
    let (mut settings, mut chosen) = (settings.clone(), Vec::new());
    for sweep in sweeps.iter().rev() {
        chosen.insert(0, (sweep.key.as_str(), &sweep.values[point % sweep.values.len()]));
        point /= sweep.values.len();
    }
    for &(key, value) in chosen.iter().filter(|(key, _)| SWEPT_SETTINGS.contains(key)) {
        settings.set(key, std::slice::from_ref(value))?;
    }
    for spec in settings.game.iter_mut().chain(settings.bots.iter_mut().flatten()) {
        let template = spec.text.clone();
        for (written, key) in placeholders(&template) {
            let Some((_, value)) = chosen.iter().find(|(name, _)| *name == key) else {
                // Braces in a label are only text.
                if template.parse().is_ok_and(|entry: Entry| !entry.spec.to_string().contains('{'))
                {
                    continue;
                }
                return Err(spec.blame(InputError::unknown("sweep", &key, declared)));
            };
            spec.text = spec.text.replace(written, &value.text);
            let line = value
                .place
                .as_deref()
                .and_then(|place| place.rsplit(", ").next())
                .unwrap_or_default();
            spec.place = spec
                .place
                .take()
                .map(|place| format!("{place} (with {key} = {} from {line})", value.text));
            let label = template
                .parse()
                .ok()
                .and_then(|entry: Entry| entry.label)
                .filter(|label| !label.contains('{'));
            spec.series = Some(label.unwrap_or_else(|| template.clone()));
        }
    }
    Ok((
        settings,
        chosen.into_iter().map(|(key, value)| (key.to_owned(), value.text.clone())).collect(),
    ))
}

/// The values from `from` to `to`, both included.
pub(super) fn range(from: f64, to: f64, step: f64) -> Result<Vec<String>, InputError> {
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

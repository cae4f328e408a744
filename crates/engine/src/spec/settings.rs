//! The values that a spec gives to a game's options or a bot's parameters.

use super::grammar::{bracket, written_name};
use super::{Param, Spec};
use crate::{InputError, Seat};

/// A checked value for every [`Param`] of one game or bot.
///
/// The getters panic if asked for a parameter that was not declared with that type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    name: String,
    values: Vec<Setting>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Setting {
    key: String,
    text: String,
    is_default: bool,
    is_path: bool,
    nested: Option<Settings>,
}

/// A bit for each of a game's first 32 options, by their names, that differs from its default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChangedOptions(u32);

impl ChangedOptions {
    /// Whether each of them, of the `declared` options, is one of the `known` ones.
    pub fn are_among(self, mut declared: Vec<Param>, known: &[&str]) -> bool {
        assert!(declared.len() <= 32, "each option has a bit");
        declared.sort_by_key(Param::name);
        (0..)
            .zip(declared)
            .all(|(bit, param)| self.0 >> bit & 1 == 0 || known.contains(&param.name()))
    }
}

/// What the spec of one game or bot is checked against.
pub struct Declaration<'a> {
    /// The game's or bot's name.
    pub name: &'a str,
    /// What messages call one of `params`.
    pub noun: &'a str,
    /// Its options or parameters.
    pub params: &'a [Param],
}

impl Declaration<'_> {
    /// Checks the options of `spec`. `nested` resolves the value of a [`Param::bot`].
    pub fn resolve(
        &self,
        spec: &Spec,
        nested: &dyn Fn(&Spec) -> Result<Settings, InputError>,
    ) -> Result<Settings, InputError> {
        let names = || self.params.iter().map(Param::name);
        if let Some((key, _)) = spec.options().find(|(key, _)| names().all(|name| name != *key)) {
            return Err(InputError::unknown(self.noun, key, names()).within(self.name));
        }
        let setting = |param: &Param| {
            let key = param.name();
            let mut text = param.canonical(spec.get(key).unwrap_or(&param.default))?;
            let mut inner = None;
            if param.is_bot() {
                let settings = nested(&text.parse()?).map_err(|error| error.within(key))?;
                text = settings.short_spec();
                inner = Some(settings);
            }
            Ok(Setting {
                key: key.to_owned(),
                is_default: text == param.default,

                is_path: param.is_path(),
                text,
                nested: inner,
            })
        };
        let values: Result<Vec<_>, InputError> = self.params.iter().map(setting).collect();
        Ok(Settings::new(self.name, values.map_err(|error| error.within(self.name))?))
    }
}

/// The settings of a bot that declares nothing, such as an outside program: all that `spec` gives.
pub fn undeclared(spec: &Spec) -> Settings {
    let setting = |(key, text): (&str, &str)| Setting {
        key: key.to_owned(),
        text: text.to_owned(),
        ..Setting::default()
    };
    Settings::new(spec.name(), spec.options().map(setting).collect())
}

impl Settings {
    fn new(name: &str, mut values: Vec<Setting>) -> Self {
        values.sort_by(|a, b| a.key.cmp(&b.key));
        Self { name: name.to_owned(), values }
    }

    /// The game's or bot's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The spec with aliases resolved, options sorted and defaults dropped.
    pub fn short_spec(&self) -> String {
        let changed = self.values.iter().filter(|setting| !setting.is_default);
        changed.fold(written_name(&self.name), |spec, setting| {
            format!("{spec}:{}={}", setting.key, bracket(&setting.text))
        })
    }

    /// The spec with every option spelled out.
    pub fn full_spec(&self) -> String {
        self.values.iter().fold(written_name(&self.name), |spec, setting| {
            let text = setting.nested.as_ref().map_or(setting.text.clone(), Self::full_spec);
            format!("{spec}:{}={}", setting.key, bracket(&text))
        })
    }

    /// Which options differ from their defaults.
    #[doc(hidden)]
    pub fn changed(&self) -> ChangedOptions {
        ChangedOptions(
            self.values
                .iter()
                .rev()
                .fold(0, |bits, setting| bits << 1 | u32::from(!setting.is_default)),
        )
    }

    /// The values that were given to any [`Param::path`].
    pub fn paths(&self) -> impl Iterator<Item = &std::path::Path> {
        let given = self.values.iter().filter(|setting| setting.is_path && !setting.is_default);
        given.map(|setting| setting.text.as_ref())
    }

    /// Every key with its value as text, sorted by key.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.values.iter().map(|setting| (setting.key.as_str(), setting.text.as_str()))
    }

    fn setting(&self, key: &str) -> &Setting {
        let setting = self.values.iter().find(|setting| setting.key == key);
        setting.unwrap_or_else(|| panic!("`{}` declares no parameter `{key}`", self.name))
    }

    /// The value of a [`Param::choice`] or a [`Param::path`].
    pub fn word(&self, key: &str) -> &str {
        &self.setting(key).text
    }

    /// The value of a [`Param::integer`].
    pub fn integer(&self, key: &str) -> i64 {
        self.word(key).parse().expect("the parameter is declared as an integer")
    }

    /// The values of a [`Param::integers`].
    pub fn integers(&self, key: &str) -> Vec<i64> {
        let number = |part: &str| part.parse().expect("the parameter is declared as integers");
        self.word(key).split('/').map(number).collect()
    }

    /// The value of a [`Param::number`] or a [`Param::multiple`].
    pub fn number(&self, key: &str) -> f64 {
        self.word(key).parse().expect("the parameter is declared as a number")
    }

    /// The value of a [`Param::seat_or_cut`]; `None` is `cut`.
    pub fn seat(&self, key: &str) -> Option<Seat> {
        self.word(key).parse().ok().map(Seat::new)
    }

    /// The value of a [`Param::bot`].
    pub fn bot(&self, key: &str) -> &Self {
        self.setting(key).nested.as_ref().expect("the parameter is declared as a bot")
    }

    /// The values of all [`Param::bot`]s.
    pub fn bots(&self) -> impl Iterator<Item = &Self> {
        self.values.iter().filter_map(|setting| setting.nested.as_ref())
    }
}

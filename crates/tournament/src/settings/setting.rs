//! One setting as it is declared, and the values that were given for some.

use cardlab_engine::InputError;

use super::count::Count;
use super::written::Written;

/// How a setting is written. It decides the shape of its flag, its key and its Python keyword.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    /// On or off.
    Switch,
    /// A whole number.
    Count,
    /// Whole numbers with commas between.
    Counts,
    /// Any number.
    Real,
    /// A number of seconds.
    Seconds,
    /// One of these words.
    Word(&'static [&'static str]),
    /// Any text.
    Text,
    /// The spec of a game.
    Game,
    /// The spec of a bot.
    Bot,
    /// Specs of bots with commas between.
    Bots,
    /// Names of a bot's parameters, each perhaps with its range, with commas between.
    Ranges,
    /// A path.
    File,
    /// `K/N`.
    Shard,
    /// `NAME=COMMAND`, any number of times.
    Programs,
}

/// The type of a setting.
pub trait SettingType {
    /// What the study gets.
    type Value;
    /// How it is written.
    const FORM: Form;

    /// Reads the `texts` of `setting`. There is exactly one, unless the form is a list.
    fn parse(setting: &Setting, texts: &[Written]) -> Result<Self::Value, InputError>;
}

/// One setting, as [`study!`](macro@crate::study) declares it.
#[derive(Clone, Debug)]
pub struct Setting {
    /// Its name, with underscores between the words.
    pub name: &'static str,
    /// A sentence or two for users.
    pub help: &'static str,
    /// Its default, as a user would write it.
    pub default: Option<&'static str>,
    /// How it is written.
    pub form: Form,
    /// The limits of a whole number.
    pub limits: Option<Count>,
    /// Refuses bad texts.
    pub check: fn(&Setting, &[Written]) -> Result<(), InputError>,
}

impl Setting {
    /// Its name as a flag and as a key of an experiment file.
    pub fn key(&self) -> String {
        self.name.replace('_', "-")
    }

    /// The value of its default, which it must have.
    pub fn default_value<T: SettingType>(&self) -> T::Value {
        let text = Written::new(self.default.expect("it has a default"));
        T::parse(self, &[text]).expect("the default is valid")
    }
}

/// The one of `settings` that has this `key`, or an error that suggests another.
pub fn find_setting<'a>(settings: &'a [Setting], key: &str) -> Result<&'a Setting, InputError> {
    let found = settings.iter().find(|setting| setting.key() == key);
    found.ok_or_else(|| InputError::unknown("setting", key, settings.iter().map(Setting::key)))
}

/// The error for a study that lacks the setting with this `key`.
pub fn missing(key: &str) -> InputError {
    InputError::new(format!("`{key}` is missing: give --{key}, or `{key}` in an experiment file"))
}

/// The texts that were given for settings, in order. A later one overrides an earlier one.
#[derive(Clone, Debug, Default)]
pub struct Values(Vec<(String, Vec<Written>)>);

impl Values {
    /// Checks and adds the `texts` of `setting`.
    pub fn set(&mut self, setting: &Setting, texts: Vec<Written>) -> Result<(), InputError> {
        (setting.check)(setting, &texts)?;
        self.0.push((setting.key(), texts));
        Ok(())
    }

    /// The texts that count for `key`, which are none if it was not given.
    pub fn texts(&self, key: &str) -> &[Written] {
        self.place(key).map_or(&[], |place| &self.0[place].1)
    }

    /// Whether `key` was given.
    pub fn has(&self, key: &str) -> bool {
        self.place(key).is_some()
    }

    pub(super) fn place(&self, key: &str) -> Option<usize> {
        self.0.iter().rposition(|(given, _)| given == key)
    }

    /// The value of `setting`, if it was given.
    pub fn get<T: SettingType>(&self, setting: &Setting) -> Result<Option<T::Value>, InputError> {
        let key = setting.key();
        let all = self.0.iter().filter(|(given, _)| *given == key);
        let texts = match T::FORM {
            Form::Programs => all.flat_map(|(_, texts)| texts.clone()).collect(),
            _ => self.texts(&key).to_vec(),
        };
        (!texts.is_empty()).then(|| T::parse(setting, &texts)).transpose()
    }

    /// These values, and those of `other` for the settings that these lack.
    #[must_use]
    pub fn or(&self, other: &Self) -> Self {
        Self([&other.0[..], &self.0].concat())
    }

    /// These values, except for that of `key`.
    #[must_use]
    pub fn without(&self, key: &str) -> Self {
        Self(self.0.iter().filter(|(given, _)| given != key).cloned().collect())
    }
}

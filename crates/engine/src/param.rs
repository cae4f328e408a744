//! Options of games and parameters of bots: what they allow, and the values that a spec gives them.

use std::ops::RangeInclusive;

use crate::spec::bracket;
use crate::{InputError, Seat, Spec, excerpt};

/// An option of a game, or a parameter of a bot.
#[derive(Clone, Debug)]
pub struct Param {
    name: &'static str,
    about: &'static str,
    default: String,
    default_text: Option<&'static str>,
    domain: Domain,
}

#[derive(Clone, Debug)]
enum Domain {
    Integers { count: usize, range: RangeInclusive<i64> },
    Number(RangeInclusive<f64>),
    Choice(&'static [&'static str]),
    SeatOrCut { players: usize },
    Bot,
}

impl Param {
    fn new(name: &'static str, default: String, domain: Domain) -> Self {
        Self { name, about: "", default, default_text: None, domain }
    }

    /// A whole number.
    pub fn integer(name: &'static str, default: i64, range: RangeInclusive<i64>) -> Self {
        Self::integers(name, &[default], range)
    }

    /// As many whole numbers as `default` has, written `4/3/2/1`.
    pub fn integers(name: &'static str, default: &[i64], range: RangeInclusive<i64>) -> Self {
        Self::new(name, slashed(default), Domain::Integers { count: default.len(), range })
    }

    /// A real number.
    pub fn number(name: &'static str, default: f64, range: RangeInclusive<f64>) -> Self {
        Self::new(name, default.to_string(), Domain::Number(range))
    }

    /// One of some lower-case `words`, of which the first is the default.
    pub fn choice(name: &'static str, words: &'static [&'static str]) -> Self {
        Self::new(name, words[0].to_owned(), Domain::Choice(words))
    }

    /// A seat's number, or by default `cut` for a random seat.
    pub fn seat_or_cut(name: &'static str, players: usize) -> Self {
        Self::new(name, "cut".to_owned(), Domain::SeatOrCut { players })
    }

    /// A rule-based bot with its own parameters. `default` is a short spec.
    pub fn bot(name: &'static str, default: &str) -> Self {
        Self::new(name, default.to_owned(), Domain::Bot)
    }

    /// Adds the description that `cardlab list` shows.
    #[must_use]
    pub fn about(mut self, about: &'static str) -> Self {
        self.about = about;
        self
    }

    /// Words to list in place of a default that depends on the player count.
    #[must_use]
    pub fn default_shown_as(mut self, text: &'static str) -> Self {
        self.default_text = Some(text);
        self
    }

    /// The key in a spec.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The description.
    pub fn description(&self) -> &'static str {
        self.about
    }

    /// The default, for people to read.
    pub fn default_text(&self) -> &str {
        self.default_text.unwrap_or(&self.default)
    }

    /// The allowed values, for people to read.
    pub fn allowed(&self) -> String {
        match &self.domain {
            Domain::Integers { count: 1, range } => {
                format!("a whole number from {} to {}", range.start(), range.end())
            }
            Domain::Integers { count, range } => {
                format!(
                    "{count} whole numbers from {} to {}, with / between",
                    range.start(),
                    range.end()
                )
            }
            Domain::Number(range) => format!("a number from {} to {}", range.start(), range.end()),
            Domain::Choice(words) => words.join(" or "),
            Domain::SeatOrCut { .. } => "cut or a seat's number, from 0".to_owned(),
            Domain::Bot => "a rule-based bot".to_owned(),
        }
    }

    /// The one spelling of `text` that specs in results use.
    fn canonical(&self, text: &str) -> Result<String, InputError> {
        let value = match &self.domain {
            Domain::Integers { count, range } => text
                .split('/')
                .map(|part| whole_number(part).filter(|number| range.contains(number)))
                .collect::<Option<Vec<_>>>()
                .filter(|numbers| numbers.len() == *count)
                .map(|numbers| slashed(&numbers)),
            // Adding zero turns -0 into 0.
            Domain::Number(range) => {
                text.parse().ok().filter(|x| range.contains(x)).map(|x: f64| (x + 0.0).to_string())
            }
            Domain::Choice(words) => {
                let word = text.replace('_', "-");
                if !words.contains(&word.as_str()) {
                    return Err(InputError::unknown(
                        &format!("`{}` value", self.name),
                        text,
                        *words,
                    ));
                }
                Some(word)
            }
            Domain::SeatOrCut { players } => match text.parse::<usize>() {
                Ok(seat) if seat >= *players => {
                    let (name, last) = (self.name, players - 1);
                    return Err(InputError::new(format!(
                        "`{name}={seat}` is no seat: {players} players sit in seats 0 to {last}"
                    )));
                }
                Ok(seat) => Some(seat.to_string()),
                Err(_) => (text == "cut").then(|| text.to_owned()),
            },
            Domain::Bot => Some(text.to_owned()),
        };
        value.ok_or_else(|| {
            let (name, allowed) = (self.name, self.allowed());
            InputError::new(format!("`{name}` must be {allowed}, not `{}`", excerpt(text)))
        })
    }
}

/// Reads `200`, and also `2e2` and `200.0`, as scripts write them.
fn whole_number(text: &str) -> Option<i64> {
    let text = text.trim().replace('_', "");
    let exact = |x: &f64| x.fract() == 0.0 && x.abs() < 1e15;
    text.parse().ok().or_else(|| text.parse().ok().filter(exact).map(|x| x as i64))
}

fn slashed(numbers: &[i64]) -> String {
    numbers.iter().map(i64::to_string).collect::<Vec<_>>().join("/")
}

/// A checked value for every [`Param`] of one game or bot.
///
/// The getters panic if asked for a parameter that was not declared with that type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    name: String,
    values: Vec<Setting>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Setting {
    key: &'static str,
    text: String,
    is_default: bool,
    nested: Option<Settings>,
}

impl Settings {
    /// Checks the options of `spec` against `params`. `nested` resolves the value of a
    /// [`Param::bot`], and `noun` is what messages call a parameter.
    #[doc(hidden)]
    pub fn resolve(
        name: &str,
        noun: &str,
        params: &[Param],
        spec: &Spec,
        nested: &dyn Fn(&Spec) -> Result<Self, InputError>,
    ) -> Result<Self, InputError> {
        if let Some((key, _)) =
            spec.options().find(|(key, _)| params.iter().all(|p| p.name != *key))
        {
            return Err(InputError::unknown(noun, key, params.iter().map(Param::name)).within(name));
        }
        let setting = |param: &Param| {
            let mut text = param.canonical(spec.get(param.name).unwrap_or(&param.default))?;
            let mut inner = None;
            if matches!(param.domain, Domain::Bot) {
                let settings = nested(&text.parse()?).map_err(|error| error.within(param.name))?;
                text = settings.short_spec();
                inner = Some(settings);
            }
            Ok(Setting { key: param.name, is_default: text == param.default, text, nested: inner })
        };
        let values: Result<Vec<_>, InputError> = params.iter().map(setting).collect();
        let mut values = values.map_err(|error| error.within(name))?;
        values.sort_by_key(|setting| setting.key);
        Ok(Self { name: name.to_owned(), values })
    }

    /// The game's or bot's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The spec with aliases resolved, options sorted and defaults dropped.
    pub fn short_spec(&self) -> String {
        let changed = self.values.iter().filter(|setting| !setting.is_default);
        changed.fold(self.name.clone(), |spec, setting| {
            format!("{spec}:{}={}", setting.key, bracket(&setting.text))
        })
    }

    /// The spec with every option spelled out.
    pub fn full_spec(&self) -> String {
        self.values.iter().fold(self.name.clone(), |spec, setting| {
            let text = setting.nested.as_ref().map_or(setting.text.clone(), Self::full_spec);
            format!("{spec}:{}={}", setting.key, bracket(&text))
        })
    }

    /// Every key with its value as text, sorted by key.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.values.iter().map(|setting| (setting.key, setting.text.as_str()))
    }

    fn setting(&self, key: &str) -> &Setting {
        let setting = self.values.iter().find(|setting| setting.key == key);
        setting.unwrap_or_else(|| panic!("`{}` declares no parameter `{key}`", self.name))
    }

    /// The value of a [`Param::choice`].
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

    /// The value of a [`Param::number`].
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

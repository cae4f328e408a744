//! An option of a game or a parameter of a bot, as a script declares it.

use cardlab_engine::Param;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::limits::MAX_NUMBER;

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Parameter {
    pub name: String,
    #[serde(default)]
    default: Value,
    #[serde(default)]
    allowed: Value,
    #[serde(default)]
    about: String,
}

enum Domain {
    Integers(Vec<i64>, [i64; 2]),
    Number(f64, [f64; 2]),
    Words(Vec<String>),
}

impl Parameter {
    fn domain(&self) -> Result<Domain, String> {
        let Self { name, default, allowed, .. } = self;
        let is_within = |number: &i64| number.abs() <= MAX_NUMBER;
        let whole = <[i64; 2]>::deserialize(allowed).ok().filter(|ends| ends.iter().all(is_within));
        let numbers = default.as_i64().map(|one| vec![one]).or(Vec::deserialize(default).ok());
        let real = default.as_f64().zip(<[f64; 2]>::deserialize(allowed).ok());
        let words = default.as_str().zip(Vec::<String>::deserialize(allowed).ok());
        let outside = || Err(format!("the default of `{name}` is not among its allowed values"));
        match (numbers.zip(whole), real, words) {
            (Some((numbers, [low, high])), ..) => {
                let fits = numbers.iter().all(|number| (low..=high).contains(number));
                if fits && !numbers.is_empty() {
                    Ok(Domain::Integers(numbers, [low, high]))
                } else {
                    outside()
                }
            }
            (_, Some((number, [low, high])), _) if (low..=high).contains(&number) => {
                Ok(Domain::Number(number, [low, high]))
            }
            (.., Some((word, mut words))) if words.iter().any(|other| other == word) => {
                words.iter().try_for_each(|word| check_key("a value", word))?;
                words.sort_by_key(|other| other != word);
                Ok(Domain::Words(words))
            }
            (_, None, None) => Err(format!(
                "`{name}` needs a default and its allowed values: a number with {{ least, most }}, \
                 or a word with a list of words"
            )),
            _ => outside(),
        }
    }

    pub(super) fn check(&self) -> Result<(), String> {
        check_key("a name", &self.name)?;
        self.domain().map(drop)
    }

    /// The value for the script, from the `text` that a checked spec gives, or else the default.
    pub fn value(&self, text: Option<&str>) -> Value {
        let Some(text) = text else { return self.default.clone() };
        let whole = |text: &str| text.parse::<i64>().ok();
        match self.domain() {
            Ok(Domain::Integers(..)) if self.default.is_array() => {
                json!(Vec::from_iter(text.split('/').map(whole)))
            }
            Ok(Domain::Integers(..)) => json!(whole(text)),
            Ok(Domain::Number(..)) => json!(text.parse::<f64>().ok()),
            _ => json!(text),
        }
    }

    pub fn is_list(&self) -> bool {
        self.default.is_array()
    }

    pub fn has_default_of(&self, other: &Self) -> bool {
        self.default == other.default
    }

    /// The values that `check` tries beside the default: each word, or the ends of a range.
    pub fn extremes(&self) -> Vec<String> {
        match self.domain() {
            Ok(Domain::Integers(numbers, ends)) => {
                ends.map(|end| vec![end.to_string(); numbers.len()].join("/")).to_vec()
            }
            Ok(Domain::Number(_, ends)) => ends.map(|end| end.to_string()).to_vec(),
            Ok(Domain::Words(words)) => words[1..].to_vec(),
            Err(_) => Vec::new(),
        }
    }

    pub fn param(&'static self) -> Param {
        let name = &self.name;
        let param = match self.domain().expect("it was checked when it was declared") {
            Domain::Integers(numbers, [low, high]) => Param::integers(name, &numbers, low..=high),
            Domain::Number(number, [low, high]) => Param::number(name, number, low..=high),
            Domain::Words(words) => Param::choice(
                name,
                Vec::from_iter(words.into_iter().map(|word| &*word.leak())).leak(),
            ),
        };
        param.about(&self.about)
    }
}

/// Checks a word that users will type in specs.
pub(super) fn check_key(noun: &str, key: &str) -> Result<(), String> {
    super::declarations::check_word(
        noun,
        key,
        "a-z, 0-9 and hyphens",
        |letter| matches!(letter, 'a'..='z' | '0'..='9' | '-'),
    )
}

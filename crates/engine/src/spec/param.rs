//! Options of games and parameters of bots, and what they allow.

use std::ops::RangeInclusive;

use super::{NumberError, real_number, whole_number};
use crate::{InputError, Rng, excerpt};

/// An option of a game, or a parameter of a bot.
#[derive(Clone, Debug)]
pub struct Param {
    name: &'static str,
    about: &'static str,
    pub(super) default: String,
    default_text: Option<&'static str>,

    domain: Domain,
}

#[derive(Clone, Debug)]
enum Domain {
    Integers { count: usize, range: RangeInclusive<i64> },
    Number(RangeInclusive<f64>),
    Multiple { step: f64, range: RangeInclusive<f64> },
    Choice(&'static [&'static str]),
    SeatOrCut { players: usize },
    Bot,
    Path,
}

/// The values of a parameter, as a search needs to know them.
#[derive(Clone, Debug, PartialEq)]
pub enum Span {
    /// The numbers in a range: all of them, or the multiples of a step.
    Numbers(RangeInclusive<f64>, Option<f64>),
    /// Some texts.
    Choices(Vec<String>),
}

impl Span {
    /// The span of `param`, if it takes one number or one of some words.
    pub fn of(param: &Param) -> Option<Self> {
        match &param.domain {
            Domain::Integers { count: 1, range } => {
                Some(Self::Numbers(*range.start() as f64..=*range.end() as f64, Some(1.0)))
            }
            Domain::Number(range) => Some(Self::Numbers(range.clone(), None)),
            Domain::Multiple { step, range } => Some(Self::Numbers(range.clone(), Some(*step))),
            Domain::Choice(words) => {
                Some(Self::Choices(words.iter().map(|&word| word.to_owned()).collect()))
            }
            _ => None,
        }
    }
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

    /// A real number that is a multiple of `step`.
    pub fn multiple(
        name: &'static str,
        default: f64,
        range: RangeInclusive<f64>,
        step: f64,
    ) -> Self {
        Self::new(name, default.to_string(), Domain::Multiple { step, range })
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

    /// A file's path, which keeps its letter case.
    pub fn path(name: &'static str, default: &str) -> Self {
        Self::new(name, default.to_owned(), Domain::Path)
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

    /// A random value, for tests that must cover all options. Half are at an end of their range or
    /// near its start. Bots and paths keep their default.
    #[doc(hidden)]
    pub fn draw(&self, rng: &mut Rng) -> String {
        let mut within = |low: i64, high: i64| match rng.below(6) {
            0 => low,
            1 => high,
            2 => high.min(low + 1 + rng.below(3) as i64),
            _ => low + rng.below((high - low + 1) as usize) as i64,
        };
        match &self.domain {
            Domain::Integers { count, range } => {
                let numbers = (0..*count).map(|_| within(*range.start(), *range.end()).to_string());
                Vec::from_iter(numbers).join("/")
            }
            Domain::Number(range) => (range.start()
                + (range.end() - range.start()) * within(0, 8) as f64 / 8.0)
                .to_string(),
            Domain::Multiple { step, range } => (step
                * within((range.start() / step) as i64, (range.end() / step) as i64) as f64)
                .to_string(),
            Domain::Choice(words) => words[rng.below(words.len())].to_owned(),
            Domain::SeatOrCut { players } if rng.below(2) == 0 => rng.below(*players).to_string(),
            Domain::SeatOrCut { .. } | Domain::Bot | Domain::Path => self.default.clone(),
        }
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
            Domain::Multiple { step, range } => {
                format!("a multiple of {step} from {} to {}", range.start(), range.end())
            }
            Domain::Choice(words) => words.join(" or "),
            Domain::SeatOrCut { .. } => "cut or a seat's number, from 0".to_owned(),
            Domain::Path => "a file's path, in brackets".to_owned(),
            Domain::Bot => "a rule-based bot".to_owned(),
        }
    }

    pub(super) fn is_path(&self) -> bool {
        matches!(self.domain, Domain::Path)
    }

    pub(super) fn is_bot(&self) -> bool {
        matches!(self.domain, Domain::Bot)
    }

    /// `None` if `text` is no whole number.
    fn whole(&self, text: &str) -> Result<Option<i64>, InputError> {
        match whole_number(text) {
            Ok(number) => Ok(number.try_into().ok()),
            Err(NumberError::NotWhole) => Ok(None),
            Err(NumberError::Ambiguous) => Err(InputError::new(format!(
                "`{}={}` is ambiguous: write the number without a point",
                self.name,
                excerpt(text)
            ))),
        }
    }

    /// The one spelling of `text` that specs in results use.
    pub(super) fn canonical(&self, written: &str) -> Result<String, InputError> {
        let text = &*written.to_lowercase();
        let value = match &self.domain {
            Domain::Integers { count, range } => {
                let parts = text.split('/').map(|part| self.whole(part));
                let numbers = parts.collect::<Result<Option<Vec<_>>, _>>()?;
                numbers
                    .filter(|numbers| numbers.len() == *count)
                    .filter(|numbers| numbers.iter().all(|number| range.contains(number)))
                    .map(|numbers| slashed(&numbers))
            }
            Domain::Number(range) => {
                real_number(text).filter(|x| range.contains(x)).map(|x| x.to_string())
            }
            Domain::Multiple { step, range } => {
                let is_on_step = |x: &f64| (x / step - (x / step).round()).abs() < 1e-9;
                let number = real_number(text).filter(|x| range.contains(x));
                number.filter(is_on_step).map(|x| x.to_string())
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
            Domain::SeatOrCut { players } => match self.whole(text)? {
                Some(seat) if seat >= *players as i64 => {
                    let name = self.name;
                    let last = players - 1;
                    return Err(InputError::new(format!(
                        "`{name}={seat}` is no seat: {players} players sit in seats 0 to {last}"
                    )));
                }
                Some(seat @ 0..) => Some(seat.to_string()),
                _ => (text == "cut").then(|| text.to_owned()),
            },
            Domain::Bot | Domain::Path => Some(written.to_owned()),
        };
        value.ok_or_else(|| {
            let name = self.name;
            let allowed = self.allowed();
            InputError::new(format!("`{name}` must be {allowed}, not `{}`", excerpt(text)))
        })
    }
}

fn slashed(numbers: &[i64]) -> String {
    numbers.iter().map(i64::to_string).collect::<Vec<_>>().join("/")
}

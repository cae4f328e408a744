//! The grammar of specs: `name:key=value:key=[nested:spec]`, and lists of `LABEL=SPEC`.

use std::fmt;
use std::str::FromStr;

use crate::{InputError, excerpt};

/// The longest spec or list of specs, in bytes.
const MAX_LENGTH: usize = 10_000;
/// How deep brackets may nest.
const MAX_DEPTH: usize = 8;
/// The longest label, in characters.
const MAX_LABEL: usize = 200;

/// A name with options, not yet checked against any game or bot. Only values and the path of a
/// rules file keep their letter case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spec {
    name: String,
    options: Vec<(String, String)>,
}

impl Spec {
    /// The same options under another `name`.
    #[must_use]
    pub fn renamed(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    /// The name before the first colon.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The keys and values as given, without their outer brackets.
    pub fn options(&self) -> impl Iterator<Item = (&str, &str)> {
        self.options.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// The value given for `key`.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.options().find(|&(name, _)| name == key).map(|(_, value)| value)
    }

    /// Sets an option, in place of any earlier value.
    pub fn set(&mut self, key: &str, value: &str) {
        let key = normal_key(key);
        self.options.retain(|(name, _)| *name != key);
        self.options.push((key, unbracket(value).to_owned()));
    }
}

impl FromStr for Spec {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let fault = |cause: String| InputError::new(format!("in `{}`: {cause}", excerpt(text)));
        let parts = split(text, ':')?;
        let path = Some(unbracket(parts[0])).filter(|path| is_rules_file(path));
        let name = path.map_or_else(|| parts[0].to_lowercase(), str::to_owned);
        let mut spec = Self { name, options: Vec::new() };
        if spec.name.is_empty() {
            return Err(fault("the name is missing".into()));
        }
        for part in &parts[1..] {
            let Some((key, value)) = part.split_once('=') else {
                let advice =
                    if is_rules_file(part) { ". A path with a colon goes in brackets" } else { "" };
                return Err(fault(format!(
                    "`{}` is not of the form key=value{advice}",
                    excerpt(part)
                )));
            };
            if spec.get(&normal_key(key)).is_some() {
                return Err(fault(format!("`{}` is given twice", excerpt(key.trim()))));
            }
            spec.set(key, value);
        }
        Ok(spec)
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&written_name(&self.name))?;
        self.options().try_for_each(|(key, value)| write!(f, ":{key}={}", bracket(value)))
    }
}

/// One entry of a line-up: a spec, and the label that the user gave it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LabelledSpec {
    /// The text before `=`, in its own letter case.
    pub label: Option<String>,
    /// The bot.
    pub spec: Spec,
}

impl FromStr for LabelledSpec {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let head = split(text, ':')?[0];
        let sides = split(head, '=')?;
        if sides.len() == 1 {
            return Ok(Self { label: None, spec: text.parse()? });
        }
        let label = unbracket(sides[0]);
        let fault = |cause: &str| InputError::new(format!("in `{}`: {cause}", excerpt(text)));
        if label.is_empty() || sides.len() > 2 {
            return Err(fault("write LABEL=SPEC, with brackets round a label that holds , : or ="));
        }
        if label.chars().count() > MAX_LABEL || label.chars().any(char::is_control) {
            return Err(fault(&format!("a label is one line of at most {MAX_LABEL} characters")));
        }
        let spec = &text.trim_start()[sides[0].len()..].trim_start()[1..];
        Ok(Self { label: Some(label.to_owned()), spec: spec.parse()? })
    }
}

impl fmt::Display for LabelledSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(label) = &self.label {
            write!(f, "{}=", bracket(label))?;
        }
        self.spec.fmt(f)
    }
}

/// Splits a list at the commas outside brackets.
pub fn split_list(text: &str) -> Result<Vec<&str>, InputError> {
    let entries = split(text, ',')?;
    if entries.contains(&"") {
        return Err(InputError::new(format!("`{}` has an empty entry", excerpt(text))));
    }
    Ok(entries)
}

/// Splits `a/b/[c/d]` at the slashes outside brackets, and drops those brackets.
pub fn split_choices(text: &str) -> Result<Vec<String>, InputError> {
    Ok(split(text, '/')?.into_iter().map(|choice| unbracket(choice).to_owned()).collect())
}

/// The text that [`split_choices`] turns into `choices`.
pub fn join_choices(choices: &[String]) -> String {
    let written = |choice: &String| {
        if choice.contains('/') { format!("[{choice}]") } else { bracket(choice) }
    };
    Vec::from_iter(choices.iter().map(written)).join("/")
}

fn split(text: &str, separator: char) -> Result<Vec<&str>, InputError> {
    let fault = |cause: &str| Err(InputError::new(format!("in `{}`: {cause}", excerpt(text))));
    if text.len() > MAX_LENGTH {
        return fault(&format!("longer than the limit of {MAX_LENGTH} bytes"));
    }
    let mut parts = Vec::new();
    let mut start = 0;
    let mut depth = 0;
    for (at, letter) in text.char_indices() {
        match letter {
            '[' if depth == MAX_DEPTH => {
                return fault(&format!("brackets nest deeper than the limit of {MAX_DEPTH}"));
            }
            '[' => depth += 1,
            ']' if depth == 0 => return fault("a `]` has no `[`"),
            ']' => depth -= 1,
            _ if letter == separator && depth == 0 => {
                parts.push(text[start..at].trim());
                start = at + 1;
            }
            _ => {}
        }
    }
    if depth > 0 {
        return fault("a `[` is not closed");
    }
    parts.push(text[start..].trim());
    Ok(parts)
}

/// Whether a game with this name is a rules file.
pub fn is_rules_file(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, ending)| ending.eq_ignore_ascii_case("lua"))
}

/// A name as a spec starts with it.
pub(super) fn written_name(name: &str) -> String {
    if is_rules_file(name) { bracket(name) } else { name.to_owned() }
}

/// A key as specs keep it: in lower case, with hyphens.
pub fn normal_key(key: &str) -> String {
    key.trim().to_lowercase().replace('_', "-")
}

fn unbracket(text: &str) -> &str {
    let text = text.trim();
    match text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        // In `[a] [b]` the outer two are no pair.
        Some(inner) if split(inner, ',').is_ok() => inner.trim(),
        _ => text,
    }
}

pub(super) fn bracket(text: &str) -> String {
    if text.contains([',', ':', '=', '[']) { format!("[{text}]") } else { text.to_owned() }
}

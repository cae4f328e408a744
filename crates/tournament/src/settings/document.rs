//! Reads the TOML of an experiment file, and keeps each value's line for messages.

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cardlab_engine::{InputError, excerpt, normal_key, real_number};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::execution::ExecutionSettings;
use super::given::Given;
use super::outline::Section;
use super::setting::{Form, Setting, find_setting};
use super::sweep;
use super::sweep::Sweep;
use super::table::{SWEPT, TableSettings};
use crate::error::Error;
use crate::settings::Written;
use crate::settings::written::Source;
use crate::storage::read_text;

const FORMAT: &str = "1";
/// The largest experiment file, in MiB.
const MAX_FILE_MIB: u64 = 1;
/// The TOML library's limit.
const MAX_DEPTH: usize = 80;

type Value<'a> = Spanned<DeValue<'a>>;

/// A key with its value.
struct Pair<'a> {
    /// In normal form.
    key: String,
    span: Range<usize>,
    value: &'a Value<'a>,
}

struct Reader {
    file: Arc<str>,
    /// Where each line after the first starts.
    line_starts: Vec<usize>,
}

/// An experiment file, of any kind of study.
pub struct Document {
    pub path: PathBuf,
    text: String,
    reader: Reader,
}

impl Document {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let text = read_text(path, MAX_FILE_MIB)?;
        let line_starts = text.match_indices('\n').map(|(at, _)| at + 1).collect();
        let reader = Reader { file: path.display().to_string().into(), line_starts };
        Ok(Self { path: path.to_owned(), text, reader })
    }

    fn table(&self) -> Result<DeTable<'_>, InputError> {
        let fault = |error| self.reader.syntax_error(&self.text, &error);
        DeTable::parse(&self.text).map(Spanned::into_inner).map_err(fault)
    }

    /// The study that it names, if it names one, once its format is checked.
    pub fn study(&self) -> Result<Option<Written>, InputError> {
        let table = self.table()?;
        let pairs = self.reader.pairs(&table)?;
        let value = |key: &str| {
            let pair = pairs.iter().find(|pair| pair.key == key);
            pair.map(|pair| self.reader.scalar(key, pair.value)).transpose()
        };
        if let Some(format) = value("format")?.filter(|format| format.value != FORMAT) {
            let found = excerpt(&format.value);
            return Err(format.fault(format!(
                "format `{found}` is not known; this release reads format {FORMAT}"
            )));
        }
        Ok(value("study")?.map(|study| study.with(study.value.trim().to_lowercase())))
    }

    /// Adds all that it says to `given`.
    pub fn configure(&self, given: &mut Given) -> Result<(), InputError> {
        let reader = &self.reader;
        given.file = Some(self.path.clone());
        for outline in given.outline.iter_mut() {
            outline.top.start.source = Some(reader.source(None));
        }
        for pair in &reader.pairs(&self.table()?)? {
            match (pair.key.as_str(), &mut given.outline) {
                ("format" | "study", _) => {}
                ("allow-exec", _) => {
                    let cause =
                        "a file cannot allow its own programs: give --allow-exec to the command";
                    return Err(reader.fault(&pair.span, cause));
                }
                ("table" | "tables", Some(outline)) => {
                    for table in one_or_many(pair.value) {
                        outline.sections.push(reader.section(table)?);
                    }
                }
                (key, Some(outline)) if is_of_section(key) => reader.set(&mut outline.top, pair)?,
                _ => reader.set_for_all(given, pair)?,
            }
        }
        Ok(())
    }
}

/// The keys that a `[[table]]` may have.
fn section_keys() -> impl Iterator<Item = String> {
    TableSettings::settings().into_iter().map(|setting| setting.key()).chain(["sweep".to_owned()])
}

fn is_of_section(key: &str) -> bool {
    section_keys().any(|own| own == key)
}

fn one_or_many<'a>(value: &'a Value<'a>) -> &'a [Value<'a>] {
    value.get_ref().as_array().map_or(std::slice::from_ref(value), |array| array)
}

impl Reader {
    fn line(&self, span: &Range<usize>) -> usize {
        self.line_starts.partition_point(|&start| start <= span.start) + 1
    }

    fn source(&self, line: Option<usize>) -> Source {
        Source { file: Arc::clone(&self.file), line, remark: String::new() }
    }

    fn at<T>(&self, span: &Range<usize>, value: T) -> Written<T> {
        Written { value, source: Some(self.source(Some(self.line(span)))), series: None }
    }

    fn fault(&self, span: &Range<usize>, cause: impl ToString) -> InputError {
        self.at(span, ()).fault(cause.to_string())
    }

    fn syntax_error(&self, text: &str, error: &toml::de::Error) -> InputError {
        let span = error.span().unwrap_or_default();
        let line = text.lines().nth(self.line(&span) - 1).unwrap_or_default().trim();
        let before = text.get(..span.end).unwrap_or_default();
        let depth =
            before.matches(['[', '{']).count().saturating_sub(before.matches([']', '}']).count());
        let cause = match depth {
            MAX_DEPTH.. => format!("nested deeper than the limit of {MAX_DEPTH} levels"),
            _ => error.message().to_owned(),
        };
        self.fault(&span, format!("{cause}, in `{}`", excerpt(line)))
    }

    /// A table's pairs in the file's order.
    fn pairs<'a>(&self, table: &'a DeTable<'a>) -> Result<Vec<Pair<'a>>, InputError> {
        let mut pairs: Vec<_> = table
            .iter()
            .map(|(key, value)| Pair { key: normal_key(key.get_ref()), span: key.span(), value })
            .collect();
        pairs.sort_by_key(|pair| pair.span.start);
        let mut seen = HashSet::new();
        match pairs.iter().find(|pair| !seen.insert(pair.key.clone())) {
            Some(pair) => {
                Err(self.fault(&pair.span, format!("`{}` is given twice", excerpt(&pair.key))))
            }
            None => Ok(pairs),
        }
    }

    fn table<'a>(&self, key: &str, value: &'a Value<'a>) -> Result<Vec<Pair<'a>>, InputError> {
        let cause = || format!("`{key}` must be a section with keys of its own, such as [{key}]");
        self.pairs(value.get_ref().as_table().ok_or_else(|| self.fault(&value.span(), cause()))?)
    }

    /// A string, a number or a switch, as its flag would have it.
    fn scalar(&self, key: &str, value: &Value<'_>) -> Result<Written, InputError> {
        let text = match value.get_ref() {
            DeValue::String(text) => text.to_string(),
            DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix())
                .map_or(number.as_str().to_owned(), |number| number.to_string()),
            DeValue::Float(number) => number.as_str().trim_start_matches('+').to_owned(),
            DeValue::Boolean(switch) => switch.to_string(),
            other => {
                let could_be_sweep = other.is_array() && SWEPT.contains(&key);
                let hint = if could_be_sweep { "; a list to sweep goes under [sweep]" } else { "" };
                let key = excerpt(key);
                let kind = other.type_str();
                let cause = format!("`{key}` takes one word or number, not a whole {kind}{hint}");
                return Err(self.fault(&value.span(), cause));
            }
        };
        Ok(self.at(&value.span(), text))
    }

    /// One value or a list of them; never none.
    fn scalars(&self, key: &str, value: &Value<'_>) -> Result<Vec<Written>, InputError> {
        match one_or_many(value) {
            [] => Err(self.fault(&value.span(), format!("`{}` is an empty list", excerpt(key)))),
            values => values.iter().map(|value| self.scalar(key, value)).collect(),
        }
    }

    fn section(&self, table: &Value<'_>) -> Result<Section, InputError> {
        let mut section = Section { start: self.at(&table.span(), ()), ..Section::default() };
        for pair in self.table("[table]", table)? {
            let key = &pair.key;
            if find_setting(&ExecutionSettings::settings(), key).is_ok() {
                let cause =
                    format!("`{key}` is for the whole run, so it goes above the first [[table]]");
                return Err(self.fault(&pair.span, cause));
            } else if !is_of_section(key) {
                return Err(self.fault(&pair.span, InputError::unknown("key", key, section_keys())));
            }
            self.set(&mut section, &pair)?;
        }
        Ok(section)
    }

    /// Sets a key that a `[[table]]` may have.
    fn set(&self, section: &mut Section, pair: &Pair<'_>) -> Result<(), InputError> {
        if let Ok(setting) = find_setting(&TableSettings::settings(), &pair.key) {
            return section.values.set(setting, self.texts(setting, pair)?);
        }
        for swept in self.table(&pair.key, pair.value)? {
            section.sweeps.push(Sweep { values: self.sweep_values(&swept)?, key: swept.key });
        }
        Ok(())
    }

    /// Sets a key of the whole study.
    fn set_for_all(&self, given: &mut Given, pair: &Pair<'_>) -> Result<(), InputError> {
        let has_tables = given.outline.is_some();
        let setting = find_setting(&given.declared, &pair.key);
        let is_list =
            |setting: &Setting| matches!(setting.form, Form::Bots | Form::Ranges | Form::Programs);
        let has_parts = pair.value.get_ref().is_table() || pair.value.get_ref().is_array();
        if has_parts && !has_tables && !setting.clone().is_ok_and(is_list) {
            let key = excerpt(&pair.key);
            let cause = format!(
                "`{key}` cannot be a list or a section: only `run` and `balance` have tables and sweeps"
            );
            return Err(self.fault(&pair.span, cause));
        }
        let unknown = |_| {
            let others = ["format", "study", "sweep", "table"].into_iter().take(if has_tables {
                4
            } else {
                2
            });
            let known = given.declared.iter().map(Setting::key).chain(others.map(str::to_owned));
            self.fault(&pair.span, InputError::unknown("key", &pair.key, known))
        };
        let setting = setting.map_err(unknown)?;
        given.values.set(setting, self.texts(setting, pair)?)
    }

    fn sweep_values(&self, pair: &Pair<'_>) -> Result<Vec<Written>, InputError> {
        let lineup =
            |value: &Value<'_>| Ok(self.joined(&value.span(), &self.scalars(&pair.key, value)?));
        match one_or_many(pair.value) {
            lineups @ [_, ..] if pair.key == "bots" => lineups.iter().map(lineup).collect(),
            _ if pair.value.get_ref().is_table() => self.range(pair),
            _ => self.scalars(&pair.key, pair.value),
        }
    }

    fn range(&self, pair: &Pair<'_>) -> Result<Vec<Written>, InputError> {
        const PARTS: [&str; 3] = ["from", "to", "step"];
        let span = pair.value.span();
        let mut numbers = [None, None, Some(1.0)];
        for part in self.table(&pair.key, pair.value)? {
            let unknown = || InputError::unknown("key of a range", &part.key, PARTS);
            let index = PARTS.iter().position(|&known| known == part.key);
            let index = index.ok_or_else(|| self.fault(&part.span, unknown()))?;
            numbers[index] = real_number(&self.scalar(&part.key, part.value)?.value);
        }
        let [Some(from), Some(to), Some(step)] = numbers else {
            let cause = "a range needs the numbers `from` and `to`, and may have `step`";
            return Err(self.fault(&span, cause));
        };
        let texts = sweep::range(from, to, step).map_err(|error| self.fault(&span, error))?;
        Ok(texts.into_iter().map(|text| self.at(&span, text)).collect())
    }

    /// `NAME=VALUE` texts, from such texts or from a section of names.
    fn named(&self, pair: &Pair<'_>) -> Result<Vec<Written>, InputError> {
        let Some(table) = pair.value.get_ref().as_table() else {
            return self.scalars(&pair.key, pair.value);
        };
        let entry = |(name, value): (&Spanned<_>, _)| {
            let written = self.scalar(&pair.key, value)?;
            Ok(written.with(format!("{}={}", name.get_ref(), written.value)))
        };
        table.iter().map(entry).collect()
    }

    /// The texts of `setting`, as its flags would have them.
    fn texts(&self, setting: &Setting, pair: &Pair<'_>) -> Result<Vec<Written>, InputError> {
        match setting.form {
            Form::Programs | Form::Ranges => self.named(pair),
            Form::Bots => self.scalars(&pair.key, pair.value),
            _ => Ok(vec![self.scalar(&pair.key, pair.value)?]),
        }
    }

    fn joined(&self, span: &Range<usize>, entries: &[Written]) -> Written {
        let texts: Vec<&str> = entries.iter().map(|entry| entry.value.as_str()).collect();
        self.at(span, texts.join(","))
    }
}

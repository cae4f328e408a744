//! Reads the TOML of an experiment file, and keeps each value's line for messages.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use cardlab_engine::{InputError, excerpt, real_number};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::sweep::{self, Sweep, normal_key};
use super::{Outline, Section};
use crate::settings::written::Source;
use crate::settings::{Key, Written, title};

const FORMAT: &str = "1";
/// The TOML library's limit.
const MAX_DEPTH: usize = 80;
const SECTION_KEYS: [&[Key]; 2] = [Key::SWEPT, Key::SECTION];
const TOP_KEYS: [&[Key]; 3] = [Key::RUN, Key::STUDY, Key::PROGRAMS];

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

pub(super) fn parse(text: &str, file: &str) -> Result<Outline, InputError> {
    let line_starts = text.match_indices('\n').map(|(at, _)| at + 1).collect();
    let reader = Reader { file: file.into(), line_starts };
    let document = DeTable::parse(text).map_err(|error| reader.syntax_error(text, &error))?;
    let pairs = reader.pairs(document.get_ref())?;
    if let Some(pair) = pairs.iter().find(|pair| pair.key == "format") {
        let format = reader.scalar(&pair.key, pair.value)?;
        if format.value != FORMAT {
            let found = excerpt(&format.value);
            return Err(format.fault(format!(
                "format `{found}` is not known; this release reads format {FORMAT}"
            )));
        }
    }

    let mut outline = Outline::default();
    outline.top.start.source = Some(reader.source(None));
    for pair in &pairs {
        match pair.key.as_str() {
            "format" => {}
            "table" | "tables" => {
                for table in one_or_many(pair.value) {
                    outline.sections.push(reader.section(table)?);
                }
            }
            _ if reader.set(&mut outline.top, pair)? => {}
            _ => reader.set_for_all(&mut outline, pair)?,
        }
    }
    Ok(outline)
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
                let could_be_sweep = other.is_array() && Key::find(key, &[Key::SWEPT]).is_some();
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
            if self.set(&mut section, &pair)? {
                continue;
            }
            let error = match Key::find(&pair.key, &TOP_KEYS) {
                Some(key) => InputError::new(format!(
                    "`{key}` is for the whole run, so it goes above the first [[table]]"
                )),
                None => InputError::unknown(
                    "key",
                    &pair.key,
                    Key::words(&SECTION_KEYS).chain(["sweep"]),
                ),
            };
            return Err(self.fault(&pair.span, error));
        }
        Ok(section)
    }

    /// Returns whether the key is one that a `[[table]]` may have.
    fn set(&self, section: &mut Section, pair: &Pair<'_>) -> Result<bool, InputError> {
        match Key::find(&pair.key, &SECTION_KEYS) {
            Some(Key::Bots) => {
                let lists = self.scalars(&pair.key, pair.value)?;
                let bots = lists.iter().map(Written::entries).collect::<Result<Vec<_>, _>>()?;
                section.settings.bots = Some(bots.concat());
            }
            Some(key) => _ = section.settings.set(key, &self.scalar(&pair.key, pair.value)?)?,
            None if pair.key == "sweep" => {
                for swept in self.table(&pair.key, pair.value)? {
                    section
                        .sweeps
                        .push(Sweep { values: self.sweep_values(&swept)?, key: swept.key });
                }
            }
            None => return Ok(false),
        }
        Ok(true)
    }

    /// Sets a key of the whole run.
    fn set_for_all(&self, outline: &mut Outline, pair: &Pair<'_>) -> Result<(), InputError> {
        let Some(key) = Key::find(&pair.key, &TOP_KEYS) else {
            let keys = Key::words(&SECTION_KEYS).chain(Key::words(&TOP_KEYS));
            let known = keys.chain(["format", "sweep", "table"]);
            return Err(self.fault(&pair.span, InputError::unknown("key", &pair.key, known)));
        };
        let texts = match key {
            Key::Exec => self.programs(pair)?,
            _ => vec![self.scalar(&pair.key, pair.value)?],
        };
        for text in texts {
            if key == Key::Title {
                outline.title =
                    title(&text.value).map_err(|error| text.blame(error.within(key)))?;
            } else {
                outline.execution.set(key, &text.value).map_err(|error| text.blame(error))?;
            }
        }
        Ok(())
    }

    fn sweep_values(&self, pair: &Pair<'_>) -> Result<Vec<Written>, InputError> {
        let lineup = |value| {
            let bots = self.scalars(&pair.key, value)?;
            let specs: Vec<&str> = bots.iter().map(|bot| bot.value.as_str()).collect();
            Ok(bots[0].with(specs.join(",")))
        };
        match one_or_many(pair.value) {
            lineups @ [_, ..] if pair.key == Key::Bots.word() => {
                lineups.iter().map(lineup).collect()
            }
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

    /// `exec` as `NAME=COMMAND` texts, from such texts or from a section of names.
    fn programs(&self, pair: &Pair<'_>) -> Result<Vec<Written>, InputError> {
        let Some(table) = pair.value.get_ref().as_table() else {
            return self.scalars(&pair.key, pair.value);
        };
        let program = |(name, command): (&Spanned<_>, _)| {
            let command = self.scalar(&pair.key, command)?;
            Ok(command.with(format!("{}={}", name.get_ref(), command.value)))
        };
        table.iter().map(program).collect()
    }
}

//! Reads the TOML of an experiment file, and keeps each value's line for messages.

use std::ops::Range;

use cardlab_engine::{InputError, excerpt};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::settings::TABLE_KEYS;
use super::sweep::{self, SWEPT_SETTINGS, Sweep, normal_key};
use super::{Experiment, Group, KEYS, Text};

const FORMAT: &str = "1";

type Value<'a> = Spanned<DeValue<'a>>;

/// A key in normal form, where it stands, and its value.
type Entry<'a> = (String, Range<usize>, &'a Value<'a>);

struct Source<'a> {
    name: &'a str,
    /// Where each line after the first starts.
    line_starts: Vec<usize>,
}

pub(super) fn parse(text: &str, name: &str) -> Result<Experiment, InputError> {
    let source =
        Source { name, line_starts: text.match_indices('\n').map(|(at, _)| at + 1).collect() };
    let document = DeTable::parse(text).map_err(|error| {
        let span = error.span().unwrap_or_default();
        let line = text.lines().nth(source.line(&span) - 1).unwrap_or_default().trim();
        let cause = if error.message().contains("recursion") {
            "nested deeper than the limit of 80 levels"
        } else {
            error.message()
        };
        source.fault(&span, format!("{cause}, in `{}`", excerpt(line)))
    })?;
    let entries = source.entries(document.get_ref())?;
    if let Some((_, _, value)) = entries.iter().find(|(key, ..)| key == "format") {
        let format = source.scalar("format", value)?;
        if format.text != FORMAT {
            let cause = format!(
                "format `{}` is not known; this release reads format {FORMAT}",
                excerpt(&format.text)
            );
            return Err(format.blame(InputError::new(cause)));
        }
    }

    let mut experiment = Experiment::default();
    experiment.top.place = Some(name.to_owned());
    for (key, span, value) in entries {
        match key.as_str() {
            "format" => {}
            "title" => experiment.title = source.scalar(&key, value)?.text,
            "table" | "tables" => {
                for table in one_or_many(value) {
                    experiment.groups.push(source.group(table)?);
                }
            }
            _ if source.set(&mut experiment.top, &key, value)? => {}
            _ if KEYS.contains(&key.as_str()) => {
                for text in if key == "exec" {
                    source.programs(value)?
                } else {
                    vec![source.scalar(&key, value)?]
                } {
                    experiment.options.set(&key, &text.text).map_err(|error| text.blame(error))?;
                }
            }
            _ => {
                let known = KEYS.into_iter().chain(["format", "sweep", "table"]);
                return Err(source.fault(&span, InputError::unknown("key", &key, known)));
            }
        }
    }
    Ok(experiment)
}

fn one_or_many<'a>(value: &'a Value<'a>) -> &'a [Value<'a>] {
    value.get_ref().as_array().map_or(std::slice::from_ref(value), |array| array)
}

impl Source<'_> {
    fn line(&self, span: &Range<usize>) -> usize {
        self.line_starts.partition_point(|&start| start <= span.start) + 1
    }

    fn place(&self, span: &Range<usize>) -> String {
        format!("{}, line {}", self.name, self.line(span))
    }

    fn fault(&self, span: &Range<usize>, cause: impl ToString) -> InputError {
        InputError::new(cause.to_string()).within(self.place(span))
    }

    /// A table's entries in the file's order, with their keys in normal form.
    fn entries<'a>(&self, table: &'a DeTable<'a>) -> Result<Vec<Entry<'a>>, InputError> {
        let mut entries: Vec<_> = table
            .iter()
            .map(|(key, value)| (normal_key(key.get_ref()), key.span(), value))
            .collect();
        entries.sort_by_key(|(_, span, _)| span.start);
        let mut seen = std::collections::HashSet::new();
        match entries.iter().find(|(key, ..)| !seen.insert(key.clone())) {
            Some((key, span, _)) => {
                Err(self.fault(span, format!("`{}` is given twice", excerpt(key))))
            }
            None => Ok(entries),
        }
    }

    fn table<'a>(&self, key: &str, value: &'a Value<'a>) -> Result<Vec<Entry<'a>>, InputError> {
        let fault = || {
            self.fault(
                &value.span(),
                format!("`{key}` must be a section with keys of its own, such as [{key}]"),
            )
        };
        self.entries(value.get_ref().as_table().ok_or_else(fault)?)
    }

    /// A string, a number or a switch, as its flag would have it.
    fn scalar(&self, key: &str, value: &Value<'_>) -> Result<Text, InputError> {
        let text = match value.get_ref() {
            DeValue::String(text) => text.to_string(),
            DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix())
                .map_or(number.as_str().to_owned(), |number| number.to_string()),
            DeValue::Float(number) => number.as_str().trim_start_matches('+').to_owned(),
            DeValue::Boolean(switch) => switch.to_string(),
            other => {
                let hint = if other.is_array() && SWEPT_SETTINGS.contains(&key) {
                    "; a list to sweep goes under [sweep]"
                } else {
                    ""
                };
                return Err(self.fault(
                    &value.span(),
                    format!(
                        "`{}` takes one word or number, not a whole {}{hint}",
                        excerpt(key),
                        other.type_str()
                    ),
                ));
            }
        };
        Ok(Text::new(&text, Some(self.place(&value.span()))))
    }

    fn scalars(&self, key: &str, value: &Value<'_>) -> Result<Vec<Text>, InputError> {
        match one_or_many(value) {
            [] => Err(self.fault(&value.span(), format!("`{}` is an empty list", excerpt(key)))),
            values => values.iter().map(|value| self.scalar(key, value)).collect(),
        }
    }

    fn group(&self, table: &Value<'_>) -> Result<Group, InputError> {
        let mut group = Group { place: Some(self.place(&table.span())), ..Group::default() };
        for (key, span, value) in self.table("[table]", table)? {
            if self.set(&mut group, &key, value)? {
                continue;
            } else if KEYS.contains(&key.as_str()) {
                return Err(self.fault(
                    &span,
                    format!("`{key}` is for the whole run, so it goes above the first [[table]]"),
                ));
            }
            return Err(self.fault(
                &span,
                InputError::unknown("key", &key, TABLE_KEYS.into_iter().chain(["sweep"])),
            ));
        }
        Ok(group)
    }

    /// Returns whether `key` is one that a `[[table]]` may have.
    fn set(&self, group: &mut Group, key: &str, value: &Value<'_>) -> Result<bool, InputError> {
        match key {
            "sweep" => {
                for (key, _, values) in self.table(key, value)? {
                    group.sweeps.push(Sweep { values: self.sweep_values(&key, values)?, key });
                }
                Ok(true)
            }
            "bots" => group.settings.set(key, &self.scalars(key, value)?),
            _ if TABLE_KEYS.contains(&key) => group.settings.set(key, &[self.scalar(key, value)?]),
            _ => Ok(false),
        }
    }

    fn sweep_values(&self, key: &str, values: &Value<'_>) -> Result<Vec<Text>, InputError> {
        if key == "bots" && !one_or_many(values).is_empty() {
            let joined = |lineup: Vec<Text>| Text {
                text: lineup.iter().map(|bot| bot.text.as_str()).collect::<Vec<_>>().join(","),
                ..lineup[0].clone()
            };
            return one_or_many(values)
                .iter()
                .map(|lineup| self.scalars(key, lineup).map(joined))
                .collect();
        } else if !values.get_ref().is_table() {
            return self.scalars(key, values);
        }
        const PARTS: [&str; 3] = ["from", "to", "step"];
        let mut numbers = [None, None, Some(1.0)];
        for (part, span, value) in self.table(key, values)? {
            let index = PARTS.iter().position(|&known| known == part);
            let index = index.ok_or_else(|| {
                self.fault(&span, InputError::unknown("key of a range", &part, PARTS))
            })?;
            numbers[index] = self.scalar(&part, value)?.text.parse().ok();
        }
        let [Some(from), Some(to), Some(step)] = numbers else {
            return Err(self.fault(
                &values.span(),
                "a range needs the numbers `from` and `to`, and may have `step`",
            ));
        };
        let texts =
            sweep::range(from, to, step).map_err(|error| self.fault(&values.span(), error))?;
        Ok(texts.iter().map(|text| Text::new(text, Some(self.place(&values.span())))).collect())
    }

    /// `exec` as `NAME=COMMAND` texts, from such texts or from a section of names.
    fn programs(&self, value: &Value<'_>) -> Result<Vec<Text>, InputError> {
        let Some(table) = value.get_ref().as_table() else { return self.scalars("exec", value) };
        let program = |(name, command): (&Spanned<_>, _)| {
            let command = self.scalar("exec", command)?;
            Ok(Text { text: format!("{}={}", name.get_ref(), command.text), ..command })
        };
        table.iter().map(program).collect()
    }
}

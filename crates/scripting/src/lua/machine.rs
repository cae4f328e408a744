//! An interpreter with a rules file loaded.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cardlab_engine::{Actions, InputError, PerSeat, Seat, Settings, printable};
use mlua::chunk::ChunkMode;
use mlua::{IntoLua, Lua, LuaString, Table};
use serde_json::{Value as Json, json};

use super::arguments::{argument_of, expected};
use super::bytecode::assignments;
use super::ffi::{Arguments, CHUNK, HostFunction, Interpreter, Raised};
use super::functions::{COUNTERS, GLOBALS, METHODS, TAIL_CALL};
use super::metering::{COUNT, metered};
use super::traces::{Run, Traces};
use super::value::{Handle, Value};
use crate::definition::{Defined, Definition};
use crate::limits::MAX_ARGUMENTS;
use crate::source::Source;
use crate::table::{Action, Fault, Legal, Round};

/// The most values in one declaration, and how deep they may nest.
const MAX_VALUES: usize = 100_000;
const MAX_DEPTH: usize = 6;

/// A function of the script. declarations.lua files them under the same codes.
#[derive(Clone, Copy)]
pub enum Entry {
    Load,
    Deal,
    Ending,
    /// Calls the entry that is its first argument, and reports its tail calls.
    Watched,
    Verb(u8),
    Bot(usize),
    Metric(usize),
    Input(usize),
}

impl Entry {
    #[inline]
    fn code(self) -> i64 {
        match self {
            Self::Load => 1,
            Self::Deal => 2,
            Self::Ending => 3,
            Self::Watched => 4,
            Self::Verb(verb) => 100 + i64::from(verb),
            Self::Bot(bot) => 200 + bot as i64,
            Self::Metric(metric) => 300 + metric as i64,
            Self::Input(input) => 400 + input as i64,
        }
    }
}

/// Why a file cannot be loaded.
pub struct Failure {
    pub error: InputError,
    /// Whether the file itself has refused its options.
    pub is_refusal: bool,
}

/// The interpreter, and the file that its errors are in.
struct Script {
    interpreter: Interpreter,
    source: &'static Source,
}

pub struct Machine {
    script: Script,
    /// Working space for a bot's legal actions.
    legal: Vec<u16>,
    traces: Traces,
}

/// Runs a file, and returns what it declares.
pub fn load(
    source: &'static Source,
    players: Option<usize>,
    options: Option<Settings>,
) -> Result<Definition, Failure> {
    Script::new(Definition::new(source, players, options)).map(|(_, definition)| definition)
}

/// A declaration as plain data. An empty table is an empty list.
fn to_json(value: mlua::Value, depth: usize, budget: &mut usize) -> Result<Json, String> {
    *budget = budget
        .checked_sub(1)
        .filter(|_| depth <= MAX_DEPTH)
        .ok_or("this table is too large, or holds itself")?;
    let table = match value {
        mlua::Value::Nil => return Ok(Json::Null),
        mlua::Value::Boolean(flag) => return Ok(json!(flag)),
        mlua::Value::Integer(number) => return Ok(json!(number)),
        mlua::Value::Number(number) => return Ok(json!(number)),
        mlua::Value::String(text) => return Ok(json!(text.to_string_lossy())),
        mlua::Value::Table(table) if table.metatable().is_none() => table,
        _ => return Err("only numbers, words and lists of them can stand here".to_owned()),
    };
    let mut list = Vec::new();
    let mut keyed = Vec::new();
    for (key, value) in table.pairs::<mlua::Value, mlua::Value>().flatten() {
        let value = to_json(value, depth + 1, budget)?;
        match key {
            mlua::Value::Integer(index) => list.push((index, value)),
            mlua::Value::String(key) => keyed.push((key.to_string_lossy(), value)),
            _ => return Err("a key must be a word".to_owned()),
        }
    }
    list.sort_by_key(|(index, _)| *index);
    keyed.sort_by(|a, b| a.0.cmp(&b.0));
    match (list.is_empty(), keyed.is_empty()) {
        (_, true) => Ok(list.into_iter().map(|(_, value)| value).collect()),
        (true, _) => Ok(Json::Object(keyed.into_iter().collect())),
        _ => Err("each entry of this table needs a key, as in `key = value`".to_owned()),
    }
}

fn from_json(lua: &Lua, json: Json) -> mlua::Result<mlua::Value> {
    match json {
        Json::Number(number) if number.is_f64() => number.as_f64().into_lua(lua),
        Json::Number(number) => number.as_i64().into_lua(lua),
        Json::String(text) => text.into_lua(lua),
        Json::Array(list) => list
            .into_iter()
            .map(|item| from_json(lua, item))
            .collect::<mlua::Result<Vec<_>>>()?
            .into_lua(lua),
        _ => Ok(mlua::Value::Nil),
    }
}

fn lock(definition: &Mutex<Definition>) -> MutexGuard<'_, Definition> {
    definition.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What the host's own Lua is given.
fn host(interpreter: &Interpreter, definition: &Arc<Mutex<Definition>>) -> mlua::Result<Table> {
    let lua = &interpreter.lua;
    let table_of = |functions: &'static [(&str, HostFunction)]| {
        let table = lua.create_table()?;
        functions
            .iter()
            .try_for_each(|(name, function)| table.set(*name, interpreter.function(function)?))?;
        mlua::Result::Ok(table)
    };
    let declared = Arc::clone(definition);
    let declare = move |lua: &Lua, (what, fields): (String, mlua::Value)| {
        let fields = to_json(fields, 0, &mut { MAX_VALUES });
        match fields.and_then(|fields| lock(&declared).declare(&what, fields)) {
            Ok(answer) => Ok((from_json(lua, answer)?, None)),
            Err(cause) => Ok((mlua::Value::Nil, Some(cause))),
        }
    };
    let assignments = |_: &Lua, dump: LuaString| {
        Ok(Vec::from_iter(
            assignments(&dump.as_bytes()).iter().map(|each| [each.upvalue + 1, each.line]),
        ))
    };
    let print = |_: &Lua, line: LuaString| {
        use std::io::Write;
        writeln!(std::io::stderr(), "{}", printable(&line.to_string_lossy())).ok();
        Ok(())
    };
    let host = lua.create_table()?;
    let text = &lock(definition).source.text;
    host.set("text", text.as_str())?;
    host.set("metered", metered(text))?;
    host.set("count", COUNT)?;
    host.set("step_counter", interpreter.step_counter()?)?;
    host.set("chunk", CHUNK)?;
    host.set("handle", interpreter.handle_key())?;
    host.set("objects", &interpreter.objects)?;
    host.set("globals", table_of(GLOBALS)?)?;
    host.set("methods", table_of(METHODS)?)?;
    host.set("counters", table_of(COUNTERS)?)?;
    host.set("tail_call", interpreter.function(&TAIL_CALL)?)?;
    host.set("declare", lua.create_function(declare)?)?;
    host.set("assignments", lua.create_function(assignments)?)?;
    host.set("print", lua.create_function(print)?)?;
    host.set("exp", lua.create_function(|_, x: f64| Ok(libm::exp(x)))?)?;
    host.set("log", lua.create_function(|_, x: f64| Ok(libm::log(x)))?)?;
    Ok(host)
}

impl Script {
    fn new(definition: Definition) -> Result<(Self, Definition), Failure> {
        let source = definition.source;
        let definition = Arc::new(Mutex::new(definition));
        let start = || {
            let interpreter = Interpreter::new()?;
            let host = host(&interpreter, &definition)?;
            for text in [
                include_str!("sandbox.lua"),
                include_str!("helpers.lua"),
                include_str!("declarations.lua"),
            ] {
                let chunk =
                    interpreter.lua.load(metered(text)).set_name("=host").set_mode(ChunkMode::Text);
                chunk.call::<mlua::Function>(interpreter.step_counter()?)?.call::<()>(&host)?;
            }
            // Its steps do not count, since only some runs of a move are watched.
            interpreter
                .lua
                .load(include_str!("tail_calls.lua"))
                .set_name("=host")
                .call::<()>(&host)?;
            mlua::Result::Ok(Self { interpreter, source })
        };
        let loaded =
            start().map_err(|error| source.fault(None, &error.to_string())).and_then(|machine| {
                machine.call(Entry::Load, None, None, &[], None, |_| Ok(())).map(|()| machine)
            });
        let definition =
            std::mem::replace(&mut *lock(&definition), Definition::new(source, None, None));
        match loaded {
            Ok(machine) => Ok((machine, definition)),
            Err(error) => Err(Failure { error, is_refusal: definition.is_refused }),
        }
    }

    /// `start` is the line that an error without one of its own is put on.
    #[inline]
    fn call<T>(
        &self,
        entry: Entry,
        start: Option<usize>,
        run: Option<&mut Run<'_, '_>>,
        values: &[Value<'_>],
        list: Option<&[u16]>,
        read: impl FnOnce(Arguments<'_>) -> Result<T, Fault>,
    ) -> Result<T, InputError> {
        match self.interpreter.call(entry.code(), run, values, list, read) {
            Ok(Ok(answer)) => Ok(answer),
            Ok(Err(fault)) => Err(self.source.fault(start, &fault)),
            Err(raised) => Err(self.explain(raised, start)),
        }
    }

    /// Lua starts a message with a chunk's name and a line.
    #[cold]
    fn explain(&self, Raised { line, cause }: Raised, start: Option<usize>) -> InputError {
        let located = |chunk: &str| {
            let (line, cause) = cause.strip_prefix(chunk)?.split_once(": ")?;
            Some((line.parse().ok()?, cause))
        };
        match (located("rules:"), located("host:")) {
            // Lua shows a byte that is not ASCII by its number.
            (Some((line, cause)), _) if cause.contains("near '<\\") => self.source.fault(
                Some(line),
                "outside quotes and comments Lua takes only plain ASCII: look for a no-break space, a curly quote or an accent",
            ),
            (Some((line, cause)), _) => self.source.fault(Some(line), cause),
            (_, own) => self.source.fault(line.or(start), own.map_or(&cause, |(_, cause)| cause)),
        }
    }

    /// Runs the deal or an action from its start.
    fn step(&self, run: &mut Run<'_, '_>) -> Result<(), InputError> {
        let round = &*run.round;
        let start = start_line(round);
        let entry = round.action.map_or(Entry::Deal, |action| Entry::Verb(action.info().verb));
        let mut values = [Value::Integer(entry.code()); 2 + MAX_ARGUMENTS];
        values[1] = Value::count(round.actor.unwrap_or(round.state.first).index());
        let count = round.action.map_or(0, |action| action.verb().arguments.len());
        for (index, action) in (0..count).zip(round.action.iter().cycle()) {
            let is_hidden = action.verb().is_secret && !round.shows_secrets;
            let secret = Value::Handle(Handle::Secret(index as u8));
            values[2 + index] = if is_hidden { secret } else { argument_of(*action, index) };
        }
        if !run.is_kept() {
            return self.call(entry, start, Some(run), &values[1..2 + count], None, |_| Ok(()));
        }
        let outcome =
            self.call(Entry::Watched, start, Some(run), &values[..2 + count], None, |_| Ok(()));
        outcome.inspect_err(|_| self.interpreter.lua.remove_hook())
    }
}

/// The line on which the function of the deal or of the action starts.
fn start_line(round: &Round<'_>) -> Option<usize> {
    round.action.map_or(round.definition.deal_line, |action| action.verb().line)
}

impl Machine {
    pub fn new(definition: Defined) -> Result<Self, InputError> {
        let empty = Definition::new(
            definition.source,
            definition.given_players,
            definition.given_options.clone(),
        );
        let (script, _) = Script::new(empty).map_err(|failure| failure.error)?;
        Ok(Self { script, legal: Vec::new(), traces: Traces::default() })
    }

    /// Runs the deal, or the action that `round` has begun, up to the next decision.
    #[inline]
    pub fn step(&mut self, round: &mut Round<'_>) -> Result<(), InputError> {
        // The script does not learn the arguments of a secret action, so all of a verb are one call.
        let seen = |action: Action| {
            if action.verb().is_secret { action.verb().actions.start } else { action.index.into() }
        };
        let call = round.action.map_or(0, |action| 1 + seen(action));
        let number =
            call * round.definition.players + round.actor.unwrap_or(round.state.first).index();
        if round.definition.prints || round.shows_secrets {
            self.script.step(&mut Run::plain(round))?;
        } else {
            self.traces.perform(number, round, |run| self.script.step(run))?;
        }
        round.conclude().map_err(|fault| self.script.source.fault(start_line(round), &fault))
    }

    /// Whether the game is over with these `totals`.
    pub fn is_over(&self, totals: &PerSeat<i32>) -> Result<bool, InputError> {
        let values = Vec::from_iter(totals.iter().map(|&total| Value::Integer(total.into())));
        self.script.call(Entry::Ending, None, None, &values, None, |results| {
            Ok(results.get(0) == Value::Flag(true))
        })
    }

    /// The choice of the script's `bot`. `values` are its seat and its parameters.
    pub fn choose(
        &mut self,
        bot: usize,
        round: &mut Round<'_>,
        legal: &Legal,
        values: &[Value<'_>],
    ) -> Result<Action, InputError> {
        let definition = round.definition;
        let list = &mut self.legal;
        list.clear();
        list.extend(legal.iter().map(|action| action.index));
        let read = |results: Arguments<'_>| {
            let index = match results.get(0) {
                Value::Handle(Handle::Action(action)) => action.into(),
                Value::Text(_) => {
                    let (verb, given) = results.pattern(&definition)?;
                    let verb = &definition.verbs[verb];
                    if given[..verb.arguments.len()].contains(&None) {
                        return Err(format!(
                            "this bot returns `{}` without all its arguments",
                            verb.name
                        )
                        .into());
                    }
                    verb.action(&given.map(Option::unwrap_or_default))
                }
                other => return Err(expected(&definition, "this bot to return an action", other)),
            };
            let action = Action::new(definition, index);
            let illegal = || cardlab_engine::IllegalAction::new(&action.to_string(), legal.iter());
            if legal.contains(action) {
                Ok(action)
            } else {
                Err(format!("this bot's {}", illegal()).into())
            }
        };
        self.script.call(
            Entry::Bot(bot),
            definition.bots[bot].line,
            Some(&mut Run::plain(round)),
            values,
            Some(list),
            read,
        )
    }

    /// Which value of the script's `input` is on for `seat`, if any is.
    pub fn input(
        &self,
        input: usize,
        round: &mut Round<'_>,
        seat: Seat,
    ) -> Result<Option<usize>, InputError> {
        let definition = round.definition.0;
        let info = &definition.inputs[input];
        let read = |results: Arguments<'_>| match results.get(0) {
            Value::Nil => Ok(None),
            Value::Integer(value) if (0..info.values as i64).contains(&value) => {
                Ok(Some(value as usize))
            }
            other => {
                let wanted = format!(
                    "this input to return nil, or a whole number from 0 and below {}",
                    info.values
                );
                Err(expected(definition, &wanted, other))
            }
        };
        let run = &mut Run::plain(round);
        self.script.call(
            Entry::Input(input),
            info.line,
            Some(run),
            &[Value::count(seat.index())],
            None,
            read,
        )
    }

    /// The case of the script's `metric` for `seat`, before any `action`, if it has one.
    pub fn measure(
        &self,
        metric: usize,
        round: &mut Round<'_>,
        seat: Seat,
        action: Option<Action>,
    ) -> Result<Option<f64>, InputError> {
        let definition = round.definition.0;
        let info = &definition.metrics[metric];
        let action =
            action.map_or(Value::Nil, |action| Value::Handle(Handle::Action(action.index)));
        let (allowed, wanted) = match info.share {
            true => (0.0..=1.0, "this metric to return true, false, nil or a number from 0 to 1"),
            false => (-1e9..=1e9, "this metric to return nil, or a number within a billion of 0"),
        };
        let read = |results: Arguments<'_>| {
            let case = match results.get(0) {
                Value::Nil => return Ok(None),
                Value::Flag(flag) => flag.into(),
                Value::Integer(number) => number as f64,
                Value::Number(number) => number,
                _ => f64::NAN,
            };
            if allowed.contains(&case) {
                Ok(Some(case))
            } else {
                Err(expected(definition, wanted, results.get(0)))
            }
        };
        self.script.call(
            Entry::Metric(metric),
            info.line,
            Some(&mut Run::plain(round)),
            &[Value::count(seat.index()), action],
            None,
            read,
        )
    }
}

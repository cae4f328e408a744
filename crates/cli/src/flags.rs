//! The flags that commands share. A study's flags stay text here: it reads them as it reads a file's.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use cardlab_engine::InputError;
use cardlab_tournament::catalogue::Registry;
use cardlab_tournament::settings::count::Count;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, ValueHint, value_parser};

/// One use of a command.
pub struct Call<'a> {
    pub registry: &'a Registry,
    pub matches: &'a ArgMatches,
    /// The whole command line.
    pub arguments: &'a [OsString],
}

impl<'a> Call<'a> {
    pub fn text(&self, name: &str) -> Option<&'a str> {
        self.matches.get_one::<String>(name).map(String::as_str)
    }

    pub fn path(&self, name: &str) -> Option<&'a Path> {
        self.paths(name).first().copied()
    }

    pub fn paths(&self, name: &str) -> Vec<&'a Path> {
        self.matches.get_many::<PathBuf>(name).into_iter().flatten().map(AsRef::as_ref).collect()
    }

    pub fn count(&self, name: &str, count: &Count) -> Result<Option<u64>, InputError> {
        self.text(name)
            .map(|text| count.parse(text).map_err(|error| error.within(name)))
            .transpose()
    }

    /// The names of those of `flags` that were given.
    pub fn given(&self, flags: &'a [Arg]) -> impl Iterator<Item = &'a str> {
        let names = flags.iter().map(|flag| flag.get_id().as_str());
        names.filter(|name| self.matches.value_source(name) == Some(ValueSource::CommandLine))
    }

    /// Calls `set` with the name and the text of each of `flags` that was given.
    pub fn configure(
        &self,
        flags: &'a [Arg],
        mut set: impl FnMut(&str, &str) -> Result<(), InputError>,
    ) -> Result<(), InputError> {
        for name in self.given(flags) {
            for value in self.matches.get_raw(name).into_iter().flatten() {
                set(name, &value.to_string_lossy())?;
            }
        }
        Ok(())
    }
}

pub fn flag(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name(value).help(help)
}

/// A negative number gets to the study, whose message is the better one.
pub fn number(name: &'static str, help: &'static str) -> Arg {
    flag(name, "N", help).allow_negative_numbers(true)
}

pub fn switch(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).action(ArgAction::SetTrue).help(help)
}

/// A file that a study writes.
pub fn output(name: &'static str, help: &'static str) -> Arg {
    flag(name, "FILE", help).value_hint(ValueHint::FilePath)
}

/// Makes `arg` one for [`Call::path`].
pub fn path(arg: Arg) -> Arg {
    arg.value_parser(value_parser!(PathBuf))
}

pub fn positional(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    Arg::new(name).value_name(value).help(help)
}

pub fn game() -> Arg {
    flag("game", "SPEC", "The game, with any options: beaver-gang:rounds=4")
}

/// For a table that one bot can fill.
pub fn seats() -> Arg {
    number("players", "The number of seats [default: 4, or the nearest that the game allows]")
}

pub fn seed() -> Arg {
    number("seed", "Decides the deals; below 2^53 [default: 1]")
}

pub fn own_seed() -> Arg {
    number("seed", "Its deals are apart from those of `run` [default: 1]")
}

pub fn deals() -> Arg {
    flag(
        "deals",
        "KIND",
        "Whether a block's games share their deals: duplicate (default) or independent",
    )
}

pub fn csv() -> Arg {
    output("out", "Write a CSV; - is standard output, in place of the table")
}

/// Those that decide a run's games.
pub fn table() -> Vec<Arg> {
    vec![
        game(),
        flag(
            "bots",
            "SPEC,…",
            "One bot for each seat, each SPEC or LABEL=SPEC: mc:samples=200,heuristic",
        ),
        number("players", "Repeat the last bot to fill N seats"),
        seed(),
        deals(),
        flag("seating", "KIND", "rotate (default), or fixed in the order given"),
    ]
}

/// Those about outside programs.
pub fn programs() -> Vec<Arg> {
    vec![
        flag(
            "exec",
            "NAME=COMMAND",
            "Make an outside program available as the bot NAME; repeatable",
        )
        .action(ArgAction::Append),
        number("move-timeout", "How long an outside program may take for a move [default: 10]")
            .value_name("SECONDS"),
        output("exec-log", "Add what outside programs write to standard error to this file"),
    ]
}

pub fn allow_exec() -> Arg {
    switch("allow-exec", "Let an experiment file start the programs that it names")
}

/// Those of a study that can be split.
pub fn study() -> Vec<Arg> {
    [execution(csv()), vec![shard()]].concat()
}

pub fn shard() -> Arg {
    flag("shard", "K/N", "Play part K of N, and write a shard for `merge` to --out")
}

/// Those of every study, with its own `--out`.
pub fn execution(out: Arg) -> Vec<Arg> {
    vec![
        number("threads", "Never changes a result [default: all cores]"),
        out,
        switch("resume", "Go on from the checkpoint beside --out, or start if there is none")
            .conflicts_with("restart"),
        switch("restart", "Drop the checkpoint beside --out"),
    ]
}

/// Those that decide a comparison's verdict.
pub fn question() -> Vec<Arg> {
    let above = "Ask whether the difference is more than X: 0.005 is half a point of win rate";
    let margin = "The largest difference that counts as equivalent [default: 0.005; of lead, 0.1]";
    vec![
        flag(
            "on",
            "WHAT",
            "What decides: wins (default), or lead, the points ahead of the others' mean",
        ),
        number("above", above).value_name("X"),
        number("margin", margin).value_name("X"),
        number("alpha", "The chance of a false verdict [default: 0.05]").value_name("X"),
    ]
}

//! The flags that commands share. A study's flags stay text here: it reads them as it reads a file's.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use cardlab_engine::InputError;
use cardlab_studies::run::Run;
use cardlab_tournament::catalogue::Registry;
use cardlab_tournament::settings::count::Count;
use cardlab_tournament::settings::{Form, Given, Setting};
use cardlab_tournament::study::{Declared, StudyKind};
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, ValueHint, value_parser};

/// One use of a command.
pub struct Call<'a> {
    pub registry: &'a Registry,
    pub studies: &'a [StudyKind],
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

    /// Adds each of `flags` that was given to the settings of a study.
    pub fn configure(&self, flags: &'a [Arg], given: &mut Given) -> Result<(), InputError> {
        for name in self.given(flags) {
            for value in self.matches.get_raw(name).into_iter().flatten() {
                given.set(name, &value.to_string_lossy())?;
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

pub fn csv() -> Arg {
    output("out", "Write a CSV; - is standard output, in place of the table")
}

/// The flag of a study's setting.
pub fn of_setting(setting: &Setting) -> Arg {
    let mut help = setting.help.trim_end_matches('.').to_owned();
    if let Form::Word(words) = setting.form {
        help += &format!(" [one of: {}]", words.join(", "));
    }
    if let Some(default) = setting.default.filter(|_| setting.form != Form::Switch) {
        help += &format!(" [default: {default}]");
    }
    let arg = Arg::new(setting.key()).long(setting.key()).help(help);
    // A negative number gets to the study, whose message is the better one.
    let number = |arg: Arg, name| arg.value_name(name).allow_negative_numbers(true);
    match setting.form {
        Form::Switch if setting.name == "resume" => {
            arg.action(ArgAction::SetTrue).conflicts_with("restart")
        }
        Form::Switch => arg.action(ArgAction::SetTrue),
        Form::Count => number(arg, "N"),
        Form::Counts => number(arg, "N,…"),
        Form::Real => number(arg, "X"),
        Form::Seconds => number(arg, "SECONDS"),
        Form::Word(_) => arg.value_name("WORD"),
        Form::Text => arg.value_name("TEXT"),
        Form::Game | Form::Bot => arg.value_name("SPEC"),
        Form::Bots => arg.value_name("SPEC,…"),
        Form::Ranges => arg.value_name("NAME,…"),
        Form::File => arg.value_name("FILE").value_hint(ValueHint::FilePath),
        Form::Shard => arg.value_name("K/N"),
        Form::Programs => arg.value_name("NAME=COMMAND").action(ArgAction::Append),
    }
}

/// The flags of `run` that have these `names`.
pub fn of_run(names: &[&str]) -> Vec<Arg> {
    Run::settings().iter().filter(|setting| names.contains(&setting.name)).map(of_setting).collect()
}

//! The command that reproduces a table.

use indexmap::IndexSet;

use crate::needs;

/// The flags whose values are bots.
const BOT_FLAGS: [&str; 4] = ["bots", "bot", "field", "adviser"];

pub const PYTHON: &str = "It seats a Python bot, so no command can repeat it.";

/// Words as a POSIX shell reads them back.
pub fn shell_words<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let is_plain = |word: &str| {
        !word.is_empty()
            && !word.starts_with('=')
            && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_.,:/=+".contains(c))
    };
    let quoter = shlex::Quoter::new().allow_nul(true);
    let words = words.into_iter().map(|word| {
        if is_plain(word) { word.into() } else { quoter.quote(word).unwrap_or_default() }
    });
    words.collect::<Vec<_>>().join(" ")
}

/// The command that reproduces a table.
#[derive(Default)]
pub struct Command {
    words: Vec<String>,
    arguments: Vec<String>,
    game: String,
    /// Lists of specs.
    bots: Vec<String>,
    /// The names of outside players.
    programs: Vec<String>,
    /// What it needs beside what those do.
    needs: Vec<String>,
    pub seed: Option<u64>,
    /// Why it cannot be given, if it cannot.
    pub obstacle: Option<&'static str>,
}

impl Command {
    pub fn new(command: &str) -> Self {
        let words = vec!["cardlab".to_owned(), command.to_owned()];
        Self { words, ..Self::default() }
    }

    fn require(&mut self, value: &str) {
        if value.is_empty() {
            self.obstacle = Some("The file has lost a column, so no command can be given.");
        }
    }

    fn argument(mut self, value: &str) -> Self {
        self.require(value);
        self.arguments.push(value.to_owned());
        self
    }

    /// Adds an argument that is the `spec` of a bot.
    pub fn bot(mut self, spec: &str) -> Self {
        self.bots.push(spec.to_owned());
        self.argument(spec)
    }

    /// Adds an argument that is a `file` of records of `game`. Its `--bot` is then a name in those.
    pub fn records(mut self, file: &str, game: &str, bot: &str) -> Self {
        self.needs.push(format!(
            "the games in {file}, which this page does not hold: `cardlab run` and `cardlab play` write such a \
             file if they are given `--record {file}`"
        ));
        self.game = game.to_owned();
        let mut command = self.argument(file).flag("bot", bot);
        command.bots.pop();
        command
    }

    pub fn flag(mut self, name: &str, value: impl ToString) -> Self {
        let value = value.to_string();
        self.require(&value);
        if name == "game" {
            self.game = value.clone();
        }
        self.bots.extend(BOT_FLAGS.contains(&name).then(|| value.clone()));
        // A label may start with a hyphen, and must not pass for a flag.
        if value.starts_with('-') {
            self.words.push(format!("--{name}={value}"));
        } else {
            self.words.extend([format!("--{name}"), value]);
        }
        self
    }

    pub fn option(self, name: &str, value: Option<impl ToString>) -> Self {
        value.into_iter().fold(self, |words, value| words.flag(name, value))
    }

    pub fn unless_default<T: Default + PartialEq + ToString>(self, name: &str, value: T) -> Self {
        self.option(name, Some(value).filter(|value| *value != T::default()))
    }

    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self.flag("seed", seed) }
    }

    pub fn programs(mut self, programs: &str) -> Self {
        let programs = shlex::split(programs).unwrap_or_default();
        for (name, command) in programs.iter().filter_map(|program| program.split_once('=')) {
            if command.starts_with("python:") {
                self.obstacle = Some(PYTHON);
            }
            self.programs.push(name.to_owned());
            self.needs.push(format!("the program that plays {name}"));
        }
        programs.into_iter().fold(self, |words, program| words.flag("exec", program))
    }

    /// A sentence on what it needs, unless it works in an empty folder.
    pub fn needs(&self) -> Option<String> {
        let of_bots =
            self.bots.iter().flat_map(|bots| needs::of_bots(bots, &self.game, &self.programs));
        let all: IndexSet<_> =
            needs::of_games(&self.game).chain(of_bots).chain(self.needs.clone()).collect();
        (!all.is_empty())
            .then(|| format!("This command needs {}.", Vec::from_iter(all).join(", and ")))
    }

    /// Its text, or why there is none.
    pub fn text(&self) -> Result<String, &'static str> {
        let mut words = self.words.clone();
        let arguments = self.arguments.iter().cloned();
        if self.arguments.iter().any(|argument| argument.starts_with('-')) {
            words.push("--".to_owned());
            words.extend(arguments);
        } else {
            words.splice(2..2, arguments);
        }
        self.obstacle.map_or_else(|| Ok(shell_words(words.iter().map(String::as_str))), Err)
    }
}

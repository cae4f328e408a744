//! The command that reproduces a table.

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
pub struct Command {
    words: Vec<String>,
    arguments: Vec<String>,
    pub seed: Option<u64>,
    /// Why it cannot be given, if it cannot.
    pub obstacle: Option<&'static str>,
}

impl Command {
    pub fn new(command: &str) -> Self {
        let words = vec!["cardlab".to_owned(), command.to_owned()];
        Self { words, arguments: Vec::new(), seed: None, obstacle: None }
    }

    fn need(&mut self, value: &str) {
        if value.is_empty() {
            self.obstacle = Some("The file has lost a column, so no command can be given.");
        }
    }

    pub fn argument(mut self, value: &str) -> Self {
        self.need(value);
        self.arguments.push(value.to_owned());
        self
    }

    pub fn flag(mut self, name: &str, value: impl ToString) -> Self {
        let value = value.to_string();
        self.need(&value);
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
        let mut commands = programs.iter().filter_map(|program| program.split_once('='));
        if commands.any(|(_, command)| command.starts_with("python:")) {
            self.obstacle = Some(PYTHON);
        }
        programs.into_iter().fold(self, |words, program| words.flag("exec", program))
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

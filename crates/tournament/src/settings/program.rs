//! An outside program's name and command.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cardlab_engine::{InputError, Spec, excerpt};

use super::placeholder;
use crate::catalogue::OutsideBot;
use crate::storage::{NamedFile, in_folder};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    pub name: String,
    pub command: String,
    /// The program and its arguments; never empty.
    pub words: Vec<String>,
}

impl Program {
    /// Reads `NAME=COMMAND`.
    pub fn parse(text: &str) -> Result<Self, InputError> {
        let fault =
            || InputError::new(format!("`{}` is not of the form NAME=COMMAND", excerpt(text)));
        let (name, command) = text.split_once('=').ok_or_else(fault)?;
        Self::new(name, command)
    }

    pub fn new(name: &str, command: &str) -> Result<Self, InputError> {
        let name = OutsideBot::normal_name(name)?;
        let command = command.trim().to_owned();
        let cause = match (shlex::split(&command), shell_syntax(&command)) {
            (None, _) => format!("a quote is not closed in `{}`", excerpt(&command)),
            (Some(words), _) if words.is_empty() => format!("the command of `{name}` is empty"),
            (Some(words), None) => return Ok(Self { name, command, words }),
            (_, Some(syntax)) => format!(
                "`{}` is shell syntax, but a command is started without a shell. Write \
                 {name}=sh -c '…' to get one, or put the word in quotes to pass it on. \
                 --exec-log FILE keeps a program's standard error",
                excerpt(syntax)
            ),
        };
        Err(InputError::new(cause))
    }

    /// Its words, with each parameter of `spec` in its `{NAME}`. A value never splits a word.
    pub fn words_for(&self, spec: &Spec) -> Result<Vec<String>, InputError> {
        let keys = || self.words.iter().flat_map(|word| placeholder::all(word)).map(|(_, key)| key);
        if let Some((key, _)) = spec.options().find(|(key, _)| keys().all(|own| own != *key)) {
            let key = excerpt(key);
            return Err(InputError::new(format!(
                "unknown parameter `{key}`: a program gets it through {{{key}}} in its command"
            )));
        }
        Ok(self.words.iter().map(|word| placeholder::fill(word, |key| spec.get(key))).collect())
    }
}

/// The files that a command of these `words` names, by those names. Without any it is known by its
/// executable; an interpreter is left out, since it differs from machine to machine.
pub fn named_files(words: &[String], folder: Option<&Path>) -> BTreeMap<String, NamedFile> {
    let mut all = words.to_vec();
    // A word may itself be a command, as after `sh -c`.
    all.extend(
        words
            .iter()
            .filter_map(|word| shlex::split(word))
            .filter(|inner| inner.len() > 1)
            .flatten(),
    );

    let mut names = Vec::new();
    let mut folders = vec![String::new()];
    for (before, word) in [""].into_iter().chain(all.iter().map(String::as_str)).zip(&all) {
        let word = word.trim_end_matches(';');
        match before {
            _ if before.ends_with('>') || before == "tee" => {}
            "cd" => folders.push(word.to_owned()),
            "-m" => names.extend([".py", "/__main__.py"].map(|end| word.replace('.', "/") + end)),
            _ => names.extend(
                [word, word.split_once('=').map_or("", |(_, value)| value)].map(String::from),
            ),
        }
    }
    let paths =
        folders.iter().flat_map(|start| names.iter().map(move |name| Path::new(start).join(name)));
    let find = |path: PathBuf| {
        Some((path.display().to_string(), NamedFile::at(&in_folder(folder, &path))?))
    };
    let mut files: BTreeMap<_, _> = paths.filter_map(find).collect();
    if files.is_empty() {
        let search_path = std::env::var_os("PATH").unwrap_or_default();
        let executable = std::env::split_paths(&search_path)
            .find_map(|start| NamedFile::at(&start.join(&words[0])));
        files.extend(executable.map(|file| (words[0].clone(), file)));
    }
    files
}

/// The first word that a shell would take for more than text.
fn shell_syntax(command: &str) -> Option<&str> {
    // `shlex` drops the quotes, so it cannot tell which letters stood inside them.
    let mut bare = Vec::new();
    let mut quote = None;
    let mut is_escaped = false;
    for byte in command.bytes() {
        let is_text = quote.is_some() || is_escaped;
        match byte {
            _ if std::mem::take(&mut is_escaped) => {}
            b'\\' if quote != Some(b'\'') => is_escaped = true,
            b'\'' | b'"' if quote.is_none() => quote = Some(byte),
            _ => _ = quote.take_if(|quote| *quote == byte),
        }
        bare.push(if is_text { b'"' } else { byte });
    }
    let mut start = 0;
    for word in bare.split(u8::is_ascii_whitespace) {
        if word.starts_with(b"#") {
            break;
        } else if is_operator(word) || (start == 0 && is_assignment(word)) {
            return command.get(start..start + word.len());
        }
        start += word.len() + 1;
    }
    None
}

fn is_operator(word: &[u8]) -> bool {
    let after_digits = word.iter().find(|byte| !byte.is_ascii_digit());
    matches!(word, [b'|' | b'&' | b';' | b'$' | b'`' | b'(', ..] | [b'~', b'/', ..])
        || matches!(word, [.., b'|' | b'&' | b';' | b'>'])
        || matches!(after_digits, Some(b'<' | b'>'))
        || word.windows(2).any(|pair| pair == b"&&" || pair == b"||")
}

fn is_assignment(word: &[u8]) -> bool {
    word.iter().find(|byte| !byte.is_ascii_alphanumeric() && **byte != b'_') == Some(&b'=')
}

#[test]
fn shell_syntax_is_told_from_text() {
    for (command, syntax) in [
        ("python3 bot.py 2>log", Some("2>log")),
        ("python3 bot.py > log", Some(">")),
        ("SIZE='a b' python3 bot.py", Some("SIZE='a b'")),
        ("cd böts && ./bot", Some("&&")),
        ("cd bots; ./bot", Some("bots;")),
        ("./bot | tee log", Some("|")),
        ("python3 ~/bot.py", Some("~/bot.py")),
        ("python3 $HOME/bot.py", Some("$HOME/bot.py")),
        ("sh -c 'A=1 ./bot 2>log && echo $A'", None),
        (r#"env A=1 ./bot "it's > 2" \; --rule a>b # a; b"#, None),
    ] {
        assert_eq!(shell_syntax(command), syntax, "{command}");
    }
}

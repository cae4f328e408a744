//! The command that reproduces a table.

use crate::read::Scoreboard;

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

/// The command for `table`, or why there is none.
pub(crate) fn reproduce(table: &Scoreboard) -> Result<String, &'static str> {
    let terms = &table.terms;
    if table.is_seed_rounded {
        return Err("The seed was rounded when the file was saved, so no command can be given.");
    }
    if table.lineup.is_empty() {
        return Err("The file has lost its `lineup` column, so no command can be given.");
    }
    // A label may start with a hyphen, and must not pass for a flag.
    let bots = if table.lineup.starts_with('-') {
        vec![format!("--bots={}", table.lineup)]
    } else {
        vec!["--bots".to_owned(), table.lineup.clone()]
    };
    let mut words =
        [["cardlab", "run", "--game", &terms.game_spec].map(str::to_owned).to_vec(), bots].concat();
    words.extend([
        "--games".to_owned(),
        terms.games.to_string(),
        "--seed".to_owned(),
        terms.seed.to_string(),
    ]);
    words.extend(unless_default("--deals", terms.deals));
    words.extend(unless_default("--seating", terms.seating));
    words.extend(unless_default("--by", terms.by));
    for program in shlex::split(&terms.programs).unwrap_or_default() {
        words.extend(["--exec".to_owned(), program]);
    }
    Ok(shell_words(words.iter().map(String::as_str)))
}

fn unless_default<T: Default + PartialEq + ToString>(flag: &str, value: T) -> Vec<String> {
    if value == T::default() { Vec::new() } else { vec![flag.to_owned(), value.to_string()] }
}

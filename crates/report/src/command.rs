//! The command that reproduces a table.

use crate::study::Table;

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
pub(crate) fn reproduce(table: &Table) -> Result<String, &'static str> {
    let seed = table
        .seed
        .ok_or("The seed was rounded when the file was saved, so no command can be given.")?;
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
        [["cardlab", "run", "--game", &table.game_spec].map(str::to_owned).to_vec(), bots].concat();
    words.extend([
        "--games".to_owned(),
        table.games.to_string(),
        "--seed".to_owned(),
        seed.to_string(),
    ]);
    for (flag, value, default) in [
        ("--deals", &table.deals, "duplicate"),
        ("--seating", &table.seating, "rotate"),
        ("--by", &table.by, "bot"),
    ] {
        if !value.is_empty() && value != default {
            words.extend([flag.to_owned(), value.clone()]);
        }
    }
    for program in shlex::split(&table.programs).unwrap_or_default() {
        words.extend(["--exec".to_owned(), program]);
    }
    Ok(shell_words(words.iter().map(String::as_str)))
}

//! Standard output and standard error, without the panics of `println!`.

use std::io::{
    IsTerminal, Write, {self},
};
use std::path::Path;

use anstyle::AnsiColor;
use cardlab_engine::{Colour, printable};
use cardlab_tournament::catalogue::Rules;
use cardlab_tournament::error::{Error, writing};

/// Writes to standard output.
pub fn print(text: &str) -> Result<(), Error> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes())
        .and_then(|()| out.flush())
        .map_err(|error| writing(Path::new("-"), &error))
}

/// Writes a note or an error to standard error. If that fails, there is nobody left to tell.
pub fn tell(kind: &str, message: &str) {
    writeln!(io::stderr(), "{kind}: {}", printable(message)).ok();
}

/// Colours the cards in `text`, if standard output is a terminal and `NO_COLOR` is not set.
pub fn paint(text: &str, rules: &dyn Rules) -> String {
    let is_wanted = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    if !is_wanted || !is_screen() {
        return text.to_owned();
    }
    let pieces = text.split_inclusive([' ', '\n', ',', '.', ':']).map(|piece| {
        let word = piece.trim_end_matches([' ', '\n', ',', '.', ':']);
        let colour = match rules.colour(word) {
            Some(Colour::Red) => AnsiColor::Red,
            Some(Colour::Green) => AnsiColor::Green,
            Some(Colour::Yellow) => AnsiColor::Yellow,
            Some(Colour::Blue) => AnsiColor::Blue,
            Some(Colour::Magenta) => AnsiColor::Magenta,
            Some(Colour::Cyan) => AnsiColor::Cyan,
            _ => return piece.to_owned(),
        };
        let style = colour.on_default().bold();
        format!("{style}{word}{style:#}{}", &piece[word.len()..])
    });
    pieces.collect()
}

/// Whether standard output is a terminal that knows escape codes.
pub fn is_screen() -> bool {
    io::stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}

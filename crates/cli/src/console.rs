//! Standard output and standard error, without the panics of `println!`.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use cardlab_engine::Colour;
use cardlab_tournament::{Error, Output, Rules};

/// Writes to standard output.
pub fn print(text: &str) -> Result<(), Error> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes())
        .and_then(|()| out.flush())
        .map_err(|error| Error::writing(Path::new("-"), &error))
}

/// Writes a note or an error to standard error. If that fails, there is nobody left to tell.
pub fn tell(kind: &str, message: &str) {
    writeln!(io::stderr(), "{kind}: {}", printable(message)).ok();
}

/// `text` without the control characters by which a file could steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\n', "\u{fffd}")
}

pub fn is_standard_output(path: &Path) -> bool {
    path == Path::new("-") || path == Path::new("/dev/stdout")
}

/// A command's `--out`. It is claimed before the work starts, so that a bad path wastes none.
pub struct Destination(Option<(Output, bool)>);

impl Destination {
    pub fn claim(path: Option<&Path>) -> Result<Self, Error> {
        Ok(Self(
            path.map(|path| Output::open(path).map(|output| (output, is_standard_output(path))))
                .transpose()?,
        ))
    }

    pub fn sparing(self, inputs: &[std::path::PathBuf]) -> Result<Self, Error> {
        self.0
            .iter()
            .try_for_each(|(output, _)| inputs.iter().try_for_each(|input| output.spare(input)))?;
        Ok(self)
    }

    /// Writes `data`, and prints `table` unless the data took its place.
    pub fn deliver(self, data: &[u8], table: &str) -> Result<(), Error> {
        let Some((mut output, replaces_table)) = self.0 else { return print(table) };
        let written = output.write(data).and_then(|()| output.finish());
        // If the disk is full, the table is all that the user has.
        written.and(if replaces_table { Ok(()) } else { print(table) })
    }
}

/// Colours the cards in `text`, if standard output is a terminal and `NO_COLOR` is not set.
pub fn paint(text: &str, rules: &dyn Rules) -> String {
    let is_wanted = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    if !is_wanted || !is_screen() {
        return text.to_owned();
    }
    let pieces = text.split_inclusive([' ', '\n', ',', '.', ':']).map(|piece| {
        let word = piece.trim_end_matches([' ', '\n', ',', '.', ':']);
        let code = match rules.colour(word) {
            Some(Colour::Red) => 31,
            Some(Colour::Green) => 32,
            Some(Colour::Yellow) => 33,
            Some(Colour::Blue) => 34,
            Some(Colour::Magenta) => 35,
            Some(Colour::Cyan) => 36,
            _ => return piece.to_owned(),
        };
        format!("\x1b[1;{code}m{word}\x1b[0m{}", &piece[word.len()..])
    });
    pieces.collect()
}

/// Whether standard output is a terminal that knows escape codes.
pub fn is_screen() -> bool {
    io::stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}

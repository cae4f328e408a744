//! The text of a rules file.

use cardlab_engine::{InputError, one_line};

#[derive(Debug)]
pub struct Source {
    /// Its path, or the name of a shipped game.
    pub name: String,
    pub text: String,
    pub checksum: String,
}

impl Source {
    pub fn new(name: &str, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let mut hasher = crc32fast::Hasher::new();
        // A line end counts only as a break between lines, so one at the end changes nothing.
        hasher.update(text.trim_end_matches('\n').as_bytes());
        Self { name: name.to_owned(), checksum: format!("{:08x}", hasher.finalize()), text }
    }

    /// An error at a `line`, from 1, which is quoted.
    pub fn fault(&self, line: Option<usize>, cause: &str) -> InputError {
        const LONGEST: usize = 500;
        let name = &self.name;
        let short = |text: &str| one_line(&String::from_iter(text.trim().chars().take(LONGEST)));
        let cause = short(cause);
        let quoted =
            line.and_then(|line| Some((line, self.text.lines().nth(line.checked_sub(1)?)?)));
        InputError::new(match (quoted, line) {
            (Some((line, text)), _) => {
                format!("{name}:{line}: {cause}\n  {line} | {}", short(text))
            }
            (None, Some(line)) => format!("{name}:{line}: {cause}"),
            (None, None) => format!("{name}: {cause}"),
        })
    }
}

//! Makes Lua code count its own steps, so that an endless loop or recursion can be ended.
//!
//! Lua's hook could count instructions, but it makes each of them several times slower. So a few
//! words go at the start of each function and each turn of a loop. No line changes its number.

/// The name of the count. A script may not use it.
pub const COUNT: &str = "_cardlab_steps";
/// The steps between two calls of the host.
pub const STRIDE: usize = 200;

/// The length of the long bracket, such as `[==[ … ]==]`, that `text` starts with.
fn long_bracket(text: &str) -> Option<usize> {
    let rest = text.strip_prefix('[')?;
    let level = rest.len() - rest.trim_start_matches('=').len();
    let body = rest[level..].strip_prefix('[')?;
    let close = format!("]{}]", "=".repeat(level));
    Some(body.find(&close).map_or(text.len(), |end| text.len() - body.len() + end + close.len()))
}

fn quoted(text: &str) -> usize {
    let mut bytes = text.bytes().enumerate();
    let (_, quote) = bytes.next().unwrap_or_default();
    while let Some((index, byte)) = bytes.next() {
        if byte == quote {
            return index + 1;
        } else if byte == b'\\' {
            bytes.next();
        }
    }
    text.len()
}

/// The length of the comment, string, word or other character that `text` starts with.
fn token(text: &str) -> usize {
    let is_in_word = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    let first = text.chars().next().unwrap_or_default();
    match text.strip_prefix("--") {
        Some(comment) => {
            2 + long_bracket(comment).or(comment.find(['\n', '\r'])).unwrap_or(comment.len())
        }
        None if first == '"' || first == '\'' => quoted(text),
        None if is_in_word(first) => text.find(|letter| !is_in_word(letter)).unwrap_or(text.len()),
        None => long_bracket(text).unwrap_or(first.len_utf8()),
    }
}

/// `text`, which Lua has found valid, with the counting. Its chunk is called with the host's
/// function that is told of each [`STRIDE`] steps.
pub fn metered(mut text: &str) -> String {
    let step = format!(" {COUNT} = {COUNT} - 1 if {COUNT} < 0 then {COUNT} = {COUNT}_done() end; ");
    let mut metered = format!("local {COUNT}, {COUNT}_done = 0, ... return function(...) ");
    let mut is_in_head = false;
    while !text.is_empty() {
        let word;
        (word, text) = text.split_at(token(text));
        if word == "goto" {
            metered += &step;
        }
        metered += word;
        if word == "do" || word == "repeat" || (word == ")" && is_in_head) {
            metered += &step;
        }
        is_in_head = word == "function" || (is_in_head && word != ")");
    }
    metered + "\nend"
}

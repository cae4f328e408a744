//! Users' text, made safe to show.

/// Whether a character can steer a terminal, reorder the text round it, or spoil XML.
fn is_unprintable(letter: char) -> bool {
    let reorders = matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    letter.is_control() || reorders || matches!(letter, '\u{fffe}' | '\u{ffff}')
}

/// `text` with a mark for each character that cannot be shown. It keeps its lines.
pub fn printable(text: &str) -> String {
    text.replace(|letter| is_unprintable(letter) && letter != '\n', "\u{fffd}")
}

/// A name or a title as one [`printable`] line.
pub fn one_line(text: &str) -> String {
    printable(&text.replace(['\n', '\t'], " "))
}

/// The start of a user's text, for a message.
pub fn excerpt(text: &str) -> String {
    const SHOWN: usize = 80;
    let mut shown = String::new();
    for letter in text.chars().take(SHOWN) {
        if is_unprintable(letter) {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    if text.chars().nth(SHOWN).is_some() {
        shown.push('…');
    }
    shown
}

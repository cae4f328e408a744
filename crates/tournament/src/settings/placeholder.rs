//! `{key}` in a spec or a command, which a sweep or a parameter fills in.

use cardlab_engine::normal_key;

/// Each `{key}` in `text`: as written, and as a key.
pub fn all(text: &str) -> impl Iterator<Item = (&str, String)> {
    text.match_indices('{').filter_map(|(start, _)| {
        let written = &text[start..=start + text[start..].find('}')?];
        Some((written, normal_key(&written[1..written.len() - 1])))
    })
}

/// `text` with each placeholder filled in whose key has a `value`. Other braces are only text.
pub fn fill<'a>(text: &str, value: impl Fn(&str) -> Option<&'a str>) -> String {
    let fill_start = |part: &str| {
        let (key, rest) = part.split_once('}')?;
        Some(format!("{}{rest}", value(&normal_key(key))?))
    };
    let mut parts = text.split('{');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| text + &fill_start(part).unwrap_or_else(|| format!("{{{part}")))
}

#[test]
fn only_known_keys_are_filled_and_only_once() {
    let value = |key: &str| (key == "a-b").then_some("{a-b}!");
    assert_eq!(fill("{\"x\":{ A_b }} {print} {", value), "{\"x\":{a-b}!} {print} {");
}

//! Numbers as people type and read them.

use cardlab_engine::{InputError, excerpt};

/// The most games of one table, and of one run.
pub const MAX_GAMES: u64 = 1_000_000_000_000;
const MAX_THREADS: usize = 1024;

/// Reads `1000000`, `1_000_000`, `1e6`, `1M` or `2.5k`, exactly. Very large numbers saturate.
fn whole_number(text: &str) -> Option<u128> {
    let text = text.trim().replace('_', "").to_lowercase();
    let (number, power) = match text.char_indices().last()? {
        (at, 'k') => (&text[..at], 3),
        (at, 'm') => (&text[..at], 6),
        (at, 'g' | 'b') => (&text[..at], 9),
        _ => (text.as_str(), 0),
    };
    let (digits, exponent) = number.trim().split_once('e').unwrap_or((number.trim(), "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let digits = format!("{whole}{fraction}");
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let significant = digits.trim_end_matches('0');
    if significant.is_empty() {
        return Some(0);
    }
    let zeros = (digits.len() - significant.len()) as i64;
    let power = u32::try_from(
        power + i64::from(exponent.parse::<i32>().ok()?) + zeros - fraction.len() as i64,
    )
    .ok()?;
    Some(significant.parse().unwrap_or(u128::MAX).saturating_mul(10u128.saturating_pow(power)))
}

/// Reads a number of games.
pub fn parse_games(text: &str) -> Result<u64, InputError> {
    let fault = |cause: &str| Err(InputError::new(format!("`{}` {cause}", excerpt(text))));
    // In much of Europe 10.000 is ten thousand.
    if text.trim().split_once('.').is_some_and(|(_, end)| end == "000") {
        return fault("is ambiguous: write the number of games without a point");
    }
    match whole_number(text) {
        None => fault("is no number of games: write 1000000, 1_000_000, 1e6, 1M or 50k"),
        Some(0) => fault("is too few games: the least is 1"),
        Some(games) if games > MAX_GAMES.into() => {
            fault(&format!("is past the limit of {} games", grouped(MAX_GAMES)))
        }
        Some(games) => Ok(games as u64),
    }
}

/// Reads a seed.
pub fn parse_seed(text: &str) -> Result<u64, InputError> {
    let seed = whole_number(text).filter(|&seed| seed < 1 << 53).map(|seed| seed as u64);
    seed.ok_or_else(|| {
        InputError::new(format!(
            "`{}` is no seed: that is a whole number from 0 to 2^53 - 1",
            excerpt(text)
        ))
    })
}

/// Reads a number of threads.
pub fn parse_threads(text: &str) -> Result<usize, InputError> {
    let threads = text.trim().parse().ok().filter(|threads| (1..=MAX_THREADS).contains(threads));
    threads.ok_or_else(|| {
        InputError::new(format!(
            "`{}` is no number of threads from 1 to {MAX_THREADS}",
            excerpt(text)
        ))
    })
}

/// `1,000,000`.
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_read_exactly() {
        for text in
            ["1000000", "1_000_000", "1e6", "1E+06", "1M", " 1 m ", "1000k", "0.001G", "1000000.0"]
        {
            assert_eq!(parse_games(text), Ok(1_000_000), "{text}");
        }
        assert_eq!(parse_games("1.1k"), Ok(1100));
        assert_eq!(parse_seed("9007199254740991"), Ok((1 << 53) - 1));
    }

    #[test]
    fn other_counts_are_refused() {
        for text in
            ["", "0", "-4", "1.5", "1e-1", "k", "1e13", "1e999999", "nan", "1,000", "10.000", "é"]
        {
            assert!(parse_games(text).is_err(), "{text}");
        }
        assert!(parse_seed("9007199254740992").is_err());
    }
}

//! Numbers as people and scripts write them. Every flag, key and parameter is read here.

/// Why a text is no whole number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberError {
    /// It is no number, or has a fraction.
    NotWhole,
    /// It is like `10.000`, which in much of Europe is ten thousand.
    Ambiguous,
}

/// Reads `1000000`, `1_000_000`, `1e6`, `1M`, `2.5k` or `-200.0`, exactly. Very large numbers saturate.
pub fn whole_number(text: &str) -> Result<i128, NumberError> {
    let text = text.trim().replace('_', "").to_lowercase();
    let (sign, unsigned) = match text.strip_prefix('-') {
        Some(rest) => (-1, rest),
        None => (1, text.strip_prefix('+').unwrap_or(&text)),
    };
    let size = magnitude(unsigned).ok_or(NumberError::NotWhole)?;
    let could_be_thousands = unsigned.ends_with(".000") && (1..1000).contains(&size);
    if could_be_thousands { Err(NumberError::Ambiguous) } else { Ok(sign * size) }
}

/// Reads `0.5` or `1e-9`, and all that [`whole_number`] does.
pub fn real_number(text: &str) -> Option<f64> {
    let number = text.trim().parse().ok().or(whole_number(text).ok().map(|whole| whole as f64));
    // Adding zero turns -0 into 0.
    number.filter(|number| number.is_finite()).map(|number| number + 0.0)
}

fn magnitude(text: &str) -> Option<i128> {
    let (number, power) = match text.char_indices().last()? {
        (at, 'k') => (text[..at].trim_end(), 3),
        (at, 'm') => (text[..at].trim_end(), 6),
        (at, 'g' | 'b') => (text[..at].trim_end(), 9),
        _ => (text, 0),
    };
    let (mantissa, exponent) = number.split_once('e').unwrap_or((number, "0"));
    let exponent = i64::from(exponent.parse::<i32>().ok()?);
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = format!("{whole}{fraction}");
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let significant = digits.trim_end_matches('0');
    if significant.is_empty() {
        return Some(0);
    }
    let zeros = (digits.len() - significant.len()) as i64;
    let power = u32::try_from(power + exponent + zeros - fraction.len() as i64).ok()?;
    Some(significant.parse().unwrap_or(i128::MAX).saturating_mul(10i128.saturating_pow(power)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_numbers_are_read_exactly() {
        for text in
            ["1000000", "1_000_000", "1e6", "1E+06", "1M", " 1 m ", "1000k", "0.001G", "+1000000.0"]
        {
            assert_eq!(whole_number(text), Ok(1_000_000), "{text}");
        }
        assert_eq!(whole_number("-1.1k"), Ok(-1100));
        assert_eq!(whole_number("0.000"), Ok(0));
        assert_eq!(whole_number("9007199254740993"), Ok((1 << 53) + 1));
        assert_eq!(whole_number("1e999999"), Ok(i128::MAX));
    }

    #[test]
    fn other_texts_are_refused() {
        for text in ["", "-", "--1", "1.5", "1e-1", "k", "nan", "1,000", "1.000.000", "é"] {
            assert_eq!(whole_number(text), Err(NumberError::NotWhole), "{text}");
        }
        assert_eq!(whole_number("10.000"), Err(NumberError::Ambiguous));
        assert_eq!(real_number("1.000"), Some(1.0));
        assert_eq!(real_number("2k"), Some(2000.0));
        assert_eq!(real_number("inf"), None);
    }
}

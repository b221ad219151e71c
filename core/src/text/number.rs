//! Numbers in text templates. Rounding is JavaScript's `toFixed`, and there is no locale.

use crate::decimal::{Buffer, parse};

/// Writes a number with at most six decimals, and no zeros at their end.
pub(super) fn write_plain(number: f64, out: &mut String) {
    let is_short = number == number.trunc() || !number.is_finite();
    let rounded = if is_short { number } else { parse(Buffer::new().format_to_fixed(number, 6)).unwrap_or(number) };
    out.push_str(Buffer::new().format(rounded));
}

/// A pattern such as `$#,##0.00` or `+0%`.
#[derive(Debug, Default)]
pub(super) struct Pattern {
    prefix: String,
    /// `None` if the pattern has no digits, and so is only a suffix.
    digits: Option<Digits>,
    suffix: String,
}

#[derive(Debug)]
struct Digits {
    shows_plus: bool,
    least_whole: usize,
    is_grouped: bool,
    least_decimals: usize,
    most_decimals: u8,
    is_percent: bool,
}

impl Pattern {
    pub(super) fn parse(pattern: &str) -> Self {
        const WHOLE: &[char] = &['#', '0', ','];
        let Some(start) = pattern.find(WHOLE) else { return Self { suffix: pattern.into(), ..Self::default() } };
        let (prefix, rest) = pattern.split_at(start);
        let (whole, rest) = split_run(rest, WHOLE);
        let (decimals, suffix) = match rest.strip_prefix('.').map(|rest| split_run(rest, &['#', '0'])) {
            Some((decimals, suffix)) if !decimals.is_empty() => (decimals, suffix),
            _ => ("", rest),
        };
        let digits = Digits {
            shows_plus: prefix.ends_with('+'),
            least_whole: whole.matches('0').count(),
            is_grouped: whole.as_bytes().contains(&b','),
            least_decimals: split_run(decimals, &['0']).0.len(),
            most_decimals: decimals.len().min(100) as u8,
            is_percent: suffix.starts_with('%'),
        };
        Self { prefix: prefix.strip_suffix('+').unwrap_or(prefix).into(), digits: Some(digits), suffix: suffix.into() }
    }

    pub(super) fn write(&self, number: f64, out: &mut String) {
        out.push_str(&self.prefix);
        match &self.digits {
            Some(digits) => digits.write(if digits.is_percent { number * 100.0 } else { number }, out),
            None => write_plain(number, out),
        }
        out.push_str(&self.suffix);
    }
}

impl Digits {
    fn write(&self, number: f64, out: &mut String) {
        // From here on JavaScript writes an exponent, which has no digits to group or pad.
        if number.abs() >= 1e21 || number.is_nan() {
            out.extend((self.shows_plus && number.is_finite() && number > 0.0).then_some('+'));
            return write_plain(number, out);
        }
        let mut buffer = Buffer::new();
        let fixed = buffer.format_to_fixed(number.abs(), self.most_decimals);
        let (whole, decimals) = fixed.split_once('.').unwrap_or((fixed, ""));
        let decimals = &decimals[..decimals.trim_end_matches('0').len().max(self.least_decimals).min(decimals.len())];
        let whole = if self.least_whole == 0 && whole == "0" && !decimals.is_empty() { "" } else { whole };

        if number < 0.0 && fixed.bytes().any(|digit| matches!(digit, b'1'..=b'9')) {
            out.push('-');
        } else if number >= 0.0 && self.shows_plus {
            out.push('+');
        }
        let width = whole.len().max(self.least_whole);
        for (index, digit) in std::iter::repeat_n('0', width - whole.len()).chain(whole.chars()).enumerate() {
            if self.is_grouped && index > 0 && (width - index) % 3 == 0 {
                out.push(',');
            }
            out.push(digit);
        }
        if !decimals.is_empty() {
            out.push('.');
            out.push_str(decimals);
        }
    }
}

/// The leading run of these characters, and the rest.
fn split_run<'a>(text: &'a str, characters: &[char]) -> (&'a str, &'a str) {
    text.split_at(text.len() - text.trim_start_matches(characters).len())
}

#[cfg(test)]
mod tests {
    use std::fmt::Write;

    use super::*;

    fn format(number: f64, pattern: &str) -> String {
        let mut text = String::new();
        Pattern::parse(pattern).write(number, &mut text);
        text
    }

    #[test]
    fn patterns_give_the_formats_examples() {
        for (number, pattern, expected) in [
            (2.349, "0.00x", "2.35x"),
            (2.3, "0.0#", "2.3"),
            (2.0, "0.##", "2"),
            (0.5, "#.##", ".5"),
            (0.0, "#.##", "0"),
            (7.0, "000", "007"),
            (7.0, "0,000", "0,007"),
            (1234567.5, "#,##0", "1,234,568"),
            (-1234.5, "$#,##0.00", "$-1,234.50"),
            (0.256, "+0%", "+26%"),
            (0.256, "0 %", "0 %"),
            (0.0, "+0", "+0"),
            (-0.004, "+0.00", "0.00"),
            (2.5, ".00", ".03"),
            (1.5, "kg", "1.5kg"),
            (42.0, "a, 0", "a42 0"),
            (1e21, "+#,##0.0", "+1e+21"),
            (f64::MAX, "<+0%>", "<Infinity%>"),
        ] {
            assert_eq!(format(number, pattern), expected, "{number} as {pattern}");
        }
    }

    #[test]
    fn plain_numbers_have_at_most_six_decimals() {
        let texts = [0.1 + 0.2, 1.0 / 3.0, 12.0, -0.0000001, 1e21].map(|number| format(number, ""));
        assert_eq!(texts, ["0.3", "0.333333", "12", "0", "1e+21"]);
    }

    #[test]
    fn an_exact_tie_rounds_away_from_zero() {
        assert_eq!([format(2.5, "0"), format(0.125, "0.00"), format(1.005, "0.00")], ["3", "0.13", "1.00"]);
    }

    /// Rust's own formatting is exact too, and differs only on ties, which these numbers are not.
    #[test]
    fn rounding_is_of_the_exact_binary_value() {
        let mut random = ossein_particles::Mulberry32::new(3);
        let mut expected = String::new();
        for decimals in (1..12).cycle().take(5000) {
            let number = (random.unit() + 0.1) / 3.0 * libm::exp10((random.unit() * 16.0).floor() - 12.0);
            expected.clear();
            write!(expected, "{number:.decimals$}").unwrap();
            assert_eq!(format(number, &format!("0.{}", "0".repeat(decimals))), expected);
        }
    }
}

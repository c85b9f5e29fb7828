//! Where numbers and strings end, and what they are worth.

use crate::{Diagnostic, Span};

pub(super) fn word_end(bytes: &[u8], mut at: usize) -> usize {
    while at < bytes.len() && matches!(bytes[at], b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_') {
        at += 1;
    }
    at
}

/// The end and the value of the number at `start`.
pub(crate) fn number(text: &str, start: usize) -> Result<(usize, f64), Diagnostic> {
    let bytes = text.as_bytes();
    let mut end = start;
    while end < bytes.len() && matches!(bytes[end], b'0'..=b'9' | b'.') {
        end += 1;
    }
    if let [b'e' | b'E', b'+' | b'-', ..] = bytes[end..] {
        end += 2;
    }
    // Lua takes all the letters that follow, and only then asks whether that is a number.
    end = word_end(bytes, end);
    let spelling = &text[start..end];
    let value = match spelling.as_bytes() {
        [b'0', b'x' | b'X', ..] => hexadecimal(&spelling[2..]),
        _ => spelling.parse().ok(),
    };
    value.map(|value| (end, value)).ok_or_else(|| {
        Diagnostic::syntax(Span::new(start, end), format!("malformed number `{spelling}`")).help(
            "Lua 5.1 reads `10`, `1.5e3` and `0xFF`; put a space between a number and a word or \
             `..`",
        )
    })
}

fn hexadecimal(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once(['p', 'P']).unwrap_or((text, "0"));
    let value = |digits: &str, radix| {
        let digit =
            |sum: f64, c: char| Some(sum * f64::from(radix) + f64::from(c.to_digit(radix)?));
        digits.chars().try_fold(0.0, digit).filter(|_| !digits.is_empty())
    };
    Some(value(digits, 16)? * value(exponent, 10)?.exp2())
}

/// The end of the quoted string at `start`.
pub(crate) fn quoted_end(text: &str, start: usize) -> Result<usize, Diagnostic> {
    let bytes = text.as_bytes();
    let mut at = start + 1;
    while at < bytes.len() && bytes[at] != b'\n' {
        if bytes[at] == bytes[start] {
            return Ok(at + 1);
        }
        if bytes[at] == b'\\' {
            if let Some((length, 256..)) = decimal_escape(&bytes[at + 1..]) {
                return Err(Diagnostic::syntax(
                    Span::new(at, at + 1 + length),
                    "this escape is too large",
                )
                .help("`\\ddd` is one byte in decimal, up to `\\255`"));
            }
            at += 1;
        }
        at += 1;
    }
    Err(Diagnostic::syntax(Span::new(start, at.min(bytes.len())), "this string is not closed")
        .help("close it on the same line, or use `[[ ]]` for several lines"))
}

/// The number of digits at the start of `bytes`, up to three, and their value.
fn decimal_escape(bytes: &[u8]) -> Option<(usize, u16)> {
    let digits = bytes.iter().take(3).take_while(|byte| byte.is_ascii_digit());
    let (length, value) = digits
        .fold((0, 0), |(length, value), digit| (length + 1, value * 10 + u16::from(digit - b'0')));
    (length > 0).then_some((length, value))
}

/// The number of `=` in the `[==[` at `start`.
pub(super) fn bracket_level(text: &str, start: usize) -> Option<usize> {
    let rest = text[start..].strip_prefix('[')?;
    let after = rest.trim_start_matches('=');
    after.starts_with('[').then_some(rest.len() - after.len())
}

/// The end and the body of the long string at `start`.
pub(super) fn long_bracket(text: &str, start: usize) -> Result<(usize, Span), Diagnostic> {
    let opener = Span::new(start, start + 2);
    let level = bracket_level(text, start).ok_or_else(|| {
        Diagnostic::syntax(opener, "`[=` does not open a long string").help("write `[=[ text ]=]`")
    })?;
    let (closer, body) = (format!("]{}]", "=".repeat(level)), start + level + 2);
    let length = text[body..].find(&closer).ok_or_else(|| {
        Diagnostic::syntax(opener, "this long string or comment is not closed")
            .help(format!("end it with `{closer}`"))
    })?;
    Ok((body + length + closer.len(), Span::new(body, body + length)))
}

/// The end and the bytes of the string, quoted or long, at `start`.
pub(crate) fn string(text: &str, start: usize) -> Result<(usize, Vec<u8>), Diagnostic> {
    if text.as_bytes()[start] == b'[' {
        let (end, body) = long_bracket(text, start)?;
        let body = &text[body.range()];
        return Ok((end, body.strip_prefix('\n').unwrap_or(body).into()));
    }
    let end = quoted_end(text, start)?;
    let mut rest = &text.as_bytes()[start + 1..end - 1];
    let mut value = Vec::with_capacity(rest.len());
    while let [first, tail @ ..] = rest {
        let (byte, length) = match (first, tail) {
            (b'\\', [escaped, ..]) => match decimal_escape(tail) {
                Some((digits, byte)) => (byte.to_le_bytes()[0], digits + 1),
                None => (named_escape(*escaped).unwrap_or(*escaped), 2),
            },
            _ => (*first, 1),
        };
        value.push(byte);
        rest = &rest[length..];
    }
    Ok((end, value))
}

/// What a backslash and this letter stand for.
pub(crate) fn named_escape(letter: u8) -> Option<u8> {
    b"abfnrtv"
        .iter()
        .position(|&known| known == letter)
        .map(|index| b"\x07\x08\x0c\n\r\t\x0b"[index])
}

//! `escape`: Lua 5.1 drops the backslash of an escape that it does not know.

use crate::checks::{Found, Input};
use crate::lex::{TokenKind, literal};
use crate::{Check, Diagnostic, Fix, Span};

pub(crate) fn check(input: Input<'_>, found: &mut Found) {
    let text = &input.source.text;
    if !text.contains('\\') {
        return;
    }
    for token in input.lexed.tokens.iter().filter(|token| token.kind == TokenKind::String) {
        let string = &text.as_bytes()[token.span.range()];
        let mut at = if string[0] == b'[' { string.len() } else { 0 };
        while let Some(skipped) = string[at..].iter().position(|&byte| byte == b'\\') {
            at += skipped + 2;
            let letter = string[at - 1];
            if !letter.is_ascii_alphabetic() || literal::named_escape(letter).is_some() {
                continue;
            }
            let help = match letter {
                b'x' => "write the byte in decimal: `\\65` for `\\x41`",
                b'u' => "write the character itself, or its UTF-8 bytes in decimal",
                b'z' => "join the parts with `..`",
                _ => {
                    "write `\\\\` for a backslash; a class in a Lua pattern starts with `%`, as in \
                     `%d`"
                }
            };
            let (letter, end) = (char::from(letter), token.span.start + at);
            // With three digits, the next character cannot become a part of the escape.
            let byte = text.get(end..end + 2).and_then(|hex| u8::from_str_radix(hex, 16).ok());
            let decimal = |byte| Fix::new(Span::new(end - 2, end + 2), format!("\\{byte:03}"));
            found.push(
                Diagnostic::new(Check::Escape, format!("Lua 5.1 has no `\\{letter}` escape"))
                    .at(Span::new(end - 2, end), format!("this is just `{letter}`"))
                    .help(help)
                    .with_fix(byte.filter(|_| letter == 'x').map(decimal)),
            );
            // One warning says it for the whole string.
            break;
        }
    }
}

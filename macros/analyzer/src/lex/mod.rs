//! Splits text into tokens and comments by Lua 5.1's rules.
//!
//! Includes, the header and the depth of nesting are read from these before anything is parsed.
//! `full_moon`'s lexer could not serve: it differs from Lua's, and takes ten times as long in a macro.

mod dialects;
pub(crate) mod literal;

pub(crate) use dialects::other_dialect;

use crate::{Diagnostic, Span};

/// After this many invalid tokens, the rest of the text counts as one.
const MOST_INVALID: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum TokenKind {
    /// A name or a keyword.
    Word,
    Number,
    String,
    Symbol,
    /// Such as a stray character, or a string that is not closed.
    Invalid,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct LuaToken {
    pub(crate) kind: TokenKind,
    pub(crate) span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Comment {
    pub(crate) span: Span,
    /// Without the dashes and brackets.
    pub(crate) body: Span,
}

#[derive(Default)]
pub(crate) struct Lexed {
    pub(crate) tokens: Vec<LuaToken>,
    pub(crate) comments: Vec<Comment>,
    /// The first `[[` inside `[[ ]]`, which only Redis 6.2 refuses.
    pub(crate) nested_bracket: Option<Span>,
    /// What is wrong with the first invalid token.
    pub(crate) error: Option<Diagnostic>,
}

pub(crate) fn lex(text: &str) -> Lexed {
    let mut lexed = Lexed::default();
    let mut at = if text.starts_with("#!") { line_end(text, 0) } else { 0 };
    for count in 1..=MOST_INVALID {
        let Err(error) = lexed.read(text, at) else { break };
        let Span { start, end } = error.span().unwrap_or_default();
        at = if count == MOST_INVALID { text.len() } else { end };
        lexed.tokens.push(LuaToken { kind: TokenKind::Invalid, span: Span::new(start, at) });
        lexed.error.get_or_insert(error);
    }
    lexed
}

impl Lexed {
    /// Reads from the byte `at` to the end, or to a mistake.
    fn read(&mut self, text: &str, mut at: usize) -> Result<(), Diagnostic> {
        let bytes = text.as_bytes();
        while at < bytes.len() {
            if let b' ' | b'\t' | b'\n' | 0x0b | 0x0c = bytes[at] {
                at += 1;
                continue;
            }
            let (kind, end) = match &bytes[at..] {
                [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
                    (TokenKind::Word, literal::word_end(bytes, at))
                }
                [b'-', b'-', ..] => {
                    at = self.comment(text, at)?;
                    continue;
                }
                [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
                    (TokenKind::Number, literal::number(text, at)?.0)
                }
                [b'"' | b'\'', ..] => (TokenKind::String, literal::quoted_end(text, at)?),
                [b'[', b'[' | b'=', ..] => (TokenKind::String, self.long_bracket(text, at)?.0),
                [b'.', b'.', b'.', ..] => (TokenKind::Symbol, at + 3),
                [b'.', b'.', ..] | [b'=' | b'~' | b'<' | b'>', b'=', ..] => {
                    (TokenKind::Symbol, at + 2)
                }
                [
                    b'#' | b'%' | b'('..=b'/' | b':'..=b'>' | b'[' | b']' | b'^' | b'{' | b'}',
                    ..,
                ] => (TokenKind::Symbol, at + 1),
                _ => return Err(stray_character(text, at)),
            };
            self.tokens.push(LuaToken { kind, span: Span { start: at, end } });
            at = end;
        }
        Ok(())
    }

    fn comment(&mut self, text: &str, start: usize) -> Result<usize, Diagnostic> {
        let (end, body) = if literal::bracket_level(text, start + 2).is_some() {
            self.long_bracket(text, start + 2)?
        } else {
            let end = line_end(text, start);
            (end, Span::new(start + 2, end))
        };
        self.comments.push(Comment { span: Span::new(start, end), body });
        Ok(end)
    }

    fn long_bracket(&mut self, text: &str, start: usize) -> Result<(usize, Span), Diagnostic> {
        let (end, body) = literal::long_bracket(text, start)?;
        if body.start == start + 2
            && let Some(at) = text[body.range()].find("[[")
        {
            self.nested_bracket.get_or_insert(Span::new(body.start + at, body.start + at + 2));
        }
        Ok((end, body))
    }
}

fn line_end(text: &str, from: usize) -> usize {
    text[from..].find('\n').map_or(text.len(), |at| from + at)
}

fn stray_character(text: &str, at: usize) -> Diagnostic {
    let character = text[at..].chars().next().unwrap_or_default();
    let title = if character.is_ascii_graphic() {
        format!("Lua 5.1 has no `{character}`")
    } else {
        format!(
            "the character U+{:04X} may stand only in a string or a comment",
            u32::from(character)
        )
    };
    let help = other_dialect(&text[at..]).unwrap_or("remove it, or put it in a string");
    let span = Span::new(at, at + character.len_utf8());
    Diagnostic::syntax(span, title).help(help).with_fix(dialects::in_lua(text, at))
}

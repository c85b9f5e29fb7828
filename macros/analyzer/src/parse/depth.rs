//! Refuses text that nests far too deep before any recursive code sees it.
//!
//! The count is up to twice Lua's own, so the limit here is generous and lowering applies the exact one.

use crate::lex::{LuaToken, TokenKind};
use crate::{Diagnostic, Span};

/// Lua's limit on nested blocks and expressions.
pub(super) const SYNTAX_LEVELS: usize = 200;

const UNARY: u8 = 8;

/// Something that the parser has entered and not yet left.
#[derive(Clone, Copy, PartialEq)]
enum Open {
    /// It ends at this token.
    Until(&'static str),
    /// An operator that waits for its right operand, and how tightly it binds it.
    Operator(u8),
}

pub(super) fn guard(text: &str, tokens: &[LuaToken]) -> Option<Diagnostic> {
    const LIMIT: usize = 2 * SYNTAX_LEVELS + 50;
    if tokens.len() <= LIMIT {
        return None;
    }
    let mut open = Vec::new();
    let mut after_operand = false;
    for token in tokens {
        let word = &text[token.span.start..token.span.end];
        after_operand = match (token.kind, word.as_bytes()) {
            (TokenKind::Number | TokenKind::String, _) | (_, b"...") => true,
            (_, b"." | b":") => false,
            (_, b"(" | b"[" | b"{" | b"function" | b"do" | b"if" | b"repeat") => {
                let (closer, starts_statement) = match word.as_bytes() {
                    b"(" => (")", false),
                    b"[" => ("]", false),
                    b"{" => ("}", false),
                    b"function" => ("end", after_operand),
                    b"repeat" => ("until", true),
                    _ => ("end", true),
                };
                if starts_statement {
                    finish_operators(&mut open, 0);
                }
                open.push(Open::Until(closer));
                false
            }
            (_, b")" | b"]" | b"}" | b"end" | b"until") => {
                finish_operators(&mut open, 0);
                open.pop_if(|top| matches!(*top, Open::Until(closer) if closer == word));
                word != "until"
            }
            (_, b"not" | b"#" | b"-") if word != "-" || !after_operand => {
                open.push(Open::Operator(UNARY));
                false
            }
            (kind, bytes) => {
                if let Some((left, right)) = priority(bytes) {
                    finish_operators(&mut open, left);
                    open.push(Open::Operator(right));
                    false
                } else {
                    // Two operands in a row, or a separator: the expression is over.
                    if after_operand || kind == TokenKind::Symbol {
                        finish_operators(&mut open, 0);
                    }
                    kind == TokenKind::Word
                }
            }
        };
        if open.len() > LIMIT {
            return Some(too_deep(token.span));
        }
    }
    None
}

/// Ends the waiting operators that bind at least as tightly as `priority`.
fn finish_operators(open: &mut Vec<Open>, priority: u8) {
    while matches!(open.last(), Some(&Open::Operator(right)) if right >= priority) {
        open.pop();
    }
}

/// How tightly a binary operator binds its left and its right operand.
fn priority(operator: &[u8]) -> Option<(u8, u8)> {
    Some(match operator {
        b"or" => (1, 1),
        b"and" => (2, 2),
        b"<" | b">" | b"<=" | b">=" | b"==" | b"~=" => (3, 3),
        b".." => (5, 4),
        b"+" | b"-" => (6, 6),
        b"*" | b"/" | b"%" => (7, 7),
        b"^" => (10, 9),
        _ => return None,
    })
}

pub(super) fn too_deep(at: Span) -> Diagnostic {
    Diagnostic::syntax(
        at,
        format!("the script nests deeper than the {SYNTAX_LEVELS} syntax levels that Lua allows"),
    )
    .help("move inner parts into locals or functions; join a long `..` chain with `table.concat`")
}

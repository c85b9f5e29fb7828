//! The parser's state, and the steps that take tokens.

use super::ast::{Chunk, Expr, ExprId, ExprKind, LuaFunction, MAIN, VarId};
use super::scope::FunctionScope;
use crate::lex::{LuaToken, TokenKind, other_dialect};
use crate::{Diagnostic, Span};

/// Lua's limit on nested blocks and expressions. It also bounds this parser's recursion.
const SYNTAX_LEVELS: usize = 200;

/// Its error is a mistake in the grammar, which ends the parse.
pub(super) type Parsed<T> = Result<T, Diagnostic>;

pub(super) struct Parser<'s, 't> {
    pub(super) text: &'s str,
    tokens: &'t [LuaToken],
    /// The index of the next token.
    at: usize,
    /// The next token's text. It is empty at the end.
    pub(super) next: &'s [u8],
    pub(super) chunk: Chunk<'s>,
    /// The variables in scope, innermost last.
    pub(super) scope: Vec<(&'s str, VarId)>,
    pub(super) frame: FunctionScope,
    pub(super) outer_frames: Vec<FunctionScope>,
    /// Every assignment to a variable so far.
    pub(super) assignments: Vec<VarId>,
    /// Lua's count of nested blocks and expressions.
    pub(super) levels: usize,
    /// The mistakes after which the parse can go on.
    pub(super) errors: Vec<Diagnostic>,
}

impl<'s, 't> Parser<'s, 't> {
    pub(super) fn new(text: &'s str, tokens: &'t [LuaToken]) -> Self {
        let mut parser = Self {
            text,
            tokens,
            at: 0,
            next: b"",
            chunk: Chunk { functions: vec![LuaFunction::default()], ..Chunk::default() },
            scope: Vec::new(),
            frame: FunctionScope::new(MAIN),
            outer_frames: Vec::new(),
            assignments: Vec::new(),
            levels: 0,
            errors: Vec::new(),
        };
        parser.next = parser.ahead(0);
        parser
    }

    /// The text of the token that is `distance` after the next one.
    pub(super) fn ahead(&self, distance: usize) -> &'s [u8] {
        match self.tokens.get(self.at + distance) {
            Some(token) => &self.text.as_bytes()[token.span.start..token.span.end],
            None => b"",
        }
    }

    pub(super) fn next_kind(&self) -> Option<TokenKind> {
        self.tokens.get(self.at).map(|token| token.kind)
    }

    /// The place of the next token or, at the end, of the last.
    pub(super) fn here(&self) -> Span {
        self.tokens.get(self.at).or(self.tokens.last()).map(|token| token.span).unwrap_or_default()
    }

    /// From `start` to the token that was taken last.
    pub(super) fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.at - 1].span)
    }

    /// Takes the next token, which the caller has seen.
    pub(super) fn advance(&mut self) -> Span {
        self.at += 1;
        self.next = self.ahead(0);
        self.tokens[self.at - 1].span
    }

    /// Takes `word` if it comes next.
    pub(super) fn eat(&mut self, word: &str) -> bool {
        let is_next = self.next == word.as_bytes();
        if is_next {
            self.advance();
        }
        is_next
    }

    pub(super) fn expect(&mut self, word: &str) -> Parsed<()> {
        if self.eat(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    /// Takes the `word` that ends what starts at `open`.
    pub(super) fn close(&mut self, word: &str, open: Span) -> Parsed<()> {
        self.expect(word).map_err(|error| error.at(open, "this is still open"))
    }

    pub(super) fn is_at_name(&self) -> bool {
        self.next_kind() == Some(TokenKind::Word) && !is_keyword(self.next)
    }

    pub(super) fn name(&mut self) -> Parsed<Span> {
        if self.is_at_name() { Ok(self.advance()) } else { Err(self.expected("a name")) }
    }

    /// The error for a next token that is not `wanted`.
    pub(super) fn expected(&self, wanted: &str) -> Diagnostic {
        let found = match self.next_kind() {
            None => "the script ends".to_owned(),
            Some(TokenKind::String) => "found a string".to_owned(),
            Some(_) => format!("found `{}`", &self.text[self.here().range()]),
        };
        let nearby = &self.tokens[self.at.saturating_sub(2)..self.tokens.len().min(self.at + 2)];
        let hint = nearby.iter().find_map(|token| other_dialect(&self.text[token.span.start..]));
        Diagnostic::syntax(self.here(), format!("expected {wanted}, but {found}"))
            .help(hint.unwrap_or("Redis runs Lua 5.1, which cannot load this"))
    }

    pub(super) fn push(&mut self, kind: ExprKind<'s>, span: Span) -> ExprId {
        self.chunk.exprs.push(Expr { kind, span, is_target: false });
        ExprId(self.chunk.exprs.len() - 1)
    }

    /// Checks that there is room for `more` syntax levels.
    pub(super) fn require_levels(&mut self, more: usize) -> Parsed<()> {
        if self.chunk.is_within(self.levels + more, SYNTAX_LEVELS) {
            return Ok(());
        }
        let title = format!(
            "the script nests deeper than the {SYNTAX_LEVELS} syntax levels that Lua allows"
        );
        Err(Diagnostic::syntax(self.here(), title).help(
            "move inner parts into locals or functions; join a long `..` chain with `table.concat`",
        ))
    }

    /// A limit is reported where it is first passed.
    pub(super) fn report_once(&mut self, error: Diagnostic) {
        if !self.errors.iter().any(|earlier| earlier.title == error.title) {
            self.errors.push(error);
        }
    }
}

#[rustfmt::skip]
fn is_keyword(word: &[u8]) -> bool {
    matches!(
        word,
        b"and" | b"break" | b"do" | b"else" | b"elseif" | b"end" | b"false" | b"for" | b"function"
            | b"if" | b"in" | b"local" | b"nil" | b"not" | b"or" | b"repeat" | b"return" | b"then"
            | b"true" | b"until" | b"while"
    )
}

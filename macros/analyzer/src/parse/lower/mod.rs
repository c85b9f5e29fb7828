//! Copies `full_moon`'s tree into the flat one, in the order of the text.

mod expression;
mod scope;
mod statement;

use full_moon::tokenizer::TokenReference;

use super::ast::{Chunk, Expr, ExprId, ExprKind, LuaFunction, MAIN, VarId};
use super::grammar::Tree;
use super::{Word, mistake};
use crate::{Diagnostic, Span};
use scope::FunctionScope;

/// Lua's limit on nested blocks and expressions.
const SYNTAX_LEVELS: usize = 200;

struct Lowering<'s, 'w> {
    text: &'s str,
    words: &'w [Word<'s>],
    tree: &'w Tree,
    /// The index of the word after the one that was taken last.
    next: usize,
    chunk: Chunk<'s>,
    /// The variables in scope, innermost last.
    scope: Vec<(&'s str, VarId)>,
    frame: FunctionScope,
    outer_frames: Vec<FunctionScope>,
    /// Every assignment to a variable so far.
    assignments: Vec<VarId>,
    /// Lua's count of nested blocks and expressions.
    levels: usize,
    errors: Vec<Diagnostic>,
}

pub(super) fn chunk<'s>(
    text: &'s str,
    words: &[Word<'s>],
    tree: &Tree,
) -> Result<Chunk<'s>, Vec<Diagnostic>> {
    let mut this = Lowering {
        text,
        words,
        tree,
        next: 0,
        chunk: Chunk { functions: vec![LuaFunction::default()], ..Chunk::default() },
        scope: Vec::new(),
        frame: FunctionScope::new(MAIN),
        outer_frames: Vec::new(),
        assignments: Vec::new(),
        levels: 0,
        errors: Vec::new(),
    };
    this.chunk[MAIN].body = this.statements(tree.block());
    // `full_moon` silently drops the second half of `return 1 return 2`.
    if this.next < words.len() {
        return Err(vec![mistake::expected(text, words, this.next, mistake::STATEMENT)]);
    }
    if this.errors.is_empty() { Ok(this.chunk) } else { Err(this.errors) }
}

pub(super) fn too_deep(at: Span) -> Diagnostic {
    let title =
        format!("the script nests deeper than the {SYNTAX_LEVELS} syntax levels that Lua allows");
    Diagnostic::syntax(at, title).help(
        "move inner parts into locals or functions; join a long `..` chain with `table.concat`",
    )
}

impl<'s> Lowering<'s, '_> {
    /// Moves past `token`, and returns the word that it stands for.
    fn take(&mut self, token: &TokenReference) -> Word<'s> {
        self.next = self.tree.index_of(token) + 1;
        self.words[self.next - 1]
    }

    /// From `start` to the word that was taken last.
    fn since(&self, start: Span) -> Span {
        start.to(self.words[self.next - 1].span)
    }

    /// Adds an expression that reaches from `start` to the word that was taken last.
    fn push(&mut self, kind: ExprKind<'s>, start: Span) -> ExprId {
        self.chunk.exprs.push(Expr { kind, span: self.since(start), is_target: false });
        ExprId(self.chunk.exprs.len() - 1)
    }

    /// Checks that there is room for `more` syntax levels.
    fn require_levels(&mut self, more: usize) {
        if !self.chunk.is_within(self.levels + more, SYNTAX_LEVELS) {
            self.report_once(too_deep(self.words[self.next - 1].span));
        }
    }

    /// A limit is reported where it is first passed.
    fn report_once(&mut self, error: Diagnostic) {
        if !self.errors.iter().any(|earlier| earlier.title == error.title) {
            self.errors.push(error);
        }
    }

    fn report(&mut self, at: Span, title: &str, help: &str) {
        self.errors.push(Diagnostic::syntax(at, title).help(help));
    }
}

/// `full_moon`'s enums are open to other dialects, which it is not asked to parse.
fn not_lua_51() -> ! {
    unreachable!("`full_moon` parsed more than Lua 5.1")
}

//! Turns `full_moon`'s tree into ours, and applies the rules of Lua's compiler that it lacks.

mod expression;
mod scope;
mod statement;

use full_moon::ast::{Ast, FunctionBody, Parameter};
use full_moon::tokenizer::TokenReference;

use super::ast::{Chunk, Expr, ExprId, ExprKind, FunctionId, MAIN, VarId};
use super::depth::{SYNTAX_LEVELS, too_deep};
use crate::lex::LuaToken;
use crate::{Diagnostic, Span};

struct Lowerer<'s> {
    text: &'s str,
    chunk: Chunk<'s>,
    /// The variables in scope, innermost last.
    scope: Vec<(&'s str, VarId)>,
    frame: scope::FunctionScope,
    outer_frames: Vec<scope::FunctionScope>,
    /// Every assignment to a variable so far.
    assignments: Vec<VarId>,
    /// Lua's count of nested blocks and expressions.
    levels: usize,
    errors: Vec<Diagnostic>,
}

pub(super) fn chunk<'s>(
    ast: &Ast,
    text: &'s str,
    tokens: &[LuaToken],
) -> Result<Chunk<'s>, Vec<Diagnostic>> {
    let mut lowerer = Lowerer {
        text,
        chunk: Chunk::default(),
        scope: Vec::new(),
        frame: scope::FunctionScope::new(MAIN),
        outer_frames: Vec::new(),
        assignments: Vec::new(),
        levels: 0,
        errors: Vec::new(),
    };
    lowerer.chunk.functions.push(super::ast::LuaFunction::default());
    lowerer.chunk[MAIN].body = lowerer.block(ast.nodes());

    // `full_moon` drops a second `return` or `break` at the top level without a word.
    let end = lowerer.chunk.statements.last().map_or(0, |last| last.span.end);
    let rest = &tokens[tokens.partition_point(|token| token.span.start < end)..];
    let semicolon = usize::from(rest.first().is_some_and(|token| &text[token.span.range()] == ";"));
    if let Some(extra) = rest.get(semicolon) {
        let help = "`return` must be the last statement of its block; write `do return end` to \
                    leave early";
        lowerer
            .errors
            .push(Diagnostic::syntax(extra.span, "the script should have ended here").help(help));
    }
    if lowerer.errors.is_empty() { Ok(lowerer.chunk) } else { Err(lowerer.errors) }
}

fn span(token: &TokenReference) -> Span {
    let token = token.token();
    Span { start: token.start_position().bytes(), end: token.end_position().bytes() }
}

impl<'s> Lowerer<'s> {
    fn push(&mut self, kind: ExprKind<'s>, span: Span) -> ExprId {
        self.chunk.exprs.push(Expr { kind, span, is_target: false });
        ExprId(self.chunk.exprs.len() - 1)
    }

    /// A name that stands for its own text, as after a dot.
    fn name_as_string(&mut self, name: &TokenReference) -> ExprId {
        let span = span(name);
        self.push(ExprKind::String(self.text.as_bytes()[span.start..span.end].to_vec()), span)
    }

    /// Checks that what stands at `at` had room for `more` syntax levels.
    fn require_levels(&mut self, more: usize, at: Span) {
        if self.levels + more > SYNTAX_LEVELS {
            self.report_once(too_deep(at));
        }
    }

    /// A limit is reported where it is first passed.
    fn report_once(&mut self, error: Diagnostic) {
        if !self.errors.iter().any(|earlier| earlier.title == error.title) {
            self.errors.push(error);
        }
    }

    /// `method` is where the colon stands that adds `self`.
    fn function(&mut self, start: Span, body: &FunctionBody, method: Option<Span>) -> ExprId {
        let id = FunctionId(self.chunk.functions.len());
        self.chunk.functions.push(super::ast::LuaFunction::default());
        let (scope, outer) =
            (self.scope.len(), std::mem::replace(&mut self.frame, scope::FunctionScope::new(id)));
        self.outer_frames.push(outer);

        let mut parameters = Vec::from_iter(method.map(|colon| self.declare_as("self", colon)));
        for parameter in body.parameters() {
            match parameter {
                Parameter::Name(name) => parameters.push(self.declare(name)),
                Parameter::Ellipsis(dots) => {
                    self.chunk[id].arg = Some(self.declare_as("arg", span(dots)));
                }
                _ => self.unsupported(start),
            }
        }
        self.chunk[id].parameters = parameters;
        self.chunk[id].body = self.block(body.block());

        self.scope.truncate(scope);
        if let Some(outer) = self.outer_frames.pop() {
            self.frame = outer;
        }
        self.push(ExprKind::Function(id), start.to(span(body.end_token())))
    }

    /// For the nodes of other dialects, which `full_moon` does not make when it parses Lua 5.1.
    fn unsupported(&mut self, near: Span) {
        self.report_once(Diagnostic::syntax(near, "this is not Lua 5.1"));
    }
}

//! Lowers blocks and statements.

use full_moon::ast::{self as moon, LastStmt};
use full_moon::tokenizer::TokenReference;

use super::{Lowerer, span};
use crate::parse::ast::{Block, ExprId, Loop, LoopKind, Stmt, StmtId, StmtKind};
use crate::{Diagnostic, Span};

/// The counter, limit and step that Lua keeps for a `for`.
const HIDDEN_LOCALS: usize = 3;

impl Lowerer<'_> {
    pub(super) fn block(&mut self, block: &moon::Block) -> Block {
        self.block_then(block, |_| ()).0
    }

    /// `after` still sees the block's variables, as the condition of a `repeat` does.
    fn block_then<T>(
        &mut self,
        block: &moon::Block,
        after: impl FnOnce(&mut Self) -> T,
    ) -> (Block, T) {
        self.scoped(|this| {
            this.levels += 1;
            let mut statements = Vec::new();
            for statement in block.stmts() {
                let (kind, span) = this.statement(statement);
                statements.push(this.push_statement(kind, span));
            }
            if let Some(last) = block.last_stmt() {
                let (kind, span) = this.last_statement(last);
                statements.push(this.push_statement(kind, span));
            }
            let first = statements.first().map(|&id| this.chunk[id].span);
            this.levels -= 1;
            this.require_levels(1, first.unwrap_or_else(|| this.latest_span()));
            (statements, after(this))
        })
    }

    fn push_statement(&mut self, kind: StmtKind, span: Span) -> StmtId {
        self.chunk.statements.push(Stmt { kind, span });
        StmtId(self.chunk.statements.len() - 1)
    }

    /// The place of the expression that was lowered last.
    pub(super) fn latest_span(&self) -> Span {
        self.chunk.exprs.last().map(|expr| expr.span).unwrap_or_default()
    }

    fn statement(&mut self, statement: &moon::Stmt) -> (StmtKind, Span) {
        match statement {
            moon::Stmt::LocalAssignment(local) => {
                let values = self.list(local.expressions());
                let variables: Vec<_> =
                    local.names().iter().map(|name| self.declare(name)).collect();
                let last_name = variables.last().map(|&id| self.chunk[id].span).unwrap_or_default();
                let last = values.last().map_or(last_name, |&id| self.chunk[id].span);
                (StmtKind::Local(variables, values), span(local.local_token()).to(last))
            }
            moon::Stmt::LocalFunction(local) => {
                let variable = self.declare(local.name());
                let function = self.function(span(local.local_token()), local.body(), None);
                (StmtKind::Local(vec![variable], vec![function]), self.chunk[function].span)
            }
            moon::Stmt::Assignment(assignment) => {
                let targets: Vec<_> =
                    assignment.variables().iter().map(|target| self.variable(target)).collect();
                for &target in &targets {
                    self.assign(target);
                }
                let first = self.chunk[targets[0]].span;
                // Lua recurses once for each further target.
                self.require_levels(targets.len() - 1, first);
                let values = self.list(assignment.expressions());
                (StmtKind::Assign(targets, values), first.to(self.latest_span()))
            }
            moon::Stmt::FunctionDeclaration(declaration) => self.function_declaration(declaration),
            moon::Stmt::FunctionCall(call) => {
                let call = self.suffixed(call.prefix(), call.suffixes());
                (StmtKind::Call(call), self.chunk[call].span)
            }
            moon::Stmt::Do(block) => (
                StmtKind::Do(self.block(block.block())),
                span(block.do_token()).to(span(block.end_token())),
            ),
            moon::Stmt::If(branch) => {
                let others = branch
                    .else_if()
                    .into_iter()
                    .flatten()
                    .map(|arm| (arm.condition(), arm.block()));
                let arms = std::iter::once((branch.condition(), branch.block())).chain(others);
                let arms = arms
                    .map(|(condition, block)| (self.condition(condition), self.block(block)))
                    .collect();
                let otherwise =
                    branch.else_block().map(|block| self.block(block)).unwrap_or_default();
                (
                    StmtKind::If(arms, otherwise),
                    span(branch.if_token()).to(span(branch.end_token())),
                )
            }
            other => self.loop_statement(other),
        }
    }

    fn loop_statement(&mut self, statement: &moon::Stmt) -> (StmtKind, Span) {
        let (first_inner, assigned_before) = (self.chunk.variables.len(), self.assignments.len());
        let between = |first: &TokenReference, last: &TokenReference| span(first).to(span(last));
        self.frame.loops += 1;
        let lowered = self.scoped(|this| match statement {
            moon::Stmt::While(it) => {
                let kind = LoopKind::While(this.condition(it.condition()));
                Some((kind, this.block(it.block()), between(it.while_token(), it.end_token())))
            }
            moon::Stmt::Repeat(it) => {
                let (body, until) = this.block_then(it.block(), |this| this.condition(it.until()));
                Some((
                    LoopKind::RepeatUntil(until),
                    body,
                    span(it.repeat_token()).to(this.chunk[until].span),
                ))
            }
            moon::Stmt::NumericFor(it) => {
                let bounds = this.list([it.start(), it.end()].into_iter().chain(it.step()));
                this.frame.locals += HIDDEN_LOCALS;
                let kind = LoopKind::Numeric(this.declare(it.index_variable()), bounds);
                Some((kind, this.block(it.block()), between(it.for_token(), it.end_token())))
            }
            moon::Stmt::GenericFor(it) => {
                let values = this.list(it.expressions());
                this.frame.locals += HIDDEN_LOCALS;
                let kind = LoopKind::Generic(
                    it.names().iter().map(|name| this.declare(name)).collect(),
                    values,
                );
                Some((kind, this.block(it.block()), between(it.for_token(), it.end_token())))
            }
            _ => None,
        });
        self.frame.loops -= 1;
        let Some((kind, body, span)) = lowered else {
            self.unsupported(self.latest_span());
            return (StmtKind::Break, self.latest_span());
        };
        let mut assigns = self.assignments.split_off(assigned_before);
        assigns.retain(|variable| variable.0 < first_inner);
        assigns.sort_unstable();
        assigns.dedup();
        self.assignments.extend(&assigns);
        (StmtKind::Loop(Loop { kind, body, assigns }), span)
    }

    fn function_declaration(
        &mut self,
        declaration: &moon::FunctionDeclaration,
    ) -> (StmtKind, Span) {
        let name = declaration.name();
        let mut target = None;
        for part in name.names().iter().chain(name.method_name()) {
            target = Some(match target {
                None => self.resolve(part),
                Some(table) => {
                    let key = self.name_as_string(part);
                    self.index(table, key, span(part))
                }
            });
        }
        let targets = Vec::from_iter(target);
        for &target in &targets {
            self.assign(target);
        }
        let start = span(declaration.function_token());
        let function = self.function(start, declaration.body(), name.method_colon().map(span));
        (StmtKind::Assign(targets, vec![function]), self.chunk[function].span)
    }

    fn last_statement(&mut self, last: &LastStmt) -> (StmtKind, Span) {
        match last {
            LastStmt::Return(it) => {
                let values = self.list(it.returns());
                for &value in &values {
                    // A table that leaves with its only name cannot change behind that name's back.
                    if let Some(id) = self.chunk.variable(value)
                        && !self.chunk[id].captured
                        && self.chunk[id].owner == self.frame.id
                    {
                        self.inspect(value);
                    }
                }
                let keyword = span(it.token());
                let last = values.last().map_or(keyword, |&id| self.chunk[id].span);
                (StmtKind::Return(values), keyword.to(last))
            }
            LastStmt::Break(keyword) => {
                if self.frame.loops == 0 {
                    self.errors.push(
                        Diagnostic::syntax(span(keyword), "`break` is outside any loop")
                            .help("use `return` to leave"),
                    );
                }
                (StmtKind::Break, span(keyword))
            }
            _ => {
                self.unsupported(self.latest_span());
                (StmtKind::Break, self.latest_span())
            }
        }
    }

    fn condition(&mut self, condition: &moon::Expression) -> ExprId {
        let id = self.expression(condition);
        self.inspect(id);
        id
    }
}

//! Lowers blocks and statements.

use full_moon::ast::{self as moon, LastStmt};
use full_moon::tokenizer::TokenReference;

use super::{Lowering, not_lua_51};
use crate::Span;
use crate::parse::Word;
use crate::parse::ast::{Block, Loop, LoopKind, Stmt, StmtId, StmtKind, VarId};

/// The counter, limit and step that Lua keeps for a `for`.
const HIDDEN_LOCALS: usize = 3;

impl<'s> Lowering<'s, '_> {
    /// The block that follows the word `opener`, in a scope of its own.
    pub(super) fn block(&mut self, opener: &TokenReference, block: &moon::Block) -> Block {
        self.take(opener);
        self.scoped(|this| this.statements(block))
    }

    pub(super) fn statements(&mut self, block: &moon::Block) -> Block {
        self.require_levels(1);
        self.levels += 1;
        let mut ids = Vec::new();
        for (statement, semicolon) in block.stmts_with_semicolon() {
            let start = self.words[self.next].span;
            let kind = self.statement(statement, start);
            ids.push(self.finish(kind, start, semicolon.as_ref()));
        }
        if let Some((last, semicolon)) = block.last_stmt_with_semicolon() {
            let start = self.words[self.next].span;
            self.next += 1;
            let kind = match last {
                LastStmt::Return(it) => StmtKind::Return(self.list(it.returns())),
                _ => StmtKind::Break,
            };
            if matches!(kind, StmtKind::Break) && self.frame.loops == 0 {
                self.report(start, "`break` is outside any loop", "use `return` to leave");
            }
            ids.push(self.finish(kind, start, semicolon.as_ref()));
        }
        self.levels -= 1;
        ids
    }

    fn finish(
        &mut self,
        kind: StmtKind,
        start: Span,
        semicolon: Option<&TokenReference>,
    ) -> StmtId {
        self.chunk.statements.push(Stmt { kind, span: self.since(start) });
        self.next += usize::from(semicolon.is_some());
        StmtId(self.chunk.statements.len() - 1)
    }

    fn statement(&mut self, statement: &moon::Stmt, start: Span) -> StmtKind {
        match statement {
            moon::Stmt::LocalAssignment(it) => {
                let (names, values) = (self.names(it.names()), self.list(it.expressions()));
                StmtKind::Local(self.declare_all(names), values)
            }
            moon::Stmt::LocalFunction(it) => {
                let name = self.take(it.name());
                StmtKind::Local(
                    vec![self.declare(name)],
                    vec![self.function(it.body(), start, None)],
                )
            }
            moon::Stmt::FunctionDeclaration(it) => self.function_statement(it, start),
            moon::Stmt::Assignment(it) => {
                // Lua recurses once for each further target.
                self.next += 1;
                self.require_levels(it.variables().len() - 1);
                let targets: Vec<_> = it.variables().iter().map(|it| self.variable(it)).collect();
                for &target in &targets {
                    self.assign(target);
                }
                StmtKind::Assign(targets, self.list(it.expressions()))
            }
            moon::Stmt::FunctionCall(it) => {
                StmtKind::Call(self.suffixed(it.prefix(), it.suffixes()))
            }
            moon::Stmt::Do(it) => StmtKind::Do(self.block_to_end(it.do_token(), it.block())),
            moon::Stmt::If(it) => self.branch(it),
            _ => self.repetition(statement),
        }
    }

    pub(super) fn block_to_end(&mut self, opener: &TokenReference, block: &moon::Block) -> Block {
        let block = self.block(opener, block);
        self.next += 1;
        block
    }

    fn names<'t>(&mut self, names: impl IntoIterator<Item = &'t TokenReference>) -> Vec<Word<'s>> {
        names.into_iter().map(|name| self.take(name)).collect()
    }

    fn declare_all(&mut self, names: Vec<Word<'s>>) -> Vec<VarId> {
        names.into_iter().map(|name| self.declare(name)).collect()
    }

    fn function_statement(&mut self, it: &moon::FunctionDeclaration, start: Span) -> StmtKind {
        let mut target = None;
        for name in it.name().names().iter().chain(it.name().method_name()) {
            target = Some(match target {
                None => self.resolve(name),
                Some(table) => self.member(table, name),
            });
        }
        let target = target.unwrap_or_else(|| not_lua_51());
        self.assign(target);
        let colon = it.name().method_colon().map(|colon| self.take(colon));
        StmtKind::Assign(vec![target], vec![self.function(it.body(), start, colon)])
    }

    fn branch(&mut self, it: &moon::If) -> StmtKind {
        let mut arms =
            vec![(self.expression(it.condition()), self.block(it.then_token(), it.block()))];
        for arm in it.else_if().into_iter().flatten() {
            arms.push((
                self.expression(arm.condition()),
                self.block(arm.then_token(), arm.block()),
            ));
        }
        let otherwise = it.else_token().zip(it.else_block());
        let otherwise = otherwise.map(|(word, block)| self.block(word, block)).unwrap_or_default();
        self.take(it.end_token());
        StmtKind::If(arms, otherwise)
    }

    fn repetition(&mut self, statement: &moon::Stmt) -> StmtKind {
        let (first_inner, assigned_before) = (self.chunk.variables.len(), self.assignments.len());
        self.frame.loops += 1;
        let (kind, body) = self.scoped(|this| this.head_and_body(statement));
        self.frame.loops -= 1;
        let mut assigns = self.assignments.split_off(assigned_before);
        assigns.retain(|variable| variable.0 < first_inner);
        assigns.sort_unstable();
        assigns.dedup();
        self.assignments.extend(&assigns);
        StmtKind::Loop(Loop { kind, body, assigns })
    }

    fn head_and_body(&mut self, statement: &moon::Stmt) -> (LoopKind, Block) {
        match statement {
            moon::Stmt::While(it) => {
                let kind = LoopKind::While(self.expression(it.condition()));
                (kind, self.block_to_end(it.do_token(), it.block()))
            }
            moon::Stmt::Repeat(it) => {
                self.take(it.repeat_token());
                // The condition still sees the body's variables.
                let body = self.statements(it.block());
                (LoopKind::RepeatUntil(self.expression(it.until())), body)
            }
            moon::Stmt::NumericFor(it) => {
                let name = self.take(it.index_variable());
                let values = self.list([it.start(), it.end()].into_iter().chain(it.step()));
                self.frame.locals += HIDDEN_LOCALS;
                let kind = LoopKind::Numeric(self.declare(name), values);
                (kind, self.block_to_end(it.do_token(), it.block()))
            }
            moon::Stmt::GenericFor(it) => {
                let (names, values) = (self.names(it.names()), self.list(it.expressions()));
                self.frame.locals += HIDDEN_LOCALS;
                let kind = LoopKind::Generic(self.declare_all(names), values);
                (kind, self.block_to_end(it.do_token(), it.block()))
            }
            _ => not_lua_51(),
        }
    }
}

//! Parses blocks and statements.

use super::ast::{Block, ExprId, ExprKind, Loop, LoopKind, MAIN, Stmt, StmtId, StmtKind};
use super::parser::{Parsed, Parser};
use crate::{Diagnostic, Span};

/// The counter, limit and step that Lua keeps for a `for`.
const HIDDEN_LOCALS: usize = 3;

impl Parser<'_, '_> {
    pub(super) fn script(&mut self) -> Parsed<()> {
        self.chunk[MAIN].body = self.block()?;
        if self.next.is_empty() { Ok(()) } else { Err(self.expected("a statement")) }
    }

    pub(super) fn block(&mut self) -> Parsed<Block> {
        self.scoped(Self::statements)
    }

    fn is_at_block_end(&self) -> bool {
        matches!(self.next, b"" | b"end" | b"else" | b"elseif" | b"until")
    }

    fn statements(&mut self) -> Parsed<Block> {
        self.require_levels(1)?;
        self.levels += 1;
        let mut block = Vec::new();
        while !self.is_at_block_end() {
            let start = self.here();
            let kind = self.statement(start)?;
            let is_last = matches!(kind, StmtKind::Return(_) | StmtKind::Break);
            block.push(StmtId(self.chunk.statements.len()));
            self.chunk.statements.push(Stmt { kind, span: self.since(start) });
            self.eat(";");
            if is_last && !self.is_at_block_end() {
                let word = &self.text[start.range()];
                return Err(self.expected(&format!("the block to end after `{word}`")).note(format!(
                    "`{word}` must be the last statement of its block; write `do {word} end` to leave early"
                )));
            }
        }
        self.levels -= 1;
        Ok(block)
    }

    fn statement(&mut self, start: Span) -> Parsed<StmtKind> {
        let rest: fn(&mut Self, Span) -> Parsed<StmtKind> = match self.next {
            b"local" => Self::local,
            b"function" => Self::function_statement,
            b"do" => |this, start| this.block_to_end(start).map(StmtKind::Do),
            b"if" => Self::branch,
            b"while" | b"repeat" | b"for" => Self::repetition,
            b"return" => |this, _| this.returned(),
            b"break" => |this, start| Ok(this.leave_loop(start)),
            _ => return self.call_or_assignment(),
        };
        self.advance();
        rest(self, start)
    }

    fn block_to_end(&mut self, start: Span) -> Parsed<Block> {
        let block = self.block()?;
        self.close("end", start)?;
        Ok(block)
    }

    fn names(&mut self) -> Parsed<Vec<Span>> {
        let mut names = vec![self.name()?];
        while self.eat(",") {
            names.push(self.name()?);
        }
        Ok(names)
    }

    fn local(&mut self, start: Span) -> Parsed<StmtKind> {
        if self.eat("function") {
            let variable = self.name().map(|name| self.declare(name))?;
            return Ok(StmtKind::Local(vec![variable], vec![self.function(start, None)?]));
        }
        let names = self.names()?;
        let values = if self.eat("=") { self.list()? } else { Vec::new() };
        Ok(StmtKind::Local(names.into_iter().map(|name| self.declare(name)).collect(), values))
    }

    fn function_statement(&mut self, start: Span) -> Parsed<StmtKind> {
        let mut target = self.name().map(|name| self.resolve(name))?;
        while self.next == b"." {
            target = self.member(target)?;
        }
        let colon = (self.next == b":").then(|| self.here());
        if colon.is_some() {
            target = self.member(target)?;
        }
        self.assign(target);
        Ok(StmtKind::Assign(vec![target], vec![self.function(start, colon)?]))
    }

    fn call_or_assignment(&mut self) -> Parsed<StmtKind> {
        let first = self.suffixed("a statement")?;
        if !matches!(self.next, b"=" | b",") {
            return match self.chunk[first].kind {
                ExprKind::Call(_) => Ok(StmtKind::Call(first)),
                _ => Err(self
                    .expected("`=` or a call's arguments")
                    .at(self.chunk[first].span, "alone, this is no statement")),
            };
        }
        let mut targets = vec![first];
        while self.eat(",") {
            // Lua recurses once for each further target.
            self.require_levels(targets.len())?;
            targets.push(self.suffixed("a name")?);
        }
        for &target in &targets {
            self.assign(target);
        }
        self.expect("=")?;
        Ok(StmtKind::Assign(targets, self.list()?))
    }

    fn branch(&mut self, start: Span) -> Parsed<StmtKind> {
        let mut arms = Vec::new();
        while arms.is_empty() || self.eat("elseif") {
            let condition = self.condition()?;
            self.expect("then")?;
            arms.push((condition, self.block()?));
        }
        let otherwise = if self.eat("else") { self.block()? } else { Vec::new() };
        self.close("end", start)?;
        Ok(StmtKind::If(arms, otherwise))
    }

    fn repetition(&mut self, start: Span) -> Parsed<StmtKind> {
        let (first_inner, assigned_before) = (self.chunk.variables.len(), self.assignments.len());
        self.frame.loops += 1;
        let (kind, body) = self.scoped(|this| {
            let kind = match &this.text[start.range()] {
                "while" => LoopKind::While(this.condition()?),
                "for" => this.counted_or_iterated()?,
                _ => {
                    // The condition of a `repeat` still sees the body's variables.
                    let body = this.statements()?;
                    this.close("until", start)?;
                    return Ok((LoopKind::RepeatUntil(this.condition()?), body));
                }
            };
            this.expect("do")?;
            Parsed::Ok((kind, this.block_to_end(start)?))
        })?;
        self.frame.loops -= 1;
        let mut assigns = self.assignments.split_off(assigned_before);
        assigns.retain(|variable| variable.0 < first_inner);
        assigns.sort_unstable();
        assigns.dedup();
        self.assignments.extend(&assigns);
        Ok(StmtKind::Loop(Loop { kind, body, assigns }))
    }

    /// What stands between `for` and `do`.
    fn counted_or_iterated(&mut self) -> Parsed<LoopKind> {
        let names = self.names()?;
        let is_counted = names.len() == 1 && self.eat("=");
        if !is_counted {
            self.expect("in")?;
        }
        let values = self.list()?;
        self.frame.locals += HIDDEN_LOCALS;
        let variables: Vec<_> = names.into_iter().map(|name| self.declare(name)).collect();
        match values.len() {
            _ if !is_counted => Ok(LoopKind::Generic(variables, values)),
            2 | 3 => Ok(LoopKind::Numeric(variables[0], values)),
            _ => Err(Diagnostic::syntax(
                self.since(self.chunk[values[0]].span),
                "a counting `for` takes a start, a limit and perhaps a step",
            )
            .help("write `for i = 1, 10 do`")),
        }
    }

    fn returned(&mut self) -> Parsed<StmtKind> {
        let is_bare = self.is_at_block_end() || self.next == b";";
        let values = if is_bare { Vec::new() } else { self.list()? };
        Ok(StmtKind::Return(values))
    }

    fn leave_loop(&mut self, at: Span) -> StmtKind {
        if self.frame.loops == 0 {
            let error = Diagnostic::syntax(at, "`break` is outside any loop");
            self.errors.push(error.help("use `return` to leave"));
        }
        StmtKind::Break
    }

    fn condition(&mut self) -> Parsed<ExprId> {
        let id = self.expression()?;
        if self.next == b"=" {
            let error = Diagnostic::syntax(self.here(), "a condition cannot assign");
            return Err(error.help("compare with `==`").fix(self.here(), "=="));
        }
        Ok(id)
    }
}

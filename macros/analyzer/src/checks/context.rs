//! What every check of a body gets, and the questions that many of them ask.

use std::collections::HashSet;

use super::Input;
use crate::Span;
use crate::analyse::likely::{Contents, Estimate};
use crate::analyse::{Caller, Depends, EntryPoint, Facts, Numeric, Origin, Reach, Sources, Value};
use crate::contract::{Entry, Shape};
use crate::kinds::Kinds;
use crate::lex::LuaToken;
use crate::parse::ast::{Binary, Chunk, ExprId, ExprKind, LoopKind, MAIN, StmtId, StmtKind, Unary};

/// How many of a table's values are looked at.
pub(super) const STORED_LIMIT: usize = 100;

pub(crate) struct Context<'a> {
    pub(crate) input: Input<'a>,
    pub(crate) chunk: &'a Chunk<'a>,
    pub(crate) entry: EntryPoint<'a>,
    pub(crate) facts: &'a Facts<'a>,
    /// The expressions that can run, other than locals, strings and numbers.
    pub(crate) operations: Vec<(ExprId, &'a ExprKind<'a>)>,
    /// The live calls of the sandbox's functions, other than those that send a command.
    pub(crate) library_calls: Vec<LibraryCall>,
    /// The calls of `redis.pcall` whose failure the script looks for.
    pub(super) examined: HashSet<ExprId>,
}

pub(crate) struct LibraryCall {
    pub(crate) expr: ExprId,
    pub(crate) path: &'static str,
    /// For `text:sub(1)`, the text comes first.
    pub(crate) args: Vec<ExprId>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(
        input: Input<'a>,
        chunk: &'a Chunk<'a>,
        entry: EntryPoint<'a>,
        facts: &'a Facts<'a>,
    ) -> Self {
        let mut operations = Vec::new();
        for (index, expr) in chunk.exprs.iter().enumerate() {
            let is_leaf =
                matches!(expr.kind, ExprKind::Local(_) | ExprKind::String(_) | ExprKind::Number(_));
            if !is_leaf && !matches!(facts.reach(ExprId(index)), Reach::Dead) {
                operations.push((ExprId(index), &expr.kind));
            }
        }
        let (library_calls, examined) = (Vec::new(), HashSet::new());
        let mut cx = Self { input, chunk, entry, facts, operations, library_calls, examined };
        cx.library_calls =
            cx.operations.iter().filter_map(|&(id, kind)| cx.library_call(id, kind)).collect();
        if facts.commands.iter().any(|call| call.caller == Caller::Pcall) {
            cx.examined = cx.operations.iter().filter_map(|&(_, kind)| cx.examines(kind)).collect();
        }
        cx
    }

    fn library_call(&self, expr: ExprId, kind: &ExprKind<'_>) -> Option<LibraryCall> {
        let ExprKind::Call(call) = kind else { return None };
        match self.value(call.method.unwrap_or(call.callee)).origin {
            Origin::Builtin(builtin)
                if self.is_live(expr) && !matches!(builtin.path, "redis.call" | "redis.pcall") =>
            {
                let args =
                    call.method.map(|_| call.callee).into_iter().chain(call.args.iter().copied());
                Some(LibraryCall { expr, path: builtin.path, args: args.collect() })
            }
            _ => None,
        }
    }

    pub(crate) fn estimate(&self, id: ExprId) -> &'a Estimate {
        self.facts.estimate(id)
    }

    /// What is known of the table that `id` is.
    pub(crate) fn contents(&self, id: ExprId) -> Option<&'a Contents<'a>> {
        self.estimate(id).table.map(|table| &self.facts[table])
    }

    /// The value of `id`, and what the script has stored in it at any depth.
    pub(crate) fn stored_in(&self, id: ExprId) -> Vec<(Estimate, ExprId)> {
        let (mut all, mut next) = (vec![(*self.estimate(id), id)], 0);
        // A table may hold itself.
        while let Some((value, _)) = all.get(next).filter(|_| all.len() < STORED_LIMIT) {
            if let Some(contents) = value.table.map(|table| &self.facts[table]) {
                all.extend(
                    contents.items.iter().chain(contents.fields.values()).take(STORED_LIMIT),
                );
            }
            next += 1;
        }
        all
    }

    /// The place of an expression that explains the one at `main`, unless it is part of that.
    pub(crate) fn cause(&self, cause: impl Into<Option<ExprId>>, main: ExprId) -> Option<Span> {
        let main = self.span(main);
        cause
            .into()
            .map(|cause| self.span(cause))
            .filter(|&cause| !main.contains(cause) && !cause.contains(main))
    }

    /// The entry point's tokens: the whole script's, or a callback's.
    pub(crate) fn tokens(&self) -> &'a [LuaToken] {
        let all = &self.input.lexed.tokens;
        if self.entry.function == MAIN {
            return all;
        }
        let Span { start, end } = self.chunk.span_of(self.entry.function);
        let [first, last] =
            [start, end].map(|at| all.partition_point(|token| token.span.start < at));
        &all[first..last]
    }

    pub(crate) fn span(&self, id: ExprId) -> Span {
        self.chunk[id].span
    }

    pub(crate) fn text(&self, id: ExprId) -> &'a str {
        &self.input.source.text[self.span(id).range()]
    }

    /// Whether `id` is a call that could give several values at the end of a list.
    pub(crate) fn may_spread(&self, id: ExprId) -> bool {
        let gives_one = |call: &crate::parse::ast::CallExpr| {
            let paths =
                ["redis.call", "redis.pcall", "tonumber", "tostring", "math.floor", "math.ceil"];
            paths.iter().any(|path| self.value(call.callee).is_builtin(path))
        };
        match &self.chunk[id].kind {
            ExprKind::Call(call) => !gives_one(call),
            kind => matches!(kind, ExprKind::Vararg),
        }
    }

    /// `function(…)` around the one value of `id`.
    pub(crate) fn wrapped(&self, function: &str, id: ExprId) -> String {
        let (open, close) = if self.may_spread(id) { ("((", "))") } else { ("(", ")") };
        [function, open, self.text(id), close].concat()
    }

    /// The expression's text in backticks, or `this` if it is long.
    pub(crate) fn quote(&self, id: ExprId) -> String {
        let text = self.text(id);
        if text.len() > 48 || text.contains('\n') { "this".to_owned() } else { format!("`{text}`") }
    }

    pub(crate) fn value(&self, id: ExprId) -> Value<'a> {
        self.facts.value(id)
    }

    pub(crate) fn is_live(&self, id: ExprId) -> bool {
        matches!(self.facts.reach(id), Reach::Live)
    }

    /// The statements that can run.
    pub(crate) fn statements(&self) -> impl Iterator<Item = (StmtId, &'a StmtKind)> {
        let all = self
            .chunk
            .statements
            .iter()
            .enumerate()
            .map(|(index, statement)| (StmtId(index), &statement.kind));
        all.filter(|&(id, _)| !matches!(self.facts.statement_reach(id), Reach::Dead))
    }

    /// The expressions that decide an `if`, a loop, `not`, `and` or `or` by being true.
    pub(crate) fn tested_for_truth(&self) -> Vec<ExprId> {
        let mut conditions = Vec::new();
        for (_, statement) in self.statements() {
            match statement {
                StmtKind::If(arms, _) => {
                    conditions.extend(arms.iter().map(|&(condition, _)| condition));
                }
                StmtKind::Loop(repeated) => {
                    if let LoopKind::While(condition) | LoopKind::RepeatUntil(condition) =
                        repeated.kind
                    {
                        conditions.push(condition);
                    }
                }
                _ => {}
            }
        }
        conditions.extend(self.operations.iter().filter_map(|&(_, kind)| match *kind {
            ExprKind::Unary(Unary::Not, operand)
            | ExprKind::Binary(Binary::And | Binary::Or, operand, _) => Some(operand),
            _ => None,
        }));
        for condition in &mut conditions {
            // Of `a and b`, `a` is listed already.
            while let ExprKind::Binary(Binary::And, _, right) = *self.chunk.kind(*condition) {
                *condition = right;
            }
        }
        conditions
    }

    /// The `return` statements that can give the reply, each with the value that Redis keeps.
    pub(crate) fn returns(&self) -> impl Iterator<Item = (StmtId, Option<ExprId>)> {
        self.facts.returns.iter().filter_map(|&id| match &self.chunk[id].kind {
            StmtKind::Return(values) if self.facts.statement_reach(id) != Reach::Dead => {
                Some((id, values.first().copied()))
            }
            _ => None,
        })
    }

    /// The entry that a value is, and its declared type's shape.
    pub(crate) fn declaration(&self, value: &Value<'_>) -> Option<(&'a Entry, &'a Shape)> {
        let Origin::Entry(table, index) = value.origin else { return None };
        let table = &self.input.contract.tables[table];
        table.at(index).zip(table.shape_at(index))
    }
}

/// Whether the value may be an accident of one call of a helper: an argument that was left out, or
/// one that a flag guards in a way that the analysis cannot relate to it.
pub(crate) fn is_accidental(value: &Value<'_>) -> bool {
    value.depends.contains(Depends::UNSURE)
        || (value.depends.contains(Depends::CALL) && value.kinds.only(Kinds::BARE))
}

/// Whether the value is a reply's or an argument's text, or else the number in `text or 0`.
pub(crate) fn is_text_or_default(value: &Value<'_>) -> bool {
    value.kinds == Kinds::SCALAR
        && value.numeric.contains(Numeric::DEFAULTED)
        && !value.numeric.contains(Numeric::CONVERTED)
        && (Sources::REPLY | Sources::ARGV).contains(value.sources)
}

//! What every check of a body gets, and the questions that many of them ask.

use std::collections::HashSet;

use super::Input;
use crate::Span;
use crate::analyse::{
    Caller, Contents, Depends, EntryPoint, Facts, Handled, History, Origin, Outline, Reach,
    Sources, Value,
};
use crate::contract::{Entry, Shape};
use crate::kinds::Kinds;
use crate::lex::LuaToken;
use crate::parse::ast::{
    Binary, Chunk, ExprId, ExprKind, Loop, LoopKind, MAIN, StmtId, StmtKind, Unary,
};

/// How many of a table's values are looked at.
pub(super) const STORED_LIMIT: usize = 100;

pub(crate) struct Context<'a> {
    pub(crate) input: Input<'a>,
    pub(crate) chunk: &'a Chunk<'a>,
    pub(crate) outline: &'a Outline<'a>,
    pub(crate) entry: EntryPoint,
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
        outline: &'a Outline<'a>,
        entry: EntryPoint,
        facts: &'a Facts<'a>,
    ) -> Self {
        let (chunk, library_calls, examined) = (outline.chunk, Vec::new(), HashSet::new());
        let operations = operations(chunk, facts.expressions(false));
        let mut cx =
            Self { input, chunk, outline, entry, facts, operations, library_calls, examined };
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

    /// The operations, and for a callback also those of its library's top level.
    pub(crate) fn operations_with_top_level(&self) -> Vec<(ExprId, &'a ExprKind<'a>)> {
        operations(self.chunk, self.facts.expressions(true))
    }

    /// The live calls of one of the sandbox's functions, each with its first argument.
    pub(crate) fn calls_of(&self, path: &str) -> impl Iterator<Item = (&LibraryCall, ExprId)> {
        let calls = self.library_calls.iter().filter(move |call| call.path == path);
        calls.filter_map(|call| Some((call, *call.args.first()?)))
    }

    /// Each `==` and `~=` twice: the comparison and its two sides, in both orders.
    pub(crate) fn equalities(&self) -> impl Iterator<Item = [ExprId; 3]> {
        self.binaries(|it| matches!(it, Binary::Equal | Binary::NotEqual))
            .flat_map(|[id, a, b]| [[id, a, b], [id, b, a]])
    }

    /// Each `<` or its like, and its two sides.
    pub(crate) fn orderings(&self) -> impl Iterator<Item = [ExprId; 3]> {
        self.binaries(|it| matches!(it, Binary::Order(_)))
    }

    /// Each operation with a wanted operator, and its two sides.
    pub(crate) fn binaries(
        &self,
        is_wanted: fn(Binary) -> bool,
    ) -> impl Iterator<Item = [ExprId; 3]> {
        self.operations.iter().filter_map(move |&(id, kind)| match *kind {
            ExprKind::Binary(operator, left, right) if is_wanted(operator) => {
                Some([id, left, right])
            }
            _ => None,
        })
    }

    /// What the script has done with a table, if anything.
    pub(crate) fn contents(&self, table: &Value<'_>) -> Option<&'a Contents<'a>> {
        self.facts.tables.get(&table.id).filter(|_| table.is_table())
    }

    pub(crate) fn was_handled(&self, table: &Value<'_>, handled: Handled) -> bool {
        self.contents(table).is_some_and(|contents| contents.was(handled))
    }

    /// The value of `id`, and what the script has stored in it at any depth.
    pub(crate) fn stored_in(&self, id: ExprId) -> Vec<(&'a Value<'a>, ExprId)> {
        let (mut all, mut next) = (vec![(self.value(id), id)], 0);
        // A table may hold itself.
        while let Some((value, _)) = all.get(next).filter(|_| all.len() < STORED_LIMIT) {
            if let Some(contents) = self.contents(value) {
                let stored = contents.items.iter().chain(contents.fields.values());
                all.extend(stored.take(STORED_LIMIT).map(|(value, id)| (value, *id)));
            }
            next += 1;
        }
        all
    }

    /// Where `cause` is, for a second label on a finding at `main`. `None` if either expression contains the other.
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
        let Span { start, end } = self.outline.definitions[self.entry.function.0];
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

    pub(crate) fn value(&self, id: ExprId) -> &'a Value<'a> {
        self.facts.value(id)
    }

    pub(crate) fn is_live(&self, id: ExprId) -> bool {
        matches!(self.facts.reach(id), Reach::Live)
    }

    /// The statements that can run.
    pub(crate) fn statements(&self) -> impl Iterator<Item = (StmtId, &'a StmtKind)> {
        self.facts.statements.iter().map(|&id| (id, &self.chunk[id].kind))
    }

    /// The conditions of `if`, `while` and `until`.
    pub(crate) fn conditions(&self) -> Vec<ExprId> {
        let mut conditions = Vec::new();
        for (_, statement) in self.statements() {
            match statement {
                StmtKind::If(arms, _) => conditions.extend(arms.iter().map(|arm| arm.0)),
                StmtKind::Loop(Loop {
                    kind: LoopKind::While(it) | LoopKind::RepeatUntil(it),
                    ..
                }) => conditions.push(*it),
                _ => {}
            }
        }
        conditions
    }

    /// The expressions that decide an `if`, a loop, `not`, `and` or `or` by being true.
    pub(crate) fn tested_for_truth(&self) -> Vec<ExprId> {
        let mut conditions = self.conditions();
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

fn operations<'a>(
    chunk: &'a Chunk<'a>,
    ids: impl Iterator<Item = ExprId>,
) -> Vec<(ExprId, &'a ExprKind<'a>)> {
    let is_leaf = |kind: &ExprKind<'_>| {
        matches!(kind, ExprKind::Local(_) | ExprKind::String(_) | ExprKind::Number(_))
    };
    let mut operations: Vec<_> =
        ids.map(|id| (id, &chunk.exprs[id.0].kind)).filter(|it| !is_leaf(it.1)).collect();
    operations.sort_by_key(|&(id, _)| id.0);
    operations
}

/// Whether a helper's caller gave the value, and this call may never use it here. That is so past a branch
/// on the arguments, and for any nil or boolean, which is often just an argument that was left out.
pub(crate) fn is_accidental(value: &Value<'_>) -> bool {
    value.depends.contains(Depends::UNSURE)
        || (value.depends.contains(Depends::CALL) && value.kinds.only(Kinds::BARE))
}

/// Whether the value is a reply's or an argument's text, or else the number in `text or 0`.
pub(crate) fn is_text_or_default(value: &Value<'_>) -> bool {
    value.kinds == Kinds::SCALAR
        && value.was(History::TEXT_OR_NUMBER)
        && !value.was(History::CONVERTED)
        && (Sources::REPLY | Sources::ARGV).contains(value.sources)
}

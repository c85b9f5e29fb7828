//! `shadowed`: a `local` stands where an assignment to an outer variable was meant.

use crate::checks::Found;
use crate::parse::ast::{
    Assigned, Binary, Block, Chunk, ExprId, ExprKind, LoopKind, StmtKind, Unary, VarId,
};
use crate::{Check, Diagnostic, Span};

/// This needs only the tree, and so runs once for a file.
pub(crate) fn check(chunk: &Chunk<'_>, found: &mut Found) {
    let mut reads = vec![Vec::new(); chunk.variables.len()];
    for expr in chunk.exprs.iter().filter(|expr| !expr.is_target) {
        if let ExprKind::Local(variable) = expr.kind {
            reads[variable.0].push(expr.span);
        }
    }
    let mut walk = Walk { chunk, reads, scope: Vec::new(), missing: None, found };
    for function in &chunk.functions {
        walk.scope = function.parameters.iter().map(|&variable| (variable, false)).collect();
        walk.block(&function.body, None);
    }
}

struct Walk<'a> {
    chunk: &'a Chunk<'a>,
    reads: Vec<Vec<Span>>,
    /// The function's variables that are in scope, and whether each only ever holds a placeholder.
    scope: Vec<(VarId, bool)>,
    /// The `x` of an `if not x then` around the code at hand.
    missing: Option<VarId>,
    found: &'a mut Found,
}

impl Walk<'_> {
    /// `in_loop` is where the innermost loop around the block starts.
    fn block(&mut self, block: &Block, in_loop: Option<usize>) {
        let (chunk, outer) = (self.chunk, self.scope.len());
        for statement in block.iter().map(|&id| &chunk[id]) {
            match &statement.kind {
                StmtKind::Local(variables, values) => {
                    for (index, &variable) in variables.iter().enumerate() {
                        if !values.is_empty() {
                            self.compare(variable, statement.span, outer, in_loop);
                        }
                        let spread = values.last().filter(|&&it| chunk.is_multiple(it));
                        let reads = self.reads[variable.0].len();
                        let is_idle = chunk[variable].assigned == Assigned::Never
                            && values
                                .get(index)
                                .or(spread)
                                .is_none_or(|&it| is_placeholder(chunk, it, reads));
                        self.scope.push((variable, is_idle));
                    }
                }
                StmtKind::Do(block) => self.block(block, in_loop),
                StmtKind::If(arms, otherwise) => {
                    let around = self.missing;
                    for (condition, block) in arms {
                        self.missing = found_missing(chunk, *condition);
                        self.block(block, in_loop);
                    }
                    self.missing = around;
                    self.block(otherwise, in_loop);
                }
                StmtKind::Loop(repeated) => {
                    let before = self.scope.len();
                    let counters = match &repeated.kind {
                        LoopKind::Numeric(counter, _) => std::slice::from_ref(counter),
                        LoopKind::Generic(counters, _) => counters,
                        LoopKind::While(_) | LoopKind::RepeatUntil(_) => &[],
                    };
                    self.scope.extend(counters.iter().map(|&counter| (counter, false)));
                    self.block(&repeated.body, Some(statement.span.start));
                    self.scope.truncate(before);
                }
                _ => {}
            }
        }
        self.scope.truncate(outer);
    }

    /// Reports `inner` if it hides one of the first `outer` variables in scope that is still read afterwards, and
    /// one of the two is of no use: nothing reads the inner one, or the outer one has no value.
    fn compare(&mut self, inner: VarId, statement: Span, outer: usize, in_loop: Option<usize>) {
        let (name, span) = (self.chunk[inner].name, self.chunk[inner].span);
        let twin = self.scope.iter().rposition(|&(other, _)| self.chunk[other].name == name);
        let Some((twin, is_idle)) = twin.filter(|&at| at < outer).map(|at| self.scope[at]) else {
            return;
        };
        // In a loop, a read above the statement comes after it too.
        let after =
            in_loop.filter(|&start| self.chunk[twin].span.start < start).unwrap_or(statement.end);
        if let Some(read) = self.reads[twin.0].iter().copied().rfind(|read| read.start >= after)
            && (is_idle || self.missing == Some(twin) || self.reads[inner.0].is_empty())
            && !(name.starts_with('_') || span.is_empty())
        {
            let title = format!("this `local` hides the outer `{name}`, which keeps its old value");
            self.found.push(
                Diagnostic::new(Check::Shadowed, title)
                    .at(span, "a new variable, which ends with its block")
                    .at(read, "this reads the outer one")
                    .help(
                        "remove `local` to assign to the outer one, or give this one another name",
                    )
                    .unproven(),
            );
        }
    }
}

/// The `x` of `not x`, `x == nil` or `x == false`.
fn found_missing(chunk: &Chunk<'_>, condition: ExprId) -> Option<VarId> {
    match *chunk.kind(condition) {
        ExprKind::Unary(Unary::Not, x) => chunk.variable(x),
        ExprKind::Binary(Binary::Equal, x, none)
            if matches!(chunk.kind(none), ExprKind::Nil | ExprKind::Bool(false)) =>
        {
            chunk.variable(x)
        }
        _ => None,
    }
}

/// Whether `id` is a first value such as nil, 0 or `''`. A `{}` that is read twice may be filled by the first read.
fn is_placeholder(chunk: &Chunk<'_>, id: ExprId, reads: usize) -> bool {
    matches!(chunk.kind(id), ExprKind::Table(fields) if fields.is_empty() && reads == 1)
        || matches!(chunk.kind(id), ExprKind::Nil | ExprKind::Bool(_) | ExprKind::Number(0.0))
        || matches!(chunk.string(id), Some(b"" | b"0"))
}

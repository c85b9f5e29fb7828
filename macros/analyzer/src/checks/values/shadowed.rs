//! `shadowed`: a `local` stands where an assignment to an outer variable was meant.

use crate::checks::Found;
use crate::parse::ast::{Assigned, Block, Chunk, ExprId, ExprKind, LoopKind, StmtKind, VarId};
use crate::{Check, Diagnostic, Span};

/// This needs only the tree, and so runs once for a file.
pub(crate) fn check(chunk: &Chunk<'_>, found: &mut Found) {
    let mut last_reads = vec![None::<Span>; chunk.variables.len()];
    let mut reads = vec![0; chunk.variables.len()];
    for expr in chunk.exprs.iter().filter(|expr| !expr.is_target) {
        if let ExprKind::Local(variable) = expr.kind {
            reads[variable.0] += 1;
            let last = &mut last_reads[variable.0];
            *last = Some(last.filter(|it| it.start > expr.span.start).unwrap_or(expr.span));
        }
    }
    let mut walk = Walk { chunk, reads, last_reads, scope: Vec::new(), found };
    for function in &chunk.functions {
        walk.scope = function.parameters.iter().map(|&variable| (variable, false)).collect();
        walk.block(&function.body, None);
    }
}

struct Walk<'a> {
    chunk: &'a Chunk<'a>,
    reads: Vec<usize>,
    last_reads: Vec<Option<Span>>,
    /// The function's variables that are in scope, and whether each only ever holds a placeholder.
    scope: Vec<(VarId, bool)>,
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
                        let first = values
                            .get(index)
                            .or(values.last().filter(|&&it| chunk.is_multiple(it)));
                        let is_idle = chunk[variable].assigned == Assigned::Never
                            && first.is_none_or(|&it| {
                                is_placeholder(chunk, it, self.reads[variable.0])
                            });
                        self.scope.push((variable, is_idle));
                    }
                }
                StmtKind::Do(block) => self.block(block, in_loop),
                StmtKind::If(arms, otherwise) => {
                    let blocks = arms.iter().map(|arm| &arm.1).chain([otherwise]);
                    blocks.for_each(|block| self.block(block, in_loop));
                }
                StmtKind::Loop(repeated) => {
                    let (before, counters) = (
                        self.scope.len(),
                        match &repeated.kind {
                            LoopKind::Numeric(counter, _) => std::slice::from_ref(counter),
                            LoopKind::Generic(counters, _) => counters,
                            LoopKind::While(_) | LoopKind::RepeatUntil(_) => &[],
                        },
                    );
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
    /// one of the two is of no use: nothing reads the inner one, or the outer one never gets a value.
    fn compare(&mut self, inner: VarId, statement: Span, outer: usize, in_loop: Option<usize>) {
        let (name, span) = (self.chunk[inner].name, self.chunk[inner].span);
        let twin = self.scope.iter().rposition(|&(other, _)| self.chunk[other].name == name);
        let Some((twin, is_idle)) = twin.filter(|&at| at < outer).map(|at| self.scope[at]) else {
            return;
        };
        // In a loop, a read above the statement comes after it too.
        let after =
            in_loop.filter(|&start| self.chunk[twin].span.start < start).unwrap_or(statement.end);
        if let Some(read) = self.last_reads[twin.0].filter(|read| read.start >= after)
            && (is_idle || self.last_reads[inner.0].is_none())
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

/// An empty table is one only if nothing but its one read could fill it.
fn is_placeholder(chunk: &Chunk<'_>, id: ExprId, reads: usize) -> bool {
    matches!(chunk.kind(id), ExprKind::Table(fields) if fields.is_empty() && reads == 1)
        || matches!(chunk.kind(id), ExprKind::Nil | ExprKind::Bool(_) | ExprKind::Number(0.0))
        || matches!(chunk.string(id), Some(b"" | b"0"))
}

//! Which variables may let a table change, or give it a second name.

use crate::parse::ast::{Binary, Chunk, ExprId, ExprKind, LoopKind, StmtKind, VarId};

/// Functions that neither change a table nor hand it on.
const INSPECTORS: [(&str, &str); 7] = [
    ("", "ipairs"),
    ("", "pairs"),
    ("", "unpack"),
    ("", "type"),
    ("table", "concat"),
    ("table", "getn"),
    ("cjson", "encode"),
];

/// For each variable, how many of its uses do more than look: `t[1] = 0` and `f(t)` count, `#t` does not.
pub(crate) struct Leaks(Vec<usize>);

impl Leaks {
    pub(crate) fn of(chunk: &Chunk<'_>) -> Self {
        let mut looks = Vec::new();
        for (index, expr) in chunk.exprs.iter().enumerate() {
            match expr.kind {
                ExprKind::Local(_) if expr.is_target => looks.push(ExprId(index)),
                ExprKind::Index(..) if expr.is_target => {}
                ExprKind::Binary(Binary::Or, ..) => {}
                ExprKind::Index(operand, _)
                | ExprKind::Unary(_, operand)
                | ExprKind::Binary(Binary::And, operand, _) => looks.push(operand),
                ExprKind::Binary(_, left, right) => looks.extend([left, right]),
                ExprKind::Call(ref call) if is_inspector(chunk, call.callee) => {
                    looks.extend(call.args.first());
                }
                _ => {}
            }
        }
        // After `return t`, only a closure could still use `t`.
        let is_gone = |&&id: &&ExprId| chunk.variable(id).is_some_and(|it| !chunk[it].captured);
        for statement in &chunk.statements {
            match &statement.kind {
                StmtKind::If(arms, _) => looks.extend(arms.iter().map(|arm| arm.0)),
                StmtKind::Loop(repeated) => {
                    if let LoopKind::While(test) | LoopKind::RepeatUntil(test) = repeated.kind {
                        looks.push(test);
                    }
                }
                StmtKind::Return(values) => looks.extend(values.iter().filter(is_gone)),
                _ => {}
            }
        }
        let mut leaks = vec![0; chunk.variables.len()];
        for expr in &chunk.exprs {
            if let ExprKind::Local(variable) = expr.kind {
                leaks[variable.0] += 1;
            }
        }
        looks.into_iter().filter_map(|id| chunk.variable(id)).for_each(|it| leaks[it.0] -= 1);
        Self(leaks)
    }

    pub(crate) fn count(&self, variable: VarId) -> usize {
        self.0[variable.0]
    }
}

fn is_inspector(chunk: &Chunk<'_>, callee: ExprId) -> bool {
    let path = match chunk[callee].kind {
        ExprKind::Global(name) => ("", name),
        ExprKind::Index(table, key) => match (&chunk[table].kind, chunk.string(key)) {
            (&ExprKind::Global(library), Some(name)) => {
                (library, str::from_utf8(name).unwrap_or_default())
            }
            _ => return false,
        },
        _ => return false,
    };
    INSPECTORS.contains(&path)
}

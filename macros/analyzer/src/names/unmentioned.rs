//! Finds the local functions that nothing mentions, as are common in includes. Their names need no declaring.

use crate::Span;
use crate::parse::ast::{Chunk, ExprKind, StmtKind, VarId};

/// For each expression, whether it is outside every such function.
pub(super) fn needed_expressions(chunk: &Chunk<'_>) -> Vec<bool> {
    let homes = homes(chunk);
    let (mut waiting, mut mentioned_by) = (Vec::new(), vec![Vec::new(); chunk.variables.len()]);
    for (expr, home) in chunk.exprs.iter().zip(&homes).filter(|(expr, _)| !expr.is_target) {
        if let ExprKind::Local(variable) = expr.kind {
            home.map_or(&mut waiting, |home| &mut mentioned_by[home.0]).push(variable);
        }
    }
    let mut is_mentioned = vec![false; chunk.variables.len()];
    while let Some(VarId(variable)) = waiting.pop() {
        is_mentioned[variable] = true;
        waiting.append(&mut mentioned_by[variable]);
    }
    homes.into_iter().map(|home| home.is_none_or(|home| is_mentioned[home.0])).collect()
}

/// For each expression, the variable that holds the innermost local function around it.
fn homes(chunk: &Chunk<'_>) -> Vec<Option<VarId>> {
    let mut held_by = vec![None; chunk.exprs.len()];
    for statement in &chunk.statements {
        let (variable, values) = match &statement.kind {
            StmtKind::Local(variables, values) => (Some(variables[0]), values),
            StmtKind::Assign(targets, values) => (chunk.variable(targets[0]), values),
            _ => continue,
        };
        if let Some(&value) = values.first()
            && matches!(chunk[value].kind, ExprKind::Function(_))
        {
            held_by[value.0] = variable;
        }
    }
    // A function is stored after all that is inside it, and must be met first.
    let (mut homes, mut open) = (vec![None; chunk.exprs.len()], Vec::<(Span, VarId)>::new());
    for (index, expr) in chunk.exprs.iter().enumerate().rev() {
        while open.pop_if(|(function, _)| !function.contains(expr.span)).is_some() {}
        homes[index] = open.last().map(|&(_, variable)| variable);
        open.extend(held_by[index].map(|variable| (expr.span, variable)));
    }
    homes
}

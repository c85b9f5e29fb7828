//! Changes the tree as `rewrite` changes the text, so that the analysis sees what the server runs.

use super::ListCopy;
use crate::Span;
use crate::contract::{BuiltKey, TableName};
use crate::parse::ast::{
    Arithmetic, Assigned, Binary, Chunk, Expr, ExprId, ExprKind, KeyCall, Loop, LoopKind, MAIN,
    Stmt, StmtId, StmtKind, Unary, VarId, Variable,
};

/// `KEYS.lock` becomes `KEYS[index]`.
pub(super) fn number(chunk: &mut Chunk<'_>, id: ExprId, index: usize) {
    let ExprKind::Index(_, key) = chunk[id].kind else { return };
    let key = chunk.bare(key);
    chunk[key].kind = literal(index);
}

/// Adds `local list = {} for i = first, #ARGV do list[i - offset] = ARGV[i] end`, and makes each use that local.
pub(super) fn copy_list(chunk: &mut Chunk<'_>, copy: ListCopy, uses: &[ExprId]) {
    let ListCopy { function, table, first } = copy;
    let start = chunk[chunk[function].body[0]].span.start;
    let parameter = chunk[function].parameters.get(usize::from(table == TableName::Argv)).copied();
    let entries = || match parameter {
        Some(parameter) if function != MAIN => ExprKind::Local(parameter),
        _ => ExprKind::Global(table.lua()),
    };
    let mut new = Added { chunk, span: Span::new(start, start) };
    let [list, counter] = [true, false].map(|captured| {
        let (span, assigned) = (new.span, Assigned::Never);
        new.chunk.variables.push(Variable { name: "", span, owner: function, assigned, captured });
        VarId(new.chunk.variables.len() - 1)
    });
    let [empty, from, whole] =
        [ExprKind::Table(Vec::new()), literal(first), entries()].map(|it| new.expr(it));
    let to = new.expr(ExprKind::Unary(Unary::Length, whole));
    let [copied, at, offset] =
        [ExprKind::Local(list), ExprKind::Local(counter), literal(first - 1)]
            .map(|it| new.expr(it));
    let position = new.expr(ExprKind::Binary(Binary::Arithmetic(Arithmetic::Subtract), at, offset));
    let target = new.expr(ExprKind::Index(copied, position));
    new.chunk[target].is_target = true;
    let [whole, at] = [entries(), ExprKind::Local(counter)].map(|it| new.expr(it));
    let value = new.expr(ExprKind::Index(whole, at));

    let declare = new.statement(StmtKind::Local(vec![list], vec![empty]));
    let body = vec![new.statement(StmtKind::Assign(vec![target], vec![value]))];
    let kind = LoopKind::Numeric(counter, vec![from, to]);
    let fill = new.statement(StmtKind::Loop(Loop { kind, body, assigns: Vec::new() }));
    chunk[function].body.splice(..0, [declare, fill]);
    for &id in uses {
        detach(chunk, id);
        chunk[id].kind = ExprKind::Local(list);
    }
}

/// `KEYS.job(id)` becomes `('' .. id .. 'job:<id>')`, so the checks of a concatenation apply. The template's text
/// is there only so that the analysis does not take `KEYS.job(id)` and `KEYS.log(id)` for the same key.
pub(super) fn build_key(chunk: &mut Chunk<'_>, id: ExprId, built: &BuiltKey) {
    let ExprKind::Call(call) = std::mem::replace(&mut chunk[id].kind, ExprKind::Nil) else {
        return;
    };
    detach(chunk, chunk.bare(call.callee));
    let mut new = Added { span: chunk[id].span, chunk };
    let [start, end] =
        [String::new(), built.key.spelled()].map(|it| new.expr(ExprKind::String(it.into())));
    let parts = call.args.iter().copied().chain([end]);
    let joined =
        parts.fold(start, |left, right| new.expr(ExprKind::Binary(Binary::Concat, left, right)));
    chunk[id].kind = ExprKind::Paren(joined);
    let (name, is_routed) = (built.key.name.clone(), built.is_routed);
    chunk.built_keys.insert(id, KeyCall { name, args: call.args, is_routed });
}

/// Turns both parts of a replaced `KEYS.name` into `nil`. The tree is a flat list, so checks would still see them.
fn detach(chunk: &mut Chunk<'_>, id: ExprId) {
    let ExprKind::Index(table, key) = std::mem::replace(&mut chunk[id].kind, ExprKind::Nil) else {
        return;
    };
    for part in [chunk.bare(table), chunk.bare(key)] {
        chunk[part].kind = ExprKind::Nil;
    }
}

fn literal<'s>(number: usize) -> ExprKind<'s> {
    ExprKind::Number(u32::try_from(number).map_or(f64::INFINITY, f64::from))
}

/// Adds nodes that the user did not write. All get the same span.
struct Added<'c, 's> {
    chunk: &'c mut Chunk<'s>,
    span: Span,
}

impl<'s> Added<'_, 's> {
    fn expr(&mut self, kind: ExprKind<'s>) -> ExprId {
        self.chunk.exprs.push(Expr { kind, span: self.span, is_target: false });
        ExprId(self.chunk.exprs.len() - 1)
    }

    fn statement(&mut self, kind: StmtKind) -> StmtId {
        self.chunk.statements.push(Stmt { kind, span: self.span });
        StmtId(self.chunk.statements.len() - 1)
    }
}

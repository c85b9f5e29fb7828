//! Resolves names, and counts what Lua limits in each function.

use full_moon::tokenizer::TokenReference;

use super::Lowering;
use crate::parse::Word;
use crate::parse::ast::{Assigned, Chunk, ExprId, ExprKind, FunctionId, VarId, Variable};
use crate::{Diagnostic, Span};

const MAX_LOCALS: usize = 200;
const MAX_UPVALUES: usize = 60;
const MAX_REGISTERS: usize = 249;

/// The code that we add to a script needs at most this many more locals, upvalues, registers or levels of nesting.
const MARGIN: usize = 8;

impl Chunk<'_> {
    /// Whether `count` keeps to `limit`. Notes when it comes close.
    pub(super) fn is_within(&mut self, count: usize, limit: usize) -> bool {
        self.is_near_a_limit |= count + MARGIN > limit;
        count <= limit
    }
}

/// The function being lowered.
pub(super) struct FunctionScope {
    pub(super) id: FunctionId,
    pub(super) loops: usize,
    /// The locals in scope, with the three that each `for` hides.
    pub(super) locals: usize,
    /// At least this many intermediate values are waiting in registers.
    pub(super) pending: usize,
    upvalues: Vec<VarId>,
}

impl FunctionScope {
    pub(super) fn new(id: FunctionId) -> Self {
        Self { id, loops: 0, locals: 0, pending: 0, upvalues: Vec::new() }
    }
}

impl<'s> Lowering<'s, '_> {
    /// Runs `lower`, then forgets the variables that it declared.
    pub(super) fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let (scope, locals) = (self.scope.len(), self.frame.locals);
        let lowered = lower(self);
        self.scope.truncate(scope);
        self.frame.locals = locals;
        lowered
    }

    pub(super) fn declare(&mut self, Word { text: name, span, .. }: Word<'s>) -> VarId {
        let id = VarId(self.chunk.variables.len());
        let owner = self.frame.id;
        self.chunk.variables.push(Variable {
            name,
            span,
            owner,
            assigned: Assigned::Never,
            captured: false,
        });
        self.frame.locals += 1;
        if self.chunk.is_within(self.frame.locals, MAX_LOCALS) {
            self.scope.push((name, id));
        } else {
            let title = format!("a function has more than {MAX_LOCALS} local variables in scope");
            self.report_once(
                Diagnostic::syntax(span, title).help("keep some in a table, or inside `do … end`"),
            );
        }
        id
    }

    pub(super) fn resolve(&mut self, name: &TokenReference) -> ExprId {
        let Word { text: name, span, .. } = self.take(name);
        let Some(&(_, id)) =
            self.scope.iter().rfind(|known| known.0.len() == name.len() && known.0 == name)
        else {
            return self.push(ExprKind::Global(name), span);
        };
        if self.chunk[id].owner != self.frame.id {
            self.capture(id, span);
        }
        self.push(ExprKind::Local(id), span)
    }

    /// Every function between a variable's owner and its use holds it as an upvalue.
    fn capture(&mut self, id: VarId, at: Span) {
        self.chunk[id].captured = true;
        let owner = self.chunk[id].owner;
        let frames = std::iter::once(&mut self.frame).chain(self.outer_frames.iter_mut().rev());
        let mut too_many = false;
        for frame in frames.take_while(|frame| frame.id != owner) {
            if frame.upvalues.len() <= MAX_UPVALUES && !frame.upvalues.contains(&id) {
                frame.upvalues.push(id);
                too_many |= !self.chunk.is_within(frame.upvalues.len(), MAX_UPVALUES);
            }
        }
        if too_many {
            let title =
                format!("a function uses more than {MAX_UPVALUES} variables from outside it");
            self.report_once(
                Diagnostic::syntax(at, title)
                    .help("keep some in a table, or pass them as arguments"),
            );
        }
    }

    /// Counts the register in which `id` waits, as `a` does in `f(a, b)` while `b` is evaluated.
    pub(super) fn hold(&mut self, id: ExprId) {
        self.frame.pending += 1;
        if !self.chunk.is_within(self.frame.locals + self.frame.pending, MAX_REGISTERS) {
            let title =
                format!("a function needs more than the {MAX_REGISTERS} registers that Lua has");
            self.report_once(
                Diagnostic::syntax(self.chunk[id].span, title)
                    .help("put the values in a table and `unpack` it"),
            );
        }
    }

    /// Notes that `id` is assigned to.
    pub(super) fn assign(&mut self, id: ExprId) {
        self.chunk[id].is_target = true;
        match self.chunk[id].kind {
            ExprKind::Local(variable) => {
                let by = if self.chunk[variable].owner == self.frame.id {
                    Assigned::ByOwner
                } else {
                    Assigned::ByClosure
                };
                self.chunk[variable].assigned = self.chunk[variable].assigned.max(by);
                self.assignments.push(variable);
            }
            ExprKind::Index(..) | ExprKind::Global(_) => {}
            _ => {
                let help = "only a name, `t.name` or `t[key]` can stand before `=`";
                self.report(self.chunk[id].span, "this cannot be assigned to", help);
            }
        }
    }
}

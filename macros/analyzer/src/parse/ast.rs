//! The syntax tree, with every name resolved. Nodes live in flat lists, children before parents.

use std::collections::{BTreeMap, HashSet};
use std::ops::{Index, IndexMut};

use crate::Span;

macro_rules! ids {
    ($($id:ident => $list:ident: $node:ty,)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub(crate) struct $id(pub(crate) usize);

        impl<'s> Index<$id> for Chunk<'s> {
            type Output = $node;

            fn index(&self, id: $id) -> &$node {
                &self.$list[id.0]
            }
        }

        impl<'s> IndexMut<$id> for Chunk<'s> {
            fn index_mut(&mut self, id: $id) -> &mut $node {
                &mut self.$list[id.0]
            }
        }
    )*};
}

ids! {
    ExprId => exprs: Expr<'s>,
    StmtId => statements: Stmt,
    VarId => variables: Variable<'s>,
    FunctionId => functions: LuaFunction,
}

/// The script itself.
pub(crate) const MAIN: FunctionId = FunctionId(0);

#[derive(Default)]
pub(crate) struct Chunk<'s> {
    pub(crate) exprs: Vec<Expr<'s>>,
    pub(crate) statements: Vec<Stmt>,
    pub(crate) variables: Vec<Variable<'s>>,
    pub(crate) functions: Vec<LuaFunction>,
    /// The first `...` outside any function, which only Redis 6.2 refuses.
    pub(crate) top_level_vararg: Option<Span>,
    /// A little more code could pass one of Lua's limits, such as that on locals.
    pub(crate) is_near_a_limit: bool,
    pub(crate) broken_line: Option<BrokenLine>,
    /// Each `KEYS.job(id)`, which `names` has made a concatenation in parentheses.
    pub(crate) built_keys: BTreeMap<ExprId, KeyCall>,
}

pub(crate) struct KeyCall {
    /// The key's name in its block.
    pub(crate) name: String,
    pub(crate) args: Vec<ExprId>,
    /// It is in the slot of a key that is passed, and so is as good as one from `KEYS`.
    pub(crate) is_routed: bool,
}

/// A line that does not parse. In its place the tree has code that may do anything.
#[derive(Clone, Copy)]
pub(crate) struct BrokenLine {
    pub(crate) span: Span,
    /// It may be about to declare names that are not typed yet, as `local a,` is.
    pub(crate) may_declare_more: bool,
}

pub(crate) type Block = Vec<StmtId>;

#[derive(Default)]
pub(crate) struct LuaFunction {
    pub(crate) parameters: Vec<VarId>,
    /// A vararg function's implicit `arg`.
    pub(crate) arg: Option<VarId>,
    pub(crate) body: Block,
}

pub(crate) struct Variable<'s> {
    pub(crate) name: &'s str,
    pub(crate) span: Span,
    pub(crate) owner: FunctionId,
    pub(crate) assigned: Assigned,
    /// An inner function refers to it.
    pub(crate) captured: bool,
}

/// Who assigns to a variable after its declaration.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Assigned {
    Never,
    ByOwner,
    /// An inner function does, so any call may change it.
    ByClosure,
}

pub(crate) struct Stmt {
    pub(crate) kind: StmtKind,
    pub(crate) span: Span,
}

pub(crate) enum StmtKind {
    /// Also `local function`.
    Local(Vec<VarId>, Vec<ExprId>),
    /// Also `function name()`.
    Assign(Vec<ExprId>, Vec<ExprId>),
    Call(ExprId),
    Do(Block),
    /// Each condition with its block, and the `else`.
    If(Vec<(ExprId, Block)>, Block),
    Loop(Loop),
    Return(Vec<ExprId>),
    Break,
}

pub(crate) struct Loop {
    pub(crate) kind: LoopKind,
    pub(crate) body: Block,
    /// The outer variables that it assigns to.
    pub(crate) assigns: Vec<VarId>,
}

pub(crate) enum LoopKind {
    While(ExprId),
    RepeatUntil(ExprId),
    /// The start, the limit and perhaps the step.
    Numeric(VarId, Vec<ExprId>),
    Generic(Vec<VarId>, Vec<ExprId>),
}

pub(crate) struct Expr<'s> {
    pub(crate) kind: ExprKind<'s>,
    pub(crate) span: Span,
    /// It is assigned to, not read.
    pub(crate) is_target: bool,
}

pub(crate) enum ExprKind<'s> {
    Nil,
    Bool(bool),
    Number(f64),
    /// Also the name in `a.name`, `a:name()` and `{name = …}`.
    String(Vec<u8>),
    Vararg,
    Function(FunctionId),
    Table(Vec<Field>),
    Local(VarId),
    Global(&'s str),
    Index(ExprId, ExprId),
    Call(CallExpr),
    Paren(ExprId),
    Unary(Unary, ExprId),
    Binary(Binary, ExprId, ExprId),
}

pub(crate) struct CallExpr {
    /// For a method call, the object.
    pub(crate) callee: ExprId,
    pub(crate) method: Option<ExprId>,
    pub(crate) args: Vec<ExprId>,
}

pub(crate) struct Field {
    pub(crate) key: Option<ExprId>,
    pub(crate) value: ExprId,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Unary {
    Minus,
    Not,
    Length,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Binary {
    Arithmetic(Arithmetic),
    Concat,
    Equal,
    NotEqual,
    Order(Order),
    And,
    Or,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Power,
}

impl Arithmetic {
    pub(crate) fn apply(self, left: f64, right: f64) -> f64 {
        match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            Self::Modulo => left - (left / right).floor() * right,
            Self::Power => left.powf(right),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Order {
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl<'s> Chunk<'s> {
    /// The expression inside any parentheses.
    pub(crate) fn bare(&self, mut id: ExprId) -> ExprId {
        while let ExprKind::Paren(inner) = self[id].kind {
            id = inner;
        }
        id
    }

    pub(crate) fn kind(&self, id: ExprId) -> &ExprKind<'s> {
        &self[self.bare(id)].kind
    }

    pub(crate) fn variable(&self, id: ExprId) -> Option<VarId> {
        match *self.kind(id) {
            ExprKind::Local(variable) => Some(variable),
            _ => None,
        }
    }

    pub(crate) fn string(&self, id: ExprId) -> Option<&[u8]> {
        match self.kind(id) {
            ExprKind::String(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// Whether it gives any number of values at the end of a list.
    pub(crate) fn is_multiple(&self, id: ExprId) -> bool {
        matches!(self[id].kind, ExprKind::Call(_) | ExprKind::Vararg)
    }

    /// The arguments of a call; any other expression has none.
    pub(crate) fn arguments(&self, id: ExprId) -> &[ExprId] {
        match &self[id].kind {
            ExprKind::Call(call) => &call.args,
            _ => &[],
        }
    }

    /// Each `….name` that is read.
    pub(crate) fn members_named(&self, name: &str) -> impl Iterator<Item = ExprId> {
        (0..self.exprs.len()).map(ExprId).filter(|&id| {
            matches!(self[id].kind, ExprKind::Index(_, key) if self.string(key) == Some(name.as_bytes()))
                && !self[id].is_target
        })
    }

    /// The expressions whose value is called and nothing else, at once or through a local.
    pub(crate) fn only_called(&self) -> HashSet<ExprId> {
        let function = |expr: &Expr<'_>| match &expr.kind {
            ExprKind::Call(call) if call.method.is_none() => Some(self.bare(call.callee)),
            _ => None,
        };
        let mut called: HashSet<_> = self.exprs.iter().filter_map(function).collect();
        let uses = (0..self.exprs.len()).map(ExprId).filter(|id| !called.contains(id));
        let used_otherwise: HashSet<_> = uses.filter_map(|id| self.variable(id)).collect();
        for statement in &self.statements {
            let StmtKind::Local(variables, values) = &statement.kind else { continue };
            let aliases =
                variables.iter().zip(values).filter(|(it, _)| !used_otherwise.contains(it));
            called.extend(aliases.map(|(_, &value)| value));
        }
        called
    }

    /// The value of a table constructor's field `name`.
    pub(crate) fn field(&self, fields: &[Field], name: &str) -> Option<ExprId> {
        let named =
            |field: &&Field| field.key.is_some_and(|key| self.string(key) == Some(name.as_bytes()));
        fields.iter().rfind(named).map(|field| field.value)
    }
}

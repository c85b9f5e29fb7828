//! Lowers expressions.

use full_moon::ast::{self as moon, BinOp, Expression, FunctionArgs, Prefix, Suffix, UnOp};

use super::{Lowerer, span};
use crate::lex::literal;
use crate::parse::ast::{
    Arithmetic, Binary, CallExpr, ExprId, ExprKind, Field, MAIN, Order, Unary,
};
use crate::{Diagnostic, Span};

/// Functions that neither change a table nor hand it on.
const INSPECTORS: [&str; 7] =
    ["ipairs", "pairs", "unpack", "type", "table.concat", "table.getn", "cjson.encode"];

/// A table constructor stores its items this many at a time.
const ITEMS_PER_FLUSH: usize = 50;

impl Lowerer<'_> {
    /// Lowers values that are all evaluated before any is used.
    pub(super) fn list<'m>(
        &mut self,
        list: impl IntoIterator<Item = &'m Expression>,
    ) -> Vec<ExprId> {
        let pending = self.frame.pending;
        let mut ids = Vec::new();
        for expression in list {
            let id = self.expression(expression);
            self.hold(id);
            ids.push(id);
        }
        self.frame.pending = pending;
        ids
    }

    pub(super) fn expression(&mut self, expression: &Expression) -> ExprId {
        // `a + b + c …` may be of any length, so its left side is walked with a loop.
        let (mut leftmost, mut links) = (expression, Vec::new());
        while let Expression::BinaryOperator { lhs, binop, rhs } = leftmost {
            links.push((binop, rhs));
            leftmost = lhs;
        }
        self.levels += 1;
        let mut left = self.operand(leftmost);
        while let Some((operator, right)) = links.pop() {
            let (operator, right) = (self.operator(operator), self.expression(right));
            if operator != Binary::Or {
                self.inspect(left);
            }
            if !matches!(operator, Binary::And | Binary::Or) {
                self.inspect(right);
            }
            left = self.push(
                ExprKind::Binary(operator, left, right),
                self.chunk[left].span.to(self.chunk[right].span),
            );
        }
        self.levels -= 1;
        self.require_levels(1, self.chunk[left].span);
        left
    }

    fn operand(&mut self, operand: &Expression) -> ExprId {
        match operand {
            Expression::Var(variable) => self.variable(variable),
            Expression::FunctionCall(call) => self.suffixed(call.prefix(), call.suffixes()),
            Expression::String(token) => self.string(span(token).start),
            Expression::Number(token) => {
                let start = span(token).start;
                let (end, value) = literal::number(self.text, start).unwrap_or((start, 0.0));
                self.push(ExprKind::Number(value), Span { start, end })
            }
            Expression::Symbol(token) => self.symbol(span(token)),
            Expression::TableConstructor(table) => self.table(table),
            Expression::Function(function) => {
                self.function(span(function.function_token()), function.body(), None)
            }
            Expression::Parentheses { contained, expression } => {
                let (inner, (open, close)) = (self.expression(expression), contained.tokens());
                self.push(ExprKind::Paren(inner), span(open).to(span(close)))
            }
            Expression::UnaryOperator { unop, expression } => {
                let operator = match unop {
                    UnOp::Not(_) => Unary::Not,
                    UnOp::Hash(_) => Unary::Length,
                    _ => Unary::Minus,
                };
                let inner = self.expression(expression);
                self.inspect(inner);
                self.push(
                    ExprKind::Unary(operator, inner),
                    span(unop.token()).to(self.chunk[inner].span),
                )
            }
            _ => self.unsupported_expression(),
        }
    }

    fn operator(&mut self, operator: &BinOp) -> Binary {
        match operator {
            BinOp::And(_) => Binary::And,
            BinOp::Or(_) => Binary::Or,
            BinOp::TwoDots(_) => Binary::Concat,
            BinOp::TwoEqual(_) => Binary::Equal,
            BinOp::TildeEqual(_) => Binary::NotEqual,
            BinOp::LessThan(_) => Binary::Order(Order::Less),
            BinOp::LessThanEqual(_) => Binary::Order(Order::AtMost),
            BinOp::GreaterThan(_) => Binary::Order(Order::Greater),
            BinOp::GreaterThanEqual(_) => Binary::Order(Order::AtLeast),
            BinOp::Plus(_) => Binary::Arithmetic(Arithmetic::Add),
            BinOp::Minus(_) => Binary::Arithmetic(Arithmetic::Subtract),
            BinOp::Star(_) => Binary::Arithmetic(Arithmetic::Multiply),
            BinOp::Slash(_) => Binary::Arithmetic(Arithmetic::Divide),
            BinOp::Percent(_) => Binary::Arithmetic(Arithmetic::Modulo),
            BinOp::Caret(_) => Binary::Arithmetic(Arithmetic::Power),
            other => {
                self.unsupported(span(other.token()));
                Binary::And
            }
        }
    }

    fn symbol(&mut self, at: Span) -> ExprId {
        let kind = match self.text.as_bytes()[at.start] {
            b'n' => ExprKind::Nil,
            b't' => ExprKind::Bool(true),
            b'f' => ExprKind::Bool(false),
            _ => {
                if self.frame.id == MAIN {
                    self.chunk.top_level_vararg.get_or_insert(at);
                } else if self.chunk[self.frame.id].arg.is_none() {
                    let title = "`...` is used in a function that does not take `...`";
                    self.errors
                        .push(Diagnostic::syntax(at, title).help("add `...` to its parameters"));
                }
                ExprKind::Vararg
            }
        };
        self.push(kind, at)
    }

    fn string(&mut self, start: usize) -> ExprId {
        let (end, bytes) = literal::string(self.text, start).unwrap_or((start, Vec::new()));
        self.push(ExprKind::String(bytes), Span { start, end })
    }

    fn table(&mut self, table: &moon::TableConstructor) -> ExprId {
        let (outer, mut items) = (self.frame.pending, 0);
        let mut fields = Vec::new();
        for field in table.fields() {
            self.frame.pending = outer + 1 + items % ITEMS_PER_FLUSH;
            let (key, value) = match field {
                moon::Field::NoKey(value) => (None, self.expression(value)),
                moon::Field::NameKey { key, value, .. } => {
                    (Some(self.name_as_string(key)), self.expression(value))
                }
                moon::Field::ExpressionKey { key, value, .. } => {
                    (Some(self.expression(key)), self.expression(value))
                }
                _ => (None, self.unsupported_expression()),
            };
            if key.is_none() {
                items += 1;
                self.hold(value);
            }
            fields.push(Field { key, value });
        }
        self.frame.pending = outer;
        let (open, close) = table.braces().tokens();
        self.push(ExprKind::Table(fields), span(open).to(span(close)))
    }

    pub(super) fn variable(&mut self, variable: &moon::Var) -> ExprId {
        match variable {
            moon::Var::Name(name) => self.resolve(name),
            moon::Var::Expression(path) => self.suffixed(path.prefix(), path.suffixes()),
            _ => self.unsupported_expression(),
        }
    }

    pub(super) fn suffixed<'m>(
        &mut self,
        prefix: &Prefix,
        suffixes: impl Iterator<Item = &'m Suffix>,
    ) -> ExprId {
        let mut id = match prefix {
            Prefix::Name(name) => self.resolve(name),
            Prefix::Expression(parenthesised) => self.operand(parenthesised),
            _ => self.unsupported_expression(),
        };
        for suffix in suffixes {
            id = match suffix {
                Suffix::Index(moon::Index::Dot { name, .. }) => {
                    let key = self.name_as_string(name);
                    self.index(id, key, span(name))
                }
                Suffix::Index(moon::Index::Brackets { brackets, expression }) => {
                    let key = self.expression(expression);
                    self.index(id, key, span(brackets.tokens().1))
                }
                Suffix::Call(moon::Call::AnonymousCall(args)) => self.call(id, None, args),
                Suffix::Call(moon::Call::MethodCall(call)) => {
                    let method = self.name_as_string(call.name());
                    self.call(id, Some(method), call.args())
                }
                _ => self.unsupported_expression(),
            };
        }
        id
    }

    pub(super) fn index(&mut self, table: ExprId, key: ExprId, last: Span) -> ExprId {
        self.inspect(table);
        self.push(ExprKind::Index(table, key), self.chunk[table].span.to(last))
    }

    fn call(&mut self, callee: ExprId, method: Option<ExprId>, args: &FunctionArgs) -> ExprId {
        let (start, outer) = (self.chunk[callee].span, self.frame.pending);
        self.frame.pending += 1 + usize::from(method.is_some());
        let (args, last) = match args {
            FunctionArgs::Parentheses { parentheses, arguments } => {
                let (open, close) = (span(parentheses.tokens().0), span(parentheses.tokens().1));
                let name_end = self.chunk[method.unwrap_or(callee)].span.end;
                if name_end < open.start && self.text[name_end..open.start].contains('\n') {
                    let help = "move `(` up to call what stands above, or end that line with `;`";
                    self.errors.push(
                        Diagnostic::syntax(open, "a `(` at the start of a line is ambiguous")
                            .help(help),
                    );
                }
                (self.list(arguments), close)
            }
            FunctionArgs::String(token) => {
                (vec![self.string(span(token).start)], self.latest_span())
            }
            FunctionArgs::TableConstructor(table) => (vec![self.table(table)], self.latest_span()),
            _ => (vec![self.unsupported_expression()], self.latest_span()),
        };
        self.frame.pending = outer;
        if let Some(&first) = args.first()
            && self.chunk.variable(first).is_some()
            && self.is_inspector(callee)
        {
            self.inspect(first);
        }
        self.push(ExprKind::Call(CallExpr { callee, method, args }), start.to(last))
    }

    fn is_inspector(&self, callee: ExprId) -> bool {
        let root = match self.chunk[callee].kind {
            ExprKind::Index(table, _) => table,
            _ => callee,
        };
        matches!(self.chunk[root].kind, ExprKind::Global(_))
            && INSPECTORS.contains(&&self.text[self.chunk[callee].span.range()])
    }

    fn unsupported_expression(&mut self) -> ExprId {
        self.unsupported(self.latest_span());
        self.push(ExprKind::Nil, self.latest_span())
    }
}

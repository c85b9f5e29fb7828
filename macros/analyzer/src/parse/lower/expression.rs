//! Lowers expressions.

use full_moon::ast::{self as moon, BinOp, Expression, FunctionArgs, Suffix, UnOp};
use full_moon::tokenizer::TokenReference;

use super::scope::FunctionScope;
use super::{Lowering, not_lua_51};
use crate::Span;
use crate::lex::{TokenKind, literal};
use crate::parse::Word;
use crate::parse::ast::{
    Arithmetic, Binary, CallExpr, ExprId, ExprKind, Field, FunctionId, LuaFunction, MAIN, Order,
    Unary,
};

/// A table constructor stores its items this many at a time.
const ITEMS_PER_FLUSH: usize = 50;

fn binary(operator: &BinOp) -> Binary {
    match operator {
        BinOp::Or(_) => Binary::Or,
        BinOp::And(_) => Binary::And,
        BinOp::TwoEqual(_) => Binary::Equal,
        BinOp::TildeEqual(_) => Binary::NotEqual,
        BinOp::LessThan(_) => Binary::Order(Order::Less),
        BinOp::LessThanEqual(_) => Binary::Order(Order::AtMost),
        BinOp::GreaterThan(_) => Binary::Order(Order::Greater),
        BinOp::GreaterThanEqual(_) => Binary::Order(Order::AtLeast),
        BinOp::TwoDots(_) => Binary::Concat,
        BinOp::Plus(_) => Binary::Arithmetic(Arithmetic::Add),
        BinOp::Minus(_) => Binary::Arithmetic(Arithmetic::Subtract),
        BinOp::Star(_) => Binary::Arithmetic(Arithmetic::Multiply),
        BinOp::Slash(_) => Binary::Arithmetic(Arithmetic::Divide),
        BinOp::Percent(_) => Binary::Arithmetic(Arithmetic::Modulo),
        BinOp::Caret(_) => Binary::Arithmetic(Arithmetic::Power),
        _ => not_lua_51(),
    }
}

impl<'s> Lowering<'s, '_> {
    /// Values with commas between them, which are all evaluated before any is used.
    pub(super) fn list<'t>(
        &mut self,
        values: impl IntoIterator<Item = &'t Expression>,
    ) -> Vec<ExprId> {
        let (pending, mut ids) = (self.frame.pending, Vec::new());
        for value in values {
            let id = self.expression(value);
            self.hold(id);
            ids.push(id);
        }
        self.frame.pending = pending;
        ids
    }

    pub(super) fn expression(&mut self, mut expression: &Expression) -> ExprId {
        self.require_levels(1);
        self.levels += 1;
        // `a + b + c + …` nests to the left without a limit, so that side is walked in a loop.
        let mut operations = Vec::new();
        while let Expression::BinaryOperator { lhs, binop, rhs } = expression {
            operations.push((binop, rhs));
            expression = lhs;
        }
        let mut left = self.operand(expression);
        while let Some((operator, right)) = operations.pop() {
            let kind = ExprKind::Binary(binary(operator), left, self.expression(right));
            left = self.push(kind, self.chunk[left].span);
        }
        self.levels -= 1;
        left
    }

    fn operand(&mut self, expression: &Expression) -> ExprId {
        match expression {
            Expression::Var(variable) => self.variable(variable),
            Expression::FunctionCall(call) => self.suffixed(call.prefix(), call.suffixes()),
            Expression::Number(it) | Expression::String(it) | Expression::Symbol(it) => {
                self.literal(it)
            }
            Expression::TableConstructor(table) => self.table(table),
            Expression::Function(function) => {
                let start = self.take(function.function_token()).span;
                self.function(function.body(), start, None)
            }
            Expression::Parentheses { contained, expression } => {
                let start = self.take(contained.tokens().0).span;
                let inner = self.enclosed(expression);
                self.push(ExprKind::Paren(inner), start)
            }
            Expression::UnaryOperator { unop, expression } => {
                let start = self.take(unop.token()).span;
                let operator = match unop {
                    UnOp::Minus(_) => Unary::Minus,
                    UnOp::Not(_) => Unary::Not,
                    _ => Unary::Length,
                };
                let inner = self.expression(expression);
                self.push(ExprKind::Unary(operator, inner), start)
            }
            _ => not_lua_51(),
        }
    }

    /// An expression, and the bracket that closes it.
    fn enclosed(&mut self, expression: &Expression) -> ExprId {
        let inner = self.expression(expression);
        self.next += 1;
        inner
    }

    fn literal(&mut self, token: &TokenReference) -> ExprId {
        let Word { text, kind, span } = self.take(token);
        // The lexer has refused the malformed ones.
        let kind = match (kind, text) {
            (TokenKind::String, _) => {
                ExprKind::String(literal::string(text, 0).unwrap_or_default().1)
            }
            (TokenKind::Number, _) => {
                ExprKind::Number(literal::number(text, 0).unwrap_or_default().1)
            }
            (_, "nil") => ExprKind::Nil,
            (_, "...") => self.vararg(span),
            _ => ExprKind::Bool(text == "true"),
        };
        self.push(kind, span)
    }

    fn vararg(&mut self, at: Span) -> ExprKind<'s> {
        if self.frame.id == MAIN {
            self.chunk.top_level_vararg.get_or_insert(at);
        } else if self.chunk[self.frame.id].arg.is_none() {
            let title = "`...` is used in a function that does not take `...`";
            self.report(at, title, "add `...` to its parameters");
        }
        ExprKind::Vararg
    }

    /// A name that stands for its own text, as after a dot.
    fn name_as_string(&mut self, name: &TokenReference) -> ExprId {
        let name = self.take(name);
        self.push(ExprKind::String(name.text.as_bytes().to_vec()), name.span)
    }

    fn table(&mut self, table: &moon::TableConstructor) -> ExprId {
        let ((open, close), outer) = (table.braces().tokens(), self.frame.pending);
        let (start, mut fields, mut items) = (self.take(open).span, Vec::new(), 0);
        for field in table.fields() {
            self.frame.pending = outer + 1 + items % ITEMS_PER_FLUSH;
            let (key, value) = match field {
                moon::Field::ExpressionKey { key, value, .. } => {
                    (Some(self.expression(key)), &**value)
                }
                moon::Field::NameKey { key, value, .. } => {
                    (Some(self.name_as_string(key)), &**value)
                }
                moon::Field::NoKey(value) => (None, value),
                _ => not_lua_51(),
            };
            let value = self.expression(value);
            if key.is_none() {
                items += 1;
                self.hold(value);
            }
            fields.push(Field { key, value });
        }
        self.take(close);
        self.frame.pending = outer;
        self.push(ExprKind::Table(fields), start)
    }

    /// `colon` is the one in `function t:name()`, which adds the parameter `self`.
    pub(super) fn function(
        &mut self,
        body: &moon::FunctionBody,
        start: Span,
        colon: Option<Word<'s>>,
    ) -> ExprId {
        let id = FunctionId(self.chunk.functions.len());
        self.chunk.functions.push(LuaFunction::default());
        let scope = self.scope.len();
        self.outer_frames.push(std::mem::replace(&mut self.frame, FunctionScope::new(id)));

        self.chunk[id].parameters =
            Vec::from_iter(colon.map(|it| self.declare(Word { text: "self", ..it })));
        for parameter in body.parameters() {
            let (moon::Parameter::Name(token) | moon::Parameter::Ellipsis(token)) = parameter
            else {
                not_lua_51()
            };
            let word = self.take(token);
            if word.text == "..." {
                self.chunk[id].arg = Some(self.declare(Word { text: "arg", ..word }));
            } else {
                let variable = self.declare(word);
                self.chunk[id].parameters.push(variable);
            }
        }
        self.chunk[id].body =
            self.block_to_end(body.parameters_parentheses().tokens().1, body.block());

        self.scope.truncate(scope);
        if let Some(outer) = self.outer_frames.pop() {
            self.frame = outer;
        }
        self.push(ExprKind::Function(id), start)
    }

    pub(super) fn variable(&mut self, variable: &moon::Var) -> ExprId {
        match variable {
            moon::Var::Name(name) => self.resolve(name),
            moon::Var::Expression(it) => self.suffixed(it.prefix(), it.suffixes()),
            _ => not_lua_51(),
        }
    }

    /// A name or `(…)`, with the indices and calls after it.
    pub(super) fn suffixed<'t>(
        &mut self,
        prefix: &moon::Prefix,
        suffixes: impl Iterator<Item = &'t Suffix>,
    ) -> ExprId {
        let first = match prefix {
            moon::Prefix::Name(name) => self.resolve(name),
            moon::Prefix::Expression(parentheses) => self.operand(parentheses),
            _ => not_lua_51(),
        };
        suffixes.fold(first, |id, suffix| match suffix {
            Suffix::Index(moon::Index::Dot { name, .. }) => self.member(id, name),
            Suffix::Index(moon::Index::Brackets { expression, .. }) => {
                let key = self.enclosed(expression);
                self.push(ExprKind::Index(id, key), self.chunk[id].span)
            }
            Suffix::Call(moon::Call::AnonymousCall(arguments)) => self.call(id, None, arguments),
            Suffix::Call(moon::Call::MethodCall(it)) => self.call(id, Some(it.name()), it.args()),
            _ => not_lua_51(),
        })
    }

    pub(super) fn member(&mut self, table: ExprId, name: &TokenReference) -> ExprId {
        let key = self.name_as_string(name);
        self.push(ExprKind::Index(table, key), self.chunk[table].span)
    }

    fn call(
        &mut self,
        callee: ExprId,
        method: Option<&TokenReference>,
        arguments: &FunctionArgs,
    ) -> ExprId {
        let (method, outer) = (method.map(|name| self.name_as_string(name)), self.frame.pending);
        self.frame.pending += 1 + usize::from(method.is_some());
        let args = match arguments {
            FunctionArgs::Parentheses { arguments, .. } => {
                let (end, open) = (self.words[self.next - 1].span.end, self.words[self.next].span);
                if end < open.start && self.text[end..open.start].contains('\n') {
                    let help = "move `(` up to call what stands above, or end that line with `;`";
                    self.report(open, "a `(` at the start of a line is ambiguous", help);
                }
                self.next += 1;
                let args = self.list(arguments);
                self.next += 1;
                args
            }
            FunctionArgs::TableConstructor(table) => vec![self.table(table)],
            FunctionArgs::String(string) => vec![self.literal(string)],
            _ => not_lua_51(),
        };
        self.frame.pending = outer;
        self.push(ExprKind::Call(CallExpr { callee, method, args }), self.chunk[callee].span)
    }
}

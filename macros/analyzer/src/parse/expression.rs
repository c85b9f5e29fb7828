//! Parses expressions.

use super::ast::{
    Arithmetic, Binary, CallExpr, ExprId, ExprKind, Field, FunctionId, LuaFunction, MAIN, Order,
    Unary,
};
use super::parser::{Parsed, Parser};
use super::scope::FunctionScope;
use crate::lex::{TokenKind, literal};
use crate::{Diagnostic, Span};

/// A table constructor stores its items this many at a time.
const ITEMS_PER_FLUSH: usize = 50;

const UNARY_PRIORITY: u8 = 8;

/// A binary operator, and how tightly it binds its left and its right operand.
fn binary(word: &[u8]) -> Option<(Binary, u8, u8)> {
    Some(match word {
        b"or" => (Binary::Or, 1, 1),
        b"and" => (Binary::And, 2, 2),
        b"==" => (Binary::Equal, 3, 3),
        b"~=" => (Binary::NotEqual, 3, 3),
        b"<" => (Binary::Order(Order::Less), 3, 3),
        b"<=" => (Binary::Order(Order::AtMost), 3, 3),
        b">" => (Binary::Order(Order::Greater), 3, 3),
        b">=" => (Binary::Order(Order::AtLeast), 3, 3),
        b".." => (Binary::Concat, 5, 4),
        b"+" => (Binary::Arithmetic(Arithmetic::Add), 6, 6),
        b"-" => (Binary::Arithmetic(Arithmetic::Subtract), 6, 6),
        b"*" => (Binary::Arithmetic(Arithmetic::Multiply), 7, 7),
        b"/" => (Binary::Arithmetic(Arithmetic::Divide), 7, 7),
        b"%" => (Binary::Arithmetic(Arithmetic::Modulo), 7, 7),
        b"^" => (Binary::Arithmetic(Arithmetic::Power), 10, 9),
        _ => return None,
    })
}

impl Parser<'_, '_> {
    /// Values with commas between them, which are all evaluated before any is used.
    pub(super) fn list(&mut self) -> Parsed<Vec<ExprId>> {
        let (pending, mut ids) = (self.frame.pending, Vec::new());
        while ids.is_empty() || self.eat(",") {
            let id = self.expression()?;
            self.hold(id);
            ids.push(id);
        }
        self.frame.pending = pending;
        Ok(ids)
    }

    pub(super) fn expression(&mut self) -> Parsed<ExprId> {
        self.tighter_than(0)
    }

    /// An expression that ends at the first operator that binds no more tightly than `priority`.
    fn tighter_than(&mut self, priority: u8) -> Parsed<ExprId> {
        self.require_levels(1)?;
        self.levels += 1;
        let mut left = self.operand()?;
        while let Some((operator, on_left, on_right)) = binary(self.next)
            && on_left > priority
        {
            self.advance();
            let right = self.tighter_than(on_right)?;
            let span = self.since(self.chunk[left].span);
            left = self.push(ExprKind::Binary(operator, left, right), span);
        }
        self.levels -= 1;
        Ok(left)
    }

    fn operand(&mut self) -> Parsed<ExprId> {
        let kind = match (self.next_kind(), self.next) {
            (Some(TokenKind::String), _) => return self.string(),
            (Some(TokenKind::Number), _) => {
                ExprKind::Number(literal::number(self.text, self.here().start)?.1)
            }
            (_, b"nil") => ExprKind::Nil,
            (_, b"true") => ExprKind::Bool(true),
            (_, b"false") => ExprKind::Bool(false),
            (_, b"...") => {
                self.note_vararg();
                ExprKind::Vararg
            }
            (_, b"not") => return self.unary(Unary::Not),
            (_, b"#") => return self.unary(Unary::Length),
            (_, b"-") => return self.unary(Unary::Minus),
            (_, b"{") => return self.table(),
            (_, b"function") => {
                let start = self.advance();
                return self.function(start, None);
            }
            _ => return self.suffixed("a value"),
        };
        let span = self.advance();
        Ok(self.push(kind, span))
    }

    fn unary(&mut self, operator: Unary) -> Parsed<ExprId> {
        let start = self.advance();
        let inner = self.tighter_than(UNARY_PRIORITY)?;
        Ok(self.push(ExprKind::Unary(operator, inner), self.since(start)))
    }

    fn note_vararg(&mut self) {
        let at = self.here();
        if self.frame.id == MAIN {
            self.chunk.top_level_vararg.get_or_insert(at);
        } else if self.chunk[self.frame.id].arg.is_none() {
            let title = "`...` is used in a function that does not take `...`";
            self.errors.push(Diagnostic::syntax(at, title).help("add `...` to its parameters"));
        }
    }

    fn string(&mut self) -> Parsed<ExprId> {
        let span = self.advance();
        Ok(self.push(ExprKind::String(literal::string(self.text, span.start)?.1), span))
    }

    /// A name that stands for its own text, as after a dot.
    pub(super) fn name_as_string(&mut self) -> Parsed<ExprId> {
        let span = self.name()?;
        Ok(self.push(ExprKind::String(self.text.as_bytes()[span.range()].to_vec()), span))
    }

    fn table(&mut self) -> Parsed<ExprId> {
        let (open, outer) = (self.advance(), self.frame.pending);
        let (mut fields, mut items) = (Vec::new(), 0);
        while self.next != b"}" {
            self.frame.pending = outer + 1 + items % ITEMS_PER_FLUSH;
            let key = if self.next == b"[" {
                Some(self.enclosed("]")?)
            } else if self.is_at_name() && self.ahead(1) == b"=" {
                Some(self.name_as_string()?)
            } else {
                None
            };
            if key.is_some() {
                self.expect("=")?;
            }
            let value = self.expression()?;
            if key.is_none() {
                items += 1;
                self.hold(value);
            }
            fields.push(Field { key, value });
            if !self.eat(",") && !self.eat(";") {
                break;
            }
        }
        self.close("}", open)?;
        self.frame.pending = outer;
        Ok(self.push(ExprKind::Table(fields), self.since(open)))
    }

    /// The expression between the next token and `closer`.
    fn enclosed(&mut self, closer: &str) -> Parsed<ExprId> {
        let open = self.advance();
        let inner = self.expression()?;
        self.close(closer, open)?;
        Ok(inner)
    }

    /// A function's parameters and body. `method` is where the colon stands that adds `self`.
    pub(super) fn function(&mut self, start: Span, method: Option<Span>) -> Parsed<ExprId> {
        let id = FunctionId(self.chunk.functions.len());
        self.chunk.functions.push(LuaFunction::default());
        let (scope, outer) =
            (self.scope.len(), std::mem::replace(&mut self.frame, FunctionScope::new(id)));
        self.outer_frames.push(outer);

        self.chunk[id].parameters = Vec::from_iter(method.map(|at| self.declare_as("self", at)));
        let open = self.here();
        self.expect("(")?;
        let mut has_more = self.next != b")";
        while has_more {
            if self.next == b"..." {
                let dots = self.advance();
                self.chunk[id].arg = Some(self.declare_as("arg", dots));
                break;
            }
            let parameter = self.name().map(|name| self.declare(name))?;
            self.chunk[id].parameters.push(parameter);
            has_more = self.eat(",");
        }
        self.close(")", open)?;
        self.chunk[id].body = self.block()?;
        self.close("end", start)?;

        self.scope.truncate(scope);
        if let Some(outer) = self.outer_frames.pop() {
            self.frame = outer;
        }
        Ok(self.push(ExprKind::Function(id), self.since(start)))
    }

    /// A name or `(…)`, with any indices and calls after it. Anything else is not the `wanted` thing.
    pub(super) fn suffixed(&mut self, wanted: &str) -> Parsed<ExprId> {
        let mut id = if self.is_at_name() {
            let name = self.advance();
            self.resolve(name)
        } else if self.next == b"(" {
            let start = self.here();
            let inner = self.enclosed(")")?;
            self.push(ExprKind::Paren(inner), self.since(start))
        } else {
            return Err(self.expected(wanted));
        };
        loop {
            id = match self.next {
                b"." => self.member(id)?,
                b"[" => self.enclosed("]").map(|key| self.index(id, key))?,
                b":" => {
                    self.advance();
                    let method = self.name_as_string()?;
                    self.call(id, Some(method))?
                }
                b"(" | b"{" => self.call(id, None)?,
                _ if self.next_kind() == Some(TokenKind::String) => self.call(id, None)?,
                _ => return Ok(id),
            };
        }
    }

    /// Takes the dot or colon, and the name after it.
    pub(super) fn member(&mut self, table: ExprId) -> Parsed<ExprId> {
        self.advance();
        self.name_as_string().map(|key| self.index(table, key))
    }

    fn index(&mut self, table: ExprId, key: ExprId) -> ExprId {
        self.push(ExprKind::Index(table, key), self.since(self.chunk[table].span))
    }

    fn call(&mut self, callee: ExprId, method: Option<ExprId>) -> Parsed<ExprId> {
        let (start, outer) = (self.chunk[callee].span, self.frame.pending);
        self.frame.pending += 1 + usize::from(method.is_some());
        let args = match self.next {
            b"(" => {
                let (name_end, open) = (self.since(start).end, self.advance());
                if name_end < open.start && self.text[name_end..open.start].contains('\n') {
                    let title = "a `(` at the start of a line is ambiguous";
                    let help = "move `(` up to call what stands above, or end that line with `;`";
                    self.errors.push(Diagnostic::syntax(open, title).help(help));
                }
                let args = if self.next == b")" { Vec::new() } else { self.list()? };
                self.close(")", open)?;
                args
            }
            b"{" => vec![self.table()?],
            _ if self.next_kind() == Some(TokenKind::String) => vec![self.string()?],
            _ => return Err(self.expected("the method's arguments")),
        };
        self.frame.pending = outer;
        Ok(self.push(ExprKind::Call(CallExpr { callee, method, args }), self.since(start)))
    }
}

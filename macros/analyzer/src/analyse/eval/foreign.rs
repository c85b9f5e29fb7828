//! Which text may hold a line break that the script did not write.

use crate::analyse::{Analyser, Depends, Kinds, Origin, Sources, Value};
use crate::contract::{Content, Form, Piece, Shape, TableName};
use crate::parse::ast::{Binary, ExprId, ExprKind};

/// Their replies spell numbers or fixed words.
const PLAIN_REPLIES: [&str; 7] =
    ["TIME", "TYPE", "ZSCORE", "ZMSCORE", "ZINCRBY", "INCRBYFLOAT", "HINCRBYFLOAT"];

impl<'a> Analyser<'a> {
    pub(crate) fn mark_foreign(&self, id: ExprId, value: &mut Value<'a>) {
        let is = |id| self.facts.value(id).depends.contains(Depends::FOREIGN);
        let is_foreign = match (&self.chunk[id].kind, value.origin) {
            _ if !value.kinds.intersects(Kinds::STRING | Kinds::TABLE) => false,
            (_, Origin::Entry(table, index)) => self.is_free_text(table, index),
            (_, Origin::Entries(table)) => (1..=self.contract.tables[table].entries.len())
                .any(|it| self.is_free_text(table, it)),
            (&ExprKind::Index(table, key), _) => {
                is(table) && !matches!(self.chunk.string(key), Some(b"err" | b"ok"))
            }
            (&ExprKind::Binary(Binary::And, _, right), _) => is(right),
            (ExprKind::Call(call), _) => {
                let (callee, args) = (self.facts.value(call.callee), &call.args);
                let name = match *self.chunk.kind(call.callee) {
                    ExprKind::Index(_, key) => call.method.or(Some(key)),
                    _ => call.method,
                };
                let first = usize::from(call.method.is_none());
                let pattern = args.get(first).and_then(|&it| self.chunk.string(it));
                let has = |part: &[u8]| {
                    pattern.is_some_and(|it| it.windows(part.len()).any(|it| it == part))
                };
                match name.and_then(|name| self.chunk.string(name)) {
                    _ if callee.is_builtin("redis.call") || callee.is_builtin("redis.pcall") => {
                        let command = self.facts.commands.last();
                        !command.is_some_and(|it| PLAIN_REPLIES.iter().any(|name| it.is(name)))
                    }
                    _ if callee.is_builtin("type") => false,
                    Some(b"encode" | b"sha1hex") => false,
                    Some(b"gsub")
                        if [&b"\r"[..], b"\n", b"%c", b"%s", b"[^"].into_iter().any(has) =>
                    {
                        false
                    }
                    Some(b"format")
                        if args.first().and_then(|&it| self.chunk.string(it)).is_some_and(
                            |it| first == 1 && !it.windows(2).any(|it| it == b"%s"),
                        ) =>
                    {
                        false
                    }
                    _ => {
                        return value.depends.set(
                            Depends::FOREIGN,
                            value.depends.contains(Depends::FOREIGN)
                                || (call.method.is_some() && is(call.callee)),
                        );
                    }
                }
            }
            _ => return,
        };
        value.depends.set(Depends::FOREIGN, is_foreign && value.sources != Sources::LITERAL);
    }

    fn is_free_text(&self, table: TableName, index: usize) -> bool {
        let is_text = |ty: &Option<crate::contract::RustType>| {
            ty.as_ref().is_none_or(|ty| {
                *ty.shape.present() != Shape::Bool
                    && ty
                        .sent
                        .iter()
                        .any(|it| matches!(it.content, Content::Text | Content::Unknown))
            })
        };
        self.contract.tables[table].at(index).is_none_or(|entry| match &entry.form {
            Form::Template(pieces) => {
                pieces.iter().any(|it| matches!(it, Piece::Hole(_, ty) if is_text(ty)))
            }
            _ => is_text(&entry.ty),
        })
    }
}

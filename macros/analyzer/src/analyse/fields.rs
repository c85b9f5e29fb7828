//! The script's own tables: what goes into their fields, and what comes out.
//!
//! Contents are mostly unknown. What is followed is what keeps sound scripts silent: a library's
//! functions that this script never calls, settings that switch code off, and the results of probes.

use std::collections::HashMap;

use super::{Analyser, Marks, Origin, Reach, Value};
use crate::parse::ast::{ExprId, ExprKind, FunctionId};

/// Functions that were stored under a constant name.
#[derive(Default)]
pub(super) struct Shelf<'a> {
    /// Those that no live code has asked for yet.
    waiting: HashMap<&'a [u8], Vec<FunctionId>>,
    pub(super) all: Vec<FunctionId>,
}

impl<'a> Analyser<'a> {
    /// Notes that `value` goes into a table under `key`.
    pub(super) fn store(&mut self, key: ExprId, value: Value<'a>, at: ExprId) {
        match (self.chunk.string(key), value.origin) {
            (Some(name), Origin::Function(function)) if !self.is_dead() => {
                self.shelf.waiting.entry(name).or_default().push(function);
                self.shelf.all.push(function);
            }
            _ => _ = self.escape(value, at),
        }
    }

    /// `table[key] = value`
    pub(super) fn assign_field(
        &mut self,
        target: ExprId,
        table: ExprId,
        key: ExprId,
        value: Value<'a>,
    ) {
        self.store(key, value, target);
        let mut root = table;
        while let ExprKind::Index(outer, _) = *self.chunk.kind(root) {
            root = outer;
        }
        if (value.marks | self.facts.value(key).marks).contains(Marks::PROBE)
            && let Some(variable) = self.chunk.variable(root)
        {
            self.declared[variable.0].marks |= Marks::PROBE;
        }
    }

    /// A field of a table that is not `KEYS`, `ARGV`, a library or a reply.
    pub(super) fn field(&mut self, table: Value<'a>, key: Value<'a>) -> Value<'a> {
        let Some(name) = key.as_text() else { return Value::UNKNOWN };
        self.unshelve(Some(name));
        if let Origin::Table(constructor, _) = table.origin
            && let ExprKind::Table(fields) = &self.chunk[constructor].kind
            && let Some(value) =
                str::from_utf8(name).ok().and_then(|name| self.chunk.field(fields, name))
            && let ExprKind::Bool(truth) = *self.chunk.kind(value)
            && fields
                .iter()
                .filter_map(|field| field.key)
                .all(|key| self.chunk.string(key).is_some())
        {
            return Value::boolean(Some(truth));
        }
        Value::UNKNOWN
    }

    /// The functions of that name, or of any name, may be called from here.
    pub(super) fn unshelve(&mut self, name: Option<&[u8]>) {
        if self.here() != Reach::Live || self.shelf.waiting.is_empty() {
            return;
        }
        let functions = match name {
            Some(name) => self.shelf.waiting.remove(name).unwrap_or_default(),
            None => self.shelf.waiting.drain().flat_map(|(_, functions)| functions).collect(),
        };
        for function in functions {
            self.escape_function(function);
        }
    }
}

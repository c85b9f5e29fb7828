//! The script's own tables: what goes into their fields, and what comes out.
//!
//! Contents are mostly unknown. What is followed is what keeps sound scripts silent: a library's
//! functions that this script never calls, settings that switch code off, and the results of probes.

use std::collections::BTreeMap;

use crate::analyse::{Analyser, Depends, Origin, Reach, Value};
use crate::parse::ast::{ExprId, ExprKind, FunctionId};

/// Functions that were stored under a constant name.
#[derive(Default)]
pub(crate) struct StoredFunctions<'a> {
    /// Those that no live code has asked for yet.
    waiting: BTreeMap<&'a [u8], Vec<FunctionId>>,
    pub(crate) all: Vec<FunctionId>,
}

impl<'a> Analyser<'a> {
    /// Notes that `value` goes into a table under `key`.
    pub(crate) fn store(&mut self, key: ExprId, value: Value<'a>, at: ExprId) {
        match (self.chunk.string(key), value.origin) {
            (Some(name), Origin::Function(function)) if !self.is_dead() => {
                self.stored.waiting.entry(name).or_default().push(function);
                self.stored.all.push(function);
            }
            _ => _ = self.escape(value, at),
        }
    }

    /// `table[key] = value`
    pub(crate) fn assign_field(
        &mut self,
        target: ExprId,
        table: ExprId,
        key: ExprId,
        (value, from): (Value<'a>, ExprId),
    ) {
        self.store(key, value, target);
        self.write_item(target, table, key, (&value, from));
        let mut root = table;
        while let ExprKind::Index(outer, _) = *self.chunk.kind(root) {
            root = outer;
        }
        if (value.depends | self.facts.value(key).depends).contains(Depends::SERVER)
            && let Some(variable) = self.chunk.variable(root)
        {
            self.declared[variable.0].depends |= Depends::SERVER;
        }
    }

    /// A field of a table that is not `KEYS`, `ARGV`, a library or a reply.
    pub(crate) fn field(&mut self, table: Value<'a>, key: Value<'a>) -> Value<'a> {
        let Some(name) = key.as_text() else { return Value::UNKNOWN };
        self.ask_for_stored(Some(name));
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
    pub(crate) fn ask_for_stored(&mut self, name: Option<&[u8]>) {
        if self.here() != Reach::Live || self.stored.waiting.is_empty() {
            return;
        }
        let functions = match name {
            Some(name) => self.stored.waiting.remove(name).unwrap_or_default(),
            None => std::mem::take(&mut self.stored.waiting).into_values().flatten().collect(),
        };
        for function in functions {
            self.escape_function(function);
        }
    }
}

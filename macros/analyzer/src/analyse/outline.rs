//! What can be read off the syntax tree without running anything. It is worked out once for a file.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::OnceLock;

use crate::Span;
use crate::parse::ast::{
    Assigned, Binary, Chunk, ExprId, ExprKind, LoopKind, MAIN, StmtKind, VarId,
};

/// Functions that neither change a table nor hand it on.
const INSPECTORS: [&str; 7] =
    ["ipairs", "pairs", "unpack", "type", "table.concat", "table.getn", "cjson.encode"];

pub(crate) struct Outline<'a> {
    pub(crate) chunk: &'a Chunk<'a>,
    pub(super) text: &'a str,
    /// For each variable, how many of its uses could change a table or give it a second name.
    /// `t[1] = 0` and `f(t)` count, and `#t` does not.
    pub(super) leaks: Vec<usize>,
    /// How many of those uses are `flags = variable`.
    pub(super) uses_as_flags: Vec<usize>,
    /// Where each function is defined.
    pub(crate) definitions: Vec<Span>,
    pub(super) has_metatables: bool,
    /// Each mention of `setresp`, other than in `setresp(2)`.
    pub(super) setresp: BTreeSet<ExprId>,
    /// The followed fields of module tables. Each has a slot after those of the variables.
    pub(super) modules: BTreeMap<VarId, BTreeMap<&'a [u8], usize>>,
    only_called: OnceLock<HashSet<ExprId>>,
}

impl<'a> Outline<'a> {
    pub(crate) fn of(chunk: &'a Chunk<'a>, text: &'a str) -> Self {
        let mut outline = Self {
            chunk,
            text,
            leaks: vec![0; chunk.variables.len()],
            uses_as_flags: vec![0; chunk.variables.len()],
            definitions: vec![Span::default(); chunk.functions.len()],
            has_metatables: false,
            setresp: BTreeSet::new(),
            modules: modules(chunk),
            only_called: OnceLock::new(),
        };
        (0..chunk.exprs.len()).for_each(|index| outline.read_expression(ExprId(index)));
        for statement in &chunk.statements {
            match &statement.kind {
                StmtKind::If(arms, _) => arms.iter().for_each(|arm| outline.only_looks_at(arm.0)),
                StmtKind::Loop(repeated) => {
                    if let LoopKind::While(test) | LoopKind::RepeatUntil(test) = repeated.kind {
                        outline.only_looks_at(test);
                    }
                }
                // After `return t`, only a closure could still use `t`.
                StmtKind::Return(values) => {
                    let is_gone =
                        |&&id: &&ExprId| chunk.variable(id).is_some_and(|it| !chunk[it].captured);
                    values.iter().filter(is_gone).for_each(|&id| outline.only_looks_at(id));
                }
                _ => {}
            }
        }
        outline
    }

    /// The expressions whose value is called and not used in any other way.
    pub(crate) fn only_called(&self) -> &HashSet<ExprId> {
        self.only_called.get_or_init(|| self.chunk.only_called())
    }

    /// An expression's parts have been read before it.
    fn read_expression(&mut self, id: ExprId) {
        let (chunk, expr) = (self.chunk, &self.chunk.exprs[id.0]);
        match expr.kind {
            ExprKind::Local(variable) if !expr.is_target => self.leaks[variable.0] += 1,
            ExprKind::Global("setmetatable" | "getmetatable") => self.has_metatables = true,
            ExprKind::String(ref name) if name == b"setresp" => _ = self.setresp.insert(id),
            ExprKind::Function(function) => self.definitions[function.0] = expr.span,
            ExprKind::Index(operand, _)
            | ExprKind::Unary(_, operand)
            | ExprKind::Binary(Binary::And, operand, _)
                if !expr.is_target =>
            {
                self.only_looks_at(operand);
            }
            ExprKind::Binary(operator, left, right) if operator != Binary::Or => {
                self.only_looks_at(left);
                self.only_looks_at(right);
            }
            ExprKind::Table(ref fields) => {
                if let Some(variable) =
                    chunk.field(fields, "flags").and_then(|it| chunk.variable(it))
                {
                    self.uses_as_flags[variable.0] += 1;
                }
            }
            ExprKind::Call(ref call) => {
                let Some(&first) = call.args.first() else { return };
                let (root, member) = match chunk[call.callee].kind {
                    ExprKind::Index(table, key) => (table, key),
                    _ => (call.callee, call.callee),
                };
                if matches!(chunk[first].kind, ExprKind::Number(2.0)) && call.args.len() == 1 {
                    self.setresp.remove(&member);
                } else if chunk.variable(first).is_some()
                    && matches!(chunk[root].kind, ExprKind::Global(_))
                    && INSPECTORS.contains(&&self.text[chunk[call.callee].span.range()])
                {
                    self.only_looks_at(first);
                }
            }
            _ => {}
        }
    }

    fn only_looks_at(&mut self, id: ExprId) {
        if let Some(variable) = self.chunk.variable(id) {
            self.leaks[variable.0] -= 1;
        }
    }
}

/// The named fields of each table that the top level declares: the key and the value that first set each.
fn top_level_fields<'a>(chunk: &'a Chunk<'a>) -> BTreeMap<VarId, BTreeMap<&'a [u8], [ExprId; 2]>> {
    let mut tables = BTreeMap::<_, BTreeMap<_, _>>::new();
    for &statement in &chunk[MAIN].body {
        match &chunk[statement].kind {
            StmtKind::Local(variables, values) if variables.len() == 1 && values.len() == 1 => {
                let ExprKind::Table(fields) = &chunk[values[0]].kind else { continue };
                let named =
                    fields.iter().map(|it| Some((chunk.string(it.key?)?, [it.key?, it.value])));
                let named = named.collect::<Option<_>>();
                let is_constant = chunk[variables[0]].assigned == Assigned::Never;
                tables.extend(named.filter(|_| is_constant).map(|named| (variables[0], named)));
            }
            StmtKind::Assign(targets, values) if targets.len() == 1 => {
                if let ExprKind::Index(table, key) = chunk[targets[0]].kind
                    && let Some(fields) = chunk.variable(table).and_then(|it| tables.get_mut(&it))
                    && let Some(name) = chunk.string(key)
                {
                    fields.entry(name).or_insert([key, values[0]]);
                }
            }
            _ => {}
        }
    }
    tables
}

/// Finds tables such as `local M = {}; function M.f() … end`, and the fields of each that never change.
///
/// A module is only ever used as `M.name` or `M:name(…)`, and so is the `self` of its methods. It then
/// has no other name through which a field could change.
fn modules<'a>(chunk: &'a Chunk<'a>) -> BTreeMap<VarId, BTreeMap<&'a [u8], usize>> {
    let function = |&[_, value]: &[ExprId; 2]| match *chunk.kind(value) {
        ExprKind::Function(function) => Some(&chunk[function]),
        _ => None,
    };
    let self_of = |field: &[ExprId; 2]| {
        function(field)?.parameters.first().copied().filter(|&it| chunk[it].name == "self")
    };
    let mut tables = top_level_fields(chunk);
    tables.retain(|_, fields| fields.values().any(|it| function(it).is_some()));
    let names = tables.iter().flat_map(|(&module, fields)| {
        fields.values().filter_map(self_of).chain([module]).map(move |name| (name, module))
    });
    let module_of: BTreeMap<_, _> = names.collect();
    let module = |id| module_of.get(&chunk.variable(id)?).copied();

    let (mut other_uses, mut methods) = (BTreeMap::<_, usize>::new(), Vec::new());
    for expr in chunk.exprs.iter().take_while(|_| !module_of.is_empty()) {
        let (object, key) = match &expr.kind {
            ExprKind::Local(variable) => {
                module_of.get(variable).inspect(|&&it| *other_uses.entry(it).or_default() += 1);
                continue;
            }
            &ExprKind::Index(object, key) => (object, Some(key)),
            ExprKind::Call(call) => (call.callee, call.method),
            _ => continue,
        };
        let (Some(module), Some(name)) = (module(object), key.and_then(|it| chunk.string(it)))
        else {
            continue;
        };
        other_uses.entry(module).and_modify(|uses| *uses -= 1);
        let fields = tables.entry(module).or_default();
        if matches!(expr.kind, ExprKind::Call(_)) {
            methods.push((module, name));
        } else if expr.is_target && fields.get(name).is_some_and(|it| Some(it[0]) != key) {
            fields.remove(name);
        }
    }
    for (module, name) in methods {
        *other_uses.entry(module).or_default() +=
            usize::from(tables[&module].get(name).and_then(self_of).is_none());
    }
    let mut slots = chunk.variables.len()..;
    tables.retain(|module, _| other_uses.get(module).is_none_or(|&uses| uses == 0));
    tables
        .into_iter()
        .map(|(module, fields)| (module, fields.into_keys().zip(&mut slots).collect()))
        .collect()
}

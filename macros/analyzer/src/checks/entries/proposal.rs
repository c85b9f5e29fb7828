//! The header that a script's use of its keys and arguments suggests.

use std::collections::{HashMap, HashSet};

use super::prose_names::{self, Subject, snake_case};
use crate::analyse::{EntryRead, Number, Origin, names_an_instant};
use crate::checks::Context;
use crate::contract::TableName;
use crate::kinds::Kinds;
use crate::parse::ast::{Binary, ExprId, ExprKind, Order, StmtKind, Unary, VarId};
use crate::{Fix, Span};

/// An entry with a higher index gets no line of its own, and counts as part of a list.
const LONGEST_HEADER: usize = 100;

/// A header for code that reads entries, and has neither a header nor a declaration.
#[derive(Debug)]
pub struct Proposal {
    /// In a library, the function that it is for.
    pub function: Option<String>,
    /// Its lines, with their dashes.
    pub lines: Vec<String>,
    /// Comments that describe the entries in prose. Beside the header, they would be errors.
    pub replaces: Vec<Span>,
    /// The edit that inserts it. There is none if prose must be removed first.
    pub fix: Option<Fix>,
}

impl Proposal {
    pub(crate) fn of(cx: &Context<'_>) -> Option<Self> {
        let (lines, replaces) = (header(cx), cx.input.contract.prose_entries.clone()?);
        let fix = cx.input.add_to_header(&lines).filter(|_| replaces.is_empty());
        (!lines.is_empty()).then_some(Self { function: None, lines, replaces, fix })
    }
}

/// What the script does with one entry.
#[derive(Clone, Default)]
struct EntryUse {
    /// From `local name = KEYS[1]`, in snake case.
    name: Option<String>,
    is_number: bool,
    may_be_nil: bool,
    /// The constant texts that it is compared with.
    compared_with: Vec<Vec<u8>>,
    /// Numbers that the script expects it to be: -1 for both `n == -1` and `n < 0`.
    examples: Vec<f64>,
}

impl EntryUse {
    /// The `: Type` after the name. Only a number gets one, and `Option` if it may be `''`.
    fn rust_type(&self) -> String {
        let others: Vec<_> = self.compared_with.iter().filter(|it| integer(it).is_none()).collect();
        let number = self.number_type();
        if !self.is_number || others.iter().any(|text| self.may_be_nil || !text.is_empty()) {
            String::new()
        } else if others.is_empty() {
            format!(": {number}")
        } else {
            format!(": Option<{number}>")
        }
    }

    fn number_type(&self) -> &'static str {
        let any = |test: &dyn Fn(f64) -> bool| self.examples.iter().copied().any(test);
        let is_signed = any(&|it| it < 0.0);
        let most = if is_signed { f64::from(i32::MAX) } else { f64::from(u32::MAX) };
        let is_wide =
            any(&|it| it.abs() > most) || self.name.as_deref().is_some_and(names_an_instant);
        match (is_signed, is_wide) {
            _ if any(&|it| it.fract().abs() > 0.0) => "f64",
            (true, true) => "i64",
            (true, false) => "i32",
            (false, true) => "u64",
            (false, false) => "u32",
        }
    }
}

fn integer(text: &[u8]) -> Option<f64> {
    str::from_utf8(text).ok().filter(|text| text.parse::<i64>().is_ok())?.parse().ok()
}

/// The header's lines, with their dashes.
pub(crate) fn header(cx: &Context<'_>) -> Vec<String> {
    let (uses, mut taken, mut lines) = (uses(cx), HashSet::new(), Vec::new());
    let contract = cx.input.contract;
    let entry_lines = contract.prose_entries.iter().flatten();
    let entry_lines = entry_lines.map(|span| &cx.input.source.text[span.range()]);
    let in_prose = prose_names::read(entry_lines.chain(contract.prose.iter().map(String::as_str)));
    let mut unique = |mut name: String| {
        while !taken.insert(name.clone()) {
            name.push('2');
        }
        name
    };
    let is_numbered = cx.facts.reads.iter().any(|read| name_of(cx, read).is_none());
    for table in TableName::BOTH {
        let (mut read, mut has_list, mut names) = (HashSet::new(), false, Vec::new());
        for entry in cx.facts.reads.iter().filter(|it| it.table == table) {
            if let Some(name) = name_of(cx, entry) {
                names.extend((!names.contains(&name)).then_some(name));
                continue;
            }
            match entry.index.map(Number::count) {
                Some(Some(index @ 1..=LONGEST_HEADER)) => _ = read.insert(index),
                Some(Some(0) | None) => {}
                _ => has_list = true,
            }
        }
        let highest = read.iter().copied().max().unwrap_or(0);
        let use_of = |index| uses.get(&(table, index)).cloned().unwrap_or_default();
        let (stem, is_argument) =
            if table == TableName::Keys { ("key", false) } else { ("arg", true) };
        // Only the last arguments can be left out.
        let last_required = (1..=highest)
            .rfind(|&index| has_list || !is_argument || !use_of(index).may_be_nil)
            .unwrap_or(0);
        for index in 1..=highest {
            let mut entry = use_of(index);
            entry.name = entry.name.or(in_prose.get(&Subject::Entry(table, index)).cloned());
            let mark = if index > last_required { "?" } else { "" };
            let ty = if is_argument { entry.rust_type() } else { String::new() };
            let unread = if has_list || read.contains(&index) { "" } else { "_" };
            let name = entry.name.unwrap_or_else(|| format!("{stem}{index}"));
            let name = unique(format!("{unread}{name}"));
            lines.push(format!("-- {}[{index}{mark}] {name}{ty}", table.lua()));
        }
        for (index, name) in (highest + 1..).zip(&names) {
            let before = if is_numbered { format!("[{index}] ") } else { ".".to_owned() };
            lines.push(format!("-- {}{before}{name}", table.lua()));
        }
        if has_list {
            let from = highest + names.len() + 1;
            let name = in_prose.get(&Subject::ListFrom(table, from)).cloned();
            let name = unique(name.unwrap_or_else(|| format!("{stem}s")));
            lines.push(format!("-- {}[{from}..] {name}", table.lua()));
        }
    }
    lines
}

/// The `lock` of `KEYS.lock`.
pub(super) fn name_of<'a>(cx: &Context<'a>, read: &EntryRead) -> Option<&'a str> {
    let ExprKind::Index(_, key) = cx.chunk[read.expr].kind else { return None };
    str::from_utf8(cx.chunk.string(key)?).ok()
}

fn uses(cx: &Context<'_>) -> HashMap<(TableName, usize), EntryUse> {
    let mut uses = HashMap::<_, EntryUse>::new();
    let mut note = |entry: Option<(TableName, usize)>, change: &dyn Fn(&mut EntryUse)| {
        if let Some(entry) = entry {
            change(uses.entry(entry).or_default());
        }
    };
    let entry = |id| match cx.value(id).origin {
        Origin::Entry(table, index) => Some((table, index)),
        _ => None,
    };
    let may_be_nil = |it: &mut EntryUse| it.may_be_nil = true;
    let is_number = |it: &mut EntryUse| it.is_number = true;
    let mut locals = HashMap::new();
    for (_, statement) in cx.statements() {
        match statement {
            StmtKind::Local(variables, values) => {
                for (&variable, &value) in variables.iter().zip(values) {
                    let name = || snake_case(cx.chunk[variable].name);
                    let held = entry_in(cx, &locals, value);
                    locals.extend(held.map(|held| (variable, held)));
                    note(held, &|it| _ = it.name.get_or_insert_with(name));
                }
            }
            StmtKind::If(arms, _) => arms.iter().for_each(|arm| note(entry(arm.0), &may_be_nil)),
            _ => {}
        }
    }
    for &(_, kind) in &cx.operations {
        for (id, example) in examples(cx, kind) {
            note(entry_in(cx, &locals, id), &|it| it.examples.push(example));
        }
        match *kind {
            ExprKind::Unary(Unary::Not, tested)
            | ExprKind::Binary(Binary::And | Binary::Or, tested, _) => {
                note(entry(tested), &may_be_nil);
            }
            ExprKind::Binary(Binary::Arithmetic(_), left, right) => {
                note(entry(left), &is_number);
                note(entry(right), &is_number);
            }
            ExprKind::Binary(Binary::Equal | Binary::NotEqual, left, right) => {
                for (side, other) in [(left, cx.value(right)), (right, cx.value(left))] {
                    if other.kinds == Kinds::NIL {
                        note(entry(side), &may_be_nil);
                    } else if let Some(text) = other.as_text() {
                        note(entry(side), &|it| it.compared_with.push(text.to_vec()));
                    }
                }
            }
            ExprKind::Call(ref call) if cx.value(call.callee).is_builtin("tonumber") => {
                let text = match call.args[..] {
                    [only] => match *cx.chunk.kind(only) {
                        ExprKind::Binary(Binary::Or, first, _) => first,
                        _ => only,
                    },
                    _ => continue,
                };
                note(entry(text), &is_number);
            }
            _ => {}
        }
    }
    uses
}

/// The operands of an operation, each with a number that the operation expects it to be.
fn examples(cx: &Context<'_>, operation: &ExprKind<'_>) -> Vec<(ExprId, f64)> {
    let number = |id| cx.value(id).as_number().or_else(|| integer(cx.value(id).as_text()?));
    match *operation {
        // `n < 0` and `n >= 0` tell negative numbers from others. `n > 0` may only look for 0.
        ExprKind::Binary(Binary::Order(Order::Less | Order::AtLeast), tested, zero)
        | ExprKind::Binary(Binary::Order(Order::Greater | Order::AtMost), zero, tested)
            if number(zero) == Some(0.0) =>
        {
            vec![(tested, -1.0)]
        }
        ExprKind::Binary(Binary::Order(_) | Binary::Equal | Binary::NotEqual, left, right) => {
            let sides = [(left, right), (right, left)].into_iter();
            sides.filter_map(|(side, other)| Some((side, number(other)?))).collect()
        }
        ExprKind::Call(ref call) if cx.value(call.callee).is_builtin("math.abs") => {
            call.args.iter().map(|&argument| (argument, -1.0)).collect()
        }
        _ => Vec::new(),
    }
}

/// The entry that `id` comes from, through `locals` and forms such as `tonumber(ARGV[1]) or 0`.
fn entry_in(
    cx: &Context<'_>,
    locals: &HashMap<VarId, (TableName, usize)>,
    mut id: ExprId,
) -> Option<(TableName, usize)> {
    loop {
        id = match (cx.value(id).origin, cx.chunk.kind(id)) {
            (Origin::Entry(table, index), _) => return Some((table, index)),
            (_, ExprKind::Local(variable)) => return locals.get(variable).copied(),
            (_, ExprKind::Call(call))
                if call.args.len() == 1
                    && matches!(cx.value(call.callee).origin, Origin::Builtin(_)) =>
            {
                call.args[0]
            }
            (_, &ExprKind::Binary(Binary::Or, left, _)) => left,
            _ => return None,
        };
    }
}

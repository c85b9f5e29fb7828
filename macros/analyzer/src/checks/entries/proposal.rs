//! The header that a script's use of its keys and arguments suggests.

use std::collections::{HashMap, HashSet};

use crate::analyse::likely::names_an_instant;
use crate::analyse::{Origin, Value};
use crate::checks::Context;
use crate::contract::TableName;
use crate::kinds::Kinds;
use crate::parse::ast::{Binary, ExprId, ExprKind, StmtKind, Unary};
use crate::{Fix, Span};

/// A higher index is surely a slip, and is proposed as part of a list.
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
    /// Inserts it, unless it replaces something.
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
}

impl EntryUse {
    /// What follows the name. Only a number gets a type.
    fn rust_type(&self) -> String {
        let is_numeral =
            |text: &Vec<u8>| str::from_utf8(text).is_ok_and(|it| it.parse::<i64>().is_ok());
        let others: Vec<_> = self.compared_with.iter().filter(|text| !is_numeral(text)).collect();
        let number = if self.name.as_deref().is_some_and(names_an_instant) { "u64" } else { "u32" };
        if !self.is_number || others.iter().any(|text| self.may_be_nil || !text.is_empty()) {
            String::new()
        } else if others.is_empty() {
            format!(": {number}")
        } else {
            format!(": Option<{number}>")
        }
    }
}

/// The header's lines, with their dashes.
pub(crate) fn header(cx: &Context<'_>) -> Vec<String> {
    let (uses, mut taken, mut lines) = (uses(cx), HashSet::new(), Vec::new());
    let mut unique = |mut name: String| {
        while !taken.insert(name.clone()) {
            name.push('2');
        }
        name
    };
    for table in TableName::BOTH {
        let (mut read, mut has_list) = (HashSet::new(), false);
        for index in cx.facts.reads.iter().filter(|it| it.table == table).map(|it| it.index) {
            match index.map(|index| Value::number(index).as_count()) {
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
            let entry = use_of(index);
            let mark = if index > last_required { "?" } else { "" };
            let ty = if is_argument { entry.rust_type() } else { String::new() };
            let unread = if has_list || read.contains(&index) { "" } else { "_" };
            let name = unique(entry.name.unwrap_or_else(|| format!("{unread}{stem}{index}")));
            lines.push(format!("-- {}[{index}{mark}] {name}{ty}", table.lua()));
        }
        if has_list {
            let name = unique(format!("{stem}s"));
            lines.push(format!("-- {}[{}..] {name}", table.lua(), highest + 1));
        }
    }
    lines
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
    for (_, statement) in cx.statements() {
        match statement {
            StmtKind::Local(variables, values) => {
                for (&variable, &value) in variables.iter().zip(values) {
                    let name = || snake_case(cx.chunk[variable].name);
                    note(entry_in(cx, value), &|it| _ = it.name.get_or_insert_with(name));
                }
            }
            StmtKind::If(arms, _) => arms.iter().for_each(|arm| note(entry(arm.0), &may_be_nil)),
            _ => {}
        }
    }
    for &(_, kind) in &cx.operations {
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

/// Sees through `tonumber(ARGV[1]) or 0` and its like.
fn entry_in(cx: &Context<'_>, mut id: ExprId) -> Option<(TableName, usize)> {
    loop {
        id = match (cx.value(id).origin, cx.chunk.kind(id)) {
            (Origin::Entry(table, index), _) => return Some((table, index)),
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

fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    let mut after_lower = false;
    for c in name.chars() {
        if c.is_ascii_uppercase() && after_lower {
            snake.push('_');
        }
        after_lower = c.is_ascii_lowercase() || c.is_ascii_digit();
        snake.push(c.to_ascii_lowercase());
    }
    snake
}

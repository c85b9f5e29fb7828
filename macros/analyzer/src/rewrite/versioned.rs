//! The edits that load a library under names that end in a hash. Every line keeps its number.

use std::collections::{BTreeSet, HashSet};

use super::{Layout, below_shebang, code_lines, sha1};
use crate::Span;
use crate::load::Edit;
use crate::parse::ast::{Chunk, ExprId, ExprKind, StmtKind};

/// Servers hold names with this many digits of the hash, so it never changes.
const HASH_DIGITS: usize = 16;

/// The fields of a registration's table that `versioned.lua` changes, and its function for each.
const FIELDS: [(&str, &str); 2] = [("function_name", "rename"), ("callback", "wrap")];

/// What the names of this version end in. Programs of all releases must agree on it.
///
/// An earlier release left the suffix in a registration's table. A library that can see this behaves
/// differently when that release loads it, so the two must not share a name.
pub(super) fn suffix(text: &str, chunk: &Chunk<'_>) -> String {
    let can_see_it = may_read_fields(chunk) && may_keep_a_table(chunk);
    // A leading `2` gives another hash. Every library starts with `#!`, so this is no other library's text.
    let hash = if can_see_it { sha1(&format!("2{text}")) } else { sha1(text) };
    format!("_{}", &hash[..HASH_DIGITS])
}

pub(super) fn edits(
    text: &str,
    chunk: &Chunk<'_>,
    name: Span,
    suffix: &str,
    layout: Layout,
) -> Vec<Edit> {
    let one_line =
        |lua| code_lines(lua).collect::<Vec<_>>().join(" ").replace("$SUFFIX", suffix) + " ";
    let versioned = one_line(include_str!("versioned.lua")).replace("$FIELDS", &fields(chunk));
    let line_2 = below_shebang(text);
    let mut edits = vec![Edit::insert(name.end, suffix)];
    if layout == Layout::Usual {
        edits.push(Edit::insert(line_2, format!("local __versioned = {versioned}")));
    }
    edits.push(Edit::insert(line_2, one_line(include_str!("marker.lua"))));
    for span in chunk.members_named("register_function").map(|id| chunk[id].span) {
        let starts_statement = || chunk.statements.iter().any(|it| it.span.start == span.start);
        let call = match layout {
            Layout::Usual => " __versioned(".to_owned(),
            // Written out each time, it needs no local and no upvalue. Without the `;`, its `(` would
            // call what the statement before it ends in.
            Layout::Tight if starts_statement() => format!(" do end;({versioned})("),
            Layout::Tight => format!("({versioned})("),
        };
        edits.extend([Edit::insert(span.start, call), Edit::insert(span.end, ")")]);
    }
    edits
}

/// `'function_name', rename, 'callback', wrap`, and the same for each other letter case in the library.
fn fields(chunk: &Chunk<'_>) -> String {
    let spelled = all(chunk).filter_map(|id| field_named(chunk, id));
    let pairs: BTreeSet<_> = spelled.chain(FIELDS).collect();
    let pairs = pairs.into_iter().map(|(field, change)| format!("'{field}', {change}"));
    pairs.collect::<Vec<_>>().join(", ")
}

/// If `id` is a string that names one of [`FIELDS`]: its spelling, and the function for that field.
fn field_named<'a>(chunk: &'a Chunk<'_>, id: ExprId) -> Option<(&'a str, &'static str)> {
    let ExprKind::String(text) = &chunk[id].kind else { return None };
    let (_, change) =
        FIELDS.iter().find(|(field, _)| text.eq_ignore_ascii_case(field.as_bytes()))?;
    Some((str::from_utf8(text).ok()?, change))
}

/// Whether the library might read one of [`FIELDS`]: it mentions one other than to set it, or uses `pairs` or `next`.
fn may_read_fields(chunk: &Chunk<'_>) -> bool {
    let mut set = HashSet::new();
    for expr in &chunk.exprs {
        match &expr.kind {
            ExprKind::Global("pairs" | "next") => return true,
            ExprKind::Table(fields) => set.extend(fields.iter().filter_map(|field| field.key)),
            ExprKind::Index(_, key) if expr.is_target => _ = set.insert(*key),
            _ => {}
        }
    }
    all(chunk).any(|id| field_named(chunk, id).is_some() && !set.contains(&id))
}

/// False if every registration is `register(name, callback)` or `register{…}`, which leave no table behind.
fn may_keep_a_table(chunk: &Chunk<'_>) -> bool {
    let members: HashSet<_> = chunk.members_named("register_function").collect();
    // As in `local register = redis.register_function`.
    let mut aliases = HashSet::new();
    let mut harmless = HashSet::new();
    for statement in &chunk.statements {
        let StmtKind::Local(variables, values) = &statement.kind else { continue };
        for (&variable, &value) in variables.iter().zip(values).filter(|it| members.contains(it.1))
        {
            aliases.insert(variable);
            harmless.insert(value);
        }
    }
    for expr in &chunk.exprs {
        let ExprKind::Call(call) = &expr.kind else { continue };
        if call.args.len() > 1 || call.args.iter().all(|&it| is_constructor(chunk, it)) {
            harmless.insert(call.callee);
        }
    }
    let is_alias =
        |id: ExprId| matches!(chunk[id].kind, ExprKind::Local(it) if aliases.contains(&it));
    all(chunk).any(|id| (members.contains(&id) || is_alias(id)) && !harmless.contains(&id))
}

fn is_constructor(chunk: &Chunk<'_>, id: ExprId) -> bool {
    matches!(chunk.kind(id), ExprKind::Table(_))
}

fn all(chunk: &Chunk<'_>) -> impl Iterator<Item = ExprId> + use<> {
    (0..chunk.exprs.len()).map(ExprId)
}

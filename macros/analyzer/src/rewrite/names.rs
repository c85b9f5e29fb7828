//! The edits that put indices in the place of names. They replace single tokens, so comments and lines stay.

use crate::Span;
use crate::contract::{BuiltKey, Part, TableName};
use crate::lex::Lexed;
use crate::load::Edit;
use crate::names::{ListCopy, Resolved, Target};
use crate::parse::ast::{Chunk, ExprKind, MAIN};

/// Replaces the names in the tree, and gives the edits that do the same to the text.
pub(crate) fn replace(
    text: &str,
    lexed: &Lexed,
    chunk: &mut Chunk<'_>,
    resolved: &Resolved<'_>,
) -> Vec<Edit> {
    // A script with a half-typed line is never sent, and its tree does not match its tokens.
    let edits = chunk.broken_line.is_none().then(|| edits(text, lexed, chunk, resolved));
    resolved.apply(chunk);
    edits.unwrap_or_default()
}

fn edits(text: &str, lexed: &Lexed, chunk: &Chunk<'_>, resolved: &Resolved<'_>) -> Vec<Edit> {
    let mut edits = Vec::from_iter(take_hidden(chunk, resolved));
    edits.extend(resolved.lists().into_keys().map(|it| copy(chunk, it)));
    for (one, target) in resolved.iter() {
        let ExprKind::Index(table, key) = chunk[one.expr].kind else { continue };
        let [variable, key] = [table, key].map(|id| chunk[chunk.bare(id)].span);
        // The tokens of `.name` or `['name']`.
        let [first, last] = [chunk[table].span.end, chunk[one.expr].span.end]
            .map(|at| lexed.tokens.partition_point(|token| token.span.start < at));
        let field = &lexed.tokens[first..last];
        let mut replace = |span: Span, text: String| edits.push(Edit { span, text });
        let whole = match target {
            Target::Entry(index) if &text[field[0].span.range()] == "." => {
                replace(field[0].span, "[".to_owned());
                replace(key, format!("{index}]"));
                continue;
            }
            Target::Entry(index) => {
                replace(key, index.to_string());
                continue;
            }
            Target::List(_) => local_for(one.table),
            Target::Built(built) => builder(built),
        };
        replace(variable, whole);
        for token in field {
            replace(token.span, String::new());
        }
    }
    edits
}

/// The Lua function that replaces the `KEYS.job` of `KEYS.job(id)`.
///
/// It is written out at each use, so that a run-time error names that use's line.
fn builder(BuiltKey { key, parts, .. }: &BuiltKey) -> String {
    let parameters: Vec<_> =
        (0..key.parameters.len()).map(|at| format!("part{}", at + 1)).collect();
    let spell = |part: &Part| match *part {
        Part::Hidden(at) => format!("__texts[{}]", at + 1),
        Part::Parameter(at) => parameters[at].clone(),
    };
    // The `''` makes a string of a number that stands alone.
    let joined: Vec<_> =
        parts.iter().map(spell).chain((parts.len() == 1).then(|| "''".to_owned())).collect();
    format!("(function({}) return {} end)", parameters.join(", "), joined.join(" .. "))
}

/// Moves the hidden arguments from the end of `ARGV` to `__texts`, before the script can count them.
fn take_hidden(chunk: &Chunk<'_>, resolved: &Resolved<'_>) -> Option<Edit> {
    let count = resolved.hidden_arguments;
    (count > 0).then(|| {
        let take = "do __texts[__i] = table.remove(ARGV) end";
        let text = format!("local __texts = {{}} for __i = {count}, 1, -1 {take} ");
        Edit::insert(chunk[chunk[MAIN].body[0]].span.start, text)
    })
}

fn local_for(table: TableName) -> String {
    format!("__{}", table.lua())
}

/// Copies a list into a local, with a loop because `unpack` fails on a long one.
///
/// Never change this Lua: a library's name on the server is a hash of it.
fn copy(chunk: &Chunk<'_>, ListCopy { function, table, first }: ListCopy) -> Edit {
    let parameter = chunk[function].parameters.get(usize::from(table == TableName::Argv));
    let entries = parameter.map_or(table.lua(), |&it| chunk[it].name);
    let (list, offset) = (local_for(table), first - 1);
    Edit::insert(
        chunk[chunk[function].body[0]].span.start,
        format!(
            "local {list} = {{}} for __i = {first}, #{entries} do \
             {list}[__i - {offset}] = {entries}[__i] end "
        ),
    )
}

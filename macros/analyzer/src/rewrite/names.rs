//! The edits that put indices in the place of names. They replace single tokens, so comments and lines stay.

use crate::Span;
use crate::contract::TableName;
use crate::lex::Lexed;
use crate::load::Edit;
use crate::names::{ListCopy, Resolved, Target};
use crate::parse::ast::{Chunk, ExprKind};

/// Replaces the names in the tree, and gives the edits that do the same to the text.
pub(crate) fn replace(
    text: &str,
    lexed: &Lexed,
    chunk: &mut Chunk<'_>,
    resolved: &Resolved<'_>,
) -> Vec<Edit> {
    // The stand-in for a half-typed line has no tokens to edit, and nothing is sent then.
    let edits = chunk.broken_line.is_none().then(|| edits(text, lexed, chunk, resolved));
    resolved.apply(chunk);
    edits.unwrap_or_default()
}

fn edits(text: &str, lexed: &Lexed, chunk: &Chunk<'_>, resolved: &Resolved<'_>) -> Vec<Edit> {
    let mut edits: Vec<_> = resolved.lists().into_keys().map(|it| copy(chunk, it)).collect();
    for (one, target) in resolved.iter() {
        let ExprKind::Index(table, key) = chunk[one.expr].kind else { continue };
        let [variable, key] = [table, key].map(|id| chunk[chunk.bare(id)].span);
        // The tokens of `.name` or `['name']`.
        let [first, last] = [chunk[table].span.end, chunk[one.expr].span.end]
            .map(|at| lexed.tokens.partition_point(|token| token.span.start < at));
        let field = &lexed.tokens[first..last];
        let mut replace = |span: Span, text: String| edits.push(Edit { span, text });
        match target {
            Target::Entry(index) if &text[field[0].span.range()] == "." => {
                replace(field[0].span, "[".to_owned());
                replace(key, format!("{index}]"));
            }
            Target::Entry(index) => replace(key, index.to_string()),
            Target::List(_) => {
                replace(variable, local_for(one.table));
                for token in field {
                    replace(token.span, String::new());
                }
            }
        }
    }
    edits
}

fn local_for(table: TableName) -> String {
    format!("__{}", table.lua())
}

/// It uses a loop because `unpack` fails on a long list. A library's suffix hashes this text, so it never changes.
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

//! The name and type of the key or argument under the cursor.

use lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind, Position, Url};
use redis_script_analyzer::contract::{Entry, Form, Table, TableName};
use redis_script_analyzer::project::Place;
use redis_script_analyzer::{Callback, Report, Span};

use super::session::{Locator, Session, path_of};

pub(super) fn at(session: &Session, uri: &Url, cursor: Position) -> Option<Hover> {
    let path = path_of(uri);
    let (mut locator, mut range, mut texts) = (Locator::new(session), None, Vec::new());
    for report in session.scripts_in(&path).map(|checked| &checked.report) {
        let source = &report.source;
        for (name, table, code) in tables(report) {
            for (span, index) in mentions(&source.text[..code.end], code.start, name) {
                let place = Place::of(span, source);
                let here = locator.lines(&path).range(&place);
                if place.path == path && (here.start..here.end).contains(&cursor) {
                    let text = table.at(index).map(|entry| describe(entry, &source.text));
                    texts.extend(text.filter(|text| !texts.contains(text)));
                    range = Some(here);
                }
            }
        }
    }
    // Not Markdown, which would take a `*` or `<id>` in the user's text for markup.
    let content = MarkupContent { kind: MarkupKind::PlainText, value: texts.join("\n\n") };
    (!texts.is_empty()).then_some(Hover { contents: HoverContents::Markup(content), range })
}

/// Each declared table: its name in Lua, its entries, and the code in which it has that name.
fn tables(report: &Report) -> Vec<(&str, &Table, Span)> {
    let (mut tables, whole) = (Vec::new(), Span { start: 0, end: report.source.text.len() });
    if let Some(contract) = &report.contract {
        tables.extend(TableName::BOTH.map(|name| (name.lua(), &contract.tables[name], whole)));
    }
    for function in report.library.iter().flat_map(|library| &library.functions) {
        let Some(Callback { span, parameters }) = &function.callback else { continue };
        let named = parameters.iter().zip(TableName::BOTH);
        tables.extend(named.map(|(lua, name)| (&**lua, &function.contract.tables[name], *span)));
    }
    tables
}

/// Each `table[index]` after the byte `from`. This reads the text, so that it works while the script does not parse.
fn mentions(text: &str, from: usize, table: &str) -> impl Iterator<Item = (Span, usize)> {
    text[from..].match_indices(table).filter_map(move |(offset, _)| {
        let start = from + offset;
        let is_whole_name = !text[..start].ends_with(|c: char| c.is_alphanumeric() || c == '_');
        let inside = text[start + table.len()..].trim_start().strip_prefix('[')?.trim_start();
        let after = inside.trim_start_matches(|c: char| c.is_ascii_digit());
        let index = inside[..inside.len() - after.len()].parse().ok().filter(|_| is_whole_name)?;
        let end = text.len() - after.trim_start().strip_prefix(']')?.len();
        Some((Span { start, end }, index))
    })
}

fn describe(entry: &Entry, text: &str) -> String {
    let ty = entry.ty.as_ref().map(|ty| format!(": {}", ty.text)).unwrap_or_default();
    let form = match entry.form {
        Form::One => String::new(),
        Form::Omittable => " (may be left out)".to_owned(),
        Form::List => " (in a list)".to_owned(),
        Form::Template(_) => {
            let annotation = entry.span.map_or("", |span| &text[span.range()]);
            format!(" ={}", annotation.split_once('=').unwrap_or_default().1)
        }
    };
    format!("{}{ty}{form}\n{}", entry.name, entry.description).trim_end().to_owned()
}
